meta:
  id: uncounted
  endian: le
  encoding: UTF-8
doc: Lists that go on until a condition, or to the end.
seq:
  - {id: until_zero, type: u1, repeat: until, repeat-until: _ == 0}
  - id: sums
    type: 'sum(_index == 0 ? 0.as<s8> : sums[_index - 1].total.as<s8>)'
    repeat: eos
types:
  sum:
    params:
      - {id: before, type: s8}
    seq:
      - {id: step, type: u1}
    instances:
      total:
        value: (before + step.as<s8>).as<s8>
