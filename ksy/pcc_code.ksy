meta:
  id: pcc_code
  title: UnrealScript bytecode in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
  endian: le
doc: |
  The code of a function, state or class: statements, of which the last is
  `end_of_script`.

  A `jump` counts bytes from the start of the code, and a `skip` the bytes that
  it passes over. Both count them as the code lies in memory, where the engine
  of ME3 gives each reference 8 bytes. So giving a reference another number
  never changes them.
doc-ref: docs/formats.md in kdump
params:
  - id: game
    type: pcc_data::game
seq:
  - id: tokens
    type: token(game)
    repeat: eos
types:
  token:
    -webide-representation: '{kind}'
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: opcode
        type: u1
        -kdump-format: hex
        valid:
          expr: >-
            _ >= game.first_native or (_ <= 0x5a or game.number == 3
            and _ <= 0x65) and _ != 0x03 and _ != 0x2b and _ != 0x41
            and _ != 0x50 and (_ < 0x4c or _ > 0x4e)
        -kdump-expects: a token of this game
      - id: operands
        type:
          switch-on: kind
          cases:
            kind::local: of_object
            kind::instance: of_object
            kind::default: of_object
            kind::out_variable: of_object
            kind::native_parm: of_object
            kind::eat_return_value: of_object
            kind::return_nothing: of_object
            kind::local_float: of_object
            kind::local_int: of_object
            kind::local_byte: of_object
            kind::local_object: of_object
            kind::instance_float: of_object
            kind::instance_int: of_object
            kind::instance_byte: of_object
            kind::instance_object: of_object
            kind::object: of_object
            kind::if_local: test_variable
            kind::if_instance: test_variable
            kind::return: unary(game)
            kind::goto_label: unary(game)
            kind::bool: unary(game)
            kind::array_length: unary(game)
            kind::interface_context: unary(game)
            kind::let: binary(game)
            kind::let_bool: binary(game)
            kind::let_delegate: binary(game)
            kind::dyn_array_element: binary(game)
            kind::array_element: binary(game)
            kind::switch: switch_on(game)
            kind::case: switch_case(game)
            kind::jump: jump_to
            kind::filter_editor_only: jump_to
            kind::jump_if_not: branch(game)
            kind::assert: assertion(game)
            kind::label_table: label_list(game)
            kind::new: construction(game)
            kind::context: member_of_object(game)
            kind::class_context: member_of_object(game)
            kind::struct_member: member_of_struct(game)
            kind::meta_cast: object_cast(game)
            kind::dynamic_cast: object_cast(game)
            kind::interface_cast: object_cast(game)
            kind::cast: value_cast(game)
            kind::skip: skippable(game)
            kind::virtual_function: call_by_name(game)
            kind::global_function: call_by_name(game)
            kind::final_function: call_by_object(game)
            kind::named_function: call_by_place(game)
            kind::delegate_function: call_of_delegate(game)
            kind::delegate_property: delegate_value(game)
            kind::instance_delegate: of_name
            kind::name: of_name
            kind::delegate_eq: call(game)
            kind::delegate_ne: call(game)
            kind::delegate_function_eq: call(game)
            kind::delegate_function_ne: call(game)
            kind::struct_eq: struct_comparison(game)
            kind::struct_ne: struct_comparison(game)
            kind::conditional: choice(game)
            kind::default_parm: default_value(game)
            kind::int: int_value
            kind::string_ref: int_value
            kind::float: float_value
            kind::byte: byte_value
            kind::int_byte: byte_value
            kind::rotator: pcc_data::rotator
            kind::vector: pcc_data::vector
            kind::string: latin1_value
            kind::unicode_string: utf16_value
            kind::iterator: iteration(game)
            kind::array_iterator: array_iteration(game)
            kind::array_add: array_call(game, false, 1)
            kind::array_insert: array_call(game, false, 2)
            kind::array_remove: array_call(game, false, 2)
            kind::array_find: array_call(game, true, 1)
            kind::array_sort: array_call(game, true, 1)
            kind::array_add_item: array_call(game, not game.is_me1, 1)
            kind::array_remove_item: array_call(game, not game.is_me1, 1)
            kind::array_find_struct: array_call(game, true, 2)
            kind::array_insert_item: array_call(game, true, 2)
            kind::native: call_of_native(game, opcode)
    instances:
      kind:
        value: >-
          opcode >= 0x70 or opcode >= 0x60 and game.number != 3
          ? 0x70.as<u1> : opcode
        enum: kind
  of_object:
    seq:
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
  of_name:
    seq:
      - id: name
        type: pcc_data::name_ref
  test_variable:
    seq:
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: sense
        type: u1
        doc: It jumps unless the variable's truth is this.
      - id: jump
        type: u2
  unary:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: value
        type: token(game)
  binary:
    doc: A target and its new value, or an index and its array.
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: first
        type: token(game)
      - id: second
        type: token(game)
  switch_on:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: property
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.is_new
      - id: len_value
        type: u1
      - id: value
        type: token(game)
  switch_case:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: jump
        type: u2
        doc: To the next case. It is 0xffff in the default one.
      - id: value
        type: token(game)
        if: jump != 0xffff
  jump_to:
    seq:
      - id: jump
        type: u2
  branch:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: jump
        type: u2
      - id: value
        type: token(game)
  assertion:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: line
        type: u2
      - id: is_debug
        type: u1
      - id: value
        type: token(game)
  label_list:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: labels
        type: label
        repeat: until
        repeat-until: >-
          (_.name.index.as<s8> < game.names.size.as<s8>
          ? game.names[_.name.index] : "") == "None"
  label:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: jump
        type: u4
  construction:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: arguments
        type: token(game)
        repeat: expr
        repeat-expr: 5
        doc: The outer, name, flags, class and template of the new object.
  member_of_object:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: value
        type: token(game)
      - id: skip
        type: u2
      - id: result
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.is_new
      - id: len_result
        type: u1
      - id: member
        type: token(game)
  member_of_struct:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: of_struct
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: is_copied
        type: u1
      - id: is_changed
        type: u1
      - id: value
        type: token(game)
  object_cast:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: value
        type: token(game)
  value_cast:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: conversion
        type: u1
        enum: conversion
      - id: value
        type: token(game)
  skippable:
    doc: The right side of `&&` or `||`.
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: skip
        type: u2
      - id: value
        type: token(game)
  call:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: arguments
        type: token(game)
        repeat: until
        repeat-until: _.opcode == 0x16
  call_by_name:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: arguments
        type: token(game)
        repeat: until
        repeat-until: _.opcode == 0x16
  call_by_object:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: arguments
        type: token(game)
        repeat: until
        repeat-until: _.opcode == 0x16
  call_by_place:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: place
        type: u2
        doc: In the `virtuals` of the class.
      - id: arguments
        type: token(game)
        repeat: until
        repeat-until: _.opcode == 0x16
  call_of_delegate:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: is_local
        type: u1
      - id: property
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: name
        type: pcc_data::name_ref
      - id: arguments
        type: token(game)
        repeat: until
        repeat-until: _.opcode == 0x16
  call_of_native:
    params:
      - id: game
        type: pcc_data::game
      - id: opcode
        type: u1
    seq:
      - id: low_byte
        type: u1
        if: opcode.as<s8> - game.first_native.as<s8> < 0x10
      - id: arguments
        type: token(game)
        repeat: until
        repeat-until: _.opcode == 0x16
    instances:
      index:
        value: >-
          opcode.as<s8> - game.first_native.as<s8> < 0x10
          ? ((opcode.as<s8> - game.first_native.as<s8>) * 256 + low_byte.as<s8>).as<s8> : opcode.as<s8>
        doc: The `native_index` of a function of the package `Core` or `Engine`.
  delegate_value:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: property
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: game.is_new
  struct_comparison:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: of_struct
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: first
        type: token(game)
      - id: second
        type: token(game)
  choice:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: value
        type: token(game)
      - id: skip_first
        type: u2
      - id: first
        type: token(game)
      - id: skip_second
        type: u2
      - id: second
        type: token(game)
  default_value:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: skip
        type: u2
      - id: value
        type: token(game)
      - id: end
        type: token(game)
  int_value:
    seq:
      - id: number
        type: s4
  float_value:
    seq:
      - id: number
        type: f4
  byte_value:
    seq:
      - id: number
        type: u1
  latin1_value:
    seq:
      - id: text
        type: strz
        encoding: ISO-8859-1
  utf16_value:
    seq:
      - id: units
        type: u2
        repeat: until
        repeat-until: _ == 0
  iteration:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: value
        type: token(game)
      - id: jump
        type: u2
  array_iteration:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: value
        type: token(game)
      - id: item
        type: token(game)
      - id: has_index
        type: u1
      - id: index
        type: token(game)
      - id: jump
        type: u2
  array_call:
    params:
      - id: game
        type: pcc_data::game
      - id: has_skip
        type: bool
      - id: num_arguments
        type: u1
    seq:
      - id: value
        type: token(game)
      - id: skip
        type: u2
        if: has_skip
      - id: arguments
        type: token(game)
        repeat: expr
        repeat-expr: num_arguments
      - id: end
        type: token(game)
        if: game.is_new
enums:
  kind:
    0x00: local
    0x01: instance
    0x02: default
    0x04: return
    0x05: switch
    0x06: jump
    0x07: jump_if_not
    0x08: stop
    0x09: assert
    0x0a: case
    0x0b: nothing
    0x0c: label_table
    0x0d: goto_label
    0x0e: eat_return_value
    0x0f: let
    0x10: dyn_array_element
    0x11: new
    0x12: class_context
    0x13: meta_cast
    0x14: let_bool
    0x15: end_parm_value
    0x16: end_parms
    0x17: self
    0x18: skip
    0x19: context
    0x1a: array_element
    0x1b: virtual_function
    0x1c: final_function
    0x1d: int
    0x1e: float
    0x1f: string
    0x20: object
    0x21: name
    0x22: rotator
    0x23: vector
    0x24: byte
    0x25: zero
    0x26: one
    0x27: 'true'
    0x28: 'false'
    0x29: native_parm
    0x2a: no_object
    0x2c: int_byte
    0x2d: bool
    0x2e: dynamic_cast
    0x2f: iterator
    0x30: iterator_pop
    0x31: iterator_next
    0x32: struct_eq
    0x33: struct_ne
    0x34: unicode_string
    0x35: struct_member
    0x36: array_length
    0x37: global_function
    0x38: cast
    0x39: array_insert
    0x3a: return_nothing
    0x3b: delegate_eq
    0x3c: delegate_ne
    0x3d: delegate_function_eq
    0x3e: delegate_function_ne
    0x3f: empty_delegate
    0x40: array_remove
    0x42: delegate_function
    0x43: delegate_property
    0x44: let_delegate
    0x45: conditional
    0x46: array_find
    0x47: array_find_struct
    0x48: out_variable
    0x49: default_parm
    0x4a: empty_parm
    0x4b: instance_delegate
    0x4f: string_ref
    0x51: interface_context
    0x52: interface_cast
    0x53: end_of_script
    0x54: array_add
    0x55: array_add_item
    0x56: array_remove_item
    0x57: array_insert_item
    0x58: array_iterator
    0x59: array_sort
    0x5a: filter_editor_only
    0x5b: local_float
    0x5c: local_int
    0x5d: local_byte
    0x5e: local_object
    0x5f: instance_float
    0x60: instance_int
    0x61: instance_byte
    0x62: instance_object
    0x63: if_local
    0x64: if_instance
    0x65: named_function
    0x70: native
  conversion:
    0x36: interface_to_object
    0x37: interface_to_string
    0x38: interface_to_bool
    0x39: rotator_to_vector
    0x3a: byte_to_int
    0x3b: byte_to_bool
    0x3c: byte_to_float
    0x3d: int_to_byte
    0x3e: int_to_bool
    0x3f: int_to_float
    0x40: bool_to_byte
    0x41: bool_to_int
    0x42: bool_to_float
    0x43: float_to_byte
    0x44: float_to_int
    0x45: float_to_bool
    0x46: object_to_interface
    0x47: object_to_bool
    0x48: name_to_bool
    0x49: string_to_byte
    0x4a: string_to_int
    0x4b: string_to_bool
    0x4c: string_to_float
    0x4d: string_to_vector
    0x4e: string_to_rotator
    0x4f: vector_to_bool
    0x50: vector_to_rotator
    0x51: rotator_to_bool
    0x52: byte_to_string
    0x53: int_to_string
    0x54: bool_to_string
    0x55: float_to_string
    0x56: object_to_string
    0x57: name_to_string
    0x58: vector_to_string
    0x59: rotator_to_string
    0x5a: delegate_to_string
    0x5b: string_ref_to_int
    0x5c: string_ref_to_string
    0x5d: int_to_string_ref
    0x60: string_to_name
