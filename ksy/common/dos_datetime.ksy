meta:
  id: dos_datetime
  title: MS-DOS time and date
  license: CC0-1.0
  ks-version: '0.11'
  bit-endian: le
doc: Stands in for the spec of this name in Kaitai's library, less its padded strings.
seq:
  - id: time
    type: time
  - id: date
    type: date
types:
  time:
    seq:
      - id: second_div_2
        type: b5
      - id: minute
        type: b6
      - id: hour
        type: b5
    instances:
      second:
        value: (second_div_2.as<s8> * 2).as<s8>
  date:
    seq:
      - id: day
        type: b5
      - id: month
        type: b4
      - id: year_minus_1980
        type: b7
    instances:
      year:
        value: (year_minus_1980.as<s8> + 1980).as<s8>
