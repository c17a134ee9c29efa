meta:
  id: pcc_struct
  title: Immutable struct in a Mass Effect property
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  The structs that are stored as bare fields, and not as a property list. The
  ids are the games' own field names, in snake case.
doc-ref: docs/mass-effect.md in kdump
params:
  - id: struct_name
    type: str
seq:
  - id: fields
    type:
      switch-on: struct_name
      cases:
        '"Vector"': vector
        '"RwVector3"': vector
        '"Vector2D"': vector2
        '"RwVector2"': vector2
        '"Quat"': vector4
        '"Vector4"': vector4
        '"RwVector4"': vector4
        '"RwQuat"': vector4
        '"RwPlane"': vector4
        '"Plane"': plane
        '"Matrix"': matrix
        '"Rotator"': rotator
        '"Color"': color
        '"LinearColor"': linear_color
        '"Guid"': guid
        '"Box"': box
        '"BioRwBox"': box
        '"TwoVectors"': two_vectors
        '"IntPoint"': int_point
        '"NavReference"': nav_reference
        '"ActorReference"': actor_reference
        '"CoverInfo"': cover_info
        '"FontCharacter"': font_character
types:
  vector:
    seq:
      - id: x
        type: f4
      - id: 'y'
        type: f4
      - id: z
        type: f4
  vector2:
    seq:
      - id: x
        type: f4
      - id: 'y'
        type: f4
  vector4:
    seq:
      - id: x
        type: f4
      - id: 'y'
        type: f4
      - id: z
        type: f4
      - id: w
        type: f4
  plane:
    seq:
      - id: w
        type: f4
      - id: x
        type: f4
      - id: 'y'
        type: f4
      - id: z
        type: f4
  matrix:
    seq:
      - id: x_plane
        type: plane
      - id: y_plane
        type: plane
      - id: z_plane
        type: plane
      - id: w_plane
        type: plane
  rotator:
    doc: A full turn is 65536.
    seq:
      - id: pitch
        type: s4
      - id: yaw
        type: s4
      - id: roll
        type: s4
  color:
    seq:
      - id: b
        type: u1
      - id: g
        type: u1
      - id: r
        type: u1
      - id: a
        type: u1
  linear_color:
    seq:
      - id: r
        type: f4
      - id: g
        type: f4
      - id: b
        type: f4
      - id: a
        type: f4
  guid:
    seq:
      - id: a
        type: u4
      - id: b
        type: u4
      - id: c
        type: u4
      - id: d
        type: u4
  box:
    seq:
      - id: min
        type: vector
      - id: max
        type: vector
      - id: is_valid
        type: u1
  two_vectors:
    seq:
      - id: v1
        type: vector
      - id: v2
        type: vector
  int_point:
    seq:
      - id: x
        type: s4
      - id: 'y'
        type: s4
  nav_reference:
    seq:
      - id: nav
        type: object_ref
      - id: guid
        type: guid
  actor_reference:
    seq:
      - id: guid
        type: guid
      - id: actor
        type: object_ref
  cover_info:
    seq:
      - id: link
        type: object_ref
      - id: slot_idx
        type: s4
  font_character:
    seq:
      - id: start_u
        type: s4
      - id: start_v
        type: s4
      - id: u_size
        type: s4
      - id: v_size
        type: s4
      - id: texture_index
        type: u1
      - id: vertical_offset
        type: s4
  object_ref:
    doc: 0 for nothing, n for the nth export, and -n for the nth import.
    seq:
      - id: value
        type: s4
        -kdump-ref: {list: exports, negative: imports}
