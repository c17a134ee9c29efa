meta:
  id: ref2_header
  title: Hedgehog Engine header of a reflected struct
  application: Shadow Generations
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  Stands before a struct in the body of a `bina_file`: at the start of an `.rfl`,
  and before the parameters of some objects in a `gedit_world`. Sonic Frontiers
  has none.

  The struct itself has no spec, since it is stored as the game holds it in
  memory, with no names or types.
seq:
  - id: magic
    contents: REF21.00
  - id: hash
    type: u4
    -kdump-format: hex
    doc: Changes with the layout of the struct. How it is computed is not known.
  - id: reserved
    type: u4
