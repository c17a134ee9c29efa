meta:
  id: counted
  endian: le
  encoding: UTF-8
doc: Lists with a count, of items of one size, of several sizes, and of none.
seq:
  - {id: count, type: u4}
  - {id: pairs, type: pair, repeat: expr, repeat-expr: count + 0}
  - {id: words, type: word, repeat: expr, repeat-expr: count + 0}
  - {id: end, type: u1}
instances:
  echoes: {type: 'echo(_index.as<s4>)', repeat: expr, repeat-expr: count + 0}
types:
  pair:
    seq:
      - {id: first, type: u1}
      - {id: second, type: u1}
  word:
    seq:
      - {id: text, type: strz}
  echo:
    params:
      - {id: index, type: s4}
    instances:
      first: {pos: 4 + index * 2, type: u1}
