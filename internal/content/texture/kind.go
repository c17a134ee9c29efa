package texture

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
)

// Kind shows a texture's sizes and format, and one value for all its pixels. Only a picture changes them.
var Kind = &doc.Kind{Name: "texture", Region: doc.Data, Holds: Holds, Open: openDocument, Skim: skim, Owns: doc.Under(dataStep), Accepts: accepts, Admits: admits}

// dataStep leads to the binary data of an export.
const dataStep doc.Step = "#data"

type document struct {
	part doc.Part
	// described has no pixels. They are read only to be compared.
	described *Texture
	// export is nil for a DDS or a stand-in.
	export *props.Export
	// stored is the pixels that the part itself has, with the places of those in a cache. rest is all else.
	stored, rest [][]byte
	// storage says where the larger mips are, if they are in a cache.
	storage string
	ctx     context.Context
}

func openDocument(ctx context.Context, p doc.Part) (doc.Doc, error) {
	d := &document{part: p, ctx: ctx}
	if !p.IsExport() {
		data, err := p.Bytes(ctx)
		if err != nil {
			return nil, err
		}
		// Without a game, a stand-in gives its own small mip.
		d.described = newLoader(p.File.Draft, Options{}).loadFile(ctx, MemberOf(p), data, nil)
		d.stored, d.rest = [][]byte{d.described.body}, [][]byte{d.described.fullHeader}
		if d.described.Err != nil {
			d.stored = [][]byte{data}
		} else if d.described.standIn != nil {
			d.storage = "stand-in for " + d.described.MissingCache
		}
		return d, nil
	}
	var err error
	if d.export, err = props.Read(ctx, p); err != nil {
		return nil, err
	}
	l := newLoader(p.File.Draft, Options{Need: Header})
	d.described = l.loadExport(ctx, d.export)
	parsed, err := l.parseMips(d.export)
	if err != nil || len(parsed.Mips) == 0 {
		d.rest = [][]byte{d.export.Data[max(d.export.End, 0):]}
		return d, nil
	}
	for _, mip := range parsed.Mips {
		d.stored = append(d.stored, mip.Pixels.Data)
		if isExternal(mip) {
			cache, _ := l.cacheName(d.described, d.export.Properties) // reading the mips tells of a missing name
			place := fmt.Sprintf("%s at 0x%X", cache, mip.Pixels.OfsExternal)
			d.stored, d.storage = append(d.stored, []byte(place)), cmp.Or(d.storage, place)
		}
	}
	_, end := mipListRange(d.export.End, parsed)
	d.rest = [][]byte{d.export.Data[end:]}
	if parsed.SourceArt != nil {
		d.rest = append(d.rest, parsed.SourceArt.Data)
	}
	return d, nil
}

func (d *document) Damage() error { return d.described.Err }

func (d *document) Root() doc.Node {
	t := d.described
	var values []doc.Node
	add := func(name, typeName, text string) {
		values = append(values, doc.NewLeaf(doc.Name(name), typeName, text).With(doc.About{IsReadOnly: true}))
	}
	if t.Format != "" {
		size := fmt.Sprintf("%dx%d", t.Full.Width, t.Full.Height)
		if t.Full.Depth > 1 {
			size += fmt.Sprint("x", t.Full.Depth)
		}
		add("size", "size", size)
		add("format", "name", t.Format)
		add("mips", "int", strconv.Itoa(t.Full.Mips))
		if t.Full.Layers > 1 {
			add(t.PartKind()+"s", "int", strconv.Itoa(t.Full.Layers))
		}
		add("storage", "name", cmp.Or(d.storage, "whole"))
	}
	if slices.ContainsFunc(d.stored, func(run []byte) bool { return len(run) > 0 }) {
		values = append(values, pixelsNode{d})
	}
	if d.export != nil && values != nil {
		values = []doc.Node{dataNode{doc.NewBranch(dataStep, doc.Whole, "texture", values...), d.export}}
	}
	return doc.NewBranch("", doc.Record, "texture", values...)
}

// SameRest passes over the headers of two DDS files whose sizes or formats differ, since Root shows why.
func (d *document) SameRest(other doc.Doc) bool {
	o := other.(*document)
	isExplained := d.export == nil && (d.described.Full != o.described.Full || d.described.Format != o.described.Format)
	return isExplained || slices.EqualFunc(d.rest, o.rest, bytes.Equal)
}

// Mismatch keeps a DDS whole in a merge. An export's pixels merge, whole, with changes to its properties.
func (d *document) Mismatch(doc.Doc) error {
	if d.export == nil {
		return errors.New("two pictures cannot be merged")
	}
	return nil
}

func (d *document) Apply(ctx context.Context, edits []doc.Edit) error {
	p := d.part.File.Part(d.part.Member) // each edit reads what the one before has stored
	for _, e := range edits {
		var err error
		present := doc.Find(d.Root(), e.Path)
		switch data, isData := e.Node.(dataNode); {
		case e.Op == doc.OpPaint:
			err = paintContent(ctx, p, e)
		case e.Op == doc.OpSet && isData && d.export != nil:
			err = takeData(ctx, p, data.export)
		case present == nil:
			err = e.RefuseUnknown()
		case e.Op != doc.OpSet || e.Value != present.Text():
			err = fault.WithOption(errors.New("follows from the texture's picture"), "texture MEMBER=IMAGE", "gives it another")
		}
		if err != nil {
			return e.Refuse(err)
		}
	}
	return nil
}

func paintContent(ctx context.Context, p doc.Part, e doc.Edit) error {
	part := Whole
	if e.Value != "" {
		number, err := strconv.ParseUint(strings.TrimLeft(e.Value, "abcdefghijklmnopqrstuvwxyz "), 10, 16)
		if err != nil {
			return fmt.Errorf("%q is not the number of a face, a layer or a slice", e.Value)
		}
		part = int(number)
	}
	if limit := p.File.Limits().Tables; e.Content.Size() > limit {
		return fault.OverLimit("tables", limit, "the picture takes %d bytes", e.Content.Size())
	}
	picture := &Picture{Name: cmp.Or(e.Origin.File, "the picture"), Load: func() ([]byte, error) { return readContent(e.Content) }}
	return Replace(ctx, p, part, picture)
}

// A dataNode is all of an export's mips, which a merge takes from one mod.
type dataNode struct {
	*doc.Plain
	export *props.Export
}
