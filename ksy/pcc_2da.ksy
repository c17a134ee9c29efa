meta:
  id: pcc_2da
  title: Table of rows and named columns in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
  endian: le
doc: |
  The binary data of a `Bio2DA` or a `Bio2DANumberedRows`. The labels of its
  rows are the property `m_sRowLabel` or `m_lstRowNumbers`.

  The position of a cell is its row times the number of columns, plus its
  column. A table uses one of the two lists of cells, and leaves the other
  empty.
doc-ref: docs/formats.md in kdump
seq:
  - id: num_dense
    type: u4
  - id: dense
    type: cell
    repeat: expr
    repeat-expr: num_dense
    doc: The cells at positions 0, 1, 2 and so on.
  - id: num_sparse
    type: u4
  - id: sparse
    type: placed_cell
    repeat: expr
    repeat-expr: num_sparse
  - id: num_columns
    type: u4
  - id: columns
    type: column
    repeat: expr
    repeat-expr: num_columns
types:
  cell:
    seq:
      - id: kind
        type: u1
        valid: {max: 2}
      - id: int_value
        type: s4
        if: kind == 0
      - id: name_value
        type: pcc_data::name_ref
        if: kind == 1
      - id: float_value
        type: f4
        if: kind == 2
  placed_cell:
    seq:
      - id: position
        type: u4
      - id: cell
        type: cell
  column:
    seq:
      - id: name
        type: pcc_data::name_ref
      - id: index
        type: u4
