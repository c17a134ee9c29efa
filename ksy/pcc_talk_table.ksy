meta:
  id: pcc_talk_table
  title: Mass Effect talk table within a package (ME1, LE1)
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  What follows the properties of a `BioTlkFile` export. The strings are coded
  as in `tlk_file`, but each has bytes of its own, and the tree is laid out
  differently.
doc-ref: docs/text.md in kdump
seq:
  - id: num_entries
    type: u4
    valid:
      expr: _.as<s8> * 12 <= _io.size - _io.pos
    -kdump-expects: no more entries than the export has room for
  - id: entries
    type: entry
    repeat: expr
    repeat-expr: num_entries
    doc: The slots of a hash table, so in no order, and some empty.
  - id: num_nodes
    type: u4
    valid:
      expr: _.as<s8> * 3 <= _io.size - _io.pos
    -kdump-expects: no more nodes than the export has room for
  - id: nodes
    type: node
    repeat: expr
    repeat-expr: num_nodes
  - id: num_strings
    type: u4
    valid:
      expr: _.as<s8> * 8 <= _io.size - _io.pos
    -kdump-expects: no more strings than the export has room for
  - id: strings
    type: coded_string
    repeat: expr
    repeat-expr: num_strings
types:
  entry:
    -webide-representation: '{id:dec}: string {string_index:dec}'
    seq:
      - id: id
        type: s4
      - id: flags
        type: s4
      - id: string_index
        type: s4
        doc: Means nothing unless `has_text`. Entries may share a string.
    instances:
      has_text:
        value: flags == 1
  node:
    seq:
      - id: is_leaf
        type: u1
        valid:
          max: 1
      - id: symbol
        type: u2
        if: is_leaf == 1
      - id: child_for_1
        type: u2
        if: is_leaf == 0
      - id: child_for_0
        type: u2
        if: is_leaf == 0
  coded_string:
    -webide-representation: '{num_units:dec} code units'
    seq:
      - id: num_units
        type: u4
        doc: The final 0 included.
      - id: len_data
        type: u4
      - id: data
        size: len_data
        -kdump-payload: true
