meta:
  id: pcc_level
  title: Level, world and brush geometry in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
    - pcc_material
  endian: le
doc: |
  The binary data of a map's own objects: the level with its actors, and the
  geometry that was built from brushes.
doc-ref: docs/formats.md in kdump
types:
  level:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: self
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: num_actors
        type: u4
      - id: actors
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_actors
        -kdump-key: _
        doc: The first is the `BioWorldInfo`, and the second 0 or the default brush.
      - id: url
        type: url
      - id: model
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: num_model_components
        type: u4
      - id: model_components
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_model_components
      - id: num_sequences
        type: u4
      - id: sequences
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_sequences
        -kdump-key: _
      - id: num_texture_instances
        type: u4
      - id: texture_instances
        type: texture_instances
        repeat: expr
        repeat-expr: num_texture_instances
        -kdump-key: texture
      - id: apex
        type: pcc_data::array(1)
        -kdump-payload: true
        if: game.is_new
      - id: bsp_physics
        type: pcc_data::packed
        -kdump-payload: true
      - id: num_mesh_physics
        type: u4
      - id: mesh_physics
        type: cooked_mesh
        repeat: expr
        repeat-expr: num_mesh_physics
        -kdump-whole: true
      - id: num_mesh_shapes
        type: u4
      - id: mesh_shapes
        type: pcc_data::convex
        -kdump-payload: true
        repeat: expr
        repeat-expr: num_mesh_shapes
        -kdump-whole: true
      - id: num_triangle_physics
        type: u4
      - id: triangle_physics
        type: cooked_mesh
        repeat: expr
        repeat-expr: num_triangle_physics
        -kdump-whole: true
      - id: num_triangle_shapes
        type: u4
      - id: triangle_shapes
        type: pcc_data::packed
        -kdump-payload: true
        repeat: expr
        repeat-expr: num_triangle_shapes
        -kdump-whole: true
      - id: physics_versions
        type: s4
        repeat: expr
        repeat-expr: 2
      - id: num_forced_textures
        type: u4
      - id: forced_textures
        type: forced_texture
        repeat: expr
        repeat-expr: num_forced_textures
        -kdump-key: texture
      - id: nav_start
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: nav_end
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: cover_start
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: cover_end
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: pylon_start
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.is_new
      - id: pylon_end
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.is_new
      - id: cover_guids
        type: pcc_data::array(20)
        -kdump-payload: true
        if: game.number == 3
      - id: num_cover_links
        type: u4
        if: game.number == 3
      - id: cover_links
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_cover_links
        -kdump-whole: true
        if: game.number == 3
      - id: cover_slots
        type: pcc_data::array(5)
        -kdump-payload: true
        if: game.number == 3
      - id: nav_guids
        type: pcc_data::array(20)
        -kdump-payload: true
        if: game.number == 3
      - id: num_nav_points
        type: u4
        if: game.number == 3
      - id: nav_points
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_nav_points
        -kdump-whole: true
        if: game.number == 3
      - id: nav_indices
        type: pcc_data::array(4)
        -kdump-payload: true
        if: game.number == 3
      - id: num_cross_level_actors
        type: u4
      - id: cross_level_actors
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_cross_level_actors
        -kdump-key: _
      - id: art_start
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.number == 1
      - id: art_end
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.number == 1
      - id: has_light_volume
        type: u4
        valid: 0
        -kdump-storage: true
        if: game.is_new
        doc: What would follow a 1 is not known.
  url:
    seq:
      - id: protocol
        type: pcc_data::text
      - id: host
        type: pcc_data::text
      - id: map
        type: pcc_data::text
      - id: portal
        type: pcc_data::text
      - id: num_options
        type: u4
      - id: options
        type: pcc_data::text
        repeat: expr
        repeat-expr: num_options
      - id: port
        type: s4
      - id: is_valid
        type: u4
        -kdump-format: bool
  texture_instances:
    seq:
      - id: texture
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: spheres
        type: pcc_data::array(20)
        -kdump-payload: true
        doc: Each is a centre, a radius and a factor for the size of a texel.
  cooked_mesh:
    seq:
      - id: mesh
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: scale
        type: pcc_data::vector
      - id: shape_index
        type: s4
  forced_texture:
    seq:
      - id: texture
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: is_forced
        type: u4
        -kdump-format: bool
  world:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: level
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: face_fx
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.is_new
      - id: editor_views
        size: 112
        -kdump-storage: true
        doc: Four positions, rotations and zooms. Cooked files have junk here.
      - id: save_summary
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: decal_manager
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.number == 1
      - id: num_extra_objects
        type: u4
      - id: extra_objects
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_extra_objects
        -kdump-key: _
  model:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: bounds
        type: pcc_data::bounds
      - id: vectors
        type: pcc_data::packed
        -kdump-payload: true
      - id: points
        type: pcc_data::packed
        -kdump-payload: true
      - id: nodes
        type: pcc_data::packed
        -kdump-payload: true
      - id: self
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: num_surfaces
        type: u4
      - id: surfaces
        type: surface(game)
        repeat: expr
        repeat-expr: num_surfaces
      - id: vertices
        type: pcc_data::packed
        -kdump-payload: true
      - id: shared_sides
        type: s4
      - id: num_zones
        type: u4
      - id: zones
        type: zone
        repeat: expr
        repeat-expr: num_zones
      - id: polys
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: leaf_hulls
        type: pcc_data::packed
        -kdump-payload: true
      - id: leaves
        type: pcc_data::packed
        -kdump-payload: true
      - id: is_root_outside
        type: u4
        -kdump-format: bool
      - id: is_linked
        type: u4
        -kdump-format: bool
      - id: portal_nodes
        type: pcc_data::packed
        -kdump-payload: true
      - id: edges
        type: pcc_data::packed
        -kdump-payload: true
      - id: vertex_count
        type: u4
        -kdump-read-only: true
      - id: vertex_buffer
        type: pcc_data::packed
        -kdump-payload: true
      - id: lighting
        size: 16
        -kdump-format: guid
        if: game.is_new
      - id: lightmass
        type: pcc_data::array(36)
        -kdump-payload: true
        if: game.is_new
  surface:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: material
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: flags
        type: u4
        -kdump-format: hex
      - id: base
        type: s4
      - id: normal
        type: s4
      - id: texture_u
        type: s4
      - id: texture_v
        type: s4
      - id: brush_poly
        type: s4
      - id: brush
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: plane
        type: pcc_data::vector4
      - id: shadow_scale
        type: f4
      - id: channels
        type: u4
        -kdump-format: hex
      - id: lightmass_index
        type: s4
        if: game.is_new
  zone:
    seq:
      - id: actor
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: unknown
        size: 20
  polys:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_polys
        type: u4
      - id: capacity
        type: u4
        -kdump-storage: true
      - id: self
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: polys
        type: poly(game)
        repeat: expr
        repeat-expr: num_polys
  poly:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: base
        type: pcc_data::vector
      - id: normal
        type: pcc_data::vector
      - id: texture_u
        type: pcc_data::vector
      - id: texture_v
        type: pcc_data::vector
      - id: vertices
        type: pcc_data::array(12)
        -kdump-payload: true
      - id: flags
        type: u4
        -kdump-format: hex
      - id: brush
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: item
        type: pcc_data::name_ref
      - id: material
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: link
        type: s4
      - id: brush_poly
        type: s4
      - id: shadow_scale
        type: f4
      - id: channels
        type: u4
        -kdump-format: hex
      - id: lightmass
        size: 36
        if: game.is_new
      - id: ruleset
        type: pcc_data::name_ref
        if: game.is_new
  collection:
    doc: Where the components of a collection actor stand.
    seq:
      - id: matrices
        type: matrix
        repeat: eos
        -kdump-whole: true
        doc: One for each element of the property `StaticMeshComponents` or `LightComponents`.
  matrix:
    seq:
      - id: x_axis
        type: pcc_data::vector4
      - id: y_axis
        type: pcc_data::vector4
      - id: z_axis
        type: pcc_data::vector4
      - id: position
        type: pcc_data::vector4
  prefab_instance:
    seq:
      - id: num_instances
        type: u4
      - id: instances
        type: prefab_part
        repeat: expr
        repeat-expr: num_instances
        -kdump-key: archetype
      - id: num_objects
        type: u4
      - id: objects
        type: prefab_object
        repeat: expr
        repeat-expr: num_objects
  prefab_part:
    seq:
      - id: archetype
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: instance
        type: s4
        -kdump-ref: {list: exports, negative: imports}
  prefab_object:
    seq:
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: index
        type: s4
  terrain:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: heights
        type: pcc_data::array(2)
        -kdump-payload: true
      - id: flags
        type: pcc_data::array(1)
        -kdump-payload: true
      - id: num_alpha_maps
        type: u4
      - id: alpha_maps
        type: pcc_data::array(1)
        -kdump-payload: true
        repeat: expr
        repeat-expr: num_alpha_maps
      - id: num_weight_maps
        type: u4
      - id: weight_maps
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_weight_maps
      - id: num_materials
        type: u4
      - id: materials
        type: terrain_material(game)
        repeat: expr
        repeat-expr: num_materials
      - id: num_older_materials
        type: u4
        if: not game.is_me1
      - id: older_materials
        type: terrain_material(game)
        repeat: expr
        repeat-expr: num_older_materials
        if: not game.is_me1
      - id: displacements
        type: pcc_data::array(1)
        -kdump-payload: true
        if: not game.is_me1
      - id: max_displacement
        type: f4
        if: not game.is_me1
  terrain_material:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: resource
        type: pcc_material::resource(game, true)
        -kdump-inline: true
      - id: terrain
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: mask
        size: 12
      - id: num_material_ids
        type: u4
      - id: material_ids
        size: 16
        -kdump-format: guid
        repeat: expr
        repeat-expr: num_material_ids
      - id: lighting
        size: 16
        -kdump-format: guid
        if: game.is_new
