meta:
  id: bina_file
  title: Hedgehog Engine BINA container (200, 210)
  application:
    - Sonic Lost World
    - Sonic Origins
    - Sonic Frontiers
    - Shadow Generations
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # strings may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: le
doc: |
  The frame of many kinds of PAC member: text, animations, object sets and
  parameters. Only the member's extension tells what the body is, but the offset
  table lists every pointer in it, so those and their strings can always be shown.

  A pointer counts from the start of the body, at 0x40. It has 4 bytes in version
  200, and 8 in 210. The big-endian files of consoles are left out.
doc-ref: docs/text.md in kdump
seq:
  - id: magic
    contents: BINA
  - id: version
    size: 4
    type: str
    valid:
      any-of: ['"200L"', '"210L"']
    -kdump-expects: 200L or 210L, where L stands for little-endian
  - id: len_file
    type: u4
    valid:
      expr: _.as<s8> <= _io.size.as<s8>
    -kdump-expects: at most the size of the member
    doc: Some tools leave bytes after the end.
  - id: num_blocks
    type: u2
  - id: reserved1
    type: u2
  - id: block_magic
    contents: DATA
  - id: len_block
    type: u4
    doc: From `block_magic` to the end. Some tools count 4 bytes too many.
  - id: len_body
    type: u4
  - id: len_strings
    type: u4
  - id: len_offset_table
    type: u4
    valid:
      expr: 64 + len_body.as<s8> + len_strings.as<s8> + _.as<s8> == len_file.as<s8>
    -kdump-expects: what len_file leaves after the header, the body and the strings
  - id: len_reserved3
    type: u2
    valid: 24
  - id: reserved2
    type: u2
  - id: reserved3
    size: len_reserved3
  - id: body
    size: len_body
    -kdump-payload: true
  - id: strings
    size: len_strings
    type: string_table
  - id: offset_table
    size: len_offset_table
    type: offset_table
types:
  string_table:
    doc: The padding at its end reads as empty strings.
    seq:
      - id: items
        type: strz
        repeat: eos
  offset_table:
    doc: Lists the pointers in ascending order of position, for the game to relocate.
    seq:
      - id: pointers
        type: 'pointer(_index == 0 ? 0.as<s8> : pointers[_index - 1].position.as<s8>)'
        repeat: eos
  pointer:
    -webide-representation: 'at {position}'
    doc: |
      The distance from the previous pointer, in units of 4 bytes: a big-endian
      number whose top two bits give its length, 1, 2 or 4 bytes. A zero byte is padding.
    params:
      - id: previous
        type: s8
    seq:
      - id: head
        type: u1
        -kdump-format: hex
      - id: short_tail
        type: u1
        if: head >= 0x80
      - id: long_tail
        type: u2be
        if: head >= 0xc0
    instances:
      is_padding:
        value: head < 0x40
      position:
        value: >-
          (previous + 4 * (head >= 0xc0
          ? ((head.as<s8> - 0xc0) * 0x1000000 + short_tail.as<s8> * 0x10000
          + long_tail.as<s8>).as<s8>
          : head >= 0x80
          ? ((head.as<s8> - 0x80) * 0x100 + short_tail.as<s8>).as<s8>
          : head >= 0x40 ? (head.as<s8> - 0x40).as<s8> : 0.as<s8>)).as<s8>
        -kdump-format: hex
        doc: Where the pointer is, from the start of the body.
      short_target:
        io: _root._io
        pos: 64 + position
        type: u4
        if: not is_padding and _root.version == "200L"
        -kdump-format: hex
        -kdump-ref: {from: 64}
      long_target:
        io: _root._io
        pos: 64 + position
        type: u8
        if: not is_padding and _root.version == "210L"
        -kdump-format: hex
        -kdump-ref: {from: 64}
      ofs_target:
        value: '(_root.version == "200L" ? short_target.as<u8> : long_target).as<u8>'
        if: not is_padding
        -kdump-ref: {from: 64}
        doc: Where the pointer leads. Some tools list pointers that are 0, and so lead nowhere.
      is_string:
        value: >-
          is_padding ? false
          : ofs_target >= _root.len_body.as<u8>
          and ofs_target < _root.len_body.as<u8> + _root.len_strings.as<u8>
      string:
        io: _root._io
        pos: 64 + ofs_target.as<s8>
        type: strz
        if: is_string
