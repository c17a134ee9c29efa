meta:
  id: pcc_package
  title: Mass Effect package (ME1, ME2, ME3, LE1, LE2, LE3 on PC)
  application:
    - Mass Effect
    - Mass Effect 2
    - Mass Effect 3
    - Mass Effect Legendary Edition
  file-extension:
    - pcc
    - sfm
    - u
    - upk
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  An Unreal Engine 3 package as BioWare writes it, compressed or not.

  A compressed package is a summary and chunks. Decompressed, it is a plain
  package: the summary without its chunk table, then the name, import, export
  and depends tables, then the exports' data. This spec reads both, and shows
  the tables when there are no chunks. All offsets but `ofs_chunk` count from
  the start of the plain package.

  An object reference is an `s4`: 0 for nothing, n for the nth export, and -n
  for the nth import.
doc-ref: docs/formats.md in kdump
seq:
  - id: magic
    -orig-id: Package Magic Number
    contents: [0xc1, 0x83, 0x2a, 0x9e]
  - id: version
    -orig-id: Unreal version
    type: u2
  - id: licensee
    type: u2
    valid:
      expr: >-
        (version == 491 and _ == 1008)
        or ((version == 512 or version == 513) and _ == 130)
        or (version == 684 and (_ == 194 or _ == 171 or _ == 168))
        or (version == 685 and _ == 205)
    -kdump-expects: the version pair of a Mass Effect game
  - id: len_header
    -orig-id: Full package header size
    type: u4
    doc: The summary and all tables, so where the exports' data begins.
  - id: folder
    type: unreal_string
  - id: flags
    type: package_flags
  - id: package_type
    type: u4
    if: is_game3 and flags.cooked
  - id: num_names
    -orig-id: Name table entry count
    type: u4
  - id: ofs_names
    -orig-id: Offset to start of name table
    type: u4
  - id: num_exports
    -orig-id: Export entry count
    type: u4
  - id: ofs_exports
    -orig-id: Export metadata table offset
    type: u4
  - id: num_imports
    -orig-id: Import entry count
    type: u4
  - id: ofs_imports
    -orig-id: Import metadata table offset
    type: u4
  - id: ofs_depends
    -orig-id: Dependency table offset
    type: u4
  - id: ofs_guids
    -orig-id: ImportExport guids table offset
    type: u4
    if: is_new_layout
  - id: num_import_guids
    -orig-id: Import guids table offset
    type: u4
    if: is_new_layout
  - id: num_export_guids
    -orig-id: Export guids table offset
    type: u4
    if: is_new_layout
  - id: ofs_thumbnails
    -orig-id: Thumbnail table offset
    type: u4
    if: is_new_layout
  - id: guid
    size: 16
    -kdump-format: guid
  - id: num_generations
    -orig-id: Number of package generations
    type: u4
    valid:
      expr: _.as<s8> * 12 <= _io.size - _io.pos
    -kdump-expects: no more generations than the file has room for
  - id: generations
    type: generation
    repeat: expr
    repeat-expr: num_generations
  - id: engine_version
    type: u4
  - id: cooker_version
    -orig-id: CookedContent version
    type: u4
  - id: bioware
    type: s4
    repeat: expr
    repeat-expr: 'game == game::me1 ? 7 : game == game::me2 ? 6 : 2'
    doc: Build numbers and other values of unknown meaning.
  - id: compression
    type: u4
    enum: compression
    doc: May be set in a package that has no chunks, and so is plain.
  - id: num_chunks
    -orig-id: Number of compressed chunks
    type: u4
    valid:
      expr: _.as<s8> * 16 <= _io.size - _io.pos or _ < 1024
    -kdump-expects: no more chunks than the file has room for
    doc: A count that a real package may have is trusted, so that a table that is cut short is read as far as it goes.
  - id: chunks
    type: chunk_entry
    repeat: expr
    repeat-expr: num_chunks
  - id: package_source
    type: u4
    -kdump-format: hex
  - id: reserved
    type: u4
    if: not is_new_layout
  - id: num_additional_packages
    -orig-id: Number of additional packages to cook
    type: u4
    valid:
      expr: _.as<s8> * 4 <= _io.size - _io.pos
    -kdump-expects: no more names than the file has room for
    if: game != game::me1
  - id: additional_packages
    type: unreal_string
    repeat: expr
    repeat-expr: num_additional_packages
    if: game != game::me1
    doc: Only the master file of a level lists any.
instances:
  game:
    value: >-
      licensee == 1008 ? game::me1 : licensee == 130 ? game::me2
      : licensee == 194 ? game::me3 : licensee == 171 ? game::le1
      : licensee == 168 ? game::le2 : game::le3
  is_new_layout:
    value: version >= 684
    doc: The Legendary Edition runs all three games on ME3's engine.
  is_game3:
    value: game == game::me3 or game == game::le3
  names:
    pos: ofs_names
    type: name_entry
    repeat: expr
    repeat-expr: num_names
    if: num_chunks == 0
  imports:
    pos: ofs_imports
    type: import_entry
    repeat: expr
    repeat-expr: num_imports
    if: num_chunks == 0
  exports:
    pos: ofs_exports
    type: export_entry
    repeat: expr
    repeat-expr: num_exports
    if: num_chunks == 0
  depends:
    pos: ofs_depends
    size: len_header.as<s8> - ofs_depends.as<s8>
    -kdump-payload: true
    if: >-
      num_chunks == 0 and ofs_depends < len_header
      and len_header.as<s8> <= _io.size
    doc: An empty list for each export, though some tools write only one.
  trailers:
    pos: _io.size.as<s8> - 24
    type: trailers
    -kdump-shown-if: is_present
types:
  unreal_string:
    -webide-representation: '{text}'
    seq:
      - id: len_text
        type: s4
        valid:
          expr: >-
            _.as<s8> <= (_io.size - _io.pos).as<s8>
            and _.as<s8> * -2 <= (_io.size - _io.pos).as<s8>
        -kdump-expects: a string that ends before the data does
        doc: Characters, the final NUL included. Negative for UTF-16.
      - id: latin1
        size: len_text
        type: strz
        encoding: ISO-8859-1
        if: len_text > 0
      - id: utf16
        size: len_text.as<s8> * -2
        type: strz
        encoding: UTF-16LE
        if: len_text < 0
    instances:
      text:
        value: 'len_text < 0 ? utf16 : len_text > 0 ? latin1 : ""'
  package_flags:
    -webide-representation: '{bits} {this:flags}'
    doc: Real files confirm only the meaning of `compressed`.
    seq:
      - id: bits
        type: u4
        -kdump-format: hex
    instances:
      allow_download:
        value: bits & 0x1 != 0
      client_optional:
        value: bits & 0x2 != 0
      server_side_only:
        value: bits & 0x4 != 0
      cooked:
        value: bits & 0x8 != 0
      contains_map:
        value: bits & 0x20000 != 0
      no_lazy_loading:
        value: bits & 0x80000 != 0
      contains_script:
        value: bits & 0x200000 != 0
      debug_info:
        value: bits & 0x400000 != 0
      imports_loaded:
        value: bits & 0x800000 != 0
      self_contained_lighting:
        value: bits & 0x1000000 != 0
      compressed:
        value: bits & 0x2000000 != 0
      fully_compressed:
        value: bits & 0x4000000 != 0
      inlined_shaders:
        value: bits & 0x8000000 != 0
      face_fx_data:
        value: bits & 0x10000000 != 0
      no_export_allowed:
        value: bits & 0x20000000 != 0
      stripped_source:
        value: bits & 0x40000000 != 0
      is_protected:
        value: bits & 0x80000000 != 0
  generation:
    -webide-representation: '{num_exports:dec} exports, {num_names:dec} names'
    seq:
      - id: num_exports
        type: u4
      - id: num_names
        type: u4
      - id: num_net_objects
        type: u4
  chunk_entry:
    -webide-representation: '{len_chunk:dec} -> {len_plain:dec} bytes'
    seq:
      - id: ofs_plain
        type: u4
      - id: len_plain
        type: u4
      - id: ofs_chunk
        type: u4
      - id: len_chunk
        type: u4
    instances:
      chunk:
        pos: ofs_chunk
        type: chunk
  chunk:
    doc: |
      Blocks that decode on their own. Each goes through the codec, even if it
      did not shrink. A compressed texture mip has the same layout.
    seq:
      - id: magic
        contents: [0xc1, 0x83, 0x2a, 0x9e]
      - id: block_size
        type: u4
        valid:
          min: 1
        doc: What each block but the last expands to.
      - id: len_data
        type: u4
      - id: len_plain
        type: u4
        valid:
          expr: >-
            (_.as<s8> + block_size.as<s8> - 1) / block_size.as<s8> * 8
            <= (_io.size - _io.pos).as<s8>
        -kdump-expects: no more blocks than the file has room to list
      - id: blocks
        type: block
        repeat: expr
        repeat-expr: num_blocks
      - id: data
        size: len_data
        -kdump-payload: true
        if: len_data.as<s8> <= _io.size - _io.pos
        doc: The blocks' streams, back to back.
    instances:
      num_blocks:
        value: >-
          ((len_plain.as<s8> + block_size.as<s8> - 1)
          / block_size.as<s8>).as<s8>
      len_head:
        value: (16 + num_blocks * 8).as<s8>
        doc: All that comes before `data`.
  block:
    -webide-representation: '{len_packed:dec} -> {len_plain:dec} bytes'
    seq:
      - id: len_packed
        type: u4
      - id: len_plain
        type: u4
  name_entry:
    -webide-representation: '{name.text}'
    seq:
      - id: name
        type: unreal_string
      - id: me1_flags
        type: u8
        -kdump-format: hex
        if: _root.game == game::me1
      - id: me2_flags
        type: u4
        -kdump-format: hex
        if: _root.game == game::me2
  name_ref:
    -webide-representation: '{text}'
    seq:
      - id: index
        type: u4
        -kdump-ref: {list: names}
      - id: number
        type: s4
        doc: Unless it is 0, the name ends in `_` and this number less 1.
    instances:
      text:
        value: >-
          _root.names[index].name.text
          + (number == 0 ? "" : "_" + (number.as<s8> - 1).to_s)
        if: index < _root.num_names
  import_entry:
    -webide-representation: '{object_name.text} ({class_name.text})'
    -kdump-path: {outer: outer, name: object_name, separator: .}
    doc: An object that another package holds.
    seq:
      - id: class_package
        type: name_ref
      - id: class_name
        type: name_ref
      - id: outer
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: object_name
        type: name_ref
  export_entry:
    -webide-representation: '{object_name.text}, {len_data:dec} bytes'
    -kdump-path: {outer: outer, name: object_name, separator: .}
    doc: An object that this package holds. Its path need not be unique.
    seq:
      - id: class_ref
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: 0 if the export is itself a class.
      - id: super_ref
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: The parent class, struct or function.
      - id: outer
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: The object that contains this one.
      - id: object_name
        type: name_ref
      - id: archetype
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: object_flags
        type: object_flags
      - id: len_data
        -orig-id: SerialSize
        type: u4
      - id: ofs_data
        -orig-id: SerialOffset
        type: u4
      - id: num_components
        type: u4
        valid:
          expr: _.as<s8> * 12 <= _io.size - _io.pos
        -kdump-expects: no more components than the package has room for
        if: not _root.is_new_layout
      - id: components
        type: component
        repeat: expr
        repeat-expr: num_components
        if: not _root.is_new_layout
      - id: export_flags
        type: export_flags
      - id: num_net_object_counts
        type: u4
        valid:
          expr: _.as<s8> * 4 <= _io.size - _io.pos
        -kdump-expects: no more counts than the package has room for
      - id: net_object_counts
        type: s4
        repeat: expr
        repeat-expr: num_net_object_counts
      - id: package_guid
        size: 16
        -kdump-format: guid
      - id: package_flags
        type: package_flags
    instances:
      data:
        pos: ofs_data
        size: len_data
        -kdump-payload: true
        if: ofs_data.as<s8> + len_data.as<s8> <= _io.size
        -kdump-if-fits: true
  object_flags:
    -webide-representation: '{bits} {this:flags}'
    doc: Read in halves, since JavaScript rounds numbers of 64 bits.
    seq:
      - id: low
        type: u4
        -kdump-format: hex
      - id: high
        type: u4
        -kdump-format: hex
    instances:
      bits:
        value: (high.as<u8> * 0x10000 * 0x10000 + low.as<u8>).as<u8>
        -kdump-format: hex
      is_class_default:
        value: low & 0x200 != 0
      has_stack:
        value: high & 0x2000000 != 0
        doc: The export's data starts with a script stack.
  export_flags:
    -webide-representation: '{bits} {this:flags}'
    seq:
      - id: bits
        type: u4
        -kdump-format: hex
    instances:
      is_forced:
        value: bits & 1 != 0
        doc: The object was cooked in from another package.
  component:
    -webide-representation: '{name.text}'
    seq:
      - id: name
        type: name_ref
      - id: export_index
        type: s4
        doc: Thought to count the exports from 0.
  trailers:
    doc: |
      What modding tools append to a package: first Legendary Explorer's
      trailer, then Mass Effect Modder's marker. Either may be absent.
    seq:
      - id: last_bytes
        size: 24
    instances:
      has_modder_marker:
        value: >-
          last_bytes == [0x54, 0x68, 0x69, 0x73, 0x49, 0x73, 0x4d, 0x45,
          0x4d, 0x45, 0x6e, 0x64, 0x4f, 0x66, 0x46, 0x69,
          0x6c, 0x65, 0x4d, 0x61, 0x72, 0x6b, 0x65, 0x72]
        doc: The file ends in `ThisIsMEMEndOfFileMarker`.
      ofs_explorer_tag:
        value: '(_io.size - (has_modder_marker ? 28.as<s8> : 4.as<s8>)).as<s8>'
      explorer_tag:
        pos: ofs_explorer_tag
        size: 4
      is_present:
        value: has_modder_marker or explorer_tag == [0x4c, 0x45, 0x43, 0x4c]
        doc: If not, these are only the last bytes of the package's own data.
      len_explorer_data:
        pos: ofs_explorer_tag - 4
        type: u4
        if: explorer_tag == [0x4c, 0x45, 0x43, 0x4c]
        doc: Present if the tag is `LECL`.
      explorer_data:
        pos: ofs_explorer_tag - 4 - len_explorer_data.as<s8>
        size: len_explorer_data
        -kdump-payload: true
        if: >-
          explorer_tag == [0x4c, 0x45, 0x43, 0x4c]
          ? len_explorer_data.as<s8> <= ofs_explorer_tag - 4 : false
        doc: A `u4` version. Version 2 goes on with JSON.
enums:
  game:
    1: me1
    2: me2
    3: me3
    4: le1
    5: le2
    6: le3
  compression:
    0: none
    1: zlib
    2: lzo
    4: lzx
    8: lzma
    0x400: oodle
