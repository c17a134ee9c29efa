meta:
  id: cnvrs_text
  title: Hedgehog Engine text sheet, version 6
  application:
    - Sonic Origins
    - Sonic Frontiers
    - Shadow Generations
  file-extension: cnvrs-text
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # strings may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: le
-kdump-frame: bina_file
-kdump-frame-field: sheet
doc: |
  The entries of one language, as the body of a `bina_file`. Every `ofs_` counts
  from the end of `bina_header`, and 0 means none.

  Sonic Forces has version 3, with several sheets in a file. It is left out.
doc-ref: docs/text.md in kdump
seq:
  - id: bina_header
    size: 64
    doc: See `bina_file`.
  - id: version
    type: u1
    valid: 6
  - id: language_index
    type: u1
    doc: Games number the languages differently, so go by `language`.
  - id: num_entries
    type: u2
  - id: reserved1
    type: u4
  - id: ofs_entries
    type: u8
    valid:
      expr: _ <= _io.size.as<u8>
    -kdump-expects: an offset within the member
  - id: language
    type: string_ref
  - id: reserved2
    type: u8
instances:
  entries:
    pos: 64 + ofs_entries.as<s8>
    type: entry
    repeat: expr
    repeat-expr: num_entries
    doc: The games' own files have them in ascending order of id.
types:
  string_ref:
    -webide-representation: '{label}'
    -kdump-label: '{value}'
    seq:
      - id: ofs_value
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      value:
        pos: 64 + ofs_value.as<s8>
        type: strz
        if: ofs_value != 0
      label:
        value: 'ofs_value != 0 ? value : ""'
        -kdump-omit: true
  entry:
    -webide-representation: '{key}'
    seq:
      - id: id
        type: u8
        doc: |
          In the games' own files, a hash of the key: from 0, h * 127 + byte in
          32 bits. Mods have other ids, and repeated ones, but never repeat a key.
      - id: key
        type: string_ref
      - id: ofs_attributes
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
      - id: ofs_text
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
      - id: num_units
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: no more code units than the member has room for
      - id: ofs_parameters
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      attributes:
        pos: 64 + ofs_attributes.as<s8>
        type: attributes
        if: ofs_attributes != 0
      text:
        pos: 64 + ofs_text.as<s8>
        size: num_units.as<s8> * 2
        doc: |
          UTF-16, not always well formed, with NULs inside and perhaps none after it.
          A unit 0xELLK starts a control sequence of kind K with LL bytes of
          payload; if LL is 1, it ends a span of that kind.
      parameters:
        pos: 64 + ofs_parameters.as<s8>
        type: parameter_list
        if: ofs_parameters != 0
  attributes:
    seq:
      - id: key
        type: string_ref
      - id: ofs_font
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
      - id: ofs_layout
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
      - id: reserved
        type: u8
    instances:
      font:
        pos: 64 + ofs_font.as<s8>
        type: font
        if: ofs_font != 0
      layout:
        pos: 64 + ofs_layout.as<s8>
        type: layout
        if: ofs_layout != 0
  font:
    -webide-representation: '{name}'
    seq:
      - id: name
        type: string_ref
      - id: typeface
        type: string_ref
      - id: settings
        type: setting(4)
        repeat: expr
        repeat-expr: 13
        doc: Item 0 is the size and 1 the line spacing, both f4, and 3 the colour.
  layout:
    -webide-representation: '{name}'
    seq:
      - id: name
        type: string_ref
      - id: settings
        type: 'setting(_index == 8 ? 16.as<u1> : 4.as<u1>)'
        repeat: expr
        repeat-expr: 11
        doc: |
          Items 3 and 4 align the text across and down, 5 wraps it, and 6 fits it.
          One tool gives item 8 only 8 of its 16 bytes.
  setting:
    params:
      - id: len_value
        type: u1
    seq:
      - id: ofs_value
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      value:
        pos: 64 + ofs_value.as<s8>
        size: len_value
        if: ofs_value != 0
  parameter_list:
    seq:
      - id: num_items
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: no more parameters than the member has room for
      - id: ofs_items
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      items:
        pos: 64 + ofs_items.as<s8>
        type: parameter_ref
        repeat: expr
        repeat-expr: num_items
  parameter_ref:
    seq:
      - id: ofs_parameter
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      parameter:
        pos: 64 + ofs_parameter.as<s8>
        type: parameter
  parameter:
    -webide-representation: '{name} = {value}'
    seq:
      - id: name
        type: string_ref
      - id: kind
        type: u8
        doc: 3 is a string, and no other kind has been seen.
      - id: value
        type: string_ref
        if: kind == 3
      - id: unknown_value
        type: u8
        if: kind != 3
