meta:
  id: pcc_component
  title: Components, with their baked light and physics, in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
    - pcc_texture
  endian: le
doc: The binary data of the components that actors are made of.
doc-ref: docs/formats.md in kdump
types:
  static_mesh_component:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_lods
        type: u4
      - id: lods
        type: lod(game)
        repeat: expr
        repeat-expr: num_lods
  lod:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_shadow_maps
        type: u4
      - id: shadow_maps
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_shadow_maps
      - id: num_shadow_buffers
        type: u4
      - id: shadow_buffers
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_shadow_buffers
      - id: light_map
        type: light_map(game)
      - id: has_colors
        type: u1
        -kdump-read-only: true
        if: game.is_new
      - id: colors
        type: pcc_data::colors
        -kdump-payload: true
        if: game.is_new and has_colors != 0
  model_component:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: model
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: zone
        type: s4
      - id: num_elements
        type: u4
      - id: elements
        type: model_element(game)
        repeat: expr
        repeat-expr: num_elements
      - id: index
        type: u2
      - id: nodes
        type: pcc_data::array(2)
        -kdump-payload: true
  model_element:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: light_map
        type: light_map(game)
      - id: component
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: material
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: nodes
        type: pcc_data::array(2)
        -kdump-payload: true
      - id: num_shadow_maps
        type: u4
      - id: shadow_maps
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_shadow_maps
      - id: num_lights
        type: u4
      - id: lights
        size: 16
        -kdump-format: guid
        repeat: expr
        repeat-expr: num_lights
  decal_component:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_receivers
        type: u4
      - id: receivers
        type: receiver(game)
        repeat: expr
        repeat-expr: num_receivers
  receiver:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: component
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: vertices
        type: pcc_data::packed
        -kdump-payload: true
      - id: indices
        type: pcc_data::packed
        -kdump-payload: true
      - id: triangle_count
        type: u4
        -kdump-read-only: true
      - id: light_map
        type: light_map(game)
      - id: num_shadow_maps
        type: u4
        if: game.is_new
      - id: shadow_maps
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_shadow_maps
        if: game.is_new
      - id: unknown
        type: s4
        if: game.is_new
      - id: instance
        type: s4
        if: game.is_new
  light_component:
    seq:
      - id: num_inclusion_volumes
        type: u4
      - id: inclusion_volumes
        type: volume
        repeat: expr
        repeat-expr: num_inclusion_volumes
      - id: num_exclusion_volumes
        type: u4
      - id: exclusion_volumes
        type: volume
        repeat: expr
        repeat-expr: num_exclusion_volumes
  volume:
    seq:
      - id: planes
        type: pcc_data::array(16)
        -kdump-payload: true
      - id: permuted_planes
        type: pcc_data::array(16)
        -kdump-payload: true
  speed_tree:
    doc: Real files have only the kind 0, so that these are light maps is a guess.
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: light_maps
        type: light_map(game)
        repeat: expr
        repeat-expr: num_light_maps
    instances:
      num_light_maps:
        value: 'game.is_new ? 5 : 4'
  terrain_component:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: collision_vertices
        type: pcc_data::array(12)
        -kdump-payload: true
      - id: tree_nodes
        type: pcc_data::array(41)
        -kdump-payload: true
      - id: patch_bounds
        type: pcc_data::array(12)
        -kdump-payload: true
      - id: light_map
        type: light_map(game)
  shadow_map:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: samples
        type: pcc_data::array(4)
        -kdump-payload: true
        if: game.number != 3
      - id: packed_samples
        type: pcc_data::packed
        -kdump-payload: true
        if: game.number == 3
      - id: light
        size: 16
        -kdump-format: guid
  body_setup:
    seq:
      - id: num_cooked
        type: u4
      - id: cooked
        type: pcc_data::convex
        -kdump-payload: true
        repeat: expr
        repeat-expr: num_cooked
  physics_asset_instance:
    seq:
      - id: num_exempt_pairs
        type: u4
      - id: exempt_pairs
        type: body_pair
        repeat: expr
        repeat-expr: num_exempt_pairs
        doc: Bodies that do not collide with each other.
  body_pair:
    seq:
      - id: first
        type: s4
      - id: second
        type: s4
      - id: value
        type: u4
        -kdump-format: bool
  light_map:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: kind
        type: u4
        valid: {max: 6}
        -kdump-read-only: true
        doc: 0 for none. No real file has 5.
      - id: num_lights
        type: u4
        if: kind != 0
      - id: lights
        size: 16
        -kdump-format: guid
        repeat: expr
        repeat-expr: num_lights
        if: kind != 0
      - id: baked
        type:
          switch-on: kind
          cases:
            1: vertex_light(game)
            2: texture_light(game)
            3: simple_vertex_light(2)
            4: wide_texture_light
            6: wide_texture_light
            5: simple_vertex_light(1)
        -kdump-inline: true
  vertex_light:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: owner
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: directional
        type: pcc_texture::bulk_data
      - id: scales
        type: pcc_data::vector
        repeat: expr
        repeat-expr: num_scales
      - id: simple
        type: pcc_texture::bulk_data
    instances:
      num_scales:
        value: 'game.is_new ? 3 : 4'
  texture_light:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: layers
        type: light_layer
        repeat: expr
        repeat-expr: num_layers
      - id: scale_and_bias
        type: pcc_data::vector4
    instances:
      num_layers:
        value: 'game.is_new ? 3 : 4'
  light_layer:
    seq:
      - id: texture
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: scale
        type: pcc_data::vector
  simple_vertex_light:
    params:
      - id: num_scales
        type: u1
    seq:
      - id: owner
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: samples
        type: pcc_texture::bulk_data
      - id: scales
        type: pcc_data::vector
        repeat: expr
        repeat-expr: num_scales
  wide_texture_light:
    seq:
      - id: layers
        type: wide_light_layer
        repeat: expr
        repeat-expr: 3
      - id: scale_and_bias
        type: pcc_data::vector4
  wide_light_layer:
    seq:
      - id: texture
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: factors
        type: f4
        repeat: expr
        repeat-expr: 8
