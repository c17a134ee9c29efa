meta:
  id: vlq_base128_le
  title: Number in groups of 7 bits, the least significant first
  license: CC0-1.0
  ks-version: '0.11'
  bit-endian: be
doc: |
  Stands in for the spec of this name in Kaitai's library, with the casts that Go
  needs. It reads up to 8 groups, which are 56 bits.
-webide-representation: '{value:dec}'
seq:
  - id: groups
    type: group
    repeat: until
    repeat-until: not _.has_next
  - size: 0
    valid:
      expr: groups.size <= 8
    -kdump-expects: a number of at most 8 bytes before it
instances:
  len:
    value: groups.size.as<s8>
  value:
    value: >-
      ((len > 0 ? (groups[0].value.as<s8> * 0x1).as<s8> : 0.as<s8>)
      + (len > 1 ? (groups[1].value.as<s8> * 0x80).as<s8> : 0.as<s8>)
      + (len > 2 ? (groups[2].value.as<s8> * 0x4000).as<s8> : 0.as<s8>)
      + (len > 3 ? (groups[3].value.as<s8> * 0x200000).as<s8> : 0.as<s8>)
      + (len > 4 ? (groups[4].value.as<s8> * 0x10000000 * 0x1).as<s8> : 0.as<s8>)
      + (len > 5 ? (groups[5].value.as<s8> * 0x10000000 * 0x80).as<s8> : 0.as<s8>)
      + (len > 6 ? (groups[6].value.as<s8> * 0x10000000 * 0x4000).as<s8> : 0.as<s8>)
      + (len > 7 ? (groups[7].value.as<s8> * 0x10000000 * 0x200000).as<s8> : 0.as<s8>)).as<s8>
types:
  group:
    seq:
      - id: has_next
        type: b1
      - id: value
        type: b7
