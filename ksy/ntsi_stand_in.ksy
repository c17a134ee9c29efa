meta:
  id: ntsi_stand_in
  title: Hedgehog Engine stand-in for a streamed texture
  application:
    - Sonic Frontiers
    - Shadow Generations
  file-extension: dds
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - dds_file
  encoding: ISO-8859-1 # names may be any bytes, which only this leaves unharmed
  -kdump-encoding: UTF-8
  endian: le
doc: |
  A `.dds` member of a PAC whose pixels are in an `ntsp_package`, where the
  member's name without its extension finds them. The whole DDS is `header`,
  then the blocks of that entry.
doc-ref: docs/textures.md in kdump
seq:
  - id: magic
    contents: NTSI
  - id: version
    type: u4
    valid: 1
  - id: reserved
    type: u4
  - id: len_package_name
    type: u4
    valid:
      max: 1024
  - id: len_small_mip
    type: u4
  - id: small_mip_index
    type: u4
  - id: package_name
    size: len_package_name
    type: strz
    doc: The package's file name without `.ntsp`. Nothing keeps a slash out of it.
  - id: small_mip
    size: len_small_mip
    -kdump-payload: true
    doc: The first mip whose shorter side is 4, in the texture's format.
  - id: header
    type: dds_file
    doc: That of the whole texture, with no pixels after it.
