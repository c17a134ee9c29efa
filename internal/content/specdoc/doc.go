// Package specdoc makes a document of whatever a spec describes, with no code for
// the format. It shows the values less offsets, lengths and counts, and writes a
// new value where the old one lies.
package specdoc

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

// Options are what a caller knows beyond the spec. All may be left out.
type Options struct {
	// Spell may make a leaf of any value, such as a name of its index. It returns nil for the rest.
	Spell func(parsed.Value) *Leaf
	// Store is given the new bytes by Apply.
	Store func([]byte) error
	// MayResize says that nothing outside the spec depends on where values lie, so
	// that a value may change its size and a list its length. A value on which the
	// layout depends may then be changed too, if that moves nothing.
	MayResize bool
	// Carry returns the bytes of another document's value as this one must have them, at the
	// same size. By default, each spelled leaf that holds a reference is encoded anew from its text.
	Carry func(from *Doc, v parsed.Value) ([]byte, error)
	// DataOffset is where the data lies in its file, for the fields that are marked as file offsets.
	DataOffset int64
	// Owner is whatever Carry needs to know of the document that a value comes from.
	Owner any
}

// A Leaf is a caller's spelling of a value.
type Leaf struct {
	Type, Text string
	About      doc.About
	// Encode returns the bytes of a text. Without it the value is read-only.
	Encode func(text string) ([]byte, error)
	// Empty, if set, is the text that the value has in a new item, which is otherwise all zeros.
	Empty string
	// Node, if set, makes the node that is shown in place of a leaf. To be merged it must be a [Sourced].
	Node func(doc.Step) doc.Node
}

// A Sourced is a node whose bytes can be carried into another document.
type Sourced interface {
	Source() (*Doc, parsed.Value)
}

// A Doc is a [doc.Doc] of some bytes.
type Doc struct {
	options Options
	in      parsed.Input
	root    *node
	damage  error
}

// Open fails only if nothing can be read. [Doc.Damage] tells of the rest.
func Open(in parsed.Input, o Options) (*Doc, error) {
	top, err := parsed.Read(in)
	if !top.Exists() {
		return nil, err
	}
	d := &Doc{options: o, in: in, damage: err}
	d.root = &node{doc: d, place: place{Value: top}}
	d.root.whole = &d.root.place
	return d, nil
}

func (d *Doc) Root() doc.Node { return d.root }
func (d *Doc) Damage() error  { return d.damage }

// Owner returns that of the document's Options.
func (d *Doc) Owner() any { return d.options.Owner }

// Top returns the spec's top level, whose End is where reading stopped.
func (d *Doc) Top() parsed.Value { return d.root.Value }

// Bytes returns all of the input's data, with the changes of Apply. The caller must not change them.
func (d *Doc) Bytes() []byte { return d.in.Data }

func (d *Doc) bytesOf(r schema.Range) []byte { return d.in.Data[r.Start:r.End] }

// SameRest compares the bytes that are neither shown nor storage: fields without a name, and gaps.
func (d *Doc) SameRest(other doc.Doc) bool {
	o, ok := other.(*Doc)
	return ok && d.in.Spec == o.in.Spec && bytes.Equal(d.rest(), o.rest())
}

func (d *Doc) rest() (rest []byte) {
	var explained []schema.Range
	d.root.Walk(func(v parsed.Value) bool {
		switch {
		case v.Field == nil:
			return true
		case v.Field.Role == schema.Rest:
			if v.Field.Coding.Bits > 0 { // a value may share its byte
				rest = append(rest, scalarText(v)...)
			} else {
				return false
			}
		case v.Field.Role == schema.Storage || v.Field.Bulk || v.Field.Process != "" || d.spell(v) != nil:
		case v.IsRecord() || v.IsList():
			return true
		}
		explained = append(explained, v.Range)
		return false
	})
	slices.SortFunc(explained, func(a, b schema.Range) int { return cmp.Compare(a.Start, b.Start) })
	next := d.in.Start
	for _, r := range explained {
		rest, next = append(rest, d.in.Data[next:max(next, r.Start)]...), max(next, r.End)
	}
	return append(rest, d.in.Data[next:]...)
}

// Mismatch refuses to merge by value with a document that no edit could turn this one into.
func (d *Doc) Mismatch(other doc.Doc) error {
	o, ok := other.(*Doc)
	if !ok || d.in.Spec != o.in.Spec {
		return errors.New("they are of different formats")
	}
	isAlike := func(a, b parsed.Value) bool {
		return a.Field == b.Field && a.Type == b.Type && (a.Type != nil || a.Size() == b.Size()) &&
			(a.Field == nil || a.Field.Role != schema.Shaping || scalarText(a) == scalarText(b))
	}
	if !d.options.MayResize && !slices.EqualFunc(layoutOf(d.Top()), layoutOf(o.Top()), isAlike) {
		return errors.New("they differ in layout, and only values of a fixed size can be merged")
	}
	return nil
}

// layoutOf lists a value and all below it that has bytes.
func layoutOf(top parsed.Value) (all []parsed.Value) {
	top.Walk(func(v parsed.Value) bool {
		all = append(all, v)
		return v.Field == nil || !v.Field.Bulk
	})
	return all
}

func (d *Doc) spell(v parsed.Value) *Leaf {
	if d.options.Spell == nil {
		return nil
	}
	return d.options.Spell(v)
}
