package structs

import (
	"fmt"
	"iter"
	"strconv"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/bina"
)

// The types of what no template names.
const (
	wordType    = "word"
	pointerType = "pointer"
	stringType  = "string"
	arrayType   = "array"
)

// words is the node of a block without a template. It leaves out what is zero
// or empty, so that a writer's padding makes no difference.
type words struct {
	step    doc.Step
	block   *Block
	objects Objects
	// array is set if the block is the elements of one.
	array *link
	// offsets are those of the parts. They are nil until one is asked for.
	offsets []int
}

func newWords(step doc.Step, b *Block, objects Objects) *words {
	return &words{step: step, block: b, objects: objects}
}

func (w *words) Step() doc.Step            { return w.step }
func (w *words) Parts() iter.Seq[doc.Node] { return doc.PartsOf(w) }
func (w *words) IsRow() bool               { return w.array != nil }
func (w *words) About() doc.About          { return doc.About{IsUntyped: true} }

// Shape keeps an array whole, since the size of its elements is not known.
func (w *words) Shape() doc.Shape {
	if w.array != nil {
		return doc.Whole
	}
	return doc.Record
}

// Type has the size, because offsets mean something else in a struct of another.
func (w *words) Type() string {
	if w.array != nil {
		return arrayType
	}
	return fmt.Sprintf("struct of up to %d bytes", w.block.PaddedSize())
}

func (w *words) Text() string {
	if w.array != nil {
		return strconv.Itoa(w.array.count)
	}
	return ""
}

func (w *words) Len() int {
	if w.offsets != nil {
		return len(w.offsets)
	}
	w.offsets = []int{}
	for at, links := 0, w.block.links; at < len(w.block.Data); {
		size, isShown := wordSize, w.block.bits(at, wordSize) != 0
		if len(links) > 0 && links[0].at == at {
			l := links[0]
			size, isShown, links = l.size(), l.text != "" || l.count > 0 || l.kind == stray, links[1:]
		}
		if isShown {
			w.offsets = append(w.offsets, at)
		}
		at += size
	}
	return len(w.offsets)
}

func (w *words) At(i int) doc.Node {
	w.Len()
	at := w.offsets[i]
	if l := w.block.linkAt(at); l != nil && l.kind == toArray {
		return &words{step: doc.Offset(int64(at)), block: l.elements, objects: w.objects, array: l}
	}
	return &word{w, at}
}

// A word is a leaf of a block without a template: 4 bytes, a string or a stray pointer.
type word struct {
	in *words
	at int
}

func (w *word) Step() doc.Step            { return doc.Offset(int64(w.at)) }
func (w *word) Shape() doc.Shape          { return doc.Leaf }
func (w *word) Parts() iter.Seq[doc.Node] { return func(func(doc.Node) bool) {} }

func (w *word) Type() string {
	switch l := w.in.block.linkAt(w.at); {
	case l == nil:
		return wordType
	case l.kind == toString:
		return stringType
	}
	return pointerType
}

func (w *word) Text() string {
	switch l := w.in.block.linkAt(w.at); {
	case l == nil:
		return SpellWord(w.in.block.bits(w.at, wordSize))
	case l.kind == toString:
		return l.text
	}
	return SpellWord(w.in.block.bits(w.at, bina.PointerSize))
}

// About takes a word for the start of a reference if an object's id starts there,
// or an element of an array: all that have been seen in a stage are references.
func (w *word) About() doc.About {
	b, objects := w.in.block, w.in.objects
	if l := b.linkAt(w.at); l != nil {
		return doc.About{IsText: l.kind == toString}
	}
	if objects != nil && w.at%idAlignment == 0 && w.at+len(ID{}) <= len(b.Data) {
		if id := ID(b.Data[w.at:]); objects.Has(id) || w.in.array != nil && w.at%len(id) == 0 {
			return objects.About(id)
		}
	}
	return AboutWord(b.bits(w.at, wordSize))
}

const idAlignment = 8

// IDs yields all that may be a reference, in the block and in its arrays. The
// caller may change it. In real files this finds just what a template does.
func (b *Block) IDs() iter.Seq[*ID] { return func(yield func(*ID) bool) { b.eachID(yield) } }

func (b *Block) eachID(yield func(*ID) bool) (more bool) {
	for at := 0; at+len(ID{}) <= len(b.Data); at += idAlignment {
		if id := (*ID)(b.Data[at:]); *id != (ID{}) && !yield(id) {
			return false
		}
	}
	for _, l := range b.links {
		if l.elements != nil && !l.elements.eachID(yield) {
			return false
		}
	}
	return true
}

// Origin returns what the Node of a block was made from, if n is that node or one below it.
func Origin(n doc.Node) (*Block, Objects) {
	switch n := n.(type) {
	case *Value:
		return n.block, n.objects
	case *words:
		return n.block, n.objects
	case *word:
		return n.in.block, n.in.objects
	}
	return nil, nil
}
