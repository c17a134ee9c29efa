meta:
  id: toc_file
  title: Mass Effect table of contents (PCConsoleTOC.bin)
  application:
    - Mass Effect 3
    - Mass Effect Legendary Edition
  file-extension: bin
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  A hash table of a game's or a DLC's files, with their sizes on disk.

  A file's bucket is the hash of its name, without folders, in upper case and
  as UTF-16LE, modulo the number of buckets. The hash starts at 0, and for each
  byte takes `(h >> 8) ^ T[(h ^ byte) & 255]`, where T is the table of the
  unreflected CRC-32.
seq:
  - id: magic
    contents: [0x13, 0x0c, 0xb7, 0x3a]
  - id: reserved
    type: u4
  - id: num_buckets
    type: u4
    valid:
      expr: _ > 0 and _.as<s8> * 8 <= (_io.size - _io.pos).as<s8>
    -kdump-expects: at least one bucket, and no more than the file has room for
  - id: buckets
    type: bucket(_io.pos.as<s8>)
    repeat: expr
    repeat-expr: num_buckets
types:
  bucket:
    params:
      - id: ofs_self
        type: s8
    seq:
      - id: ofs_entries
        type: u4
        doc: Counts from the bucket's own position.
      - id: num_entries
        type: u4
    instances:
      entries:
        pos: ofs_self + ofs_entries.as<s8>
        type: entry(_io.pos.as<s8>)
        repeat: expr
        repeat-expr: num_entries
  entry:
    -webide-representation: '{path}, {len_file:dec} bytes'
    params:
      - id: ofs_self
        type: s8
    seq:
      - id: len_entry
        type: u2
        doc: The distance to the next entry, or 0 in the file's last.
      - id: flags
        type: u2
        -kdump-format: hex
        doc: Bit 0 is set if there is a SHA-1.
      - id: len_file
        type: u4
      - id: sha1
        size: 20
      - id: path
        type: strz
        encoding: ISO-8859-1
        doc: With backslashes, from above `BioGame` or from the DLC's folder.
      - id: padding
        size: ofs_self + len_entry.as<s8> - _io.pos.as<s8>
        if: len_entry != 0
