meta:
  id: pcc_shader_cache
  title: Shader cache of a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
-kdump-internal: true
doc: |
  What follows the properties of a `ShaderCache` export. Each shader and each
  material map gives its own end as an offset in the plain package, and the game
  skips by it, so these must change when the export moves.

  Real files confirm this for ME2 and the Legendary Edition only.
doc-ref: docs/format-pcc.md in kdump
params:
  - id: ofs_stream
    type: s8
    doc: The offset in the plain package that position 0 stands for.
  - id: is_me1
    type: bool
  - id: is_new_layout
    type: bool
seq:
  - id: platform
    type: u1
  - id: shader_types
    type: table(12)
  - id: second_types
    type: table(12)
    if: is_me1 or is_new_layout
  - id: num_shaders
    type: u4
  - id: shaders
    type: shader
    repeat: expr
    repeat-expr: num_shaders
  - id: vertex_factories
    type: table(12)
    if: not is_me1
  - id: num_material_maps
    type: u4
  - id: material_maps
    type: material_map
    repeat: expr
    repeat-expr: num_material_maps
  - id: rest
    size-eos: true
    -kdump-payload: true
    doc: A `u4` of 0 in ME1, ME3 and LE3.
types:
  table:
    params:
      - id: len_item
        type: u1
    seq:
      - id: num_items
        type: u4
      - id: items
        size: num_items.as<s8> * len_item.as<s8>
        -kdump-payload: true
  shader:
    seq:
      - id: type_name
        size: 8
      - id: guid
        size: 16
        -kdump-format: guid
      - id: body
        type: skippable
  material_map:
    seq:
      - id: guid
        size: 16
        -kdump-format: guid
      - id: switches
        type: table(32)
      - id: masks
        type: table(44)
      - id: normals
        type: table(29)
        if: _root.is_new_layout
      - id: versions
        size: 8
        if: _root.is_new_layout
      - id: body
        type: skippable
  skippable:
    seq:
      - id: ofs_end
        type: u4
        valid:
          expr: >-
            _.as<s8> - _root.ofs_stream >= _io.pos.as<s8>
            and _.as<s8> - _root.ofs_stream <= _io.size.as<s8>
        -kdump-expects: an end that lies ahead, and inside the export
      - id: data
        size: ofs_end.as<s8> - _root.ofs_stream - _io.pos.as<s8>
        -kdump-payload: true
