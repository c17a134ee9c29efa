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
type sheet struct{ *cnvrs.Sheet }

func (r *reader) parseSheet(ctx context.Context, m *decompress.Member, data []byte) (*Table, error) {
	s, err := cnvrs.Read(ctx, data, stream.Bounded(int64(len(data)), r.limits.Tables, r.limits.Count))
	if err != nil {
		return nil, err
	}
	// Every entry is printed with the language.
	r.repeated += int64(len(s.Entries)) * int64(len(s.Language))
	return &Table{Member: m, Language: s.Language, Keyed: true, store: sheet{s}}, r.checkRepeated()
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

func (s sheet) rewrite(_ context.Context, _ *draft.Draft, _ []Entry, edits []Edit) ([]byte, error) {
	removed := map[string]bool{}
	for _, edit := range edits {
		removed[edit.Key] = edit.Remove
	}
	s.Remove(func(e *cnvrs.Entry) bool { return removed[e.Key] })
	byKey, keyOf := s.byKey(), map[uint64]string{}
	for _, e := range s.Entries {
		keyOf[e.ID] = e.Key
	}
	var refusals []error
	for _, edit := range edits {
		if edit.Remove {
			continue
		}
		e := byKey[edit.Key]
		if e == nil {
			var err error
			if e, err = s.newEntry(edit, keyOf); err != nil {
				refusals = append(refusals, &refusal{edit.Key, err})
				continue
			}
			s.Add(e)
			keyOf[e.ID] = e.Key
		}
		e.Text, _ = cnvrs.Unspell(edit.Text) // it is canonical
	}
	if len(refusals) > 0 {
		return nil, errors.Join(refusals...)
	}
	return s.Write()
}

func (s sheet) newEntry(edit Edit, keyOf map[uint64]string) (*cnvrs.Entry, error) {
	if len(s.Entries) == cnvrs.MaxEntries {
		return nil, fmt.Errorf("is new, and a sheet holds at most %d entries", cnvrs.MaxEntries)
	}
	if edit.record != nil {
		carried := *edit.record
		carried.Key = edit.Key
		return &carried, nil
	}
	e := &cnvrs.Entry{ID: cnvrs.Hash(edit.Key), Key: edit.Key}
	if e.Key == "" || strings.ContainsFunc(e.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("is new, and a key must be plain ASCII")
	}
	if other, taken := keyOf[e.ID]; taken {
		return nil, fmt.Errorf("is new, and would have the id %d of %q; choose another key", e.ID, other)
	}
	if edit.font != "" || edit.layout != "" {
		for _, other := range s.Entries {
			e.Font = cmp.Or(e.Font, ifNamed(other.Font, edit.font))
			e.Layout = cmp.Or(e.Layout, ifNamed(other.Layout, edit.layout))
		}
	}
	return e, nil
}

func ifNamed(style *cnvrs.Style, name string) *cnvrs.Style {
	if style != nil && style.Name == name {
		return style
	}
	return nil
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
