meta:
  id: pointers
  endian: le
  encoding: UTF-8
doc: Instances that read elsewhere, in their own stream and in another.
seq:
  - {id: ofs_target, type: u1}
  - {id: box, size: 1, type: box}
instances:
  target: {pos: ofs_target, type: u2}
  doubled:
    value: (target.as<s8> * 2).as<s8>
types:
  box:
    seq:
      - {id: ofs_outside, type: u1}
    instances:
      outside: {io: _root._io, pos: ofs_outside, type: u1, repeat: expr, repeat-expr: 2}
