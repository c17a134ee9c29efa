meta:
  id: recursive
  endian: le
  imports:
    - /common/operands
seq:
  - id: root
    type: token
types:
  token:
    seq:
      - id: code
        type: u1
      - id: operands
        type:
          switch-on: code
          cases:
            1: token
            2: group
            3: operands::pair(true)
  group:
    seq:
      - id: len_body
        type: u1
      - id: body
        size: len_body
        type: tokens
  tokens:
    seq:
      - id: items
        type: token
        repeat: eos
