meta:
  id: pac_container
  title: Hedgehog Engine PACx container (402, 403, 405)
  application:
    - Mario & Sonic at the Olympic Games Tokyo 2020
    - Olympic Games Tokyo 2020
    - Sakura Wars
    - Puyo Puyo Tetris 2
    - Sonic Origins
    - Sonic Frontiers
    - Shadow Generations
  file-extension: pac
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # names may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: le
doc: |
  The outer layer of a PACx archive: a header, the split blobs, then the root
  blob. Each blob expands to an image, which `pac_image` describes. Only the
  root image knows where one split blob ends and the next begins.

  A blob as long as its image is stored. Any other is a row of raw LZ4 blocks
  or one raw deflate stream, as `codec_flags` says.
doc-ref: docs/formats.md in kdump
seq:
  - id: magic
    -orig-id: Signature
    contents: PACx
  - id: version
    size: 3
    type: str
    valid:
      any-of: ['"402"', '"403"', '"405"']
  - id: byte_order
    contents: L
    doc: Big-endian archives have `B` here, and are not described.
  - id: archive_id
    -orig-id: PacID
    type: u4
    -kdump-format: hex
    doc: Every image of the archive repeats it.
  - id: len_file
    -orig-id: FileSize
    type: u4
    doc: Includes the padding after the root blob.
  - id: ofs_root_blob
    -orig-id: RootOffset
    type: u4
  - id: len_root_blob
    -orig-id: RootCompressedSize
    type: u4
  - id: len_root_image
    -orig-id: RootUncompressedSize
    type: u4
  - id: flags
    -orig-id: Type
    type: container_flags
  - id: codec_flags
    -orig-id: Constant
    type: codec_flags
  - id: metadata
    type: metadata
    if: flags.has_metadata
  - id: root_chunks
    type: chunk_table
    if: codec_flags.lz4 and not flags.has_metadata
    doc: Where 402 keeps the table that later versions keep in `metadata`.
instances:
  len_header:
    value: >-
      (flags.has_metadata ? metadata.ofs_end
      : codec_flags.lz4 ? (36 + root_chunks.num_chunks.as<s8> * 8).as<s8>
      : 32.as<s8>).as<s8>
  ofs_split_blobs:
    value: ((len_header + 15) / 16 * 16).as<s8>
  split_blobs:
    pos: ofs_split_blobs
    size: ofs_root_blob.as<s8> - ofs_split_blobs
    -kdump-payload: true
    if: >-
      ofs_split_blobs < ofs_root_blob.as<s8>
      and ofs_root_blob.as<s8> <= _io.size
    doc: All the split blobs, each starting at a multiple of 16.
  root_blob:
    pos: ofs_root_blob
    size: len_root_blob
    -kdump-payload: true
    if: ofs_root_blob.as<s8> + len_root_blob.as<s8> <= _io.size
types:
  container_flags:
    -webide-representation: '{bits} {this:flags}'
    seq:
      - id: bits
        type: u2
        -kdump-format: hex
    instances:
      with_lz4:
        value: bits & 0x01 != 0
        doc: Comes with the LZ4 codec flag. Its purpose is unknown.
      has_parents:
        value: bits & 0x02 != 0
      has_metadata:
        value: bits & 0x80 != 0
  codec_flags:
    -webide-representation: '{bits} {this:flags}'
    seq:
      - id: bits
        type: u2
        -kdump-format: hex
        doc: Bit 0x008 is set in every known file.
    instances:
      deflate:
        value: bits & 0x100 != 0
      lz4:
        value: bits & 0x200 != 0
  metadata:
    doc: |
      Four parts in a row from 0x30. Their sizes include padding, which differs
      between packers, and an absent part has size 0.
    seq:
      - id: len_parents
        type: u4
      - id: len_root_chunks
        type: u4
      - id: len_strings
        type: u4
      - id: len_offset_table
        type: u4
        valid:
          expr: >-
            48 + len_parents.as<s8> + len_root_chunks.as<s8>
            + len_strings.as<s8> + _.as<s8> <= _io.size
        -kdump-expects: four metadata sizes that together fit in the file
    instances:
      ofs_root_chunks:
        value: (48 + len_parents.as<s8>).as<s8>
      ofs_strings:
        value: (ofs_root_chunks + len_root_chunks.as<s8>).as<s8>
      ofs_offset_table:
        value: (ofs_strings + len_strings.as<s8>).as<s8>
      ofs_end:
        value: (ofs_offset_table + len_offset_table.as<s8>).as<s8>
      parents:
        pos: 48
        type: parent_list
        if: len_parents != 0
      root_chunks:
        pos: ofs_root_chunks
        type: chunk_table
        if: len_root_chunks != 0
      offset_table:
        pos: ofs_offset_table
        size: len_offset_table
        type: offset_table
        if: len_offset_table != 0
  parent_list:
    doc: The archives that the game loads along with this one, in order.
    seq:
      - id: num_items
        type: u8
        valid:
          max: (_parent.len_parents.as<s8> / 8).as<u8>
      - id: ofs_items
        type: u8
        valid:
          max: _io.size.as<u8>
    instances:
      items:
        pos: ofs_items
        type: parent
        repeat: expr
        repeat-expr: num_items
  parent:
    -webide-representation: '{label}'
    -kdump-label: '{path}'
    seq:
      - id: ofs_path
        type: u8
        valid:
          max: _io.size.as<u8>
    instances:
      path:
        pos: ofs_path
        type: strz
        doc: Has backslashes and no `.pac`.
      label:
        value: path
        -kdump-omit: true
  chunk_table:
    doc: Cuts an LZ4 blob into blocks. It means nothing for a stored blob.
    seq:
      - id: num_chunks
        -orig-id: ChunkCount
        type: u4
        valid:
          expr: _.as<s8> * 8 <= _io.size - _io.pos
        -kdump-expects: no more chunks than the file has room for
      - id: chunks
        type: chunk
        repeat: expr
        repeat-expr: num_chunks
  chunk:
    -webide-representation: '{len_packed:dec} -> {len_plain:dec} bytes'
    seq:
      - id: len_packed
        -orig-id: CompressedSize
        type: u4
      - id: len_plain
        -orig-id: UncompressedSize
        type: u4
        doc: 65536 in every chunk but the last.
  offset_table:
    doc: Lists the pointers of the parent list, for the game to relocate.
    seq:
      - id: steps
        type: offset_step
        repeat: eos
  offset_step:
    -webide-representation: '+{distance:dec}'
    doc: |
      A big-endian number whose top two bits give its length: 1, 2 or 4 bytes.
      A zero byte is padding.
    seq:
      - id: head
        type: u1
        -kdump-format: hex
      - id: short_tail
        type: u1
        if: head >= 0x80
      - id: long_tail
        type: u2be
        if: head >= 0xc0
    instances:
      distance:
        value: >-
          (4 * (head >= 0xc0
          ? ((head.as<s8> - 0xc0) * 0x1000000 + short_tail.as<s8> * 0x10000
          + long_tail.as<s8>).as<s8>
          : head >= 0x80
          ? ((head.as<s8> - 0x80) * 0x100 + short_tail.as<s8>).as<s8>
          : head >= 0x40 ? (head.as<s8> - 0x40).as<s8> : 0.as<s8>)).as<s8>
        doc: Bytes from the previous pointer, or from the start of the file.
