package bina

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

var le = binary.LittleEndian

// A Writer lays out a member. Its zero value has an empty body.
type Writer struct {
	Body []byte

	pointers []int // the positions that the offset table lists
	strings  []stringPointer
}

type stringPointer struct {
	at   int
	text string
}

// Align pads the body to a multiple of a power of two, and returns its size.
func (w *Writer) Align(multiple int) int {
	w.Body = pad(w.Body, multiple)
	return len(w.Body)
}

// Append adds bytes to the body, and returns where they start.
func (w *Writer) Append(data []byte) int {
	at := len(w.Body)
	w.Body = append(w.Body, data...)
	return at
}

// Reserve adds zeros, up to a multiple of 8, and returns where they start.
func (w *Writer) Reserve(size int) int {
	at := len(w.Body)
	w.Body = pad(append(w.Body, make([]byte, size)...), PointerSize)
	return at
}

// PutUint64 sets a number in the body.
func (w *Writer) PutUint64(at int, value uint64) { le.PutUint64(w.Body[at:], value) }

// Point sets a pointer to a place in the body, and lists it.
func (w *Writer) Point(from, to int) {
	w.PutUint64(from, uint64(to))
	w.List(from)
}

// List lists a pointer with the value that it has.
func (w *Writer) List(at int) { w.pointers = append(w.pointers, at) }

// PointToString sets a pointer to a text in the string table, and lists it.
func (w *Writer) PointToString(from int, text string) {
	w.strings = append(w.strings, stringPointer{from, text})
}

// Finish returns the member: the header, the body and the two tables. Each
// distinct string is stored once, in the order of the first pointer to it.
func (w *Writer) Finish() ([]byte, error) {
	var strings []byte
	stored := map[string]int{}
	slices.SortStableFunc(w.strings, func(a, b stringPointer) int { return cmp.Compare(a.at, b.at) })
	for _, p := range w.strings {
		to, isKnown := stored[p.text]
		if !isKnown {
			to = len(w.Body) + len(strings)
			stored[p.text] = to
			strings = append(append(strings, p.text...), 0)
		}
		w.Point(p.at, to)
	}
	strings = append(strings, make([]byte, -(len(w.Body)+len(strings))&3)...)
	slices.Sort(w.pointers)
	offsets := pad(offsetTable(slices.Compact(w.pointers)), 4)

	size := HeaderSize + len(w.Body) + len(strings) + len(offsets)
	if int64(size) > math.MaxUint32 {
		return nil, fmt.Errorf("would take %d bytes, which is too many for a BINA file", size)
	}
	const numBlocks, blockStart, reservedSize = 1, 16, 24
	header := le.AppendUint32(le.AppendUint32([]byte("BINA210L"), uint32(size)), numBlocks)
	header = append(header, "DATA"...)
	for _, field := range []int{size - blockStart, len(w.Body), len(strings), len(offsets), reservedSize} {
		header = le.AppendUint32(header, uint32(field))
	}
	return slices.Concat(pad(header, HeaderSize), w.Body, strings, offsets), nil
}

func pad(b []byte, multiple int) []byte { return append(b, make([]byte, -len(b)&(multiple-1))...) }

// offsetTable gives the distances between the positions, in units of 4 bytes.
func offsetTable(positions []int) (table []byte) {
	previous := 0
	for _, at := range positions {
		switch distance := uint32(at-previous) / 4; {
		case distance < 0x40:
			table = append(table, byte(0x40+distance))
		case distance < 0x4000:
			table = binary.BigEndian.AppendUint16(table, uint16(0x8000+distance))
		default:
			table = binary.BigEndian.AppendUint32(table, 0xC000_0000+distance)
		}
		previous = at
	}
	return table
}
