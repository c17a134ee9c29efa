meta:
  id: pcc_media
  title: Textures, films, sound and facial animation in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
    - pcc_texture
  endian: le
doc: The binary data of the exports that mostly wrap the bytes of another format.
doc-ref: docs/formats.md in kdump
types:
  texture:
    params:
      - id: game
        type: pcc_data::game
      - id: ofs_start
        type: s8
    seq:
      - id: mips
        type: pcc_texture(game.number != 3 or is_uncooked, not game.is_me1)
        -kdump-inline: true
    instances:
      is_uncooked:
        value: '_io.size.as<s8> - ofs_start > 32 ? first_word == 0 : false'
        -kdump-storage: true
        doc: |
          It has source art even in ME3 and LE3, whose flags of 0 stand where
          the count of mips would.
      first_word:
        pos: ofs_start
        type: u4
        if: _io.size.as<s8> - ofs_start > 32
        -kdump-storage: true
  mipless_texture:
    params:
      - id: game
        type: pcc_data::game
      - id: has_film
        type: bool
    seq:
      - id: source_art
        type: pcc_texture::bulk_data
        if: game.number != 3
      - id: film
        type: pcc_texture::bulk_data
        if: has_film
  wwise_event:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: id
        type: u4
        if: game.number == 2
      - id: num_links
        type: u4
        if: game.is_me2
      - id: links
        type: wwise_link
        repeat: expr
        repeat-expr: num_links
        if: game.is_me2
      - id: num_streams
        type: u4
        if: game.number == 3
      - id: streams
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_streams
        if: game.number == 3
  wwise_link:
    seq:
      - id: num_banks
        type: u4
      - id: banks
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_banks
      - id: num_streams
        type: u4
      - id: streams
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_streams
  wwise_media:
    doc: |
      A bank or a stream. The audio of a stream with the property `Filename` is
      in that `.afc` file.
    params:
      - id: game
        type: pcc_data::game
      - id: is_stream
        type: bool
    seq:
      - id: unknown
        size: 8
        if: game.number == 2
      - id: more_unknown
        size: 24
        if: is_stream and game.is_me2 and not _io.eof
      - id: audio
        type: pcc_texture::bulk_data
        if: not _io.eof
  sound_cue:
    seq:
      - id: num_editor_nodes
        type: u4
      - id: editor_nodes
        type: editor_node
        repeat: expr
        repeat-expr: num_editor_nodes
  editor_node:
    seq:
      - id: node
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: x
        type: s4
      - id: y
        type: s4
  sound_wave:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: unknown
        size: 8
        if: game.is_le1
      - id: raw
        type: pcc_texture::bulk_data
      - id: more_unknown
        size: 4
        if: game.is_le1
      - id: compressed
        type: pcc_texture::bulk_data
        repeat: expr
        repeat-expr: 3
  sound_stream:
    seq:
      - id: audio
        type: pcc_data::array(1)
        -kdump-payload: true
  sound_set:
    seq:
      - id: sounds
        type: pcc_data::array(5)
        -kdump-payload: true
  face_fx:
    params:
      - id: game
        type: pcc_data::game
      - id: is_asset
        type: bool
    seq:
      - id: archive
        type: pcc_data::array(1)
        -kdump-payload: true
        doc: It has a table of strings of its own, and no name or reference of the package.
      - id: session
        type: pcc_data::array(1)
        -kdump-payload: true
      - id: num_assets
        type: u4
        if: is_asset and game.number != 3
      - id: assets
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_assets
        if: is_asset and game.number != 3
  waveform:
    seq:
      - id: is_looping
        type: u4
        -kdump-format: bool
      - id: num_samples
        type: u4
      - id: samples
        type: waveform_sample
        repeat: expr
        repeat-expr: num_samples
  waveform_sample:
    seq:
      - id: left_amplitude
        type: u1
      - id: right_amplitude
        type: u1
      - id: left_function
        type: u1
      - id: right_function
        type: u1
      - id: duration
        type: f4
