meta:
  id: coalesced_me2
  title: Mass Effect 2 config (Coalesced.ini)
  application:
    - Mass Effect 2
  file-extension: ini
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
-kdump-names: ['Coalesced*.ini']
doc: |
  All of the game's ini files in one, each as its whole text. It has no magic:
  the first path starts with two dots, and is not in UTF-16.
seq:
  - id: num_strings
    type: u4
    valid:
      expr: _ % 2 == 0 and _.as<s8> * 4 <= (_io.size - _io.pos).as<s8>
    -kdump-expects: two strings for each file, and no more than there is room for
  - id: files
    type: file
    repeat: expr
    repeat-expr: num_strings / 2
  - id: tail
    size-eos: true
    doc: Empty in real files.
types:
  file:
    -webide-representation: '{path}'
    seq:
      - id: path
        type: unreal_string
      - id: content
        type: unreal_string
        doc: Lines that end in LF.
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
