// Package rfl is the kind of Sonic's .rfl members: one struct of parameters, such as the player's physics.
package rfl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/content/templates"
	"example.com/kdump/internal/format/bina"
)

// Kind is for the table of kinds.
var Kind = &doc.Kind{Name: "parameters", Holds: holds, Open: open}

// holds knows a renamed file by its header, by a name such as "player.rfl.bak", or by the user's naming its struct.
func holds(p doc.Part) bool {
	if p.HasExtension(".rfl") {
		return true
	}
	body := structs.LooseBody(p, structs.HeaderSize)
	return body != nil && (structs.ReadHeader(body) != nil || p.File.Struct != "" || strings.Contains(strings.ToLower(p.FileName()), ".rfl"))
}

type parameters struct {
	part doc.Part
	// data is a copy of the member, which edits of the block patch.
	data     []byte
	frame    *bina.File
	header   *structs.Header
	block    *structs.Block
	isShared bool
	leftover error
	// layout is nil if no struct was chosen, and unnamed then says why.
	layout  *templates.Type
	unnamed error
	// template is the path of the file that has the layout.
	template string
	// overruled is set if the user named a struct, and only another fits.
	overruled error
}

func open(ctx context.Context, part doc.Part) (doc.Doc, error) {
	data, err := part.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	p := &parameters{part: part, data: slices.Clone(data)}
	if err := p.read(); err != nil {
		return nil, err
	}
	if err := p.choose(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *parameters) read() (err error) {
	if p.frame, err = bina.Read(p.data, structs.Bounds(p.part.File, p.data)); err != nil {
		return err
	}
	splitter, err := structs.NewSplitter(p.frame)
	if err != nil {
		return err
	}
	start := 0
	if p.header = structs.ReadHeader(p.frame.Body); p.header != nil {
		start = structs.HeaderSize
	}
	splitter.Start(uint64(start))
	splitter.FindArrays(func(at int) bool { return at < start })
	if _, err := splitter.Record(0, start); err != nil {
		return err
	}
	p.block, err = splitter.Block(uint64(start))
	p.isShared, p.leftover = splitter.IsShared, splitter.Leftover()
	return err
}

func (p *parameters) write() ([]byte, error) {
	if p.leftover != nil {
		return nil, p.leftover
	}
	w := &bina.Writer{}
	if p.header != nil {
		w.Append(p.header.Data)
	}
	p.block.Put(w)
	data, err := w.Finish()
	return append(data, p.frame.Trailer...), err
}

func (p *parameters) Root() doc.Node {
	root := p.block.Node("", p.layout, nil)
	if p.header == nil {
		return root
	}
	fields := root.(doc.Indexed)
	return doc.NewLazy("", doc.Record, root.Type(), 1+fields.Len(), func(i int) doc.Node {
		if i == 0 {
			return p.header.Node()
		}
		return fields.At(i - 1)
	})
}

func (p *parameters) Apply(_ context.Context, edits []doc.Edit) (err error) {
	editor := &structs.Editor{}
	for _, e := range edits {
		if err := p.apply(editor, e); err != nil {
			return e.Refuse(err)
		}
	}
	if editor.MustRewrite || p.isShared {
		if p.data, err = p.write(); err != nil {
			return err
		}
	}
	if choice := p.Choice(); choice != "" {
		p.part.File.Note(choice)
	}
	p.part.Store(p.data)
	return nil
}

// Choice is always shown, since a small member can fit a struct that is not its own.
func (p *parameters) Choice() string {
	if p.layout == nil {
		return ""
	}
	return fmt.Sprintf("%s is read as %s, by %s", p.part.FileName(), p.layout.Name, p.template)
}

func (p *parameters) apply(editor *structs.Editor, e doc.Edit) error {
	steps, err := e.Path.Steps()
	if err != nil || len(steps) == 0 {
		return errors.Join(err, e.RefuseOp())
	}
	_, isName := steps[0].Name()
	switch {
	case steps[0] == structs.HashStep && p.header != nil:
		if e.Op != doc.OpSet || !strings.EqualFold(e.Value, p.header.Word()) {
			return e.RefuseOp()
		}
		return nil
	case isName && p.layout == nil:
		return p.unnamed
	case isName && p.overruled != nil && e.Node == nil && !p.part.File.Anyway:
		return p.part.File.Risk("%w", p.overruled)
	}
	return editor.Apply(p.block, p.layout, steps, e)
}

func (p *parameters) SameRest(other doc.Doc) bool {
	q := other.(*parameters)
	if p.layout == nil || q.layout == nil {
		return p.layout == q.layout && p.block.PaddedSize() == q.block.PaddedSize()
	}
	return maps.Equal(p.block.Unnamed(p.layout), q.block.Unnamed(q.layout))
}

// Mismatch refuses two members whose values lie in different places.
func (p *parameters) Mismatch(other doc.Doc) error {
	const cause = "they are probably for different versions of the game"
	switch q := other.(*parameters); {
	case p.header.Word() != q.header.Word():
		return fmt.Errorf("the hashes of their structs are %s and %s, so %s", p.header.Word(), q.header.Word(), cause)
	case p.block.PaddedSize() != q.block.PaddedSize():
		return fmt.Errorf("their structs have %d and %d bytes, so %s", len(p.block.Data), len(q.block.Data), cause)
	case (p.layout == nil) != (q.layout == nil) || p.layout != nil && !p.layout.IsLaidOutLike(q.layout):
		return errors.New("no one struct of the templates fits both")
	}
	return nil
}
