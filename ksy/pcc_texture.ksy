meta:
  id: pcc_texture
  title: Mips of a Mass Effect texture
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  What follows the properties of a `Texture2D` export, or of one of its
  subclasses. The `Format` property gives the pixel format.

  A compressed mip is one `chunk` of `pcc_package`. An external one is in the
  texture cache that the `TextureFileCacheName` property names or, in ME1, in
  the package that is the texture's outermost outer.
doc-ref: docs/textures.md in kdump
params:
  - id: has_source_art
    type: bool
    doc: False in the cooked packages of ME3 and LE3.
  - id: has_guid
    type: bool
    doc: False in ME1.
seq:
  - id: source_art
    type: bulk_data
    if: has_source_art
  - id: num_mips
    type: u4
    valid:
      expr: _.as<s8> * 24 <= _io.size - _io.pos
    -kdump-expects: no more mips than the export has room for
  - id: mips
    type: mip
    repeat: expr
    repeat-expr: num_mips
    doc: The largest first.
  - id: reserved
    type: u4
    if: _io.size - _io.pos >= 4
  - id: guid
    size: 16
    -kdump-format: guid
    if: has_guid and _io.size - _io.pos >= 16
  - id: rest
    size-eos: true
    -kdump-payload: true
    doc: In the new layout a `u4`, and then a light map's `u4` of flags.
types:
  mip:
    -webide-representation: '{width:dec}x{height:dec}'
    doc: In a block format, `width` and `height` never go below 4.
    seq:
      - id: pixels
        type: bulk_data
      - id: width
        type: u4
      - id: height
        type: u4
  bulk_data:
    -webide-representation: '{len_data:dec} -> {len_plain:dec} bytes'
    seq:
      - id: flags
        type: u4
        -kdump-format: hex
      - id: len_plain
        type: s4
      - id: len_data
        type: s4
      - id: ofs_external
        type: u4
        -kdump-ref: {file: next}
        doc: |
          Where the data is in another file or, if it follows, in the plain
          package. That one is often stale.
      - id: data
        size: len_data
        -kdump-payload: true
        if: not is_external and not is_unused
    instances:
      is_external:
        value: flags & 0x1 != 0
      is_unused:
        value: flags & 0x20 != 0
        doc: The data was stripped when the package was cooked.
      compression:
        value: flags & 0x1112
        enum: compression
  cache_head:
    doc: The start of a texture cache (`.tfc`), which has no index.
    seq:
      - id: guid
        type: u4
        repeat: expr
        repeat-expr: 4
        doc: The `TFCFileGuid` property of the textures that use the cache.
enums:
  compression:
    0: none
    0x2: zlib
    0x10: lzo
    0x100: lzma
    0x1000: oodle
