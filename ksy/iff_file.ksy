meta:
  id: iff_file
  title: Spacetime Studios IFF
  application: Arcane Legends
  file-extension: geo
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1
doc: |
  The tree of tagged blocks that most members of a PAK are, whatever their
  extension. What a chunk's bytes mean depends on the tags above it.

  No file from the game has confirmed this layout: it is the one that the
  community's tools read.
doc-ref: docs/formats.md in kdump
seq:
  - id: magic
    size: 4
    type: str
    valid:
      any-of: ['"PIFF"', '"IFF2"']
  - id: len_root
    type: b24le
  - id: root_mark
    contents: FROOT
    doc: All else lies in one form with the tag `ROOT`.
  - id: root
    size: len_root
    type: form
    -kdump-inline: true
types:
  form:
    seq:
      - id: blocks
        type: block
        repeat: eos
        -kdump-key: tag
  chunk:
    seq:
      - id: data
        size-eos: true
  block:
    -webide-representation: '{kind} {tag}'
    doc: No padding follows it.
    seq:
      - id: len_body
        type: b24le
      - id: kind
        type: u1
        enum: kind
        valid:
          in-enum: true
        -kdump-expects: F for a form or C for a chunk
      - id: tag
        size: 4
        type: str
      - id: body
        size: len_body
        type:
          switch-on: kind
          cases:
            kind::form: form
            _: chunk
        -kdump-inline: true
enums:
  kind:
    0x43: chunk
    0x46: form
