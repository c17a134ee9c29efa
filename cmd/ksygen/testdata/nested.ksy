meta:
  id: nested
  endian: le
  encoding: UTF-8
doc: Substreams, switches and conditions.
seq:
  - {id: kind, type: u1}
  - {id: len_box, type: u4}
  - {id: box, size: len_box, type: box}
  - {id: cells, size: 2, type: box, repeat: expr, repeat-expr: 2}
  - id: choices
    type:
      switch-on: kind
      cases:
        1: one
        2: two
    repeat: expr
    repeat-expr: 2
  - {id: extra, type: one, if: kind == 2}
types:
  box:
    seq:
      - {id: items, type: u1, repeat: eos}
  one:
    seq:
      - {id: value, type: u1}
  two:
    seq:
      - {id: value, type: u2}
