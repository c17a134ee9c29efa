meta:
  id: gedit_world
  title: Hedgehog Engine placed objects, version 3
  application:
    - Sonic Frontiers
    - Shadow Generations
  file-extension: gedit
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1 # strings may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: le
-kdump-frame: bina_file
-kdump-frame-field: world
doc: |
  The objects of a part of a stage, as the body of a `bina_file`. Every `ofs_`
  counts from the end of `bina_header`, and 0 means none.

  The file does not state its version. Sonic Forces has version 2, with shorter
  objects, and is left out.
seq:
  - id: bina_header
    size: 64
    doc: See `bina_file`.
  - id: reserved
    size: 16
  - id: list
    type: array
instances:
  objects:
    pos: 64 + list.ofs_items.as<s8>
    type: object_ref
    repeat: expr
    repeat-expr: list.num_items
types:
  array:
    doc: An empty one may still point to where its items would be.
    seq:
      - id: ofs_items
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
      - id: num_items
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: no more items than the member has room for
      - id: capacity
        type: u8
      - id: reserved
        type: u8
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
  object_ref:
    seq:
      - id: ofs_object
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      object:
        pos: 64 + ofs_object.as<s8>
        type: placed_object
  placed_object:
    -webide-representation: '{name}'
    seq:
      - id: flags
        type: u8
        doc: 4 means that a `ref2_header` stands in the 16 bytes before the parameters.
      - id: type_name
        type: string_ref
      - id: name
        type: string_ref
        doc: It may be empty, or the same as another object's.
      - id: reserved
        type: u8
        valid: 0
        -kdump-expects: 0, as in version 3; the version 2 of Sonic Forces is not known
      - id: id
        size: 16
        doc: Unique in the file, and never all zeros.
      - id: parent_id
        size: 16
        doc: An object of the same file, or zeros.
      - id: world
        type: transform
      - id: local
        type: transform
        doc: Relative to the parent. Without one, some tools leave any numbers here.
      - id: tag_list
        type: array
      - id: ofs_parameters
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
        doc: A struct that depends on the type. Its size is not stored.
    instances:
      tags:
        pos: 64 + tag_list.ofs_items.as<s8>
        type: tag_ref
        repeat: expr
        repeat-expr: tag_list.num_items
  transform:
    seq:
      - id: position
        type: vector
        doc: In metres, with Y up.
      - id: rotation
        type: vector
        doc: In radians, applied about Z, then X, then Y.
  vector:
    -webide-representation: '{x}, {y}, {z}'
    seq:
      - id: x
        type: f4
      - id: y
        type: f4
      - id: z
        type: f4
  tag_ref:
    seq:
      - id: ofs_tag
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      tag:
        pos: 64 + ofs_tag.as<s8>
        type: tag
  tag:
    -webide-representation: '{name}'
    doc: Every object that has been seen has one tag, named RangeSpawning.
    seq:
      - id: reserved
        type: u8
      - id: name
        type: string_ref
      - id: len_data
        type: u8
        doc: HedgeSet writes 0.
      - id: ofs_data
        type: u8
        valid:
          expr: _ < _io.size.as<u8>
        -kdump-expects: an offset within the member
    instances:
      range_spawning:
        pos: 64 + ofs_data.as<s8>
        type: range_spawning
        if: 'name.ofs_value != 0 ? name.value == "RangeSpawning" : false'
  range_spawning:
    seq:
      - id: range_in
        type: f4
        doc: The distance at which the object appears.
      - id: range_out
        type: f4
        doc: How much further away it goes again.
