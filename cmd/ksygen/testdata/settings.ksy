meta:
  id: settings
  endian: le
  encoding: ISO-8859-1
doc: Values of every coding, for a document.
seq:
  - {id: magic, contents: SET}
  - {id: speed, type: f4be}
  - {id: level, type: s2}
  - {id: is_on, type: b1}
  - {id: mode, type: b2, enum: mode}
  - {id: wide, type: b9}
  - {id: nibbles, type: b4, repeat: expr, repeat-expr: 3}
  - {id: low, type: b3le}
  - {id: high, type: b5le}
  - {id: title, size: 6, type: strz}
  - {id: padded, size: 4, type: str, pad-right: 0x20}
  - {id: line, type: str, terminator: 10}
  - {id: wide_text, type: strz, encoding: UTF-16BE}
  - {id: has_extra, type: u1}
  - {id: extra, type: u1, valid: {max: 9}, if: has_extra != 0}
  - {id: masked, size: 1, process: xor(0xff), type: cell}
  - {id: count, type: u1}
  - {id: cells, type: cell, repeat: expr, repeat-expr: count}
  - {id: steps, type: u1, repeat: until, repeat-until: _ == 0}
  - {id: links, type: link, repeat: expr, repeat-expr: 2}
instances:
  share: {value: 100 / level.as<s8>}
types:
  cell:
    seq:
      - {id: value, type: u1}
  link:
    seq:
      - {id: where, type: u1}
    instances:
      target: {pos: where, type: u1}
enums:
  mode: {0: slow, 3: fast}
