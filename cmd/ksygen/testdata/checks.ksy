meta:
  id: checks
  endian: le
  encoding: UTF-8
doc: Each kind of valid.
seq:
  - {id: magic, contents: K}
  - {id: num_digits, type: u1, valid: {max: 3}}
  - id: ofs_data
    type: u1
    valid:
      expr: _.as<s8> < _io.size.as<s8>
    -kdump-expects: an offset within the file
  - {id: digits, type: u1, valid: {max: 9}, repeat: expr, repeat-expr: num_digits}
