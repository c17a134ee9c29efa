package stream

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/kdump/internal/base/fault"
)

// Strz reads up to a NUL, which it consumes and leaves out.
func (f *Frame) Strz() ([]byte, error) {
	r := f.r
	if r == foreign {
		return f.s.ReadBytesTerm(0, false, true, true)
	}
	start := r.pos
	for r.pos < r.size {
		b, err := r.peek()
		if err != nil {
			return nil, err
		}
		end := bytes.IndexByte(b, 0)
		if end < 0 && r.pos-start <= r.left {
			r.pos += int64(len(b))
			continue
		}
		// Without a NUL the budget is spent, and take reports that.
		n := r.pos - start + int64(max(end, 0))
		r.pos = start
		if b, err = r.take(n + 1); err != nil {
			return nil, err
		}
		return b[:n], nil
	}
	return nil, fault.Corrupt("no NUL ends the string before the data does")
}

// Until reads up to a terminator of one byte or more, which is found only at multiples of its length.
func (f *Frame) Until(terminator []byte, include, consume, mustEnd bool) ([]byte, error) {
	r, width := f.r, int64(len(terminator))
	if r == foreign {
		return f.s.ReadBytesTermMulti(terminator, include, consume, mustEnd)
	}
	start, budget := r.pos, r.left
	isFound := false
	for !isFound && f.Left() >= width {
		unit, err := f.Bytes(width)
		if err != nil {
			return nil, err
		}
		isFound = bytes.Equal(unit, terminator)
	}
	end := r.pos
	r.pos, r.left = start, budget
	if !isFound && mustEnd {
		return nil, fault.Corrupt("no % X ends it before the data does", terminator)
	} else if !isFound {
		return f.Bytes(f.Left())
	}
	data, err := f.Bytes(end - start)
	if err != nil {
		return nil, err
	}
	if !consume {
		r.pos -= width
	}
	if !include {
		data = data[:len(data)-len(terminator)]
	}
	return data, nil
}

// Latin1 replaces kaitai.BytesToStr, which allocates 9 KB for each string.
func Latin1(b []byte) (string, error) {
	if !slices.ContainsFunc(b, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return string(b), nil
	}
	text := make([]rune, 0, 64)
	for _, c := range b {
		text = append(text, charmap.ISO8859_1.DecodeByte(c))
	}
	return string(text), nil
}

// UTF16LE replaces kaitai.BytesToStr for the same reason.
func UTF16LE(b []byte) (string, error) {
	narrow := make([]byte, 0, 128)
	for rest := b; len(rest) >= 2 && binary.LittleEndian.Uint16(rest) < utf8.RuneSelf; rest = rest[2:] {
		narrow = append(narrow, rest[0])
	}
	if len(narrow) == len(b)/2 {
		return string(narrow), nil
	}
	units := make([]uint16, len(b)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(b[2*i:])
	}
	return string(utf16.Decode(units)), nil
}
