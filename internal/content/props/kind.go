package props

import (
	"bytes"
	"context"
	"iter"
	"slices"

	"example.com/kdump/internal/content/doc"
)

// Lines returns what finds the text of a file's string ids.
type Lines func(context.Context, *doc.File) func(id int32) (text string, ok bool)

// Translations yields the text of a string id in each language that is at hand.
type Translations func(ctx context.Context, f *doc.File, id int32) iter.Seq[string]

// NewKind returns the kind of an export's properties. Both functions may be nil.
func NewKind(lines Lines, translations Translations) *doc.Kind {
	return &doc.Kind{
		Name: "property", Region: doc.Properties, Holds: doc.Part.IsExport, Forms: []*doc.Form{listsForm},
		Open: func(ctx context.Context, p doc.Part) (doc.Doc, error) {
			data, err := p.Bytes(ctx)
			if err != nil {
				return nil, err
			}
			d := &Document{part: p, export: Export{Data: data}, translations: translations}
			if lines != nil {
				d.export.line = func(id int32) (string, bool) { return lines(ctx, d.part.File)(id) }
			}
			return d, nil
		},
	}
}

type readerKey struct{}

// ReaderOf returns the one reader of a file, which must be a package.
func ReaderOf(f *doc.File) *Reader {
	return doc.Shared(f, readerKey{}, func() *Reader { return NewDraftReader(f.Draft, f.Limits()).UseGame(f.Game) })
}

// Read returns an export with the file's changes so far. Damage within it is in its Err.
func Read(ctx context.Context, p doc.Part) (*Export, error) {
	data, err := p.Bytes(ctx)
	if err != nil {
		return nil, p.Locate(err)
	}
	return ReaderOf(p.File).Read(ctx, p.Member, data), nil
}

// A Document is an export's properties as a [doc.Doc].
type Document struct {
	part   doc.Part
	export Export // has only its Data until it is decoded

	translations Translations
}

// Export decodes the properties when they are first asked for, since an edit reads them in its own way.
func (d *Document) Export() *Export {
	if d.export.reader == nil {
		ReaderOf(d.part.File).decodeInto(&d.export, d.part.Member)
	}
	return &d.export
}

func (d *Document) Root() doc.Node { return d.Export().Root() }
func (d *Document) Damage() error  { return d.Export().Err }

// Skim is a quick Damage that does not look into arrays and structs. It finds a list
// that is cut or garbled, and a bad reference at its top.
func (d *Document) Skim() error {
	r := ReaderOf(d.part.File)
	r.isShallow = true
	defer func() { r.isShallow = false }()
	return r.decode(d.part.Member, d.export.Data).Err
}

// SameRest compares what comes before the properties, and what follows them unless another kind shows that.
func (d *Document) SameRest(other doc.Doc) bool {
	a, b := d.Export(), other.(*Document).Export()
	if a.End < 0 || b.End < 0 {
		return bytes.Equal(a.Data, b.Data)
	}
	showsData := func(k *doc.Kind) bool { return k.Region == doc.Data }
	return samePrefix(a, b) && (bytes.Equal(a.Data[a.End:], b.Data[b.End:]) || slices.ContainsFunc(d.part.Kinds(), showsData))
}
