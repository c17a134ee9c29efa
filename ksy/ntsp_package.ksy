meta:
  id: ntsp_package
  title: Hedgehog Engine texture streaming package
  application:
    - Sonic Frontiers
    - Shadow Generations
  file-extension: ntsp
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # names may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: le
doc: |
  The pixels of the textures for which archives hold an `ntsi_stand_in`.

  No file from a game has confirmed this layout: it is the one on which the
  community's tools agree.
doc-ref: docs/textures.md in kdump
seq:
  - id: magic
    contents: PSTN
  - id: version
    type: u4
    valid: 1
  - id: num_entries
    type: u4
    valid:
      expr: _.as<s8> * 24 <= _io.size.as<s8>
    -kdump-expects: no more entries than the file has room for
  - id: num_blocks
    type: u4
    valid:
      expr: _.as<s8> * 16 <= _io.size.as<s8>
    -kdump-expects: no more blocks than the file has room for
  - id: len_header
    type: u8
    doc: Where the names end.
  - id: entries
    type: entry
    repeat: expr
    repeat-expr: num_entries
    doc: By ascending hash.
  - id: blocks
    type: block
    repeat: expr
    repeat-expr: num_blocks
types:
  entry:
    -webide-representation: '{width:dec}x{height:dec}'
    seq:
      - id: hash
        type: u4
        -kdump-format: hex
        doc: The low 31 bits of `h * 31 + byte` over the name. Two names may share one.
      - id: first_block
        type: u4
        -kdump-ref: {list: blocks}
      - id: num_blocks
        type: u4
      - id: width
        type: u2
      - id: height
        type: u2
      - id: ofs_name
        type: u8
    instances:
      name:
        pos: ofs_name
        type: strz
        doc: The stand-in's name without `.dds`.
  block:
    -webide-representation: '{len_data:dec} bytes'
    doc: One mip, not compressed. An entry's blocks start at its largest.
    seq:
      - id: ofs_data
        type: u8
      - id: len_data
        type: u8
