meta:
  id: pcc_definition
  title: Definition of a class or of one of its members in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_code
    - pcc_data
  endian: le
doc: |
  The binary data of the exports that make up a script class. A `Class` has no
  property list, so there it follows the net index.
doc-ref: docs/formats.md in kdump
types:
  member:
    seq:
      - id: super
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: Where the export table names another parent, this one counts.
      - id: next
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: The next member of the same class, struct or function.
  field:
    doc: The declaration of a property.
    params:
      - id: num_targets
        type: u1
    seq:
      - id: member
        type: member
        -kdump-inline: true
      - id: array_dim
        type: u4
        doc: More than 1 for an array of fixed size.
      - id: flags
        type: u4
        -kdump-format: hex
      - id: high_flags
        type: u4
        -kdump-format: hex
      - id: category
        type: pcc_data::name_ref
      - id: size_enum
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: replication_offset
        type: u2
        if: flags & 0x20 != 0
      - id: target
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: num_targets >= 1
        doc: |
          The enum of a byte (0 for a plain one), the class of an object, the
          struct of a struct, the function of a delegate, or the field that
          declares an array's elements or a map's keys.
      - id: second_target
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: num_targets >= 2
        doc: |
          The class that a `ClassProperty` must be or derive from, the source of
          a delegate, or the field that declares a map's values.
    instances:
      is_native:
        value: flags & 0x1000 != 0
        -kdump-storage: true
        doc: It is left out of a binary struct.
      is_transient:
        value: flags & 0x2000 != 0
        -kdump-storage: true
        doc: It is left out of a binary struct, except in a class default object.
  enumeration:
    seq:
      - id: member
        type: member
        -kdump-inline: true
      - id: num_values
        type: u4
        valid: {max: 257}
        doc: An enum is a byte in the game. The last value normally ends in `_MAX`.
      - id: values
        type: pcc_data::name_ref
        repeat: expr
        repeat-expr: num_values
  constant:
    seq:
      - id: member
        type: member
        -kdump-inline: true
      - id: value
        type: pcc_data::text
  scope:
    doc: The start of a definition that has members. Its code follows.
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: member
        type: member
        -kdump-inline: true
      - id: script_text
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: not game.is_new
      - id: children
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: The first member. Each has the `next` of the one after it.
      - id: cpp_text
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        if: not game.is_new
      - id: source_line
        type: s4
        if: not game.is_new
      - id: source_position
        type: s4
        if: not game.is_new
  program:
    doc: Bytecode with its sizes.
    params:
      - id: game
        type: pcc_data::game
      - id: reads_code
        type: bool
    seq:
      - id: len_in_memory
        type: u4
        if: game.is_new
        doc: A reference takes 8 bytes there, and 4 in the file.
      - id: len_bytecode
        type: u4
        valid: {max: 0x20000}
        doc: Jumps reach only 64 KiB, so real code stays far below this bound.
      - id: statements
        size: len_bytecode.as<s8>
        type: pcc_code(game)
        if: reads_code and len_bytecode != 0
      - id: bytecode
        size: len_bytecode
        -kdump-payload: true
        if: not reads_code
  script_struct:
    params:
      - id: game
        type: pcc_data::game
      - id: reads_code
        type: bool
    seq:
      - id: scope
        type: scope(game)
        -kdump-inline: true
      - id: code
        type: program(game, reads_code)
      - id: flags
        type: u4
        -kdump-format: hex
      - id: defaults
        size-eos: true
        -kdump-payload: true
        doc: A list of `pcc_property`.
    instances:
      is_binary:
        value: flags & 0xa0 != 0
        -kdump-storage: true
        doc: |
          Immutable (0x20), or immutable when cooked (0x80). Its values are bare
          fields and not a property list: its own first, and then its parent's.
  function:
    params:
      - id: game
        type: pcc_data::game
      - id: reads_code
        type: bool
    seq:
      - id: scope
        type: scope(game)
        -kdump-inline: true
      - id: code
        type: program(game, reads_code)
      - id: native_index
        type: u2
        doc: The number by which code calls it, or 0.
      - id: precedence
        type: u1
        if: game.number != 3
      - id: flags
        type: u4
        -kdump-format: hex
        doc: |
          0x1 final, 0x2 defined, 0x40 net, 0x100 simulated, 0x200 exec, 0x400
          native, 0x800 event, 0x1000 operator, 0x2000 static.
      - id: replication_offset
        type: u2
        if: not game.is_new and flags & 0x40 != 0
      - id: friendly_name
        type: pcc_data::name_ref
        if: game.number != 3
        doc: Of an operator, its symbol.
  state:
    params:
      - id: game
        type: pcc_data::game
      - id: reads_code
        type: bool
    seq:
      - id: scope
        type: scope(game)
        -kdump-inline: true
      - id: code
        type: program(game, reads_code)
      - id: probe_mask
        type: u8
        -kdump-format: hex
      - id: ignore_mask
        type: u8
        -kdump-format: hex
      - id: label_table
        type: u2
        -kdump-read-only: true
        doc: Where the first label lies in the code in memory, or 0xffff.
      - id: state_flags
        type: u4
        -kdump-format: hex
      - id: num_functions
        type: u4
      - id: functions
        type: named_object
        repeat: expr
        repeat-expr: num_functions
        -kdump-key: name
  script_class:
    params:
      - id: game
        type: pcc_data::game
      - id: reads_code
        type: bool
    seq:
      - id: state
        type: state(game, reads_code)
        -kdump-inline: true
      - id: flags
        type: u4
        -kdump-format: hex
      - id: platform
        type: u1
        if: not game.is_new
      - id: within
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: config
        type: pcc_data::name_ref
      - id: num_hidden_categories
        type: u4
        if: not game.is_new
      - id: hidden_categories
        type: pcc_data::name_ref
        repeat: expr
        repeat-expr: num_hidden_categories
        if: not game.is_new
      - id: num_components
        type: u4
      - id: components
        type: named_object
        repeat: expr
        repeat-expr: num_components
        -kdump-key: name
      - id: num_interfaces
        type: u4
      - id: interfaces
        type: implemented
        repeat: expr
        repeat-expr: num_interfaces
        -kdump-key: interface_class
      - id: num_more_names
        type: u4
        if: not game.is_new
      - id: more_names
        type: pcc_data::name_ref
        repeat: expr
        repeat-expr: num_more_names
        if: not game.is_new
      - id: dll
        type: pcc_data::name_ref
        if: game.is_new
      - id: unknown
        type: u4
        if: game.is_new
      - id: unknown_le2
        type: u4
        if: game.is_le2
      - id: defaults
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        doc: The class default object.
      - id: num_virtuals
        type: u4
        if: game.number == 3
      - id: virtuals
        type: s4
        -kdump-ref: {list: exports, negative: imports}
        repeat: expr
        repeat-expr: num_virtuals
        -kdump-whole: true
        if: game.number == 3
        doc: Code calls these functions by their place in the list.
  named_object:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: object
        type: s4
        -kdump-ref: {list: exports, negative: imports}
  implemented:
    seq:
      - id: interface_class
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: pointer
        type: s4
        -kdump-ref: {list: exports, negative: imports}
