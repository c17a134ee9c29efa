meta:
  id: sfar_archive
  title: Mass Effect 3 DLC archive (PC)
  application: Mass Effect 3
  file-extension: sfar
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  The files of one DLC, each cut into blocks that are compressed one by one.
  An entry has only a hash of its file's path. The paths are in one of the
  files, the name list, which `sfar_names` describes once it is decompressed.

  The game writes the header, the entries, the block sizes and the data in that
  order. Modding tools append to the file, and leave what they replace in it.

  Console archives start with `SFAR`, are big-endian, and are not described.
doc-ref: docs/formats.md in kdump
seq:
  - id: magic
    contents: RAFS
  - id: version
    type: u4
    -kdump-format: hex
    valid: 0x10000
  - id: ofs_data
    type: u4
    doc: Tools do not keep it up to date.
  - id: ofs_entries
    type: u4
  - id: num_entries
    type: u4
    valid:
      expr: >-
        _ == 0 or ofs_entries.as<s8> + _.as<s8> * 30 <= _io.size.as<s8>
        or ofs_entries.as<s8> + _.as<s8> * 30 <= ofs_data.as<s8>
    -kdump-expects: no more entries than the file has room for; it may be cut short
    doc: |
      Includes the name list. If `ofs_data` bears it out, the entries of a file that
      is cut short are read as far as they go.
  - id: ofs_block_sizes
    type: u4
    doc: The length of this table is stored nowhere.
  - id: block_size
    type: u4
    valid: 0x10000
    doc: What each block of a file but its last expands to.
  - id: codec
    contents: amzl
    doc: '`lzma`, as a number.'
instances:
  entries:
    pos: ofs_entries
    type: entry
    repeat: expr
    repeat-expr: num_entries
    doc: The game sorts them by `name_hash`.
types:
  entry:
    -webide-representation: '{len_content.value:dec} bytes at {ofs_content.value}'
    seq:
      - id: name_hash
        size: 16
        doc: The MD5 of the path in lower case, with its leading slash.
      - id: first_block
        type: s4
        valid:
          min: -1
        doc: Its index in the table of block sizes, or -1 if the file is not in blocks.
      - id: len_content
        type: uint40
      - id: ofs_content
        type: uint40
    instances:
      is_name_list:
        value: >-
          name_hash == [0xb5, 0x50, 0x19, 0xcb, 0xf9, 0xd3, 0xda, 0x65,
          0xd5, 0x5b, 0x32, 0x1c, 0x00, 0x19, 0x69, 0x7c]
      has_blocks:
        value: first_block >= 0
      num_block_sizes:
        value: ((len_content.value + 0xffff) / 0x10000).as<s8>
        if: has_blocks
      ofs_block_sizes:
        value: (_root.ofs_block_sizes.as<s8> + first_block.as<s8> * 2).as<s8>
        if: has_blocks
      block_sizes:
        pos: ofs_block_sizes
        type: u2
        repeat: expr
        repeat-expr: num_block_sizes
        if: has_blocks
        doc: 0 means 65536.
      blocks:
        pos: ofs_content.value
        type: block(block_sizes[_index])
        repeat: expr
        repeat-expr: block_sizes.size
        if: has_blocks
      content:
        pos: ofs_content.value
        size: len_content.value
        -kdump-payload: true
        if: not has_blocks
  uint40:
    -webide-representation: '{value:dec}'
    seq:
      - id: low
        type: u4
      - id: high
        type: u1
    instances:
      value:
        value: (high.as<s8> * 0x10000 * 0x10000 + low.as<s8>).as<s8>
  block:
    -webide-representation: '{len_data:dec} bytes'
    doc: |
      A block that takes as many bytes as it must give is stored. Any other is
      five bytes of LZMA properties and a raw stream without an end marker.
    params:
      - id: listed_size
        type: u2
    seq:
      - id: data
        size: len_data
        -kdump-payload: true
    instances:
      len_data:
        value: '(listed_size == 0 ? 0x10000.as<s8> : listed_size.as<s8>).as<s8>'
