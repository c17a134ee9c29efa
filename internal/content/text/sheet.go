package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/text/cnvrs"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// sheet is the store of a .cnvrs-text member.
type sheet struct {
	*cnvrs.Sheet
	member *decompress.Member
}

func (r *reader) parseSheet(ctx context.Context, m *decompress.Member, data []byte) (*Table, error) {
	s, err := cnvrs.Read(ctx, data, stream.Bounded(int64(len(data)), r.limits.Tables, r.limits.Count))
	if err != nil {
		return nil, err
	}
	// Every entry is printed with the language.
	r.repeated += int64(len(s.Entries)) * int64(len(s.Language))
	return &Table{Member: m, Language: s.Language, Keyed: true, store: sheet{s, m}}, r.checkRepeated()
}

func (s sheet) each(ctx context.Context, yield func(Entry) error) error {
	for _, e := range s.Entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := yield(Entry{Key: e.Key, ID: int64(e.ID), Text: cnvrs.Spell(e.Text), record: e}); err != nil {
			return err
		}
	}
	return nil
}

func (sheet) canonical(text string) (string, error) {
	units, err := cnvrs.Unspell(text)
	return cnvrs.Spell(units), err
}

func (s sheet) rewrite(ctx context.Context, _ []Entry, edits []Edit) (saver, error) {
	removed := map[string]bool{}
	for _, edit := range edits {
		removed[edit.Key] = edit.Remove
	}
	s.Remove(func(e *cnvrs.Entry) bool { return removed[e.Key] })
	byKey, known := s.byKey(), newStock(s.Entries)
	var added []*cnvrs.Entry
	var refusals refusedEdits
	for _, edit := range edits {
		if edit.Remove {
			continue
		}
		e := byKey[edit.Key]
		if e == nil {
			var err error
			if e, err = known.newEntry(edit); err != nil {
				refusals = append(refusals, refusal{edit.Key, err})
				continue
			}
			added = append(added, e)
		}
		e.Text, _ = cnvrs.Unspell(edit.Text) // it is canonical
	}
	if err := cmp.Or(ctx.Err(), refusals.orNil()); err != nil {
		return nil, err
	}
	s.Add(added)
	data, err := s.Write()
	m := s.member
	return func(d *draft.Draft) error {
		d.SetBytes(m, data)
		return nil
	}, err
}

// A stock is what a sheet has that bears on a new entry.
type stock struct {
	keyOfID        map[uint64]string
	fonts, layouts map[string]*cnvrs.Style // by name
}

func newStock(entries []*cnvrs.Entry) stock {
	s := stock{map[uint64]string{}, map[string]*cnvrs.Style{}, map[string]*cnvrs.Style{}}
	for _, e := range entries {
		s.keyOfID[e.ID] = e.Key
		if e.Font != nil && e.Font.Name != "" {
			s.fonts[e.Font.Name] = e.Font
		}
		if e.Layout != nil && e.Layout.Name != "" {
			s.layouts[e.Layout.Name] = e.Layout
		}
	}
	return s
}

func (s stock) newEntry(edit Edit) (*cnvrs.Entry, error) {
	if edit.record != nil {
		carried := *edit.record
		carried.Key = edit.Key
		return &carried, nil
	}
	e := &cnvrs.Entry{ID: cnvrs.Hash(edit.Key), Key: edit.Key, Font: s.fonts[edit.font], Layout: s.layouts[edit.layout]}
	if e.Key == "" || strings.ContainsFunc(e.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("is new, and a key must be plain ASCII")
	}
	if other, taken := s.keyOfID[e.ID]; taken {
		return nil, fmt.Errorf("is new, and would have the id %d of %q; choose another key", e.ID, other)
	}
	s.keyOfID[e.ID] = e.Key
	return e, nil
}

// byKey has the first entry with each key.
func (s sheet) byKey() map[string]*cnvrs.Entry {
	entries := make(map[string]*cnvrs.Entry, len(s.Entries))
	for _, e := range s.Entries {
		entries[e.Key] = cmp.Or(entries[e.Key], e)
	}
	return entries
}

func (s sheet) sameBesidesText(other store) bool {
	o, ok := other.(sheet)
	// What keeps a sheet from being written is unknown, and may differ.
	if !ok || s.Unwritable != nil || o.Unwritable != nil || s.Language != o.Language || s.LanguageIndex != o.LanguageIndex {
		return false
	}
	theirs := o.byKey()
	for key, e := range s.byKey() {
		if theirs[key] != nil && !e.SameBesidesText(theirs[key]) {
			return false
		}
	}
	return true
}
