// Package text is the one model of dialogue. A table is a .cnvrs-text member of
// a PAC, a .tlk file or a BioTlkFile export, and has the entries of one language.
package text

import (
	"context"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/text/cnvrs"
)

// A Table is the entries of one language.
type Table struct {
	// Part has no member in a .tlk file, or in a sheet that is a file of its own.
	doc.Part
	// Language is as the file spells it, such as "en", "INT" or "DE". It is empty
	// for a .tlk file whose name does not say.
	Language string
	// Keyed marks a PAC's sheet. Its entries go by name, and their text spells
	// control sequences in braces. Other entries go by id.
	Keyed bool
	// Entries are in stored order. Each leaves them out.
	Entries []Entry

	store store
}

// An Entry is one text.
type Entry struct {
	// Key names it in its table: as a sheet does, or as in "125" and "125 (female)".
	Key string
	// ID has, in a sheet, the bits of an unsigned number.
	ID int64
	// Female marks the variant that a .tlk file has for a female player.
	Female bool
	// Text is UTF-8, but for any half of a surrogate pair in a talk table. See package wtf8.
	Text string

	// isBlank marks an id that a talk table lists without a text.
	isBlank bool
	// record has the font, layout and parameters of a sheet's entry. An edit changes a copy.
	record *cnvrs.Entry
	// stored is the record as the sheet has it, or nil for a new entry.
	stored *cnvrs.Entry
}

// A store is a table as its family keeps it.
type store interface {
	each(ctx context.Context, yield func(Entry) error) error
	// blanks returns the entries that each leaves out, since they have no text.
	blanks() []Entry
	// canonical returns text as each would give it back, or why it cannot be stored.
	canonical(text string) (string, error)
	// newEntry returns an entry without text for a key that the table lacks, or why it cannot have one.
	newEntry(key string) (Entry, error)
	// save stores the table with other entries. It uses the store up.
	save(ctx context.Context, p doc.Part, entries []Entry) error
	sameRest(other store) bool
}

// Kinds says which kinds of table there are: Mass Effect's talk tables, and the sheets of a PAC.
type Kinds struct{ Talk, Sheet bool }

// KindsOf returns the kinds that a file can have, and reads nothing.
func KindsOf(f *decompress.File) Kinds {
	return Kinds{Talk: f.IsPackage() || f.IsTalkTable(), Sheet: f.HasResourceTypes() || f.IsLoose()}
}

// Tables returns the parts that are tables, and reads none.
func Tables(f *doc.File) (parts []doc.Part) {
	if !f.Original.HasMembers() && isTable(f.Part(nil)) {
		return f.Parts()
	}
	for _, m := range f.Members() {
		if isTable(f.Part(m)) {
			parts = append(parts, f.Part(m))
		}
	}
	return parts
}

func isTable(p doc.Part) bool {
	switch {
	case p.IsExport():
		return p.Member.Class == "BioTlkFile" && !strings.HasPrefix(objectName(p.Member), "Default__")
	case p.IsLoose():
		return p.HasExtension(cnvrs.Extension) || startsAsSheet(p.Head(sheetStart))
	case p.Member == nil:
		return p.File.Original.IsTalkTable()
	}
	return p.File.Original.HasResourceTypes() && p.HasExtension(cnvrs.Extension)
}

const sheetStart = 0x50

// startsAsSheet knows a renamed sheet: a BINA file whose body has the version 6, and its entries at 32.
func startsAsSheet(head []byte) bool {
	return len(head) == sheetStart && string(head[:8]) == "BINA210L" && head[0x40] == 6 &&
		string(head[0x44:]) == "\x00\x00\x00\x00\x20\x00\x00\x00\x00\x00\x00\x00"
}
