meta:
  id: pac_image
  title: Hedgehog Engine PACx image (301, 402, 403, 405)
  application:
    - Sonic Forces
    - the games of pac_container, once a blob is decompressed
  file-extension: pac
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # names may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: le
doc: |
  An uncompressed table of members: a Sonic Forces archive, one of its split
  files, or a blob of a `pac_container` after decompression.

  The type tree maps a resource type to a file tree, and a file tree maps a
  stem to a data entry. A member is named stem, dot, extension. The root image
  names every member, but holds only a proxy for those that are in a split.

  Six sections follow the header in the order of their sizes. Every `ofs_`
  field counts from the start of the image, and 0 means none.
doc-ref: docs/formats.md in kdump
seq:
  - id: magic
    -orig-id: Signature
    size: 4
    valid:
      any-of: ['[0x50, 0x41, 0x43, 0x78]', '[0, 0, 0, 0]']
    -kdump-expects: PACx, or four zero bytes
    doc: '`PACx`, or zeros in version 405.'
  - id: version
    size: 3
    type: str
    valid:
      any-of: ['"301"', '"402"', '"403"', '"405"']
    doc: The images of a 403 container say 402.
  - id: byte_order
    contents: L
    doc: Big-endian images have `B` here, and are not described.
  - id: archive_id
    -orig-id: PacID
    type: u4
    -kdump-format: hex
  - id: len_image
    -orig-id: FileSize
    type: u4
  - id: len_trees
    -orig-id: NodesSize
    type: u4
  - id: len_split_table
    -orig-id: SplitsInfoSize
    type: u4
  - id: len_entries
    -orig-id: DataEntriesSize
    type: u4
  - id: len_strings
    -orig-id: StringTableSize
    type: u4
  - id: len_data
    -orig-id: DataSize
    type: u4
  - id: len_offset_table
    -orig-id: OffsetTableSize
    type: u4
    valid:
      expr: >-
        48 + len_trees.as<s8> + len_split_table.as<s8> + len_entries.as<s8>
        + len_strings.as<s8> + len_data.as<s8> + _.as<s8> == len_image.as<s8>
    -kdump-expects: six section sizes that add up to len_image less the header
  - id: kind
    -orig-id: Type
    type: image_kind
  - id: packer_flags
    -orig-id: Constant
    type: u2
    -kdump-format: hex
    doc: 0x108 from the games' packer, 0x008 from community tools.
  - id: num_splits
    -orig-id: SplitCount
    type: u4
instances:
  ofs_split_table:
    value: (48 + len_trees.as<s8>).as<s8>
  ofs_entries:
    value: (ofs_split_table + len_split_table.as<s8>).as<s8>
  ofs_strings:
    value: (ofs_entries + len_entries.as<s8>).as<s8>
  ofs_data:
    value: (ofs_strings + len_strings.as<s8>).as<s8>
    doc: The end of the tables. Only content lies beyond it.
  ofs_offset_table:
    value: (ofs_data + len_data.as<s8>).as<s8>
  type_tree:
    -orig-id: TypesTree
    pos: 48
    type: tree(true)
  split_table:
    -orig-id: SplitInfo
    pos: ofs_split_table
    type: split_table
    if: len_split_table != 0
  strings:
    pos: ofs_strings
    size: len_strings
    type: string_table
  offset_table:
    pos: ofs_offset_table
    size: len_offset_table
    type: offset_table
types:
  image_kind:
    -webide-representation: '{bits} {this:flags}'
    seq:
      - id: bits
        type: u2
        -kdump-format: hex
        doc: Bit 8 is often set on a root. Its purpose is unknown.
    instances:
      is_root:
        value: bits & 1 != 0
      is_split:
        value: bits & 2 != 0
      has_splits:
        value: bits & 4 != 0
  tree:
    -webide-representation: '{num_data_nodes:dec} key(s)'
    doc: |
      A radix tree. Node 0 is the top, and a key is the fragments on the way
      down to a data node, which is a leaf without a fragment.
    params:
      - id: is_type_tree
        type: bool
    seq:
      - id: num_nodes
        -orig-id: NodeCount
        type: u4
      - id: num_data_nodes
        -orig-id: DataNodeCount
        type: u4
        valid:
          expr: >-
            _ == 0 or (_ <= num_nodes
            and num_nodes.as<s8> * 40 <= _root.len_trees.as<s8>)
        -kdump-expects: at most num_nodes, and nodes that fit in len_trees
      - id: ofs_nodes
        -orig-id: NodesOffset
        type: u8
        valid:
          expr: num_data_nodes == 0 or _ < _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
      - id: ofs_data_nodes
        -orig-id: DataNodeIndicesOffset
        type: u8
        valid:
          expr: num_data_nodes == 0 or _ < _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
    instances:
      data_nodes:
        pos: ofs_data_nodes
        type: s4
        repeat: expr
        repeat-expr: num_data_nodes
        -kdump-ref: {list: nodes}
        if: num_data_nodes != 0
        doc: The index of each data node.
      nodes:
        pos: ofs_nodes
        type: node
        repeat: expr
        repeat-expr: num_nodes
        if: num_data_nodes != 0
        doc: HedgeArcPack counts one node in an empty tree but writes none.
  node:
    -webide-representation: '{key}{summary}'
    -kdump-label: '{fragment}'
    -kdump-path: {outer: parent_index, name: fragment, separator: ''}
    seq:
      - id: ofs_fragment
        -orig-id: NameOffset
        type: u8
        valid:
          expr: _ < _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
      - id: ofs_value
        -orig-id: DataOffset
        type: u8
        valid:
          expr: _ < _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
      - id: ofs_children
        -orig-id: ChildIndexTableOffset
        type: u8
        valid:
          expr: _ <= _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
      - id: parent_index
        type: s4
        -kdump-ref: {list: nodes}
        doc: -1 in the top node.
      - id: index
        -orig-id: GlobalIndex
        type: s4
        -kdump-ref: {list: nodes}
      - id: data_index
        type: s4
        doc: The node's place in `data_nodes`, or -1.
      - id: num_children
        -orig-id: ChildCount
        type: u2
      - id: has_data
        type: u1
        valid:
          max: 1
      - id: len_prefix
        -orig-id: FullPathSize
        type: u1
        doc: The length of all fragments above this node.
    instances:
      fragment:
        pos: ofs_fragment
        type: strz
        if: ofs_fragment != 0
      key:
        value: >-
          (parent_index >= 0 ? _parent.nodes[parent_index].key.as<str> : "")
          + (ofs_fragment != 0 ? fragment : "")
        -kdump-omit: true
        doc: The fragments from the top down to this node.
      summary:
        value: >-
          has_data == 0 or ofs_value == 0 ? "..."
          : _parent.is_type_tree ? "/"
          : entry.suffix + ", " + entry.len_content.to_s + " bytes"
        -kdump-omit: true
        doc: Ends the node's label, and tells a prefix from a type and a member.
      children:
        pos: ofs_children
        type: s4
        repeat: expr
        repeat-expr: num_children
        -kdump-ref: {list: nodes}
        if: ofs_children != 0
      file_tree:
        pos: ofs_value
        type: tree(false)
        if: has_data != 0 and ofs_value != 0 and _parent.is_type_tree
      entry:
        pos: ofs_value
        type: data_entry
        if: has_data != 0 and ofs_value != 0 and not _parent.is_type_tree
  data_entry:
    -webide-representation: '{suffix}, {len_content:dec} bytes'
    -kdump-label: '.{extension}, {len_content:dec} bytes'
    seq:
      - id: entry_id
        -orig-id: PacID
        type: u4
        -kdump-format: hex
        doc: |
          In 301, the archive id. The games' 403 packer takes the CRC-32 of
          each content that this image holds and hands them to the entries in
          order, proxies included. Community tools write random numbers.
      - id: len_content
        -orig-id: DataSize
        type: u4
        doc: A proxy has the true size as well.
      - id: reserved1
        -orig-id: Padding1
        type: u8
      - id: ofs_content
        -orig-id: DataPosition
        type: u8
      - id: reserved2
        -orig-id: Padding2
        type: u8
      - id: ofs_extension
        -orig-id: ExtensionPosition
        type: u8
        valid:
          expr: _ < _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
      - id: flags
        -orig-id: DataType
        type: entry_flags
      - id: split_index
        type: s2
        doc: With `flags.has_split_index`, the content's split, or -1.
      - id: reserved3
        type: u4
    instances:
      extension:
        pos: ofs_extension
        type: strz
        if: ofs_extension != 0
        doc: Has no leading dot, but may have others, as in `anm.pxd`.
      suffix:
        value: 'ofs_extension != 0 ? "." + extension : ""'
        -kdump-omit: true
      content:
        pos: ofs_content
        size: len_content
        -kdump-payload: true
        if: >-
          not flags.is_proxy and ofs_content <= _io.size.as<u8>
          and ofs_content.as<s8> + len_content.as<s8> <= _io.size
  entry_flags:
    -webide-representation: '{bits} {this:flags}'
    seq:
      - id: bits
        type: u2
        -kdump-format: hex
    instances:
      is_proxy:
        value: bits & 1 != 0
      is_bina:
        value: bits & 2 != 0
        doc: The content is a BINA file.
      has_split_index:
        value: bits & 4 != 0
  split_table:
    seq:
      - id: num_splits
        -orig-id: SplitCount
        type: u8
        valid:
          max: (_root.len_split_table.as<s8> / 8).as<u8>
      - id: ofs_splits
        -orig-id: SplitEntriesOffset
        type: u8
        valid:
          expr: _ <= _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
    instances:
      len_split:
        value: >-
          (_root.version == "301" ? 8.as<s8>
          : _root.len_split_table.as<s8> == 16 + 24 * num_splits.as<s8>
          ? 24.as<s8> : 32.as<s8>).as<s8>
        doc: No flag tells the 24-byte entries of deflate from the others.
      splits:
        pos: ofs_splits
        type: split
        repeat: expr
        repeat-expr: num_splits
  split:
    -webide-representation: '{title}'
    -kdump-label: '{name}'
    seq:
      - id: ofs_name
        -orig-id: SplitName
        type: u8
        valid:
          expr: _ < _root.ofs_data.as<u8>
        -kdump-expects: an offset within the tables
      - id: len_blob
        -orig-id: SplitCompressedSize
        type: u4
        if: _parent.len_split >= 24
      - id: len_image
        -orig-id: SplitUncompressedSize
        type: u4
        if: _parent.len_split >= 24
      - id: ofs_blob
        -orig-id: SplitOffset
        type: u4
        if: _parent.len_split >= 24
        doc: Counts from the start of the container file, not of this image.
      - id: num_chunks
        -orig-id: SplitChunkCount
        type: u4
        if: _parent.len_split >= 24
      - id: ofs_chunks
        -orig-id: SplitChunksOffset
        type: u8
        if: _parent.len_split >= 32
    instances:
      name:
        pos: ofs_name
        type: strz
        if: ofs_name != 0
        doc: In 301, a file beside the root. In a container, only a label.
      title:
        value: 'ofs_name != 0 ? name : "unnamed"'
        -kdump-omit: true
      chunks:
        pos: ofs_chunks
        type: chunk
        repeat: expr
        repeat-expr: num_chunks
        if: >-
          _parent.len_split >= 32
          ? (ofs_chunks != 0 and ofs_chunks <= _root.ofs_data.as<u8>
          and ofs_chunks.as<s8> + num_chunks.as<s8> * 8 <= _root.ofs_data)
          : false
        doc: Cuts an LZ4 blob into blocks. It means nothing for a stored blob.
  chunk:
    -webide-representation: '{len_packed:dec} -> {len_plain:dec} bytes'
    seq:
      - id: len_packed
        -orig-id: CompressedSize
        type: u4
      - id: len_plain
        -orig-id: UncompressedSize
        type: u4
  string_table:
    doc: Each string once. The padding at the end reads as empty strings.
    seq:
      - id: items
        type: strz
        repeat: eos
  offset_table:
    doc: Lists every pointer that is not 0, for the game to relocate.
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
        doc: Bytes from the previous pointer, or from the start of the image.
