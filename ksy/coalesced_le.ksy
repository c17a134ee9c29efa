meta:
  id: coalesced_le
  title: Mass Effect 1 and 2 Legendary Edition config (Coalesced_INT.bin)
  application:
    - Mass Effect Legendary Edition
  file-extension: bin
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
-kdump-names: ['Coalesced*.bin']
doc: |
  All of a game's ini files in one, for one language. It has no magic: the
  first path starts with two dots, and is in UTF-16, as every string is.
seq:
  - id: num_files
    type: u4
    valid:
      expr: _.as<s8> * 8 <= (_io.size - _io.pos).as<s8>
    -kdump-expects: no more files than the file has room for
  - id: files
    type: file
    repeat: expr
    repeat-expr: num_files
  - id: tail
    size-eos: true
    doc: Empty in real files.
types:
  file:
    -webide-representation: '{path}'
    seq:
      - id: path
        type: unreal_string
      - id: num_sections
        type: u4
        valid:
          expr: _.as<s8> * 8 <= (_io.size - _io.pos).as<s8>
        -kdump-expects: no more sections than the file has room for
      - id: sections
        type: section
        repeat: expr
        repeat-expr: num_sections
  section:
    -webide-representation: '{name}'
    seq:
      - id: name
        type: unreal_string
      - id: num_entries
        type: u4
        valid:
          expr: _.as<s8> * 8 <= (_io.size - _io.pos).as<s8>
        -kdump-expects: no more entries than the file has room for
      - id: entries
        type: entry
        repeat: expr
        repeat-expr: num_entries
  entry:
    -webide-representation: '{key}={value}'
    doc: A key that is repeated is an array.
    seq:
      - id: key
        type: unreal_string
        doc: A leading `+` or `!` is part of the name.
      - id: value
        type: unreal_string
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
