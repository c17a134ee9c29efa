package props

import (
	"context"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/write/draft"
)

// An Editor makes one edit at a time, for the jobs that do not work on documents yet.
type Editor struct {
	file *doc.File
}

// NewEditor returns an editor of a package's draft.
func NewEditor(d *draft.Draft, g *game.Game, _ decompress.Limits) *Editor {
	return &Editor{file: (&doc.Table{}).NewFile(d, doc.Options{Game: g})}
}

// Read returns an export with the changes so far.
func (ed *Editor) Read(ctx context.Context, m *decompress.Member) (*Export, error) {
	return Read(ctx, ed.file.Part(m))
}

func (ed *Editor) apply(ctx context.Context, m *decompress.Member, e doc.Edit) (any, error) {
	part := ed.file.Part(m)
	data, err := part.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	return nil, part.Locate((&Document{part: part, data: data}).Apply(ctx, []doc.Edit{e}))
}

// Set gives the property at a path a value.
func (ed *Editor) Set(ctx context.Context, m *decompress.Member, path, text string) (any, error) {
	return ed.apply(ctx, m, doc.Edit{Op: doc.OpSet, Address: doc.Address{Path: doc.Path(path)}, Value: doc.Unquote(text)})
}

// Unset removes a property or an element.
func (ed *Editor) Unset(ctx context.Context, m *decompress.Member, path string) (any, error) {
	return ed.apply(ctx, m, doc.Edit{Op: doc.OpUnset, Address: doc.Address{Path: doc.Path(path)}})
}

// Copy gives the export m what from has at a path.
func (ed *Editor) Copy(ctx context.Context, m *decompress.Member, path string, from *Export) (any, error) {
	e := doc.Edit{Op: doc.OpSet, Address: doc.Address{Path: doc.Path(path)}}
	if e.Node = doc.Find(from.Root(), e.Path); e.Node == nil {
		if own, err := ed.Read(ctx, m); err != nil || doc.Find(own.Root(), e.Path) == nil {
			return nil, err
		}
		e.Op, e.Node = doc.OpUnset, from.Root()
	}
	return ed.apply(ctx, m, e)
}

// Put is [Put].
func (ed *Editor) Put(ctx context.Context, m *decompress.Member, set []Property, remove ...string) (any, error) {
	return nil, Put(ctx, ed.file.Part(m), set, remove...)
}
