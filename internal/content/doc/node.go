package doc

import (
	"iter"
	"strconv"
	"strings"

	"example.com/kdump/internal/write/draft"
)

// A Node is a value in a document. It may be made when it is asked for, and stays
// valid for as long as its document does.
type Node interface {
	// Step leads to it from the node above, and is unique there. In a List, a
	// Sequence or a Set, it is the Index of its place.
	Step() Step
	Shape() Shape
	// Type is for the reader, as in "float32". Values of two types are never the same.
	Type() string
	// Text is a leaf's value as an edit takes it back, also in another file: no
	// quotes around a string, and a name or a path in place of a number. For any
	// other shape it is a short summary, or empty.
	Text() string
	// Parts yields nothing for a leaf.
	Parts() iter.Seq[Node]
}

// A Shape says how a node comes apart, and so how it is compared and merged.
type Shape int

// The shapes.
const (
	Leaf Shape = iota
	// Record has named fields. Each mod may change, add or remove its own.
	Record
	// Keyed is a list whose items go by key, and is merged as a Record is.
	Keyed
	// List has items whose places matter, as when others refer to them by index. Mods may
	// change different items. One that moves items conflicts with any other change, and
	// two that append conflict.
	List
	// Sequence has items in order that may move up or down, such as lines. Mods
	// conflict only where they change or insert at the same place.
	Sequence
	// Set is a Sequence in which each mod may add its own items, even at one place.
	Set
	// Whole is shown and compared by its parts, but only one mod may change it.
	Whole
)

// IsByPosition reports whether the parts of such a node are steps of Index.
func (s Shape) IsByPosition() bool { return s == List || s == Sequence || s == Set }

// About is what a node says of itself besides its value. All of it may be left out.
type About struct {
	// IsText marks free text, which is shown in quotes.
	IsText bool
	// IsReadOnly marks a value that no edit takes, such as a line of code.
	IsReadOnly bool
	// IsDerived marks a value that the kind keeps in step with others. Merging passes over it.
	IsDerived bool
	// IsUntyped marks bytes of unknown layout, which may hide names, objects and ids.
	IsUntyped bool
	// Note is shown beside the value and searched with it, such as the line that a string id stands for.
	Note string
	// Description is the documentation of the field, and Choices the names of its enum.
	Description string
	Choices     []string
	// Target is what the value refers to, by each name that a user may know it by.
	Target []string
	// Link is where that is, if it is in the same file.
	Link *Address
}

// These are what a node may offer besides.
type (
	// A Described says more of itself. It is asked only when that is needed.
	Described interface{ About() About }
	// An Indexed reaches any of its parts without making those before.
	Indexed interface {
		Len() int
		At(i int) Node
	}
	// A Rowed is a node with parts that may be a value too, as "[]" or a list's length
	// is. A walk then yields it before its parts, and its Text is as an edit takes it.
	Rowed interface{ IsRow() bool }
	// A Blob is a leaf of bytes, whose Text only sums them up. Blobs are compared
	// by their bytes, and a change names the ranges that differ.
	Blob interface{ Content() draft.Content }
	// A Matcher settles itself whether it equals another node, where Text and Type do not.
	Matcher interface{ Matches(other Node) bool }
)

// IsValue reports whether a node has a row of its own, and so a Text that an edit takes.
func IsValue(n Node) bool {
	rowed, ok := n.(Rowed)
	return n.Shape() == Leaf || ok && rowed.IsRow()
}

// AboutOf returns what a node says of itself, which may be nothing.
func AboutOf(n Node) About {
	if d, ok := n.(Described); ok {
		return d.About()
	}
	return About{}
}

// Show spells a leaf for a reader: free text in quotes, and then any note.
func Show(n Node) string {
	text, about := n.Text(), AboutOf(n)
	if text = Quote(text); about.IsText && !strings.HasPrefix(text, `"`) {
		text = strconv.Quote(text)
	}
	if about.Note != "" {
		text += " " + strconv.Quote(about.Note)
	}
	return text
}

// A Plain is a ready-made Node, for a kind that needs no type of its own.
type Plain struct {
	step           Step
	shape          Shape
	typeName, text string
	count          int
	at             func(i int) Node
	about          *About
	isRow          bool
}

// NewLeaf returns a value without parts.
func NewLeaf(step Step, typeName, text string) *Plain {
	return &Plain{step: step, typeName: typeName, text: text}
}

// NewBranch returns a node with the given parts.
func NewBranch(step Step, shape Shape, typeName string, parts ...Node) *Plain {
	return NewLazy(step, shape, typeName, len(parts), func(i int) Node { return parts[i] })
}

// NewLazy returns a node whose parts are made when they are asked for.
func NewLazy(step Step, shape Shape, typeName string, count int, at func(i int) Node) *Plain {
	return &Plain{step: step, shape: shape, typeName: typeName, count: count, at: at}
}

// With sets what the node says of itself, and returns it.
func (p *Plain) With(about About) *Plain {
	p.about = &about
	return p
}

// Titled sets the summary of a node that has parts, and returns it.
func (p *Plain) Titled(summary string) *Plain {
	p.text = summary
	return p
}

// AsRow makes a node that has parts a [Rowed] with the given value, and returns it.
func (p *Plain) AsRow(value string) *Plain {
	p.text, p.isRow = value, true
	return p
}

func (p *Plain) IsRow() bool   { return p.isRow }
func (p *Plain) Step() Step    { return p.step }
func (p *Plain) Shape() Shape  { return p.shape }
func (p *Plain) Type() string  { return p.typeName }
func (p *Plain) Text() string  { return p.text }
func (p *Plain) Len() int      { return p.count }
func (p *Plain) At(i int) Node { return p.at(i) }

func (p *Plain) About() About {
	if p.about == nil {
		return About{}
	}
	return *p.about
}

func (p *Plain) Parts() iter.Seq[Node] { return PartsOf(p) }

// PartsOf is the Parts of an Indexed.
func PartsOf(n Indexed) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := range n.Len() {
			if !yield(n.At(i)) {
				return
			}
		}
	}
}
