meta:
  id: numbers
  endian: le
  encoding: UTF-8
doc: Numbers that package stream reads itself, and others that go through the runtime.
seq:
  - {id: small, type: u1}
  - {id: signed, type: s2}
  - {id: big_endian, type: u2be}
  - {id: high_bits, type: b3}
  - {id: low_bits, type: b5}
  - {id: real, type: f4}
  - {id: colour, type: u1, enum: colour}
  - {type: u1}
enums:
  colour:
    1: red
