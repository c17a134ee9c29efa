package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/text/cnvrs"
	"example.com/kdump/internal/parse/stream"
)

// sheet is the store of a .cnvrs-text member.
type sheet struct {
	*cnvrs.Sheet
	keyOfID map[uint64]string // made for the first new entry
}

func (r *reader) parseSheet(ctx context.Context, p doc.Part) (*Table, error) {
	data, err := p.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	s, err := cnvrs.Read(ctx, data, stream.Bounded(int64(len(data)), r.limits.Tables, r.limits.Count))
	if err != nil {
		return nil, err
	}
	// Every entry is printed with the language.
	r.repeated += int64(len(s.Entries)) * int64(len(s.Language))
	return &Table{Part: p, Language: s.Language, Keyed: true, store: &sheet{Sheet: s}}, r.checkRepeated()
}

func (s *sheet) each(ctx context.Context, yield func(Entry) error) error {
	for _, e := range s.Entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := yield(Entry{Key: e.Key, ID: int64(e.ID), Text: cnvrs.Spell(e.Text), record: e, stored: e}); err != nil {
			return err
		}
	}
	return nil
}

func (*sheet) blanks() []Entry { return nil }

func (*sheet) canonical(text string) (string, error) {
	units, err := cnvrs.Unspell(text)
	return cnvrs.Spell(units), err
}

func isPlainASCII(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func (s *sheet) newEntry(key string) (Entry, error) {
	if !isPlainASCII(key) {
		return Entry{}, errors.New("is new, and a key must be plain ASCII")
	}
	if s.keyOfID == nil {
		s.keyOfID = map[uint64]string{}
		for _, e := range s.Entries {
			s.keyOfID[e.ID] = e.Key
		}
	}
	id := cnvrs.Hash(key)
	if other, taken := s.keyOfID[id]; taken && other != key {
		return Entry{}, fmt.Errorf("is new, and would have the id %d of %q; choose another key", id, other)
	}
	s.keyOfID[id] = key
	return Entry{Key: key, ID: int64(id), record: &cnvrs.Entry{ID: id, Key: key}}, nil
}

func (s *sheet) save(_ context.Context, p doc.Part, entries []Entry) error {
	isKept := make(map[*cnvrs.Entry]bool, len(entries))
	var added []*cnvrs.Entry
	for _, e := range entries {
		record := *e.record
		record.Text, _ = cnvrs.Unspell(e.Text) // it is canonical
		if e.stored == nil {
			added = append(added, &record)
		} else {
			*e.stored, isKept[e.stored] = record, true
		}
	}
	s.Remove(func(e *cnvrs.Entry) bool { return !isKept[e] })
	s.Add(added)
	data, err := s.Write()
	if err == nil {
		p.Store(data)
	}
	return err
}

// style returns the font or the layout of some entry that has a name, or nil.
func (s *sheet) style(name string, of func(*cnvrs.Entry) **cnvrs.Style) *cnvrs.Style {
	for _, e := range s.Entries {
		if style := *of(e); style != nil && name != "" && style.Name == name {
			return style
		}
	}
	return nil
}

// styles lead to an entry's font and layout, by their names in a path.
var styles = map[string]func(*cnvrs.Entry) **cnvrs.Style{
	"font":   func(e *cnvrs.Entry) **cnvrs.Style { return &e.Font },
	"layout": func(e *cnvrs.Entry) **cnvrs.Style { return &e.Layout },
}

func (s *sheet) sameRest(other store) bool {
	o, ok := other.(*sheet)
	// What keeps a sheet from being written is unknown, and may differ.
	if !ok || s.Unwritable != nil || o.Unwritable != nil || s.Language != o.Language || s.LanguageIndex != o.LanguageIndex {
		return false
	}
	theirs := o.byKey()
	for key, e := range s.byKey() {
		if theirs[key] == nil {
			continue
		}
		ours := *e
		ours.Parameters = theirs[key].Parameters // those are values of the document
		if !ours.SameBesidesText(theirs[key]) {
			return false
		}
	}
	return true
}

// byKey has the first entry with each key.
func (s *sheet) byKey() map[string]*cnvrs.Entry {
	entries := make(map[string]*cnvrs.Entry, len(s.Entries))
	for _, e := range s.Entries {
		entries[e.Key] = cmp.Or(entries[e.Key], e)
	}
	return entries
}
