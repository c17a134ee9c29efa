package text

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/talktable"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// sizeProperty repeats the number of the table's slots.
const sizeProperty = "m_nHashTableSize"

// talkExport is the store of a BioTlkFile export.
type talkExport struct {
	talk
	export *props.Export
	// trailer is what follows the table.
	trailer []byte
	editor  func() *props.Editor
}

func (r *reader) parseTalkExport(ctx context.Context, m *decompress.Member, data []byte) (*Table, error) {
	export := r.properties().Read(ctx, m, data)
	if export.End < 0 {
		return nil, unlocated(export.Err)
	}
	s := stream.FromBytes(data, stream.Options{MaxItems: r.limits.Count})
	if _, err := s.Seek(export.End, io.SeekStart); err != nil {
		return nil, err
	}
	table, err := talktable.ReadExport(s)
	if err != nil {
		return nil, err
	}
	end, _ := stream.Pos(s) // a stream over bytes knows it
	r.repeated += int64(table.Len()) * int64(len(m.Object))
	store := talkExport{talk{table, r.decoder}, export, data[end:], r.editor}
	return &Table{Member: m, Language: LanguageOf(r.archive, m), store: store}, r.checkRepeated()
}

// unlocated takes the export's name off an error of props, since locate will add it.
func unlocated(err error) error {
	if err == nil {
		return nil
	}
	e := fault.From(err)
	e.Layer = ""
	return e
}

// each tells of a damaged property last, since the table can be read despite it.
func (x talkExport) each(ctx context.Context, yield func(Entry) error) error {
	if err := x.talk.each(ctx, yield); err != nil {
		return err
	}
	return unlocated(x.export.Err)
}

func (x talkExport) rewrite(ctx context.Context, entries []Entry, edits []Edit) (saver, error) {
	result, blanks, err := x.edited(entries, edits, func(e Entry, _ bool) error {
		if e.Female {
			return errors.New("is a female variant, and in a package each gender has an export of its own")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	table, numSlots, err := talktable.WriteExport(ctx, result, blanks)
	if err != nil {
		return nil, err
	}
	m, data := x.export.Member, slices.Concat(x.export.Data[:x.export.End], table, x.trailer)
	isSizeRight, editor := props.Find(x.export.Properties, sizeProperty) == int64(numSlots), x.editor
	return func(d *draft.Draft) error {
		d.SetBytes(m, data)
		if isSizeRight {
			return nil
		}
		_, err := editor().Put(ctx, m, []props.Property{{Name: props.Name{Text: sizeProperty}, Type: "IntProperty", Value: int64(numSlots)}})
		return err
	}, nil
}

func (x talkExport) sameBesidesText(other store) bool {
	o, ok := other.(talkExport)
	if !ok || !bytes.Equal(x.export.Data[:x.export.Start], o.export.Data[:o.export.Start]) || !bytes.Equal(x.trailer, o.trailer) {
		return false
	}
	return !slices.ContainsFunc(props.Compare(x.export, o.export), func(c props.Change) bool { return !strings.EqualFold(c.Property, sizeProperty) })
}
