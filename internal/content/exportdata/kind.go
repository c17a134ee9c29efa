// Package exportdata is the kind of a Mass Effect export's binary data, which its
// document has under #data. Package specdoc makes the values from the specs. This
// one spells names, objects, bulk data and code, and shows a 2DA as a table.
package exportdata

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/write/draft"
)

// Step leads from an export to its binary data.
const Step doc.Step = "#data"

// Kind holds every export, and shows nothing of one that has no binary data.
var Kind = &doc.Kind{
	Name: "data", Region: doc.Data, Holds: doc.Part.IsExport, Owns: doc.Under(Step), Open: open,
	Forms: []*doc.Form{gridForm},
	Misfit: func(p doc.Part, data []byte) error {
		return fileOf(p.File).layouts.Misfit(layout.Export{Ref: int32(p.Member.Index), Data: data, Origin: p.Member.Offset()})
	},
}

// A document is one export's binary data.
type document struct {
	*file
	layout.Export
	part  doc.Part
	start int64 // of the binary data

	// values is nil if there is no data, or if it has no layout, of which unlaid tells.
	values *specdoc.Doc
	unlaid error
	table  *table // nil unless it is a 2DA

	settled map[int32]bool // the objects that a merge has brought
}

func open(ctx context.Context, p doc.Part) (doc.Doc, error) {
	data, err := p.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	d := &document{file: fileOf(p.File), part: p, start: int64(len(data))}
	d.Export = layout.Export{Ref: int32(p.Member.Index), Data: data, Origin: p.Member.Offset()}
	if bounds, err := d.layouts.Bounds(d.Ref, data); err == nil { // the kind of properties tells of damage
		d.start = bounds.End
	}
	if len(d.binary()) > 0 {
		if err := d.read(ctx); errors.Is(err, layout.ErrNoLayout) {
			d.values, d.unlaid = nil, err
		} else if err != nil {
			return nil, err
		}
	}
	d.table = d.readTable(ctx)
	return d, nil
}

func (d *document) binary() []byte { return d.Data[d.start:] }

func (d *document) read(ctx context.Context) (err error) {
	in := d.layouts.Input(d.Export, d.start)
	in.Args["reads_code"] = false // a listing needs no marks, which would take most of the time
	d.values, err = specdoc.Open(in, specdoc.Options{
		Spell: d.speller(ctx), Carry: d.carrier(ctx), MayResize: true, DataOffset: d.Origin, Owner: d,
	})
	if err == nil {
		err = d.layouts.CheckFit(d.Export, d.start, d.values.Top().End, d.values.Damage())
	}
	if err == nil {
		err = d.checkText()
	}
	return err
}

func (d *document) Root() doc.Node {
	if data := d.node(); data != nil {
		return doc.NewBranch("", doc.Record, d.part.Member.Class, data)
	}
	return doc.NewBranch("", doc.Record, d.part.Member.Class)
}

// node returns that of #data, or nil.
func (d *document) node() doc.Node {
	switch {
	case d.table != nil:
		return d.table.node()
	case d.unlaid != nil:
		about := doc.About{IsUntyped: true, IsReadOnly: true, Note: "of no known layout", Description: d.unlaid.Error()}
		return unlaidData{whole{doc.NewLeaf(Step, "bytes", sumUp(d.binary())).With(about), d}}
	case d.values == nil:
		return nil
	}
	top := d.values.Root().(doc.Indexed)
	return whole{doc.NewLazy(Step, doc.Record, d.layouts.Class(d.Ref), top.Len(), top.At), d}
}

// whole is the node of all the binary data.
type whole struct {
	*doc.Plain
	of *document
}

func (w whole) document() *document { return w.of }

// unlaidData is compared byte by byte, since that is all that anybody knows of it.
type unlaidData struct{ whole }

func (u unlaidData) Content() draft.Content { return bytes.NewReader(u.of.binary()) }

// Matches is false even for the same bytes, if they could hold a number that the two packages give to different things.
func (u unlaidData) Matches(other doc.Node) bool {
	o, ok := other.(unlaidData)
	return ok && bytes.Equal(u.of.binary(), o.of.binary()) && props.MeansTheSame(u.of.binary(), u.of.File, o.of.File)
}

// SameRest finds the changes of code that its listing does not show, such as to the class of a variable.
func (d *document) SameRest(other doc.Doc) bool {
	o := other.(*document)
	if d.table != nil && o.table != nil {
		return d.table.hasOrderOf(o.table)
	}
	a, isCode := doc.Find(d.Root(), codePath).(*code)
	b, isAlsoCode := doc.Find(o.Root(), codePath).(*code)
	return !isCode || !isAlsoCode || a.Matches(b) || !doc.SameParts(a, b)
}

// MayReferTo spares a search the opening of an export whose binary data holds none of some objects.
func MayReferTo(p doc.Part, data []byte, objects []int32) bool {
	return fileOf(p.File).layouts.MayReferTo(layout.Export{Ref: int32(p.Member.Index), Data: data, Origin: p.Member.Offset()}, objects)
}

// MayHoldStringID is false unless an export is script, a table, or of no known layout.
func MayHoldStringID(p doc.Part) bool {
	return slices.Contains([]string{"pcc_definition", "pcc_plot", "pcc_2da", ""}, fileOf(p.File).layouts.Spec(int32(p.Member.Index)))
}
