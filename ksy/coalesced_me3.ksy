meta:
  id: coalesced_me3
  title: Mass Effect 3 config (Coalesced.bin, Default_DLC_*.bin)
  application:
    - Mass Effect 3
    - Mass Effect Legendary Edition
  file-extension: bin
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  The ini files of the game, or a DLC's changes to them: files of sections of
  keys of values. Every table is sorted by the numbers of its names, so only
  the values of one key keep their order.

  The values are Huffman-coded. To read one, start at its bit of `data` and at
  the last node, and take each byte's bits from the least significant up. A
  symbol is a UTF-16 code unit, and 0 ends the value. In BioWare's files, a
  value may be the end of another.
seq:
  - id: magic
    contents: mrmf
  - id: version
    type: u4
    valid: 1
  - id: longest_name
    type: u4
  - id: longest_value
    type: u4
    doc: In code units, without the final 0.
  - id: len_name_table
    type: u4
    valid:
      expr: _.as<s8> <= _io.size.as<s8>
    -kdump-expects: a part no larger than the file
  - id: len_tree
    type: u4
    valid:
      expr: _.as<s8> <= _io.size.as<s8>
    -kdump-expects: a part no larger than the file
  - id: len_index
    type: u4
    valid:
      expr: _.as<s8> <= _io.size.as<s8>
    -kdump-expects: a part no larger than the file
  - id: len_data
    type: u4
    valid:
      expr: _.as<s8> <= _io.size.as<s8>
    -kdump-expects: a part no larger than the file
  - id: name_table
    type: name_table
    size: len_name_table
  - id: tree
    type: tree
    size: len_tree
  - id: index
    type: file_table(0)
    size: len_index
  - id: num_bits
    type: u4
  - id: data
    size: len_data
  - id: tail
    size-eos: true
    doc: Empty in real files.
types:
  name_table:
    doc: The names are in lower case, and sorted by their hashes.
    seq:
      - id: len_table
        type: u4
      - id: num_names
        type: u4
        valid:
          expr: _.as<s8> * 8 <= (_io.size - _io.pos).as<s8>
        -kdump-expects: no more names than their table has room for
      - id: names
        type: name
        repeat: expr
        repeat-expr: num_names
  name:
    seq:
      - id: hash
        type: u4
        -kdump-format: hex
        doc: CRC-32/BZIP2 of the text.
      - id: ofs_body
        type: u4
        doc: Counts from the first hash.
    instances:
      body:
        pos: ofs_body.as<s8> + 8
        type: name_text
  name_text:
    -webide-representation: '{text}'
    seq:
      - id: len_text
        type: u2
      - id: text
        type: str
        size: len_text
        encoding: ISO-8859-1
  tree:
    seq:
      - id: num_nodes
        type: u2
      - id: nodes
        type: node
        repeat: expr
        repeat-expr: num_nodes
  node:
    -webide-representation: '{child_for_0:dec}, {child_for_1:dec}'
    doc: A child is the index of a node or, if negative, the symbol -1 - child.
    seq:
      - id: child_for_0
        type: s4
      - id: child_for_1
        type: s4
  file_table:
    params:
      - id: ofs_self
        type: s8
    seq:
      - id: num_files
        type: u2
      - id: files
        type: file(ofs_self)
        repeat: expr
        repeat-expr: num_files
  file:
    params:
      - id: ofs_table
        type: s8
    seq:
      - id: name
        type: u2
        doc: The index of its path among the names.
      - id: ofs_body
        type: u4
        doc: Counts from the start of the table.
    instances:
      body:
        pos: ofs_table + ofs_body.as<s8>
        type: section_table(ofs_table + ofs_body.as<s8>)
  section_table:
    params:
      - id: ofs_self
        type: s8
    seq:
      - id: num_sections
        type: u2
      - id: sections
        type: section(ofs_self)
        repeat: expr
        repeat-expr: num_sections
  section:
    params:
      - id: ofs_table
        type: s8
    seq:
      - id: name
        type: u2
        doc: An index among the names.
      - id: ofs_body
        type: u4
        doc: Counts from the start of the table.
    instances:
      body:
        pos: ofs_table + ofs_body.as<s8>
        type: key_table(ofs_table + ofs_body.as<s8>)
  key_table:
    params:
      - id: ofs_self
        type: s8
    seq:
      - id: num_keys
        type: u2
      - id: keys
        type: key(ofs_self)
        repeat: expr
        repeat-expr: num_keys
  key:
    params:
      - id: ofs_table
        type: s8
    seq:
      - id: name
        type: u2
        doc: An index among the names.
      - id: ofs_body
        type: u4
        doc: Counts from the start of the table.
    instances:
      body:
        pos: ofs_table + ofs_body.as<s8>
        type: value_list
  value_list:
    seq:
      - id: num_values
        type: u2
      - id: values
        type: value
        repeat: expr
        repeat-expr: num_values
  value:
    seq:
      - id: bits
        type: u4
        -kdump-format: hex
    instances:
      action:
        value: (bits >> 29).as<s8>
        enum: action
      first_bit:
        value: (bits & 0x1fffffff).as<s8>
        doc: Means nothing for `clear`, which has no text.
enums:
  action:
    0:
      id: replace
      doc: The value takes the place of all that the key had.
    1:
      id: clear
      doc: The key is removed.
    2: add
    3:
      id: add_unique
      doc: The value is added unless the key has it.
    4:
      id: remove
      doc: The values that equal it exactly are removed.
