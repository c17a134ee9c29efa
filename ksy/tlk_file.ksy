meta:
  id: tlk_file
  title: Mass Effect talk table (ME2, ME3, LE2, LE3 on PC)
  application:
    - Mass Effect 2
    - Mass Effect 3
    - Mass Effect Legendary Edition
  file-extension: tlk
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  The text of a game or a DLC in one language, by string id. The file says
  neither which game nor which language.

  The text is Huffman-coded. To read a string, start at its bit of `data` and at
  node 0, and take each byte's bits from the least significant up. Each bit
  picks a child. A symbol is a UTF-16 code unit and leads back to node 0, and
  symbol 0 ends the string.
doc-ref: docs/text.md in kdump
seq:
  - id: magic
    contents: [Tlk, 0]
  - id: version
    type: u4
  - id: min_version
    type: u4
  - id: num_male_entries
    type: u4
    valid:
      expr: _.as<s8> * 8 <= _io.size - _io.pos or _ < 0x40000
    -kdump-expects: no more entries than the file has room for
    doc: A count that a real table may have is trusted, so that one that is cut short is read as far as it goes.
  - id: num_female_entries
    type: u4
    valid:
      expr: _.as<s8> * 8 <= _io.size - _io.pos or _ < 0x40000
    -kdump-expects: no more entries than the file has room for
  - id: num_nodes
    type: u4
    valid:
      expr: _.as<s8> * 8 <= _io.size - _io.pos or _ < 0x40000
    -kdump-expects: no more nodes than the file has room for
  - id: len_data
    type: u4
  - id: male_entries
    type: entry
    repeat: expr
    repeat-expr: num_male_entries
  - id: female_entries
    type: entry
    repeat: expr
    repeat-expr: num_female_entries
    doc: What a female player sees instead of the male entry with the same id.
  - id: nodes
    type: node
    repeat: expr
    repeat-expr: num_nodes
  - id: data
    size: len_data
    -kdump-payload: true
    if: len_data.as<s8> <= _io.size - _io.pos
instances:
  ofs_data:
    value: >-
      (28 + (num_male_entries.as<s8> + num_female_entries.as<s8>
      + num_nodes.as<s8>) * 8).as<s8>
types:
  entry:
    -webide-representation: '{id:dec} at bit {first_bit:dec}'
    seq:
      - id: id
        type: s4
        doc: An entry without text has bit 31 set.
      - id: first_bit
        type: s4
        doc: Counted from the start of `data`. Negative if there is no text.
  node:
    -webide-representation: '{child_for_0:dec}, {child_for_1:dec}'
    doc: A child is the index of a node or, if negative, the symbol -1 - child.
    seq:
      - id: child_for_0
        type: s4
      - id: child_for_1
        type: s4
