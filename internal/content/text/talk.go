package text

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/format/talktable"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// talk is what the stores of a .tlk file and of an export have in common.
type talk struct {
	table   *talktable.Table
	decoder *tlk.Decoder
}

// TalkEntry returns an entry of a talk table, with its Key.
func TalkEntry(id int32, female bool, text string) Entry {
	key := strconv.Itoa(int(id))
	if female {
		key += " (female)"
	}
	return Entry{Key: key, ID: int64(id), Female: female, Text: text}
}

func (t talk) each(ctx context.Context, yield func(Entry) error) error {
	return t.table.Each(ctx, t.decoder, func(e talktable.Entry) error { return yield(TalkEntry(e.ID, e.Female, wtf8.FromUnits(e.Text))) })
}

func (talk) canonical(text string) (string, error) {
	if strings.Contains(text, "\x00") {
		return "", errors.New("has the character U+0000, which would end it")
	}
	return wtf8.FromUnits(wtf8.Units(text)), nil
}

// edited returns what the table has after the edits. checkNew judges each entry
// that is added, and is told whether its id has a male entry.
func (t talk) edited(entries []Entry, edits []Edit, checkNew func(e Entry, hasMale bool) error) ([]talktable.Entry, []talktable.Blank, error) {
	pending := map[string]Edit{}
	for _, edit := range edits {
		pending[edit.Key] = edit
	}
	blanks := slices.DeleteFunc(t.table.Blanks, func(b talktable.Blank) bool {
		_, getsText := pending[TalkEntry(b.ID, b.Female, "").Key]
		return getsText
	})
	var result []talktable.Entry
	keep := func(e Entry) {
		result = append(result, talktable.Entry{ID: int32(e.ID), Female: e.Female, Text: wtf8.Units(e.Text)})
	}
	for _, e := range entries {
		edit, isEdited := pending[e.Key]
		delete(pending, e.Key)
		switch {
		case !isEdited:
			keep(e)
		case !edit.Remove:
			keep(edit.Entry)
		case edit.keepsID:
			blanks = append(blanks, talktable.Blank{ID: int32(e.ID), Female: e.Female})
		}
	}
	added := slices.DeleteFunc(slices.Clone(edits), func(edit Edit) bool {
		_, isNew := pending[edit.Key]
		return !isNew
	})
	for _, edit := range added {
		keep(edit.Entry)
	}

	hasMale := map[int32]bool{}
	for _, e := range result {
		hasMale[e.ID] = hasMale[e.ID] || !e.Female
	}
	for _, b := range blanks {
		hasMale[b.ID] = hasMale[b.ID] || !b.Female
	}
	var refusals refusedEdits
	for _, edit := range added {
		if edit.ID < 1 || edit.ID > math.MaxInt32 {
			refusals = append(refusals, refusal{edit.Key, errors.New("is new, and an id must be from 1 to 2147483647")})
		} else if err := checkNew(edit.Entry, hasMale[int32(edit.ID)]); err != nil {
			refusals = append(refusals, refusal{edit.Key, err})
		}
	}
	return result, blanks, refusals.orNil()
}

// talkFile is the store of a .tlk file.
type talkFile struct {
	talk
	// trailer is what follows the end of the table.
	trailer []byte
}

// parseTalkFile reads the archive itself if data is nil.
func (r *reader) parseTalkFile(data []byte) (*Table, error) {
	var content io.ReaderAt = bytes.NewReader(data)
	size := int64(len(data))
	if data == nil {
		layer, err := r.archive.Layer("file")
		if err != nil {
			return nil, err
		}
		content, size = layer, layer.Size
	}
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
	return &Table{Language: LanguageOf(r.archive, nil), store: talkFile{talk{table, r.decoder}, trailer}}, nil
}

func (f talkFile) rewrite(ctx context.Context, entries []Entry, edits []Edit) (saver, error) {
	result, blanks, err := f.edited(entries, edits, func(e Entry, hasMale bool) error {
		if !hasMale {
			return errors.New("is the female variant of an id that has no male entry; add that too")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	data, err := talktable.WriteFile(ctx, result, blanks)
	data = append(data, f.trailer...)
	return func(d *draft.Draft) error {
		d.Whole = data
		return nil
	}, err
}

func (f talkFile) sameBesidesText(other store) bool {
	o, ok := other.(talkFile)
	return ok && bytes.Equal(f.trailer, o.trailer)
}
