meta:
  id: pcc_export_data
  title: Binary data of a Mass Effect export
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_2da
    - pcc_component
    - pcc_data
    - pcc_definition
    - pcc_level
    - pcc_material
    - pcc_media
    - pcc_mesh
    - pcc_plot
    - pcc_shader_cache
    - pcc_talk_table
  endian: le
doc: |
  What follows the properties of an export, by its class. This is the one table
  of which class has which layout. A class that is not listed has the layout of
  its nearest ancestor that is, and a class default object has no binary data.

  The data must end with its layout. Otherwise it is of a kind that is not
  known.
doc-ref: docs/formats.md in kdump
params:
  - id: class_name
    type: str
  - id: game
    type: pcc_data::game
  - id: reads_code
    type: bool
    doc: If it is false, bytecode stays bytes, which is much quicker.
  - id: ofs_stream
    type: s8
    doc: As in `pcc_shader_cache`.
  - id: factory_places
    type: s4[]
    doc: As in `pcc_shader_cache`.
seq:
  - id: body
    type:
      switch-on: >-
        (class_name.length >= 7 ? class_name.substring(0, 7) : "") == "SFXPawn"
        ? "BioPawn" : class_name
      cases:
        # Script
        '"Class"': pcc_definition::script_class(game, reads_code)
        '"State"': pcc_definition::state(game, reads_code)
        '"Function"': pcc_definition::function(game, reads_code)
        '"ScriptStruct"': pcc_definition::script_struct(game, reads_code)
        '"Enum"': pcc_definition::enumeration
        '"Const"': pcc_definition::constant
        '"BoolProperty"': pcc_definition::field(0)
        '"FloatProperty"': pcc_definition::field(0)
        '"IntProperty"': pcc_definition::field(0)
        '"NameProperty"': pcc_definition::field(0)
        '"StrProperty"': pcc_definition::field(0)
        '"StringRefProperty"': pcc_definition::field(0)
        '"ArrayProperty"': pcc_definition::field(1)
        '"BioMask4Property"': pcc_definition::field(1)
        '"ByteProperty"': pcc_definition::field(1)
        '"ComponentProperty"': pcc_definition::field(1)
        '"InterfaceProperty"': pcc_definition::field(1)
        '"ObjectProperty"': pcc_definition::field(1)
        '"StructProperty"': pcc_definition::field(1)
        '"ClassProperty"': pcc_definition::field(2)
        '"DelegateProperty"': pcc_definition::field(2)
        '"MapProperty"': pcc_definition::field(2)
        # Levels
        '"Level"': pcc_level::level(game)
        '"World"': pcc_level::world(game)
        '"Model"': pcc_level::model(game)
        '"Polys"': pcc_level::polys(game)
        '"Terrain"': pcc_level::terrain(game)
        '"PrefabInstance"': pcc_level::prefab_instance
        '"StaticLightCollectionActor"': pcc_level::collection
        '"StaticMeshCollectionActor"': pcc_level::collection
        # Components
        '"StaticMeshComponent"': pcc_component::static_mesh_component(game)
        '"BioAPCoverMeshComponent"': pcc_component::static_mesh_component(game)
        '"CoverMeshComponent"': pcc_component::static_mesh_component(game)
        '"FracturedSkinnedMeshComponent"': pcc_component::static_mesh_component(game)
        '"FracturedStaticMeshComponent"': pcc_component::static_mesh_component(game)
        '"InteractiveFoliageComponent"': pcc_component::static_mesh_component(game)
        '"SplineMeshComponent"': pcc_component::static_mesh_component(game)
        '"ModelComponent"': pcc_component::model_component(game)
        '"DecalComponent"': pcc_component::decal_component(game)
        '"BioDecalComponent"': pcc_component::decal_component(game)
        '"BrushComponent"': pcc_data::convex
        '"DirectionalLightComponent"': pcc_component::light_component
        '"DominantDirectionalLightComponent"': pcc_component::light_component
        '"DominantPointLightComponent"': pcc_component::light_component
        '"DominantSpotLightComponent"': pcc_component::light_component
        '"PointLightComponent"': pcc_component::light_component
        '"SkyLightComponent"': pcc_component::light_component
        '"SphericalHarmonicLightComponent"': pcc_component::light_component
        '"SpotLightComponent"': pcc_component::light_component
        '"FluidSurfaceComponent"': pcc_component::light_map(game)
        '"SpeedTreeComponent"': pcc_component::speed_tree(game)
        '"TerrainComponent"': pcc_component::terrain_component(game)
        '"ShadowMap1D"': pcc_component::shadow_map(game)
        '"RB_BodySetup"': pcc_component::body_setup
        '"PhysicsAssetInstance"': pcc_component::physics_asset_instance
        # Materials
        '"Material"': pcc_material::material(game)
        '"DecalMaterial"': pcc_material::material(game)
        '"MaterialInstanceConstant"': pcc_material::material_instance(game)
        '"MaterialInstanceTimeVarying"': pcc_material::material_instance(game)
        '"BioMaterialInstanceConstant"': pcc_material::material_instance(game)
        '"ShaderCache"': pcc_shader_cache(game, ofs_stream, factory_places)
        # Meshes and animation
        '"StaticMesh"': pcc_mesh::static_mesh(game)
        '"SkeletalMesh"': pcc_mesh::skeletal_mesh(game)
        '"BioMorphFace"': pcc_mesh::morph_face
        '"MorphTarget"': pcc_mesh::morph_target
        '"AnimSequence"': pcc_mesh::anim_sequence(game)
        '"BioDynamicAnimSet"': pcc_mesh::dynamic_anim_set
        '"BioPawn"': pcc_mesh::pawn
        # Tables
        '"Bio2DA"': pcc_2da
        '"Bio2DANumberedRows"': pcc_2da
        '"BioStateEventMap"': pcc_plot::event_map(game)
        '"BioConsequenceMap"': pcc_plot::event_map(game)
        '"BioCodexMap"': pcc_plot::codex_map(game)
        '"BioQuestMap"': pcc_plot::quest_map
        '"BioTlkFile"': pcc_talk_table
        '"BioTlkFileSet"': talk_table_set
        # Pictures and sound
        '"Texture2D"': pcc_media::texture(game, _io.pos.as<s8>)
        '"LightMapTexture2D"': pcc_media::texture(game, _io.pos.as<s8>)
        '"ShadowMapTexture2D"': pcc_media::texture(game, _io.pos.as<s8>)
        '"TerrainWeightMapTexture"': pcc_media::texture(game, _io.pos.as<s8>)
        '"TextureFlipBook"': pcc_media::texture(game, _io.pos.as<s8>)
        '"TextureCube"': pcc_media::mipless_texture(game, false)
        '"TextureRenderTarget2D"': pcc_media::mipless_texture(game, false)
        '"TextureMovie"': pcc_media::mipless_texture(game, true)
        '"WwiseEvent"': pcc_media::wwise_event(game)
        '"WwiseBank"': pcc_media::wwise_media(game, false)
        '"WwiseStream"': pcc_media::wwise_media(game, true)
        '"SoundCue"': pcc_media::sound_cue
        '"SoundNodeWave"': pcc_media::sound_wave(game)
        '"BioSoundNodeWaveStreamingData"': pcc_media::sound_stream
        '"BioCreatureSoundSet"': pcc_media::sound_set
        '"FaceFXAnimSet"': pcc_media::face_fx(game, false)
        '"FaceFXAsset"': pcc_media::face_fx(game, true)
        '"ForceFeedbackWaveform"': pcc_media::waveform
        # The rest
        '"ObjectRedirector"': redirector
        '"GuidCache"': guid_cache
        '"MetaData"': meta_data
        '"BioInert"': placeable(game)
        '"BioUseable"': placeable(game)
        '"BioVisualEffect"': placeable(game)
        '"BioArtPlaceableBehavior"': pcc_data::zeros(1)
        '"BioConversation"': pcc_data::zeros(1)
        '"BioDiscoveredCodexMap"': pcc_data::zeros(1)
        '"BioGestureAnimSetMgr"': pcc_data::zeros(1)
        '"BioOutcomeMap"': pcc_data::zeros(1)
        '"BioPawnBehavior"': pcc_data::zeros(1)
        '"BioQuestProgressionMap"': pcc_data::zeros(1)
        '"Font"': pcc_data::zeros(1)
        '"SeqAct_Interp"': pcc_data::zeros(1)
        '"BioGamePropertyEventDispatcher"': pcc_data::zeros(2)
    -kdump-inline: true
types:
  talk_table_set:
    seq:
      - id: num_languages
        type: u4
      - id: languages
        type: language
        repeat: expr
        repeat-expr: num_languages
        -kdump-key: name
  language:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: genders
        type: u4
        valid: 2
        -kdump-storage: true
      - id: male
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: female
        type: s4
        -kdump-ref: {list: exports, negative: imports}
  redirector:
    seq:
      - id: target
        type: s4
        -kdump-ref: {list: exports, negative: imports}
  guid_cache:
    seq:
      - id: num_packages
        type: u4
      - id: packages
        type: package_guid
        repeat: expr
        repeat-expr: num_packages
        -kdump-key: name
  package_guid:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: guid
        size: 16
        -kdump-format: guid
  meta_data:
    seq:
      - id: num_objects
        type: u4
      - id: objects
        type: object_notes
        repeat: expr
        repeat-expr: num_objects
  object_notes:
    seq:
      - id: object
        type: pcc_data::text
      - id: num_notes
        type: u4
      - id: notes
        type: note
        repeat: expr
        repeat-expr: num_notes
  note:
    seq:
      - id: key
        type: pcc_data::name_ref
      - id: value
        type: pcc_data::text
  placeable:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_entries
        type: u4
      - id: entries
        type: placeable_entry(game)
        repeat: expr
        repeat-expr: num_entries
  placeable_entry:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.is_legendary
      - id: guid
        size: 16
        -kdump-format: guid
