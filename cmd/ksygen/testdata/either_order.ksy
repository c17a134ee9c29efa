meta:
  id: either_order
doc: A byte order that the data chooses.
seq:
  - {id: is_big, type: u1}
  - {id: body, type: body}
types:
  body:
    meta:
      endian:
        switch-on: _root.is_big
        cases:
          0: le
          _: be
    seq:
      - {id: inner, type: inner}
      - {id: words, type: u2, repeat: expr, repeat-expr: 2}
    instances:
      again: {pos: 2, type: u2, repeat: expr, repeat-expr: 2}
  inner:
    seq:
      - {id: value, type: u1}
