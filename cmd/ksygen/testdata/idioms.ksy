meta:
  id: idioms
  endian: be
  encoding: ASCII
  xref: {wikidata: Q1}
doc: Ways in which ordinary specs are written. No file fits it; its parser only has to build.
seq:
  - {id: magic, contents: [0x89, "PNG", 0x0d]}
  - {id: type, type: u8, enum: big}
  - {id: size, type: s2, enum: neg, valid: {any-of: ['neg::a', 'neg::b']}}
  - {id: name, type: str, size: 4, -orig-id: [a, b]}
  - {id: all, type: rec, repeat: until, repeat-until: _io.eof}
  - {id: all2, type: rec, repeat: until, repeat-until: '_.tag == "IEND" or _io.eof'}
  - {type: u1, repeat: expr, repeat-expr: 3}
  - {id: e, type: empty}
  - {id: e2, type: only_inst, size: 0}
  - {id: raw, size: 3, repeat: expr, repeat-expr: 2}
  - {id: strs, type: strz, repeat: until, repeat-until: _ == ""}
  - {id: enums, type: u1, enum: neg, repeat: until, repeat-until: _ == neg::a}
  - {id: flags, type: b1, repeat: eos}
  - {id: f, type: f8, valid: {min: 1.5}}
  - {id: bs, type: {switch-on: magic, cases: {'[1,2]': rec, _: u2}}}
  - {id: bo, type: {switch-on: f > 1, cases: {true: rec, false: empty}}, repeat: expr, repeat-expr: 2}
  - {id: sw_eos, size-eos: true, type: {switch-on: name, cases: {'"a"': rec, _: empty}}}
  - {id: pool, size: 4, type: empty}
  - {id: v, type: s8}
  - {id: p, type: 'par(v, name, pool._io, [1,2])', repeat: expr, repeat-expr: v}
  - {id: orphan, type: empty, parent: false}
  - {id: until_sw, type: {switch-on: name, cases: {'"a"': rec, _: empty}}, repeat: until, repeat-until: _io.eof}
  - {id: until_raw, size: 2, repeat: until, repeat-until: _io.pos > 9}
  - {id: cs, contents: ab, repeat: expr, repeat-expr: 2}
  - {id: unconsumed, terminator: 1, include: true, consume: false, eos-error: false}
  - {id: japanese, type: str, size: 3, encoding: SJIS}
  - {id: inflated, size: 4, process: zlib, type: rec}
  - {id: rotated, size: 4, process: rol(3), type: rec, repeat: expr, repeat-expr: 2}
  - {id: ended, terminator: 0, type: rec}
instances:
  l1: {pos: 0, type: rec, repeat: eos}
  l2: {pos: 0, type: u4, repeat: until, repeat-until: _ == 0, if: f > 0}
  l3: {io: pool._io, pos: 0, size: 2, type: rec, repeat: expr, repeat-expr: 2}
  l4: {io: pool._io, pos: 0, type: strz, repeat: eos}
  c: {pos: 2, contents: x}
  sw: {pos: 0, size: 4, type: {switch-on: name, cases: {'"a"': rec}}}
  sw2: {pos: 0, type: {switch-on: size, cases: {'neg::a': rec, 'neg::b': empty}}}
  en: {value: 1, enum: neg}
  sub: {value: 'name.substring(0, 1) + size.to_i.to_s'}
  first: {value: all.first}
  fl: {value: f * 2.0}
  so: {value: magic._sizeof}
  ee: {value: _io.eof}
  rest: {io: pool._io, pos: 1, size-eos: true}
  bit: {io: pool._io, pos: 1, type: b3}
  xo: {pos: 1, size: 2, process: 'xor([1,2])'}
  zl: {pos: 1, size: 2, process: zlib}
  mx: {value: 'raw[0].length'}
  cond: {value: name, if: f > 2}
  nopos: {size: 2}
types:
  empty: {}
  only_inst:
    instances:
      x: {value: _parent.name}
  rec:
    seq:
      - {id: len, type: u4}
      - {id: tag, type: str, size: 4}
      - {id: pad, size: len % 2, if: not _io.eof}
  par:
    params:
      - {id: n, type: s8}
      - {id: s, type: str}
      - {id: src, type: io}
      - {id: b, type: bytes}
    instances:
      y: {io: src, pos: n, type: u1}
enums:
  big:
    0x7fffffff: {id: a, doc: "x"}
    0b11: "true"
  neg: {-1: a, 2: b}
