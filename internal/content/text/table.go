// Package text is the one model of dialogue. A table is a .cnvrs-text member of
// a PAC, a .tlk file or a BioTlkFile export, and has the entries of one language.
package text

import (
	"context"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/text/cnvrs"
	"example.com/kdump/internal/write/draft"
)

// A Table is the entries of one language.
type Table struct {
	// Member is nil for a .tlk file.
	Member *decompress.Member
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

	// record has the font, layout and parameters of a sheet's entry.
	record *cnvrs.Entry
}

// A store is a table as its family keeps it.
type store interface {
	each(ctx context.Context, yield func(Entry) error) error
	// canonical returns text as each would give it back, or why it cannot be stored.
	canonical(text string) (string, error)
	// rewrite codes the entries with the edits made, each of which is a change. It uses the store up.
	rewrite(ctx context.Context, entries []Entry, edits []Edit) (saver, error)
	sameBesidesText(other store) bool
}

// A saver puts a rewritten table into a draft. It is a step of its own, so that
// no table changes until all have been found acceptable.
type saver func(*draft.Draft) error

// Kinds says which kinds of table there are: Mass Effect's talk tables, and the sheets of a PAC.
type Kinds struct{ Talk, Sheet bool }

// KindsOf returns the kinds that a file can have, and reads nothing.
func KindsOf(f *decompress.File) Kinds {
	return Kinds{Talk: f.IsPackage() || f.IsTalkTable(), Sheet: f.HasResourceTypes()}
}

const talkClass = "BioTlkFile"

// Members returns the members that are tables, and reads none. A .tlk file has one, which is nil.
func Members(a *decompress.Archive) (members []*decompress.Member) {
	if a.IsTalkTable() {
		return []*decompress.Member{nil}
	}
	for _, m := range a.Members() {
		if IsTable(a, m) {
			members = append(members, m)
		}
	}
	return members
}

// IsTable reports whether a member of a is a table.
func IsTable(a *decompress.Archive, m *decompress.Member) bool {
	switch {
	case m == nil:
		return a.IsTalkTable()
	case m.Class == talkClass:
		entry, _ := a.Package.Entry(int32(m.Index))
		return !entry.IsClassDefault
	}
	return a.HasResourceTypes() && IsSheetName(m.StoredName)
}

// IsSheetName reports whether a file or a member is named as a PAC's table is.
func IsSheetName(name string) bool {
	return strings.EqualFold(name[max(0, len(name)-len(cnvrs.Extension)):], cnvrs.Extension)
}

// Each yields the entries of some of an archive's Members, in stored order, and
// keeps none. It passes the damage that it can read on from to damaged.
func Each(ctx context.Context, a *decompress.Archive, members []*decompress.Member, yield func(*Table, Entry) error, damaged func(error)) error {
	return new(LanguageFilter).Each(ctx, a, members, yield, damaged)
}

// Read returns a table with the draft's changes so far. Any damage is an error.
func Read(ctx context.Context, d *draft.Draft, m *decompress.Member) (*Table, error) {
	return newDraftReader(d).read(ctx, d, m)
}

// Parse is Read for other bytes of a member, such as those of an extracted file.
// Without an archive, data is a sheet.
func Parse(ctx context.Context, a *decompress.Archive, m *decompress.Member, data []byte) (*Table, error) {
	return newReader(a).load(ctx, m, data)
}
