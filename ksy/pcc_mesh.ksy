meta:
  id: pcc_mesh
  title: Meshes and animation in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
    - pcc_texture
  endian: le
doc: The binary data of static and skeletal meshes, and of what deforms and moves them.
doc-ref: docs/formats.md in kdump
types:
  static_mesh:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: bounds
        type: pcc_data::bounds
      - id: body_setup
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: collision
        type: collision_tree(game)
      - id: version
        type: u4
        -kdump-read-only: true
      - id: num_lods
        type: u4
      - id: lods
        type: static_lod(game)
        repeat: expr
        repeat-expr: num_lods
        -kdump-whole: true
      - id: legacy_settings
        size: 20
        if: game.is_me1
      - id: lod_info_count
        type: u4
        -kdump-read-only: true
        if: not game.is_me1
      - id: thumbnail_angle
        type: pcc_data::rotator
        if: not game.is_me1
      - id: thumbnail_distance
        type: f4
        if: not game.is_me1
      - id: unknown
        type: u4
        if: not game.is_me1
      - id: source
        type: pcc_data::text
        if: game.is_new
      - id: source_crc
        type: u4
        if: game.is_new
      - id: lighting
        size: 16
        -kdump-format: guid
        if: game.is_new
  collision_tree:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: min
        type: pcc_data::vector
        if: game.is_new
      - id: max
        type: pcc_data::vector
        if: game.is_new
      - id: nodes
        type: pcc_data::packed
        -kdump-payload: true
      - id: triangles
        type: pcc_data::packed
        -kdump-payload: true
  static_lod:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: raw_triangles
        type: pcc_texture::bulk_data
      - id: num_sections
        type: u4
      - id: sections
        type: static_section(game)
        repeat: expr
        repeat-expr: num_sections
      - id: position_stride
        type: u4
        -kdump-read-only: true
      - id: position_count
        type: u4
        -kdump-read-only: true
      - id: position_unknown
        type: u4
        -kdump-read-only: true
        if: game.is_new
      - id: positions
        type: pcc_data::packed
        -kdump-payload: true
      - id: uv_sets
        type: u4
        -kdump-read-only: true
      - id: attribute_stride
        type: u4
        -kdump-read-only: true
      - id: attribute_count
        type: u4
        -kdump-read-only: true
      - id: has_full_uvs
        type: u4
        -kdump-format: bool
        -kdump-read-only: true
      - id: attribute_unknown
        type: u4
        -kdump-read-only: true
        if: game.is_new
      - id: attributes
        type: pcc_data::packed
        -kdump-payload: true
      - id: colors
        type: pcc_data::colors
        -kdump-payload: true
        if: game.is_new
      - id: extrusion_stride
        type: u4
        -kdump-read-only: true
      - id: extrusion_count
        type: u4
        -kdump-read-only: true
      - id: extrusion
        type: pcc_data::packed
        -kdump-payload: true
      - id: vertex_count
        type: u4
        -kdump-read-only: true
        doc: The buffers of ME2 are twice as long.
      - id: indices
        type: pcc_data::packed
        -kdump-payload: true
      - id: wireframe
        type: pcc_data::packed
        -kdump-payload: true
      - id: edges
        type: pcc_data::packed
        -kdump-payload: true
      - id: double_sided
        type: pcc_data::array(1)
        -kdump-payload: true
      - id: legacy_unknown
        type: u4
        if: game.is_me1
      - id: legacy_data
        type: pcc_texture::bulk_data
        if: game.is_me1
  static_section:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: material
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: collides
        type: u4
        -kdump-format: bool
      - id: collided
        type: u4
        -kdump-format: bool
      - id: casts_shadow
        type: u4
        -kdump-format: bool
      - id: first_index
        type: u4
      - id: triangles
        type: u4
      - id: min_vertex
        type: u4
      - id: max_vertex
        type: u4
      - id: material_index
        type: u4
      - id: fragments
        type: pcc_data::array(8)
        -kdump-payload: true
        if: game.is_new
      - id: has_platform_data
        type: u1
        valid: 0
        -kdump-storage: true
        if: game.is_new
  skeletal_mesh:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: bounds
        type: pcc_data::bounds
      - id: num_materials
        type: u4
      - id: materials
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_materials
      - id: origin
        type: pcc_data::vector
      - id: rotation
        type: pcc_data::rotator
      - id: num_bones
        type: u4
      - id: bones
        type: bone(game)
        repeat: expr
        repeat-expr: num_bones
      - id: depth
        type: s4
      - id: num_lods
        type: u4
      - id: lods
        type: skeletal_lod(game)
        repeat: expr
        repeat-expr: num_lods
        -kdump-whole: true
      - id: num_bone_map
        type: u4
      - id: bone_map
        type: named_index
        repeat: expr
        repeat-expr: num_bone_map
        -kdump-key: index
      - id: num_bone_collision
        type: u4
      - id: bone_collision
        type: bone_collision(game)
        repeat: expr
        repeat-expr: num_bone_collision
      - id: num_bone_break_names
        type: u4
        if: game.is_new
      - id: bone_break_names
        type: pcc_data::text
        repeat: expr
        repeat-expr: num_bone_break_names
        if: game.is_new
      - id: num_clothing
        type: u4
        if: game.is_new
      - id: clothing
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_clothing
        if: game.is_new
  bone:
    doc: Its place is relative to its parent, which comes before it. The root is its own parent.
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: flags
        type: u4
        -kdump-format: hex
      - id: rotation
        type: pcc_data::vector4
      - id: position
        type: pcc_data::vector
      - id: children
        type: s4
      - id: parent
        type: s4
      - id: color
        type: u4
        -kdump-format: hex
        if: game.is_new
  named_index:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: index
        type: s4
  bone_collision:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: tree
        type: collision_tree(game)
        -kdump-inline: true
      - id: vertices
        type: pcc_data::array(12)
        -kdump-payload: true
  skeletal_lod:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_sections
        type: u4
      - id: sections
        type: skeletal_section(game)
        repeat: expr
        repeat-expr: num_sections
      - id: indices
        type: pcc_data::packed
        -kdump-payload: true
      - id: shadow_indices
        type: pcc_data::array(2)
        -kdump-payload: true
      - id: active_bones
        type: pcc_data::array(2)
        -kdump-payload: true
      - id: double_sided
        type: pcc_data::array(1)
        -kdump-payload: true
      - id: num_chunks
        type: u4
      - id: chunks
        type: chunk
        repeat: expr
        repeat-expr: num_chunks
      - id: size
        type: u4
        -kdump-read-only: true
      - id: vertex_count
        type: u4
        -kdump-read-only: true
      - id: edges
        type: pcc_data::array(16)
        -kdump-payload: true
      - id: required_bones
        type: pcc_data::array(1)
        -kdump-payload: true
      - id: raw_points
        type: pcc_texture::bulk_data
      - id: has_full_uvs
        type: u4
        -kdump-format: bool
        -kdump-read-only: true
        if: not game.is_me1
      - id: has_packed_positions
        type: u4
        -kdump-format: bool
        -kdump-read-only: true
        if: game.is_new
      - id: extension
        type: pcc_data::vector
        if: game.is_new
      - id: origin
        type: pcc_data::vector
        if: game.is_new
      - id: vertices
        type: pcc_data::packed
        -kdump-payload: true
      - id: extra_influences
        type: u4
        valid: 0
        -kdump-storage: true
        if: game.is_new
        doc: What would follow another value is not known.
  skeletal_section:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: material_index
        type: u2
      - id: chunk
        type: u2
      - id: first_index
        type: u4
      - id: triangles
        type: u2
      - id: unknown
        type: u2
        if: game.is_new
        doc: |
          No part of the count before it: hair has 1 or 5.
  chunk:
    seq:
      - id: first_vertex
        type: u4
      - id: rigid_vertices
        type: pcc_data::array(33)
        -kdump-payload: true
      - id: soft_vertices
        type: pcc_data::array(40)
        -kdump-payload: true
      - id: bones
        type: pcc_data::array(2)
        -kdump-payload: true
      - id: rigid_count
        type: u4
      - id: soft_count
        type: u4
      - id: max_influences
        type: u4
  morph_face:
    seq:
      - id: num_lods
        type: u4
      - id: lods
        type: pcc_data::packed
        -kdump-payload: true
        repeat: expr
        repeat-expr: num_lods
        doc: The position of each vertex.
  morph_target:
    doc: No real file has confirmed this.
    seq:
      - id: num_lods
        type: u4
      - id: lods
        type: morph_lod
        repeat: expr
        repeat-expr: num_lods
      - id: num_bones
        type: u4
      - id: bones
        type: bone_offset
        repeat: expr
        repeat-expr: num_bones
  morph_lod:
    seq:
      - id: deltas
        type: pcc_data::array(18)
        -kdump-payload: true
      - id: base_count
        type: u4
  bone_offset:
    seq:
      - id: offset
        type: pcc_data::vector
      - id: bone
        type: pcc_data::name_ref
  anim_sequence:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: raw_keys
        type: pcc_texture::bulk_data
        if: game.number == 2
      - id: keys
        type: pcc_data::array(1)
        -kdump-payload: true
        doc: The property `CompressedTrackOffsets` indexes them.
  dynamic_anim_set:
    seq:
      - id: num_sequences
        type: u4
      - id: sequences
        type: named_index
        repeat: expr
        repeat-expr: num_sequences
        -kdump-key: name
  pawn:
    seq:
      - id: num_animations
        type: u4
      - id: animations
        type: animation
        repeat: expr
        repeat-expr: num_animations
        -kdump-key: name
  animation:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: anim_set
        type: s4
        -kdump-ref: {list: exports, negative: imports}
