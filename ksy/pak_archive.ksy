meta:
  id: pak_archive
  title: Arcane Legends PAK archive (0005, 0006)
  application: Arcane Legends
  file-extension:
    - pak
    - png
  license: CC0-1.0
  ks-version: '0.11'
  encoding: UTF-8
  endian: le
doc: |
  The members are joined into one stream, which is cut into blocks that are
  compressed one by one: with Brotli in 0006, with an unknown codec in 0005.
  `pak_names` describes the name table once it is decompressed.

  Both kinds of checksum are CRC-32C that starts at 0 and has no final xor.

  No file from the game has confirmed this layout.
doc-ref: https://github.com/Galaxy1036/AL-Assets-RE
seq:
  - id: version
    -orig-id: PAK magic bytes
    size: 4
    type: str
    valid:
      any-of: ['"0005"', '"0006"']
  - id: num_entries
    -orig-id: Amount of files
    type: u4
    valid:
      expr: '_.as<s8> * 16 <= _io.size - _io.pos ? true : last_tag != [0x43, 0x52, 0x43, 0x30]'
    -kdump-expects: no more entries than the file has room for
    doc: In a file that is cut short, and so has no trailer, the entries are read as far as they go.
  - id: entries
    -orig-id: File description blocks
    type: entry
    repeat: expr
    repeat-expr: num_entries
    doc: Packers sort them by `name_crc`.
  - id: len_names_packed
    -orig-id: Table compressed size
    type: u4
    doc: Unless it is below `len_names`, the name table is stored.
  - id: len_names
    -orig-id: Table uncompressed size
    type: u4
instances:
  ofs_name_data:
    value: (16 + num_entries.as<s8> * 16).as<s8>
  len_name_data:
    value: >-
      (len_names_packed < len_names
      ? len_names_packed.as<s8> : len_names.as<s8>).as<s8>
  name_data:
    -orig-id: Filenames table
    pos: ofs_name_data
    size: len_name_data
    -kdump-payload: true
    if: ofs_name_data + len_name_data <= _io.size
  stream:
    pos: ofs_name_data + len_name_data
    type: block_table
  ofs_trailer:
    value: >-
      ((stream.ofs_blocks.last.as<s8> + 12 < _io.size.as<s8>
      ? stream.next_tag == [0x43, 0x52, 0x43, 0x30] : false)
      ? stream.ofs_blocks.last.as<s8> : (_io.size - 12).as<s8>).as<s8>
    doc: 12 bytes before the end, unless bytes were appended after the trailer.
  trailer:
    -orig-id: File end block
    pos: ofs_trailer
    type: trailer
  last_tag:
    pos: _io.size.as<s8> - 12
    size: 4
    if: _io.size.as<s8> >= 12 and num_entries.as<s8> * 16 + 8 > _io.size.as<s8>
    doc: Where a whole file has its trailer. It only matters if the entries do not fit.
types:
  entry:
    -webide-representation: '{len_content:dec} bytes at {ofs_content}'
    -kdump-title: ofs_name
    seq:
      - id: name_crc
        -orig-id: Filename crc32c checksum
        type: u4
        -kdump-format: hex
        doc: Of the name as it is stored, without its NUL.
      - id: ofs_name
        -orig-id: Filename beginning offset
        type: u4
        -kdump-ref: {layer: names, type: name}
        doc: Counts from the start of the decompressed name table.
      - id: ofs_content
        -orig-id: File beginning offset
        type: u4
        -kdump-ref: {layer: content}
        doc: Counts from the start of the decompressed stream.
      - id: len_content
        -orig-id: File size
        type: u4
  block_table:
    seq:
      - id: block_size
        -orig-id: uncompressed_block_size
        type: u4
        valid:
          min: 1
        doc: What each block but the last expands to.
      - id: len_stream
        -orig-id: total_uncompressed_data_size
        type: u4
        valid:
          expr: >-
            ((_.as<s8> + block_size.as<s8> - 1) / block_size.as<s8> + 1) * 4
            <= (_io.size - _io.pos).as<s8>
        -kdump-expects: no more blocks than the file has room to list
      - id: ofs_blocks
        -orig-id: Raw blocks offsets
        type: u4
        repeat: expr
        repeat-expr: num_blocks + 1
        doc: From the start of the file. The last is the end of the last block.
    instances:
      num_blocks:
        value: >-
          ((len_stream.as<s8> + block_size.as<s8> - 1)
          / block_size.as<s8>).as<s8>
      ofs_table_end:
        value: >-
          (_parent.ofs_name_data + _parent.len_name_data
          + 12 + num_blocks * 4).as<s8>
        doc: No block may start before it.
      blocks:
        type: block(ofs_blocks[_index], ofs_blocks[_index + 1])
        repeat: expr
        repeat-expr: num_blocks
      next_tag:
        pos: ofs_blocks.last
        size: 4
        if: ofs_blocks.last.as<s8> + 12 < _io.size
        doc: What follows the last block, if that is more than a trailer.
  block:
    -webide-representation: '{len_data:dec} bytes'
    doc: |
      No flag marks a stored block. One that takes `block_size` bytes is
      stored. A short last block that takes as many bytes as it must give is
      stored unless it decodes to exactly that many. Any other is compressed.
    params:
      - id: ofs_start
        type: u4
      - id: ofs_end
        type: u4
    instances:
      len_data:
        value: '(ofs_start <= ofs_end ? (ofs_end.as<s8> - ofs_start.as<s8>).as<s8> : 0.as<s8>).as<s8>'
      data:
        pos: ofs_start
        size: len_data
        -kdump-payload: true
        if: ofs_start <= ofs_end and ofs_end.as<s8> <= _io.size
  trailer:
    doc: The end of the archive. A file that is cut short has other bytes here.
    seq:
      - id: tag
        contents: CRC0
        -kdump-expects: CRC0; the file may be cut short
      - id: crc
        type: u4
        -kdump-format: hex
        doc: Of all that comes before the trailer.
      - id: len_body
        type: u4
        doc: The size of the file without the trailer.
