package cnvrs

import (
	"encoding/binary"
	"fmt"
	"math"

	"example.com/kdump/internal/format/bina"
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
	w := &writer{}
	w.Reserve(sheetSize)
	w.Body[0], w.Body[1] = version, s.LanguageIndex
	le.PutUint16(w.Body[2:], uint16(len(s.Entries)))
	w.Point(8, sheetSize)
	w.PointToString(16, s.Language)

	// The offsets of the pointers in an entry and in its attributes.
	const key, attributes, text, length, parameters, font, layout = 8, 16, 24, 32, 40, 8, 16
	record := make(map[*Entry]int, len(s.Entries))
	for _, e := range s.Entries {
		at := w.Reserve(entrySize)
		record[e] = at
		w.PointToString(at+key, e.Key)
		w.PutUint64(at, e.ID)
		w.PutUint64(at+length, uint64(len(e.Text)))
	}
	for _, e := range s.body {
		at := w.Reserve(2*len(e.Text) + 2)
		w.Point(record[e]+text, at)
		_, _ = binary.Encode(w.Body[at:], le, e.Text) // there is room
	}
	firstAttributes := len(w.Body)
	for _, e := range s.body {
		at := w.Reserve(attributesSize)
		w.Point(record[e]+attributes, at)
		w.PointToString(at, e.Key)
		if s.listsNullStyles {
			w.Point(at+font, 0)
			w.Point(at+layout, 0)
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
	return w.Finish()
}

// A writer lays out the records of a sheet.
type writer struct{ bina.Writer }

// style points to a font or a layout, which it adds at its first use.
func (w *writer) style(from int, style *Style, written map[Style]int, numNames, numSettings int) {
	if style == nil {
		return
	}
	at, known := written[*style]
	if !known {
		at = w.Reserve((numNames + numSettings) * pointerSize)
		written[*style] = at
		w.PointToString(at, style.Name)
		if style.Typeface != "" {
			w.PointToString(at+pointerSize, style.Typeface)
		}
		for _, s := range style.settings {
			if s.value != "" {
				value := w.Reserve(len(s.value))
				copy(w.Body[value:], s.value)
				w.Point(at+(numNames+s.slot)*pointerSize, value)
			}
		}
	}
	w.Point(from, at)
}

func (w *writer) parameters(from int, parameters []Parameter) {
	if len(parameters) == 0 {
		return
	}
	head, list := w.Reserve(2*pointerSize), w.Reserve(len(parameters)*pointerSize)
	w.Point(from, head)
	w.PutUint64(head, uint64(len(parameters)))
	w.Point(head+pointerSize, list)
	for i, p := range parameters {
		at := w.Reserve(3 * pointerSize)
		w.Point(list+i*pointerSize, at)
		w.PointToString(at, p.Name)
		w.PointToString(at+2*pointerSize, p.Value)
		w.PutUint64(at+pointerSize, stringKind)
	}
}
