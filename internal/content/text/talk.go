package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/talktable"
	"example.com/kdump/internal/parse/stream"
)

// talk is what the stores of a .tlk file and of an export have in common.
type talk struct {
	table   *talktable.Table
	decoder *tlk.Decoder
}

const femaleSuffix = " (female)"

func talkEntry(id int32, female bool, text string) Entry {
	key := strconv.Itoa(int(id))
	if female {
		key += femaleSuffix
	}
	return Entry{Key: key, ID: int64(id), Female: female, Text: text}
}

func (t talk) each(ctx context.Context, yield func(Entry) error) error {
	return t.table.Each(ctx, t.decoder, func(e talktable.Entry) error { return yield(talkEntry(e.ID, e.Female, wtf8.FromUnits(e.Text))) })
}

func (talk) canonical(text string) (string, error) {
	if strings.Contains(text, "\x00") {
		return "", errors.New("has the character U+0000, which would end it")
	}
	return wtf8.FromUnits(wtf8.Units(text)), nil
}

func (t talk) blanks() (entries []Entry) {
	for _, b := range t.table.Blanks {
		e := talkEntry(b.ID, b.Female, "")
		e.isBlank = true
		entries = append(entries, e)
	}
	return entries
}

func (talk) newEntry(key string) (Entry, error) {
	digits, female := strings.CutSuffix(key, femaleSuffix)
	id, err := strconv.ParseInt(digits, 10, 32)
	if e := talkEntry(int32(id), female, ""); err == nil && id > 0 && e.Key == key {
		return e, nil
	}
	return Entry{}, errors.New(`is new, and an id must be from 1 to 2147483647, as in 125 or "125 (female)"`)
}

// split parts the entries with a text from those without.
func split(entries []Entry) (texts []talktable.Entry, blanks []talktable.Blank) {
	for _, e := range entries {
		if e.isBlank {
			blanks = append(blanks, talktable.Blank{ID: int32(e.ID), Female: e.Female})
		} else {
			texts = append(texts, talktable.Entry{ID: int32(e.ID), Female: e.Female, Text: wtf8.Units(e.Text)})
		}
	}
	return texts, blanks
}

// checkGenders refuses a female entry that the edits leave without a male one.
// editOf has the last edit of each key.
func checkGenders(entries []Entry, editOf map[string]doc.Edit) error {
	hasMale := map[int64]bool{}
	for _, e := range entries {
		hasMale[e.ID] = hasMale[e.ID] || !e.Female
	}
	for _, e := range entries {
		if !e.Female || hasMale[e.ID] {
			continue
		}
		if edit, ok := editOf[fmt.Sprint(e.ID)]; ok {
			return edit.Refusef("has a female variant, which needs it; remove %q too", e.Key)
		}
		if edit, ok := editOf[e.Key]; ok {
			return edit.Refusef("is the female variant of an id that has no male entry; add that too")
		}
	}
	return nil
}

// talkFile is the store of a .tlk file.
type talkFile struct {
	talk
	// trailer is what follows the end of the table.
	trailer []byte
}

func (r *reader) parseTalkFile(p doc.Part) (*Table, error) {
	content, err := p.Content()
	if err != nil {
		return nil, err
	}
	size := content.Size()
	file, err := talktable.ReadFile(content, size, stream.Bounded(size, r.limits.Tables, r.limits.Count))
	if err != nil {
		return nil, err
	}
	table, err := file.Table(r.limits.Tables)
	if err != nil {
		return nil, err
	}
	trailer, err := file.Trailer(r.limits.Tables)
	if err != nil {
		return nil, err
	}
	return &Table{Part: p, Language: LanguageOf(p.File.Original, nil), store: talkFile{talk{table, r.decoder}, trailer}}, nil
}

func (f talkFile) save(ctx context.Context, p doc.Part, entries []Entry) error {
	texts, blanks := split(entries)
	data, err := talktable.WriteFile(ctx, texts, blanks)
	if err == nil {
		p.Store(append(data, f.trailer...))
	}
	return err
}

func (f talkFile) sameRest(other store) bool {
	o, ok := other.(talkFile)
	return ok && bytes.Equal(f.trailer, o.trailer)
}
