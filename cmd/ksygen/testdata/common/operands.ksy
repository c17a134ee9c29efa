meta:
  id: operands
  endian: be
types:
  pair:
    params:
      - id: has_second
        type: bool
    seq:
      - id: first
        type: u2
      - id: second
        type: u2
        if: has_second
