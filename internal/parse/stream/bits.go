package stream

// A cursor is a position to the bit.
type cursor struct {
	pos  int64
	bits uint8 // of the byte before pos, that no field has taken yet
}

// spareBits is what a bit field has left of the byte before pos. Reading bytes moves
// pos on, and so aligns the stream without any work.
func (r *reader) spareBits() uint8 {
	if r.lastBits.pos != r.pos {
		return 0
	}
	return r.lastBits.bits
}

func (r *reader) cursor() cursor  { return cursor{r.pos, r.spareBits()} }
func (r *reader) moveTo(c cursor) { r.pos, r.lastBits = c.pos, c }
func (r *reader) isAtEnd() bool   { return r.pos >= r.size && r.spareBits() == 0 }

// Align drops what is left of a byte that a bit field has begun.
func (f *Frame) Align() {
	if f.r == foreign {
		f.s.AlignToByte()
	} else {
		f.r.lastBits.bits = 0
	}
}

// Bits reads a field of n bits. Its range is all the bytes that it has a bit of.
func (f *Frame) Bits(n int, isBigEndian bool) (value uint64, err error) {
	r := f.r
	if r == foreign && isBigEndian {
		return f.s.ReadBitsIntBe(n)
	} else if r == foreign {
		return f.s.ReadBitsIntLe(n)
	}
	home := r.cursor()
	if f.bit = (8 - home.bits) % 8; f.bit > 0 {
		r.pos, r.left = r.pos-1, r.left+1 // that byte has been paid for
	}
	f.start = r.pos
	end := int(f.bit) + n
	data, err := f.Bytes(int64(end+7) / 8)
	if err != nil {
		r.moveTo(home)
		return 0, err
	}
	r.lastBits = cursor{r.pos, uint8(-end & 7)}
	for i := range n {
		at, mask, weight := BitPlace(int(f.bit), i, n, isBigEndian)
		if data[at]&mask != 0 {
			value |= weight
		}
	}
	return value, nil
}

// BitPlace says where the ith of a field's n bits lies, if skip bits come before
// the field in its first byte, and what that bit is worth.
func BitPlace(skip, i, n int, isBigEndian bool) (at int, mask byte, weight uint64) {
	at, bit := (skip+i)/8, (skip+i)%8
	if isBigEndian {
		return at, 0x80 >> bit, 1 << (n - 1 - i)
	}
	return at, 1 << bit, 1 << i
}
