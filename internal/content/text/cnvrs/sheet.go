// Package cnvrs reads and writes the .cnvrs-text members of PAC archives, and
// spells their control sequences as text.
package cnvrs

import (
	"cmp"
	"slices"
)

// Extension ends the name of a sheet. Nothing in its bytes tells it from other BINA files.
const Extension = ".cnvrs-text"

// A Sheet is the entries of one language.
type Sheet struct {
	Language      string
	LanguageIndex uint8
	// Entries are in the order of the table, which in the games' files is that of their ids.
	Entries []*Entry
	// Unwritable, unless it is nil, says what Write would lose.
	Unwritable error

	// body is the entries in the order of their texts and records.
	body []*Entry
	// listsNullStyles is a habit of PuyoTextEditor: its offset table also has the
	// font and layout pointers that are 0.
	listsNullStyles bool
}

// An Entry is a text with all that the game knows of it.
type Entry struct {
	ID   uint64
	Key  string
	Text []uint16
	// Font and Layout may be nil, and are shared between entries.
	Font, Layout *Style
	Parameters   []Parameter
}

// A Style is a font or a layout. Its settings are kept without being understood.
type Style struct {
	// Typeface is for a font only.
	Name, Typeface string
	// settings are those that are set, in the order of their values in the file.
	settings [fontSettings]setting
}

type setting struct {
	slot  int
	value string // empty after the last
}

const (
	fontSettings   = 13
	layoutSettings = 11
)

// A Parameter is a note on an entry, such as its speaker.
type Parameter struct{ Name, Value string }

// Hash returns the id that the games give a key.
func Hash(key string) uint64 {
	var h uint32
	for _, b := range []byte(key) {
		h = h*127 + uint32(b)
	}
	return uint64(h)
}

// Add puts each new entry before the first with a greater id, which keeps a sorted
// table sorted. Their texts go last, in the same order.
func (s *Sheet) Add(added []*Entry) {
	added = slices.SortedStableFunc(slices.Values(added), func(a, b *Entry) int { return cmp.Compare(a.ID, b.ID) })
	s.body = append(s.body, added...)
	var table []*Entry
	for _, e := range s.Entries {
		for len(added) > 0 && added[0].ID < e.ID {
			table, added = append(table, added[0]), added[1:]
		}
		table = append(table, e)
	}
	s.Entries = append(table, added...)
}

// Remove drops the entries that are unwanted.
func (s *Sheet) Remove(unwanted func(*Entry) bool) {
	s.Entries, s.body = slices.DeleteFunc(s.Entries, unwanted), slices.DeleteFunc(s.body, unwanted)
}

// SameBesidesText reports whether two entries have the same id, font, layout and parameters.
func (e *Entry) SameBesidesText(other *Entry) bool {
	same := func(a, b *Style) bool { return a == b || a != nil && b != nil && a.bySlot() == b.bySlot() }
	return e.ID == other.ID && same(e.Font, other.Font) && same(e.Layout, other.Layout) && slices.Equal(e.Parameters, other.Parameters)
}

// bySlot leaves out the order of the values, in which tools differ.
func (s *Style) bySlot() Style {
	ordered := Style{Name: s.Name, Typeface: s.Typeface}
	for _, set := range s.settings {
		if set.value != "" {
			ordered.settings[set.slot] = set
		}
	}
	return ordered
}
