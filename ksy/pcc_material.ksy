meta:
  id: pcc_material
  title: Compiled material in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
  endian: le
doc: |
  The binary data of materials and their instances. Each is there twice, the
  second time for an older shader model.
doc-ref: docs/formats.md in kdump
types:
  material:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: resource
        type: resource(game, true)
        -kdump-inline: true
      - id: older
        type: resource(game, false)
  material_instance:
    doc: |
      Only an instance whose property `bHasStaticPermutationResource` is true
      has binary data.
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: permutation
        type: permutation(game, true)
        -kdump-inline: true
      - id: older
        type: permutation(game, false)
  permutation:
    params:
      - id: game
        type: pcc_data::game
      - id: is_in_use
        type: bool
    seq:
      - id: resource
        type: resource(game, is_in_use)
        -kdump-inline: true
      - id: parameters
        type: static_set(game)
  resource:
    params:
      - id: game
        type: pcc_data::game
      - id: is_in_use
        type: bool
    seq:
      - id: num_errors
        type: u4
      - id: errors
        type: pcc_data::text
        repeat: expr
        repeat-expr: num_errors
      - id: num_lengths
        type: u4
      - id: lengths
        type: dependency
        repeat: expr
        repeat-expr: num_lengths
      - id: max_length
        type: s4
      - id: id
        size: 16
        -kdump-format: guid
        if: is_in_use
        doc: With the static parameters, the key of its shaders in a shader cache.
      - id: unused_id
        size: 16
        -kdump-format: guid
        -kdump-storage: true
        if: not is_in_use
        doc: It differs from one copy of a material to the next.
      - id: uv_sets
        type: u4
      - id: num_textures
        type: u4
        if: game.is_new
      - id: textures
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_textures
        if: game.is_new
        doc: Shaders and uniforms take them by their place in this list.
      - id: uniforms
        type: uniform_set(game)
        if: not game.is_new
      - id: uses
        type: u4
        -kdump-format: bool
        repeat: expr
        repeat-expr: num_uses
      - id: transforms
        type: u4
        -kdump-format: hex
      - id: num_lookups
        type: u4
        if: not game.is_me1
      - id: lookups
        type: lookup(game)
        repeat: expr
        repeat-expr: num_lookups
        if: not game.is_me1
      - id: unknown
        type: u4
        if: not game.is_me1
      - id: legacy
        type: legacy_tail(game)
        -kdump-inline: true
        if: game.is_me1
    instances:
      num_uses:
        value: 'game.is_new ? 6 : 2'
  dependency:
    seq:
      - id: expression
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: length
        type: s4
  lookup:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: uv_set
        type: s4
      - id: texture_index
        type: s4
      - id: u_scale
        type: f4
      - id: v_scale
        type: f4
      - id: unknown
        type: u4
        if: game.is_legendary
  legacy_tail:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_more_uniforms
        type: u4
      - id: more_uniforms
        type: legacy_uniforms(game)
        repeat: expr
        repeat-expr: num_more_uniforms
      - id: unknown_first
        type: u4
      - id: num_records
        type: u4
      - id: unknown_second
        type: u4
      - id: records
        size: num_records.as<s8> * 12
        -kdump-payload: true
  legacy_uniforms:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: uniforms
        type: uniform_set(game)
        -kdump-inline: true
      - id: unknown
        size: 16
  static_set:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: base_material
        size: 16
        -kdump-format: guid
      - id: num_switches
        type: u4
      - id: switches
        type: static_switch
        repeat: expr
        repeat-expr: num_switches
      - id: num_masks
        type: u4
      - id: masks
        type: static_mask
        repeat: expr
        repeat-expr: num_masks
      - id: num_normals
        type: u4
        if: game.is_new
      - id: normals
        type: static_normal
        repeat: expr
        repeat-expr: num_normals
        if: game.is_new
  static_switch:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: value
        type: u4
        -kdump-format: bool
      - id: is_override
        type: u4
        -kdump-format: bool
      - id: expression
        size: 16
        -kdump-format: guid
  static_mask:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: channels
        type: u4
        -kdump-format: bool
        repeat: expr
        repeat-expr: 4
      - id: is_override
        type: u4
        -kdump-format: bool
      - id: expression
        size: 16
        -kdump-format: guid
  static_normal:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: compression
        type: u1
      - id: is_override
        type: u4
        -kdump-format: bool
      - id: expression
        size: 16
        -kdump-format: guid
  uniform_set:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_vectors
        type: u4
      - id: vectors
        type: uniform(game)
        repeat: expr
        repeat-expr: num_vectors
      - id: num_scalars
        type: u4
      - id: scalars
        type: uniform(game)
        repeat: expr
        repeat-expr: num_scalars
      - id: num_textures
        type: u4
      - id: textures
        type: uniform(game)
        repeat: expr
        repeat-expr: num_textures
      - id: num_cube_textures
        type: u4
      - id: cube_textures
        type: uniform(game)
        repeat: expr
        repeat-expr: num_cube_textures
  uniform:
    doc: An expression that the game works out for the shader.
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: kind
        type: pcc_data::name_ref
        -kdump-read-only: true
      - id: operands
        type:
          switch-on: >-
            kind.index.as<s8> < game.names.size.as<s8>
            ? game.names[kind.index] : ""
          cases:
            '"FMaterialUniformExpressionTime"': operation(game, 0)
            '"FMaterialUniformExpressionRealTime"': operation(game, 0)
            '"FMaterialUniformExpressionFractionOfEffectEnabled"': operation(game, 0)
            '"FMaterialUniformExpressionConstant"': constant
            '"FMaterialUniformExpressionScalarParameter"': scalar_parameter
            '"FMaterialUniformExpressionVectorParameter"': vector_parameter
            '"FMaterialUniformExpressionTexture"': texture_use(game)
            '"FMaterialUniformExpressionFlipBookTextureParameter"': texture_use(game)
            '"FMaterialUniformExpressionTextureParameter"': texture_parameter(game)
            '"FMaterialUniformExpressionFlipbookParameter"': flipbook_parameter(game)
            '"FMaterialUniformExpressionPeriodic"': operation(game, 1)
            '"FMaterialUniformExpressionCeil"': operation(game, 1)
            '"FMaterialUniformExpressionAbs"': operation(game, 1)
            '"FMaterialUniformExpressionFloor"': operation(game, 1)
            '"FMaterialUniformExpressionFrac"': operation(game, 1)
            '"FMaterialUniformExpressionSquareRoot"': operation(game, 1)
            '"FMaterialUniformExpressionMax"': operation(game, 2)
            '"FMaterialUniformExpressionMin"': operation(game, 2)
            '"FMaterialUniformExpressionFmod"': operation(game, 2)
            '"FMaterialUniformExpressionClamp"': operation(game, 3)
            '"FMaterialUniformExpressionSine"': sine(game)
            '"FMaterialUniformExpressionFoldedMath"': folded_math(game)
            '"FMaterialUniformExpressionAppendVector"': append_vector(game)
            _: pcc_data::unknown
        -kdump-inline: true
  operation:
    params:
      - id: game
        type: pcc_data::game
      - id: num_inputs
        type: u1
    seq:
      - id: inputs
        type: uniform(game)
        repeat: expr
        repeat-expr: num_inputs
  constant:
    seq:
      - id: value
        type: pcc_data::vector4
      - id: value_type
        type: u1
  scalar_parameter:
    seq:
      - id: parameter
        type: pcc_data::name_ref
      - id: value
        type: f4
  vector_parameter:
    seq:
      - id: parameter
        type: pcc_data::name_ref
      - id: value
        type: pcc_data::vector4
  texture_use:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: texture
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: not game.is_new
      - id: texture_index
        type: s4
        if: game.is_new
  texture_parameter:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: parameter
        type: pcc_data::name_ref
      - id: use
        type: texture_use(game)
        -kdump-inline: true
  flipbook_parameter:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: index
        type: s4
      - id: use
        type: texture_use(game)
        -kdump-inline: true
  sine:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: input
        type: uniform(game)
      - id: is_cosine
        type: u4
        -kdump-format: bool
  folded_math:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: inputs
        type: uniform(game)
        repeat: expr
        repeat-expr: 2
      - id: operation
        type: u1
  append_vector:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: inputs
        type: uniform(game)
        repeat: expr
        repeat-expr: 2
      - id: components
        type: u4
