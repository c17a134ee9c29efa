meta:
  id: mount_file
  title: Mass Effect DLC mount file (Mount.dlc)
  application:
    - Mass Effect 2
    - Mass Effect 3
    - Mass Effect Legendary Edition
  file-extension: dlc
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  Makes the game load the DLC folder that it lies in, and gives that folder's
  priority. Of two packages with one file name, the game loads the one in the
  DLC of higher priority.

  The version and the licensee are those of the game's packages. No real file
  confirms the layout for the Legendary Edition of Mass Effect 3.
seq:
  - id: lead
    type: u4
    valid:
      any-of: [1, 512, 684]
    -kdump-expects: 1, 512 or 684, with which a mount file starts
    doc: 1 in the third game. In the second, this is the version.
  - id: game3_version
    type: u4
    if: lead == 1
  - id: licensee
    type: u4
    valid:
      any-of: [130, 168, 194, 205]
    -kdump-expects: 130 (ME2), 168 (LE2), 194 (ME3) or 205 (LE3)
  - id: cooker_version
    type: u4
    -kdump-format: hex
  - id: priority
    type: u4
    doc: Modding tools read only the low 16 bits.
  - id: game2
    type: game2_body
    if: lead != 1
  - id: game3
    type: game3_body
    if: lead == 1
types:
  game2_body:
    seq:
      - type: u4
      - id: guid
        size: 16
        -kdump-format: guid
      - id: reserved
        type: u4
      - id: flags
        type: u4
        -kdump-format: hex
        doc: 1 needs a sign-in, and 2 makes saved games depend on the DLC.
      - id: name
        type: unreal_string
      - id: name_id
        type: s4
        doc: The string id of the name that the player sees.
      - id: folder
        type: unreal_string
      - id: rest
        size-eos: true
        doc: A zero, and in the Legendary Edition `name_id` again.
  game3_body:
    seq:
      - id: reserved
        type: u4
      - id: flags
        type: u4
        -kdump-format: hex
        doc: |
          1 makes saved games depend on the DLC. It loads in multiplayer with 4
          and in single player with 8, and counts for matchmaking with 0x10.
      - id: name_id
        type: s4
        doc: The string id of the name that the player sees.
      - id: name_id_again
        type: s4
      - id: builds
        type: u4
        repeat: expr
        repeat-expr: 2
      - id: guids
        size: 64
        doc: Four of them, which may be zeros.
  unreal_string:
    -webide-representation: '{text}'
    seq:
      - id: len_text
        type: s4
        valid:
          expr: >-
            _.as<s8> <= (_io.size - _io.pos).as<s8>
            and _.as<s8> * -2 <= (_io.size - _io.pos).as<s8>
        -kdump-expects: a string that ends before the file does
        doc: Characters, the final NUL included. Negative for UTF-16.
      - id: latin1
        size: len_text
        type: strz
        encoding: ISO-8859-1
        if: len_text > 0
      - id: utf16
        size: len_text.as<s8> * -2
        type: strz
        encoding: UTF-16LE
        if: len_text < 0
    instances:
      text:
        value: 'len_text < 0 ? utf16 : len_text > 0 ? latin1 : ""'
