meta:
  id: pcc_property
  title: Tagged property of a Mass Effect export
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
-webide-representation: '{name.text} {tag}'
doc: |
  One item of a property list, which goes on until `is_end`.

  The `*_value` types, and `name_ref`, describe what `value` may hold. A struct
  is another property list or a `pcc_struct`. An array is an `array_head` and
  then bare values, whose type only the property's declaration gives.
doc-ref: docs/mass-effect.md in kdump
params:
  - id: names
    type: str[]
    doc: The package's name table.
  - id: is_new_layout
    type: bool
seq:
  - id: name
    type: name_ref
  - id: tag
    type: tag
    if: not is_end
instances:
  is_end:
    value: name.text == "None" and name.number == 0
types:
  tag:
    -webide-representation: '{type_name.text}, {len_value:dec} bytes'
    seq:
      - id: type_name
        type: name_ref
      - id: len_value
        type: u4
      - id: array_index
        type: u4
        doc: Which element this is, of an array of fixed size.
      - id: struct_name
        type: name_ref
        if: type_name.text == "StructProperty"
      - id: enum_name
        type: name_ref
        if: _root.is_new_layout and type_name.text == "ByteProperty"
        doc: '`None` for a plain byte.'
      - id: bool_byte
        type: u1
        if: _root.is_new_layout and type_name.text == "BoolProperty"
      - id: bool_word
        type: u4
        if: not _root.is_new_layout and type_name.text == "BoolProperty"
      - id: value
        size: len_value
  name_ref:
    -webide-representation: '{text}'
    doc: Also the value of a `NameProperty`, and of a `ByteProperty` of 8 bytes.
    seq:
      - id: index
        type: u4
        valid:
          expr: _.as<s8> < _root.names.size.as<s8>
        -kdump-expects: an index into the name table
        -kdump-ref: {list: names}
      - id: number
        type: s4
        doc: Unless it is 0, the name ends in `_` and this number less 1.
    instances:
      text:
        value: _root.names[index]
        doc: Without the number.
  int_value:
    doc: Of `IntProperty`, and of `StringRefProperty`, where it is a talk table's id.
    seq:
      - id: value
        type: s4
  float_value:
    seq:
      - id: value
        type: f4
  byte_value:
    doc: Of `BioMask4Property`, a `ByteProperty` of 1 byte, and a bool in an array.
    seq:
      - id: value
        type: u1
  object_value:
    doc: Of `ObjectProperty`, `InterfaceProperty`, `ClassProperty` and `ComponentProperty`.
    seq:
      - id: value
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: 0 for nothing, n for the nth export, and -n for the nth import.
  delegate_value:
    seq:
      - id: target
        type: object_value
      - id: function_name
        type: name_ref
  string_value:
    -kdump-label: '{latin1}{utf16}'
    seq:
      - id: len_text
        type: s4
        valid:
          expr: >-
            _.as<s8> <= (_io.size - _io.pos).as<s8>
            and _.as<s8> * -2 <= (_io.size - _io.pos).as<s8>
        -kdump-expects: a string that ends before the value does
        doc: Characters, the final NUL included. Negative for UTF-16.
      - id: latin1
        size: len_text
        type: str
        encoding: ISO-8859-1
        if: len_text > 0
      - id: utf16
        size: len_text.as<s8> * -2
        type: str
        encoding: UTF-16LE
        if: len_text < 0
  array_head:
    seq:
      - id: count
        type: u4
        valid:
          expr: _.as<s8> <= _io.size - _io.pos
        -kdump-expects: no more elements than the value has bytes
  struct_declaration:
    doc: The data of an export of class `StructProperty`, which declares a field.
    instances:
      struct_ref:
        pos: _io.size.as<s8> - 4
        type: s4
        doc: The `ScriptStruct` that is the field's type.
