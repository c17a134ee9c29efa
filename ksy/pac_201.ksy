meta:
  id: pac_201
  title: Hedgehog Engine PACx archive (201)
  application: Sonic Lost World
  file-extension: pac
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # names may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
doc: |
  An uncompressed archive, or one of its split files, in either byte order.

  The type dictionary maps an extension and a resource type to a file
  dictionary, which maps a stem to an entry. A member is named stem, dot,
  extension. A root has only a proxy for each member that is in a split.

  A member that has pointers in `offset_table` is merged: it was a BINA file,
  whose header was cut off and whose strings went into the archive's.

  Every `ofs_` field counts from the start of the file. No real file has
  confirmed the big-endian form.
doc-ref: docs/formats.md in kdump
seq:
  - id: magic
    contents: PACx201
  - id: byte_order
    type: u1
    enum: byte_order
    valid:
      any-of: [byte_order::little, byte_order::big]
    -kdump-expects: L or B
  - id: header
    type: header
  - id: block
    type: block
    if: header.num_blocks == 1
types:
  header:
    meta: &either_order
      endian:
        switch-on: _root.byte_order
        cases:
          byte_order::big: be
          byte_order::little: le
    seq:
      - id: len_file
        type: u4
        valid:
          min: 16
        -kdump-expects: at least 16; HedgeArcPack leaves 0 when it fails
      - id: num_blocks
        type: u2
        valid:
          max: 1
      - id: reserved
        size: 2
  block:
    meta: *either_order
    doc: Five sections follow these sizes, the dictionaries first.
    seq:
      - id: magic
        contents: DATA
      - id: len_block
        type: u4
      - id: len_entries
        type: u4
        doc: Includes the contents, each of which follows its entry.
      - id: len_dictionaries
        type: u4
      - id: len_proxy_table
        type: u4
      - id: len_strings
        type: u4
      - id: len_offset_table
        type: u4
        valid:
          expr: >-
            48 + len_entries.as<s8> + len_dictionaries.as<s8>
            + len_proxy_table.as<s8> + len_strings.as<s8> + _.as<s8>
            == _root.header.len_file.as<s8>
        -kdump-expects: five section sizes that add up to len_file less 48
      - id: unknown
        size: 4
        doc: 1, then zeros.
    instances:
      ofs_entries:
        value: (48 + len_dictionaries.as<s8>).as<s8>
      ofs_proxy_table:
        value: (ofs_entries + len_entries.as<s8>).as<s8>
      ofs_strings:
        value: (ofs_proxy_table + len_proxy_table.as<s8>).as<s8>
      ofs_offset_table:
        value: (ofs_strings + len_strings.as<s8>).as<s8>
      type_dictionary:
        pos: 48
        type: type_dictionary
      proxy_table:
        pos: ofs_proxy_table
        type: proxy_table
        if: len_proxy_table != 0
      strings:
        pos: ofs_strings
        size: len_strings
        type: string_table
      offset_table:
        pos: ofs_offset_table
        size: len_offset_table
        type: offset_table
  type_dictionary:
    meta: *either_order
    -webide-representation: '{num_nodes:dec} type(s)'
    seq:
      - id: num_nodes
        type: u4
        valid:
          expr: _.as<s8> * 8 <= _root.block.len_dictionaries.as<s8>
        -kdump-expects: no more nodes than fit in len_dictionaries
      - id: ofs_nodes
        type: u4
    instances:
      nodes:
        pos: ofs_nodes
        type: type_node
        repeat: expr
        repeat-expr: num_nodes
  type_node:
    meta: *either_order
    -webide-representation: '{label}'
    -kdump-label: '{key}'
    seq:
      - id: ofs_key
        type: u4
      - id: ofs_files
        type: u4
    instances:
      key:
        pos: ofs_key
        type: strz
        doc: An extension, a colon and a resource type, as in `dds:ResTexture`.
      files:
        pos: ofs_files
        type: file_dictionary(key == "pac.d:ResPacDepend")
      label:
        value: key
        -kdump-omit: true
  file_dictionary:
    meta: *either_order
    -webide-representation: '{num_nodes:dec} file(s)'
    params:
      - id: has_split_list
        type: bool
    seq:
      - id: num_nodes
        type: u4
        valid:
          expr: _.as<s8> * 8 <= _root.block.len_dictionaries.as<s8>
        -kdump-expects: no more nodes than fit in len_dictionaries
      - id: ofs_nodes
        type: u4
    instances:
      nodes:
        pos: ofs_nodes
        type: file_node
        repeat: expr
        repeat-expr: num_nodes
  file_node:
    meta: *either_order
    -webide-representation: '{label}'
    -kdump-label: '{stem}'
    seq:
      - id: ofs_stem
        type: u4
      - id: ofs_entry
        type: u4
    instances:
      stem:
        pos: ofs_stem
        type: strz
      entry:
        pos: ofs_entry
        type: entry
      ofs_content:
        value: (ofs_entry.as<s8> + 16).as<s8>
      content:
        pos: ofs_content
        size: entry.len_content
        -kdump-payload: true
        if: not entry.is_proxy and not _parent.has_split_list
      split_list:
        pos: ofs_content
        type: split_list
        if: _parent.has_split_list
      label:
        value: stem
        -kdump-omit: true
  entry:
    meta: *either_order
    -webide-representation: '{len_content:dec} bytes'
    seq:
      - id: len_content
        type: u4
        doc: A proxy has the size of the split's entry, and no content.
      - id: reserved1
        size: 8
      - id: flags
        type: u1
        -kdump-format: hex
      - id: reserved2
        size: 3
    instances:
      is_proxy:
        value: flags & 0x80 != 0
  split_list:
    meta: *either_order
    -webide-representation: '{num_names:dec} split(s)'
    doc: The files that lie beside the root. It is not a member.
    seq:
      - id: ofs_names
        type: u4
      - id: num_names
        type: u4
        valid:
          max: 1000
    instances:
      names:
        pos: ofs_names
        type: string_pointer
        repeat: expr
        repeat-expr: num_names
  string_pointer:
    meta: *either_order
    -webide-representation: '{label}'
    -kdump-label: '{text}'
    doc: A merged member has these too, and pointers into itself.
    seq:
      - id: ofs_text
        type: u4
    instances:
      text:
        pos: ofs_text
        type: strz
      label:
        value: text
        -kdump-omit: true
  proxy_table:
    meta: *either_order
    doc: Repeats the proxies, in the order of the dictionaries.
    seq:
      - id: num_proxies
        type: u4
        valid:
          expr: _.as<s8> * 12 <= _root.block.len_proxy_table.as<s8>
        -kdump-expects: no more proxies than fit in len_proxy_table
      - id: ofs_proxies
        type: u4
    instances:
      proxies:
        pos: ofs_proxies
        type: proxy
        repeat: expr
        repeat-expr: num_proxies
  proxy:
    meta: *either_order
    -webide-representation: '{label}'
    -kdump-label: '{stem} {key}'
    seq:
      - id: ofs_key
        type: u4
      - id: ofs_stem
        type: u4
      - id: node_index
        type: u4
        doc: Its place in its file dictionary.
    instances:
      key:
        pos: ofs_key
        type: strz
      stem:
        pos: ofs_stem
        type: strz
      label:
        value: stem + " " + key
        -kdump-omit: true
  string_table:
    seq:
      - id: strings
        type: strz
        repeat: eos
        doc: The empty ones at the end are padding.
  offset_table:
    doc: Lists every pointer in the file, for the game to relocate.
    seq:
      - id: steps
        type: offset_step
        repeat: eos
  offset_step:
    -webide-representation: '+{distance:dec}'
    doc: |
      A number that is big-endian in every file, and whose top two bits give its
      length: 1, 2 or 4 bytes. If they are zero, the table has ended.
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
      is_end:
        value: head < 0x40
      distance:
        value: >-
          (4 * (head >= 0xc0
          ? ((head.as<s8> - 0xc0) * 0x1000000 + short_tail.as<s8> * 0x10000
          + long_tail.as<s8>).as<s8>
          : head >= 0x80
          ? ((head.as<s8> - 0x80) * 0x100 + short_tail.as<s8>).as<s8>
          : head >= 0x40 ? (head.as<s8> - 0x40).as<s8> : 0.as<s8>)).as<s8>
        doc: Bytes from the previous pointer, or from the start of the file.
enums:
  byte_order:
    0x42: big
    0x4c: little
