meta:
  id: sfar_names
  title: Mass Effect 3 DLC archive's name list
  application: Mass Effect 3
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # names may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
doc: |
  The name list of an `sfar_archive`, decompressed. An entry finds its path by
  hash, so the order here is not that of the entries.
doc-ref: docs/formats.md in kdump
seq:
  - id: text
    size-eos: true
    type: str
    doc: A path on each line, normally in ASCII and ended by CR LF.
