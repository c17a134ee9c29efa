meta:
  id: dds_file
  title: DirectDraw Surface
  file-extension: dds
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  A texture of a PAC or PAK archive. After the header come the layers, of which
  a cube has six, each with its mips from the largest. A mip's sides, the depth
  too, are half those of the one before, and at least 1.
doc-ref: docs/textures.md in kdump
seq:
  - id: magic
    contents: 'DDS '
  - id: len_header
    type: u4
    doc: Always 124, whatever follows.
  - id: flags
    type: u4
    -kdump-format: hex
  - id: height
    type: u4
  - id: width
    type: u4
  - id: pitch_or_size
    type: u4
    doc: The bytes of a row or of the first mip. Tools do not agree on it.
  - id: depth
    type: u4
    doc: Means something only in a volume.
  - id: num_mips
    type: u4
    doc: 0 stands for 1. The chain may stop before it reaches one pixel.
  - id: reserved
    size: 44
    doc: Some tools sign their name here.
  - id: pixel_format
    type: pixel_format
  - id: caps
    type: u4
    -kdump-format: hex
  - id: caps2
    type: u4
    -kdump-format: hex
  - id: reserved2
    size: 12
  - id: dx10
    type: dx10_header
    if: 'pixel_format.has_code ? pixel_format.code == "DX10" : false'
  - id: palette
    size: 1024
    if: pixel_format.has_palette
    doc: Red, green, blue and alpha for each of 256 colours.
  - id: pixels
    size-eos: true
    -kdump-payload: true
instances:
  is_volume:
    value: flags & 0x800000 != 0 or caps2 & 0x200000 != 0
    doc: Real volumes may have only the first of these bits.
  is_cube:
    value: caps2 & 0x200 != 0
types:
  pixel_format:
    seq:
      - id: len_format
        type: u4
      - id: flags
        type: u4
        -kdump-format: hex
      - id: code
        size: 4
        type: str
        encoding: ISO-8859-1
        doc: Four letters, or a Direct3D 9 format's number such as 113 (`q`).
      - id: bits_per_pixel
        type: u4
      - id: red_mask
        type: u4
        -kdump-format: hex
      - id: green_mask
        type: u4
        -kdump-format: hex
      - id: blue_mask
        type: u4
        -kdump-format: hex
      - id: alpha_mask
        type: u4
        -kdump-format: hex
    instances:
      has_code:
        value: flags & 0x4 != 0
      has_palette:
        value: flags & 0x24 == 0x20
  dx10_header:
    -webide-representation: 'DXGI {dxgi_format:dec}'
    seq:
      - id: dxgi_format
        type: u4
      - id: dimension
        type: u4
        enum: dimension
      - id: misc_flags
        type: u4
        -kdump-format: hex
      - id: array_size
        type: u4
      - id: alpha_mode
        type: u4
    instances:
      is_cube:
        value: misc_flags & 0x4 != 0
enums:
  dimension:
    2: line
    3: plane
    4: volume
