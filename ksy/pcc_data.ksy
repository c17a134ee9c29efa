meta:
  id: pcc_data
  title: Types that the binary data of Mass Effect exports shares
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  The building blocks of the layouts that `pcc_export_data` chooses among.

  In all of them, a reference is 0 for nothing, n for the nth export of the
  package, and -n for its nth import.
doc-ref: docs/formats.md in kdump
types:
  game:
    doc: What a layout needs to know of the package. It has no bytes.
    params:
      - id: number
        type: u1
        doc: Which game of the trilogy, in either edition.
      - id: is_legendary
        type: bool
      - id: names
        type: str[]
        doc: The package's name table.
    instances:
      is_new:
        value: is_legendary or number == 3
        doc: The engine is that of ME3, which the Legendary Edition uses for all three.
      is_me1:
        value: number == 1 and not is_legendary
      is_me2:
        value: number == 2 and not is_legendary
      is_le1:
        value: number == 1 and is_legendary
      is_le2:
        value: number == 2 and is_legendary
      first_native:
        value: 'number == 3 ? 0x70.as<u1> : 0x60.as<u1>'
        doc: The lowest token of `pcc_code` that calls a native function.
  name_ref:
    -kdump-label: 'number {number:dec}'
    -kdump-title: index
    seq:
      - id: index
        type: u4
        -kdump-ref: {list: names}
      - id: number
        type: s4
        doc: Unless it is 0, the name ends in `_` and this number less 1.
  text:
    -kdump-label: '{latin1}{utf16}'
    seq:
      - id: len_text
        type: s4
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
  vector:
    -webide-representation: '{x}, {y}, {z}'
    seq:
      - id: x
        type: f4
      - id: y
        type: f4
      - id: z
        type: f4
  vector4:
    -webide-representation: '{x}, {y}, {z}, {w}'
    seq:
      - id: x
        type: f4
      - id: y
        type: f4
      - id: z
        type: f4
      - id: w
        type: f4
  rotator:
    -webide-representation: '{pitch:dec}, {yaw:dec}, {roll:dec}'
    doc: 65536 is a full turn.
    seq:
      - id: pitch
        type: s4
      - id: yaw
        type: s4
      - id: roll
        type: s4
  bounds:
    seq:
      - id: origin
        type: vector
      - id: extent
        type: vector
      - id: radius
        type: f4
  array:
    -webide-representation: '{num_items:dec} items'
    doc: A list whose items hold no name or reference, and are not worth showing one by one.
    params:
      - id: len_item
        type: u1
    seq:
      - id: num_items
        type: u4
      - id: data
        size: num_items.as<s8> * len_item.as<s8>
        -kdump-payload: true
  packed:
    -webide-representation: '{num_items:dec} items of {len_item:dec} bytes'
    doc: An `array` that states the size of its items.
    seq:
      - id: len_item
        type: u4
        valid: {max: 0xffff}
      - id: num_items
        type: u4
      - id: data
        size: num_items.as<s8> * len_item.as<s8>
        -kdump-payload: true
  convex:
    doc: Shapes that were cooked for the physics engine.
    seq:
      - id: num_shapes
        type: u4
      - id: shapes
        type: packed
        -kdump-payload: true
        repeat: expr
        repeat-expr: num_shapes
  colors:
    seq:
      - id: stride
        type: u4
        -kdump-read-only: true
      - id: num_vertices
        type: u4
      - id: data
        type: packed
        -kdump-payload: true
        if: num_vertices != 0
  zeros:
    doc: Probably empty lists. What their items would be is not known.
    params:
      - id: num_zeros
        type: u1
    seq:
      - id: zeros
        type: u4
        repeat: expr
        repeat-expr: num_zeros
        valid: 0
        -kdump-storage: true
  unknown:
    doc: Stands for a case whose layout is not known, and fails.
    seq:
      - id: kind
        size: 0
        valid:
          expr: _.size != 0
        -kdump-expects: a kind whose layout is known
