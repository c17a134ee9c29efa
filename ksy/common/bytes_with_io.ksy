meta:
  id: bytes_with_io
  title: Bytes with a stream of their own
  license: CC0-1.0
  ks-version: '0.11'
doc: |
  Stands in for the spec of this name in Kaitai's library. A sized field of this
  type has an `_io` that instances can read from.
seq:
  - id: data
    size-eos: true
