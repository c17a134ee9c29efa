meta:
  id: pak_names
  title: Arcane Legends PAK name table
  application: Arcane Legends
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # names may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
doc: |
  The name table of a `pak_archive`, decompressed. An entry finds its name by
  offset, so the order here need not be that of the entries.

  No file from the game has confirmed this layout.
doc-ref: https://github.com/Galaxy1036/AL-Assets-RE
seq:
  - id: names
    type: name
    repeat: eos
types:
  name:
    -webide-representation: '{text}'
    seq:
      - id: text
        type: strz
        doc: A path with forward slashes, normally in UTF-8.
