meta:
  id: pcc_definition
  title: Definition of a class, struct, enum or field in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
-kdump-internal: true
doc: |
  The data of an export that defines part of a script class, as far as it says
  how values are stored. The code and tables of classes, states and functions,
  and the defaults of a struct, follow what is described here.

  A reference is 0 for nothing, n for the nth export of the same package, and
  -n for its nth import.
doc-ref: docs/mass-effect.md in kdump
params:
  - id: class_name
    type: str
    doc: The class of the export, such as `Class`, `ScriptStruct` or `IntProperty`.
  - id: is_field
    type: bool
    doc: The class's name ends in `Property`.
  - id: is_new_layout
    type: bool
seq:
  - id: net_index
    type: s4
  - id: end_of_properties
    type: name_ref
    if: class_name != "Class"
    doc: Always `None`.
  - id: super_ref
    type: s4
    doc: Where the export table names another parent, this one counts.
  - id: next_ref
    type: s4
    doc: The next member of the same class or struct.
  - id: field
    type: field
    if: is_field
  - id: enumeration
    type: enumeration
    if: class_name == "Enum"
  - id: scope
    type: scope
    if: class_name == "Class" or class_name == "ScriptStruct"
  - id: struct_tail
    type: struct_tail
    if: class_name == "ScriptStruct"
types:
  field:
    seq:
      - id: array_dim
        type: u4
        doc: More than 1 for an array of fixed size.
      - id: flags
        type: u4
      - id: high_flags
        type: u4
      - id: category
        type: name_ref
      - id: size_enum_ref
        type: s4
      - id: replication_offset
        type: u2
        if: flags & 0x20 != 0
      - id: target_ref
        type: s4
        if: has_target
        doc: |
          The enum of a byte (0 for a plain one), the class of an object, the
          struct of a struct, or the field that declares an array's elements.
      - id: meta_class_ref
        type: s4
        if: _root.class_name == "ClassProperty"
        doc: The class that the value must be, or derive from.
    instances:
      has_target:
        value: >-
          _root.class_name == "ByteProperty"
          or _root.class_name == "BioMask4Property"
          or _root.class_name == "ObjectProperty"
          or _root.class_name == "ComponentProperty"
          or _root.class_name == "InterfaceProperty"
          or _root.class_name == "ClassProperty"
          or _root.class_name == "StructProperty"
          or _root.class_name == "ArrayProperty"
      is_native:
        value: flags & 0x1000 != 0
        doc: It is left out of a binary struct.
      is_transient:
        value: flags & 0x2000 != 0
        doc: It is left out of a binary struct, except in a class default object.
  enumeration:
    seq:
      - id: num_values
        type: u4
        valid:
          max: 257
        doc: An enum is a byte in the game. The last value normally ends in `_MAX`.
      - id: values
        type: name_ref
        repeat: expr
        repeat-expr: num_values
  scope:
    seq:
      - id: script_text_ref
        type: s4
        if: not _root.is_new_layout
      - id: children_ref
        type: s4
        doc: The first member. Each has the `next_ref` of the one after it.
      - id: source_position
        size: 12
        if: not _root.is_new_layout
      - id: code_size_in_memory
        type: u4
        if: _root.is_new_layout
      - id: len_code
        type: u4
  struct_tail:
    seq:
      - id: code
        size: _root.scope.len_code
      - id: flags
        type: u4
    instances:
      is_binary:
        value: flags & 0xa0 != 0
        doc: |
          Immutable (0x20), or immutable when cooked (0x80). Its values are bare
          fields and not a property list: its own first, and then its parent's.
  name_ref:
    seq:
      - id: index
        type: u4
      - id: number
        type: s4
