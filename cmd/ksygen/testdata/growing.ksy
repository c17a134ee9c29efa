meta:
  id: growing
  endian: le
  encoding: UTF-8
doc: Lists and strings that may change their size, with all that must follow them.
params:
  - {id: ofs_data, type: s8}
seq:
  - {id: ofs_end, type: u1, -kdump-ref: {file: end}}
  - {id: len_body, type: u1}
  - {id: body, size: len_body, type: body, -kdump-inline: true}
  - {id: ofs_next, type: u1, -kdump-ref: {file: next}}
types:
  body:
    seq:
      - {id: num_people, type: u1}
      - {id: people, type: person, repeat: expr, repeat-expr: num_people, -kdump-key: name}
  person:
    seq:
      - {id: name, type: text}
      - {id: num_pets, type: u1}
      - {id: pets, type: u1, repeat: expr, repeat-expr: num_pets, -kdump-ref: {list: names}}
  text:
    -kdump-inline: true
    seq:
      - {id: len_chars, type: u1}
      - {id: chars, size: len_chars, type: str}
