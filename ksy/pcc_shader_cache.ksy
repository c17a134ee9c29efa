meta:
  id: pcc_shader_cache
  title: Shader cache of a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
    - pcc_material
  endian: le
doc: |
  The binary data of a `ShaderCache` export. It holds names but no object. Each
  shader and each material map gives its own end as an offset in the plain
  package, and the game skips by it, so these must change when the export moves.

  Real files confirm the items for ME2, LE1 and LE2 only.
doc-ref: docs/formats.md in kdump
params:
  - id: game
    type: pcc_data::game
  - id: ofs_stream
    type: s8
    doc: The offset in the plain package that position 0 stands for.
  - id: factory_places
    type: s4[]
    doc: |
      For each name of the package, where a shader of that type has the name of
      its vertex factory among its parameters, or -1. The rule searches the text
      of the type, which no spec can. If the list is empty, shaders and material
      maps are only stepped over.
seq:
  - id: platform
    type: u1
  - id: num_shader_types
    type: u4
  - id: shader_types
    type: checksum
    repeat: expr
    repeat-expr: num_shader_types
    -kdump-key: name
  - id: num_second_types
    type: u4
    if: not game.is_me2
  - id: second_types
    type: checksum
    repeat: expr
    repeat-expr: num_second_types
    -kdump-key: name
    if: not game.is_me2
  - id: num_shaders
    type: u4
  - id: shaders
    type: shader(ofs_stream, factory_places)
    repeat: expr
    repeat-expr: num_shaders
    -kdump-key: id
  - id: num_vertex_factories
    type: u4
    if: not game.is_me1
  - id: vertex_factories
    type: checksum
    repeat: expr
    repeat-expr: num_vertex_factories
    -kdump-key: name
    if: not game.is_me1
  - id: num_material_maps
    type: u4
  - id: material_maps
    type: material_map(game, ofs_stream, factory_places.size != 0)
    repeat: expr
    repeat-expr: num_material_maps
    -kdump-key: _
  - id: reserved
    type: u4
    -kdump-storage: true
    if: not _io.eof
    doc: 0, in ME1, ME3 and LE3.
types:
  checksum:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: crc
        type: u4
  shader:
    params:
      - id: ofs_stream
        type: s8
      - id: factory_places
        type: s4[]
    seq:
      - id: kind
        type: pcc_data::name_ref
        -kdump-read-only: true
      - id: id
        size: 16
        -kdump-format: guid
      - id: ofs_end
        type: u4
        valid:
          expr: >-
            _.as<s8> - ofs_stream >= _io.pos.as<s8>
            and _.as<s8> - ofs_stream <= _io.size.as<s8>
        -kdump-expects: an end that lies ahead, and inside the export
        -kdump-ref: {file: end}
      - id: compiled
        type: compiled_shader(factory_place, ofs_end.as<s8> - ofs_stream)
        -kdump-inline: true
        if: factory_places.size != 0
      - id: parameters
        size: ofs_end.as<s8> - ofs_stream - _io.pos.as<s8>
        -kdump-payload: true
    instances:
      factory_place:
        value: >-
          kind.index.as<s8> < factory_places.size.as<s8>
          ? factory_places[kind.index].as<s8> : (-1).as<s8>
  compiled_shader:
    params:
      - id: factory_place
        type: s8
      - id: end
        type: s8
    seq:
      - id: platform
        type: u1
      - id: stage
        type: u1
      - id: code
        type: pcc_data::array(1)
        -kdump-payload: true
      - id: crc
        type: u4
      - id: same_id
        size: 16
        -kdump-format: guid
      - id: same_kind
        type: pcc_data::name_ref
      - id: instructions
        type: u4
      - id: factory
        type: factory_parameters(factory_place)
        -kdump-inline: true
        if: factory_place >= 0 and end - _io.pos.as<s8> >= factory_place + 12
  factory_parameters:
    params:
      - id: len_first_parameters
        type: s8
    seq:
      - id: first_parameters
        size: len_first_parameters
        -kdump-payload: true
      - id: vertex_factory
        type: pcc_data::name_ref
      - id: ofs_factory_end
        type: u4
        -kdump-storage: true
        doc: |
          The end of the factory's parameters. Released mods have it stale, so
          the game cannot be using it.
  material_map:
    params:
      - id: game
        type: pcc_data::game
      - id: ofs_stream
        type: s8
      - id: is_read
        type: bool
    seq:
      - id: key
        type: pcc_material::static_set(game)
      - id: version
        type: u4
        if: game.is_new
      - id: licensee
        type: u4
        if: game.is_new
      - id: ofs_end
        type: u4
        valid:
          expr: >-
            _.as<s8> - ofs_stream >= _io.pos.as<s8>
            and _.as<s8> - ofs_stream <= _io.size.as<s8>
        -kdump-expects: an end that lies ahead, and inside the export
        -kdump-ref: {file: end}
      - id: contents
        type: map_contents(game)
        -kdump-inline: true
        if: is_read
      - id: unread
        size: ofs_end.as<s8> - ofs_stream - _io.pos.as<s8>
        -kdump-payload: true
        if: not is_read
      - id: at_end
        size: 0
        valid:
          expr: _.size == 0 and ofs_end.as<s8> - ofs_stream == _io.pos.as<s8>
        -kdump-expects: the end that the map states
        -kdump-storage: true
  map_contents:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_shaders
        type: u4
      - id: shaders
        type: shader_use
        repeat: expr
        repeat-expr: num_shaders
      - id: num_meshes
        type: u4
      - id: meshes
        type: mesh_shaders(game)
        repeat: expr
        repeat-expr: num_meshes
      - id: material
        size: 16
        -kdump-format: guid
      - id: friendly_name
        type: pcc_data::text
      - id: parameters
        type: pcc_material::static_set(game)
      - id: pixel_uniforms
        type: pcc_material::uniform_set(game)
        if: game.is_new
      - id: num_vertex_vectors
        type: u4
        if: game.is_new
      - id: vertex_vectors
        type: pcc_material::uniform(game)
        repeat: expr
        repeat-expr: num_vertex_vectors
        if: game.is_new
      - id: num_vertex_scalars
        type: u4
        if: game.is_new
      - id: vertex_scalars
        type: pcc_material::uniform(game)
        repeat: expr
        repeat-expr: num_vertex_scalars
        if: game.is_new
      - id: platform
        type: u4
        if: not game.is_me1
  mesh_shaders:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_shaders
        type: u4
      - id: shaders
        type: shader_use
        repeat: expr
        repeat-expr: num_shaders
      - id: vertex_factory
        type: pcc_data::name_ref
      - id: unknown
        type: u4
        if: game.is_me1
  shader_use:
    seq:
      - id: kind
        type: pcc_data::name_ref
      - id: shader
        size: 16
        -kdump-format: guid
      - id: same_kind
        type: pcc_data::name_ref
