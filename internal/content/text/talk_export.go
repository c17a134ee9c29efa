package text

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/talktable"
	"example.com/kdump/internal/parse/stream"
)

// sizeProperty repeats the number of the table's slots.
const sizeProperty = "m_nHashTableSize"

// talkExport is the store of a BioTlkFile export.
type talkExport struct {
	talk
	export *props.Export
	// trailer is what follows the table.
	trailer []byte
}

func (r *reader) parseTalkExport(ctx context.Context, p doc.Part) (*Table, error) {
	export, err := props.Read(ctx, p)
	if err != nil {
		return nil, err
	}
	if export.End < 0 {
		return nil, export.Err
	}
	s := stream.FromBytes(export.Data, stream.Options{MaxItems: r.limits.Count})
	if _, err := s.Seek(export.End, io.SeekStart); err != nil {
		return nil, err
	}
	table, err := talktable.ReadExport(s)
	if err != nil {
		return nil, err
	}
	end, _ := stream.Pos(s) // a stream over bytes knows it
	r.repeated += int64(table.Len()) * int64(len(p.Member.Object))
	store := talkExport{talk{table, r.decoder}, export, export.Data[end:]}
	return &Table{Part: p, Language: LanguageOf(p.File.Original, p.Member), store: store}, r.checkRepeated()
}

// each tells of a damaged property last, since the table can be read despite it.
func (x talkExport) each(ctx context.Context, yield func(Entry) error) error {
	if err := x.talk.each(ctx, yield); err != nil {
		return err
	}
	return x.export.Err
}

func (x talkExport) newEntry(key string) (Entry, error) {
	e, err := x.talk.newEntry(key)
	if e.Female {
		return e, errors.New("is a female variant, and in a package each gender has an export of its own")
	}
	return e, err
}

func (x talkExport) save(ctx context.Context, p doc.Part, entries []Entry) error {
	texts, blanks := split(entries)
	table, numSlots, err := talktable.WriteExport(ctx, texts, blanks)
	if err != nil {
		return err
	}
	p.Store(slices.Concat(x.export.Data[:x.export.End], table, x.trailer))
	if props.Find(x.export.Properties, sizeProperty) == int64(numSlots) {
		return nil
	}
	size := props.Property{Name: props.Name{Text: sizeProperty}, Type: "IntProperty", Value: int64(numSlots)}
	return props.Put(ctx, p.File.Part(p.Member), []props.Property{size})
}

func (x talkExport) sameRest(other store) bool {
	o, ok := other.(talkExport)
	return ok && bytes.Equal(x.trailer, o.trailer)
}
