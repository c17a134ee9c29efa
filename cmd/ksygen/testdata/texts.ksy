meta:
  id: texts
  endian: le
  encoding: UTF-8
doc: Strings of each encoding, and runs of bytes.
seq:
  - {id: len_data, type: s8}
  - {id: data, size: len_data}
  - {id: terminated, type: strz}
  - {id: latin1, size: 2, type: str, encoding: ISO-8859-1}
  - {id: utf16, size: 4, type: str, encoding: UTF-16LE}
  - {id: rest, size-eos: true, -kdump-payload: true}
