meta:
  id: pvr_texture
  title: PowerVR texture, version 3
  application: Arcane Legends
  file-extension: pvr
  license: CC0-1.0
  ks-version: '0.11'
  encoding: ISO-8859-1
  endian: le
doc: |
  A texture of a PAK. No file from the game has confirmed this layout: it is the
  one that the community's tools read. The big-endian variant is left out.
doc-ref: docs/formats.md in kdump
seq:
  - id: magic
    contents: [PVR, 3]
  - id: flags
    type: u4
    -kdump-format: hex
  - id: format
    type: u4
    if: not has_channels
    doc: The number of a compressed format.
  - size: 4
    if: not has_channels
  - id: channels
    size: 4
    type: strz
    if: has_channels
    doc: A letter for each channel, as in `rgba`.
  - id: channel_bits
    type: u1
    repeat: expr
    repeat-expr: 4
    if: has_channels
  - id: colour_space
    type: u4
  - id: channel_type
    type: u4
  - id: height
    type: u4
  - id: width
    type: u4
  - id: depth
    type: u4
  - id: num_surfaces
    type: u4
  - id: num_faces
    type: u4
  - id: num_mips
    type: u4
  - id: len_metadata
    type: u4
  - id: metadata
    size: len_metadata
  - id: pixels
    size-eos: true
    -kdump-payload: true
instances:
  all_channel_bits:
    pos: 12
    type: u4
    -kdump-storage: true
    -kdump-format: hex
  has_channels:
    value: all_channel_bits != 0
    doc: The 8 bytes of the pixel format are either a number, or letters and widths.
