meta:
  id: material_file
  title: Hedgehog Engine material, version 3
  application:
    - Sonic Frontiers
    - Shadow Generations
  file-extension: material
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # strings may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: be
doc: |
  A shader with its parameters and textures. It comes in one of two containers:
  nearly always a tree of named nodes, and otherwise a plain header.

  Every `ofs_` in the material counts from `base`. Versions 1 and 2 keep their
  textures in other files, and are left out.
seq:
  - id: flag_and_size
    type: u4
    -kdump-format: hex
    doc: Bit 31 marks the container with nodes. Some tools leave the offset table out of the size.
  - id: tree
    type: tree_header
    if: has_nodes
  - id: plain
    type: plain_header
    if: not has_nodes
  - id: material
    type: material
instances:
  has_nodes:
    value: flag_and_size > 0x7fffffff
  base:
    value: '(has_nodes ? 16.as<s8> : 24.as<s8>).as<s8>'
  offset_table:
    pos: '(has_nodes ? tree.ofs_offset_table.as<s8> : plain.ofs_offset_table.as<s8>).as<s8>'
    type: offset_table
types:
  tree_header:
    seq:
      - id: magic
        contents: [0x01, 0x33, 0x05, 0x4a]
      - id: ofs_offset_table
        type: u4
        doc: From the start of the file.
      - id: num_offsets
        type: u4
      - id: root
        type: node_header
        valid:
          expr: _.name == "Material"
        -kdump-expects: a node named Material
      - id: children
        type: node
        repeat: until
        repeat-until: _.header.name == "Contexts"
  node_header:
    -webide-representation: '{name}'
    seq:
      - id: flags_and_size
        type: u4
        -kdump-format: hex
        doc: |
          Bit 29 marks a leaf, and bit 30 a last child. The low 29 bits are the size
          with the header and the children, which some tools get wrong for Material and Contexts.
      - id: value
        type: u4
        -kdump-format: hex
      - id: name
        size: 8
        type: str
        doc: Cut to 8 characters, or padded with spaces.
  node:
    doc: SCAParam holds settings. Contexts holds the material, which follows its header.
    seq:
      - id: header
        type: node_header
      - id: leaves
        type: node_header
        repeat: expr
        repeat-expr: (header.flags_and_size.as<s8> & 0x1fffffff) / 16 - 1
        if: header.name != "Contexts"
  plain_header:
    seq:
      - id: version
        type: u4
        valid: 3
        -kdump-expects: version 3; versions 1 and 2 keep their textures in other files, and are not known
      - id: len_data
        type: u4
      - id: ofs_data
        type: u4
        valid: 24
      - id: ofs_offset_table
        type: u4
        doc: From the start of the file.
      - id: reserved
        type: u4
  offset_table:
    doc: The position of each pointer from `base`, ascending, for the game to relocate.
    seq:
      - id: num_own
        type: u4
        if: not _root.has_nodes
      - id: positions
        type: u4
        repeat: expr
        repeat-expr: '(_root.has_nodes ? _root.tree.num_offsets.as<s8> : num_own.as<s8>).as<s8>'
  string_ref:
    -webide-representation: '{label}'
    -kdump-label: '{value}'
    seq:
      - id: ofs_value
        type: u4
    instances:
      value:
        pos: _root.base + ofs_value.as<s8>
        type: strz
        if: ofs_value != 0
      label:
        value: 'ofs_value != 0 ? value : ""'
        -kdump-omit: true
  material:
    seq:
      - id: shader
        type: string_ref
      - id: sub_shader
        type: string_ref
        doc: The same text as `shader` in every file that has been seen.
      - id: ofs_texture_names
        type: u4
      - id: ofs_textures
        type: u4
      - id: alpha_threshold
        type: u1
      - id: no_back_face_culling
        type: u1
      - id: blend_mode
        type: u1
        doc: From 0, said to be Normal, Additive, Multiply and Subtract.
      - id: reserved
        type: u1
      - id: num_floats
        type: u1
      - id: num_ints
        type: u1
      - id: num_bools
        type: u1
      - id: num_textures
        type: u1
      - id: ofs_floats
        type: u4
      - id: ofs_ints
        type: u4
      - id: ofs_bools
        type: u4
    instances:
      floats:
        pos: _root.base + ofs_floats.as<s8>
        type: parameter_ref(4)
        repeat: expr
        repeat-expr: num_floats
      ints:
        pos: _root.base + ofs_ints.as<s8>
        type: parameter_ref(4)
        repeat: expr
        repeat-expr: num_ints
      bools:
        pos: _root.base + ofs_bools.as<s8>
        type: parameter_ref(1)
        repeat: expr
        repeat-expr: num_bools
      texture_names:
        pos: _root.base + ofs_texture_names.as<s8>
        type: string_ref
        repeat: expr
        repeat-expr: num_textures.as<s8>
      textures:
        pos: _root.base + ofs_textures.as<s8>
        type: texture_ref
        repeat: expr
        repeat-expr: num_textures
  parameter_ref:
    params:
      - id: num_words
        type: u1
    seq:
      - id: ofs_parameter
        type: u4
    instances:
      parameter:
        pos: _root.base + ofs_parameter.as<s8>
        type: parameter(num_words)
  parameter:
    -webide-representation: '{name}'
    params:
      - id: num_words
        type: u1
    seq:
      - id: flags
        type: u2
        -kdump-format: hex
        doc: 0x200 or 0, by the tool that wrote it.
      - id: num_values
        type: u1
        valid: 1
        -kdump-expects: one value, since no parameter with several has been seen
      - id: reserved
        type: u1
      - id: name
        type: string_ref
      - id: ofs_words
        type: u4
    instances:
      words:
        pos: _root.base + ofs_words.as<s8>
        type: u4
        repeat: expr
        repeat-expr: num_words
        -kdump-format: hex
        doc: By the list that it is in, four f4, four s4, or one boolean.
  texture_ref:
    seq:
      - id: ofs_texture
        type: u4
    instances:
      texture:
        pos: _root.base + ofs_texture.as<s8>
        type: texture
  texture:
    -webide-representation: '{usage}: {image}'
    seq:
      - id: image
        type: string_ref
        doc: The name of a .dds member, without the extension.
      - id: tex_coord
        type: u1
      - id: wrap_u
        type: u1
        doc: From 0, said to be Repeat, Mirror, Clamp, MirrorOnce and Border.
      - id: wrap_v
        type: u1
      - id: reserved
        type: u1
      - id: usage
        type: string_ref
        doc: Such as diffuse or normal. Several textures may have the same.
