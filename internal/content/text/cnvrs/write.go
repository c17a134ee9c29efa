package cnvrs

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
)

var le = binary.LittleEndian

// maxEntries is the most that a sheet can count.
const maxEntries = math.MaxUint16

// Write returns the member, laid out as the games' own files are.
func (s *Sheet) Write() ([]byte, error) {
	if s.Unwritable != nil {
		return nil, s.Unwritable
	}
	if len(s.Entries) > maxEntries {
		return nil, fmt.Errorf("would have %d entries, and a sheet holds at most %d", len(s.Entries), maxEntries)
	}
	w := &writer{pointers: map[int]bool{}, strings: map[int]string{}}
	w.reserve(sheetSize)
	w.body[0], w.body[1] = version, s.LanguageIndex
	le.PutUint16(w.body[2:], uint16(len(s.Entries)))
	w.point(8, sheetSize)
	w.strings[16] = s.Language

	// The offsets of the pointers in an entry and in its attributes.
	const key, attributes, text, length, parameters, font, layout = 8, 16, 24, 32, 40, 8, 16
	record := make(map[*Entry]int, len(s.Entries))
	for _, e := range s.Entries {
		at := w.reserve(entrySize)
		record[e], w.strings[at+key] = at, e.Key
		le.PutUint64(w.body[at:], e.ID)
		le.PutUint64(w.body[at+length:], uint64(len(e.Text)))
	}
	for _, e := range s.body {
		at := w.reserve(2*len(e.Text) + 2)
		w.point(record[e]+text, at)
		_, _ = binary.Encode(w.body[at:], le, e.Text) // there is room
	}
	firstAttributes := len(w.body)
	for _, e := range s.body {
		at := w.reserve(attributesSize)
		w.point(record[e]+attributes, at)
		w.strings[at] = e.Key
		if s.listsNullStyles {
			w.point(at+font, 0)
			w.point(at+layout, 0)
		}
	}
	fonts, layouts := map[Style]int{}, map[Style]int{}
	for i, e := range s.body {
		w.style(firstAttributes+i*attributesSize+font, e.Font, fonts, 2, fontSettings)
	}
	for i, e := range s.body {
		w.style(firstAttributes+i*attributesSize+layout, e.Layout, layouts, 1, layoutSettings)
	}
	for _, e := range s.body {
		w.parameters(record[e]+parameters, e.Parameters)
	}
	return w.finish()
}

// A writer lays out the body of a BINA file.
type writer struct {
	body     []byte
	pointers map[int]bool   // the positions that the offset table lists
	strings  map[int]string // by the position of the pointer to each
}

// reserve adds zeros, up to a multiple of 8, and returns where they start.
func (w *writer) reserve(size int) int {
	at := len(w.body)
	w.body = pad(append(w.body, make([]byte, size)...), 8)
	return at
}

func pad(b []byte, multiple int) []byte { return append(b, make([]byte, -len(b)&(multiple-1))...) }

func (w *writer) point(from, to int) {
	le.PutUint64(w.body[from:], uint64(to))
	w.pointers[from] = true
}

// style points to a font or a layout, which it adds at its first use.
func (w *writer) style(from int, style *Style, written map[Style]int, numNames, numSettings int) {
	if style == nil {
		return
	}
	at, known := written[*style]
	if !known {
		at = w.reserve((numNames + numSettings) * pointerSize)
		written[*style], w.strings[at] = at, style.Name
		if style.Typeface != "" {
			w.strings[at+pointerSize] = style.Typeface
		}
		for _, s := range style.settings {
			if s.value != "" {
				value := w.reserve(len(s.value))
				copy(w.body[value:], s.value)
				w.point(at+(numNames+s.slot)*pointerSize, value)
			}
		}
	}
	w.point(from, at)
}

func (w *writer) parameters(from int, parameters []Parameter) {
	if len(parameters) == 0 {
		return
	}
	head, list := w.reserve(2*pointerSize), w.reserve(len(parameters)*pointerSize)
	w.point(from, head)
	le.PutUint64(w.body[head:], uint64(len(parameters)))
	w.point(head+pointerSize, list)
	for i, p := range parameters {
		at := w.reserve(3 * pointerSize)
		w.point(list+i*pointerSize, at)
		w.strings[at], w.strings[at+2*pointerSize] = p.Name, p.Value
		le.PutUint64(w.body[at+pointerSize:], stringKind)
	}
}

// finish adds the string table, the offset table and the header.
func (w *writer) finish() ([]byte, error) {
	var strings []byte
	stored := map[string]int{}
	for _, from := range slices.Sorted(maps.Keys(w.strings)) {
		s := w.strings[from]
		if _, known := stored[s]; !known {
			stored[s] = len(w.body) + len(strings)
			strings = append(append(strings, s...), 0)
		}
		w.point(from, stored[s])
	}
	strings = pad(strings, 4)
	offsets := pad(offsetTable(slices.Sorted(maps.Keys(w.pointers))), 4)

	size := headerSize + len(w.body) + len(strings) + len(offsets)
	if int64(size) > math.MaxUint32 {
		return nil, fmt.Errorf("would take %d bytes, which is too many for a BINA file", size)
	}
	const numBlocks, blockStart, reservedSize = 1, 16, 24
	header := le.AppendUint32(le.AppendUint32([]byte("BINA210L"), uint32(size)), numBlocks)
	header = append(header, "DATA"...)
	for _, field := range []int{size - blockStart, len(w.body), len(strings), len(offsets), reservedSize} {
		header = le.AppendUint32(header, uint32(field))
	}
	return slices.Concat(pad(header, headerSize), w.body, strings, offsets), nil
}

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
