package structs

import (
	"errors"
	"fmt"
	"strconv"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/templates"
)

// maxArrayBytes keeps a mistyped count from filling the memory.
const maxArrayBytes = 16 << 20

// An Editor changes the blocks of one member.
type Editor struct {
	// Objects is nil in a member that has none.
	Objects Objects
	// MustRewrite says that a change could not be made in place.
	MustRewrite bool
}

// Apply makes an edit at the given steps into a block. A path may go by offset
// even if t, the block's struct, is not nil.
func (ed *Editor) Apply(b *Block, t *templates.Type, steps []doc.Step, e doc.Edit) error {
	if len(steps) == 0 {
		return e.RefuseOp()
	}
	if _, isOffset := steps[0].Offset(); isOffset {
		return ed.applyByOffset(b, steps, e)
	}
	if t == nil {
		return e.RefuseUnknown()
	}
	v, last := &Value{block: b, t: t}, steps[len(steps)-1]
	for _, step := range steps[:len(steps)-1] {
		if v = v.find(step); v == nil {
			return e.RefuseUnknown()
		}
	}
	if i, ok := last.Index(); ok && v.t.Kind == templates.DynamicArray && i <= v.Len() {
		switch {
		case e.Op == doc.OpUnset && i < v.Len():
			return ed.resize(v.block, v.at, v.t.Element, i, -1)
		case e.Op == doc.OpInsert, e.Op == doc.OpSet && i == v.Len():
			if err := ed.resize(v.block, v.at, v.t.Element, i, 1); err != nil {
				return err
			}
			e.Op = doc.OpSet
		}
	}
	switch v = v.find(last); {
	case v == nil:
		return e.RefuseUnknown()
	case e.Op == doc.OpUnset:
		return errors.New("a field of a struct cannot be removed, only set")
	case e.Op != doc.OpSet:
		return e.RefuseOp()
	}
	if from, ok := e.Node.(*Value); ok && from.t.Kind == v.t.Kind && from.t.Size == v.t.Size && TypeName(from.t) == TypeName(v.t) {
		ed.overwrite(v.block, v.at, from.block.slice(from.at, min(from.t.Size, len(v.block.Data)-v.at)))
		return nil
	}
	return ed.set(v, e.Value)
}

func (ed *Editor) set(v *Value, text string) error {
	switch {
	case v.t.Kind == templates.Struct || v.t.Kind == templates.FixedArray:
		return errors.New("it has parts, which are set one by one")
	case v.Text() == text: // which keeps what the text does not show, such as a damaged pointer
		return nil
	case v.t.Kind == templates.DynamicArray:
		return ed.setCount(v.block, v.at, v.t.Element, text)
	case v.t.Kind == templates.String:
		return ed.setString(v.block, v.at, text)
	case v.t.Kind == templates.Reference:
		id, err := ed.resolve(text)
		if err == nil {
			ed.overwrite(v.block, v.at, &Block{Data: id[:]})
		}
		return err
	}
	bits, err := Parse(v.t, text)
	if err == nil {
		copy(v.block.Data[v.at:], le.AppendUint64(nil, bits)[:v.t.Size])
	}
	return err
}

func (ed *Editor) resolve(text string) (ID, error) {
	if ed.Objects != nil {
		return ed.Objects.Resolve(text)
	}
	if id, ok := ParseID(text); ok {
		return id, nil
	}
	return ID{}, fmt.Errorf("expected an id such as %v, not %.60q", ID{}, text)
}

// overwrite puts a piece into a block. That is in place unless a pointer comes or goes.
func (ed *Editor) overwrite(b *Block, at int, piece *Block) {
	if len(piece.links)+len(b.linksIn(at, len(piece.Data))) > 0 {
		ed.MustRewrite = true
	}
	b.splice(at, len(piece.Data), piece)
}

// setString never changes the string table in place, since equal strings are shared.
func (ed *Editor) setString(b *Block, at int, text string) error {
	if err := CheckString(text); err != nil {
		return err
	}
	piece := &Block{Data: make([]byte, min(stringSize, len(b.Data)-at))}
	if text != "" {
		piece.links = []link{{kind: toString, text: text}}
	}
	ed.overwrite(b, at, piece)
	return nil
}

func (ed *Editor) setCount(b *Block, at int, element *templates.Type, text string) error {
	wanted, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return fmt.Errorf("expected the number of its elements, not %.40q", text)
	}
	_, count := b.arrayAt(at)
	return ed.resize(b, at, element, min(count, int(wanted)), int(wanted)-count)
}

// resize adds elements of zeros at an index of a dynamic array or, for a negative growth, removes some.
func (ed *Editor) resize(b *Block, at int, element *templates.Type, index, growth int) error {
	elements, count := b.arrayAt(at)
	if size := int64(count+growth) * int64(element.Size); growth > 0 && (size > maxArrayBytes || size == 0) {
		return fmt.Errorf("the array would have %d bytes, and may have from 1 to %d", size, maxArrayBytes)
	}
	elements = elements.slice(0, count*element.Size)
	elements.splice(index*element.Size, max(-growth, 0)*element.Size, Zero(element, max(growth, 0)))
	ed.overwrite(b, at, arrayPiece(elements, count+growth))
	return nil
}

func arrayPiece(elements *Block, count int) *Block {
	return &Block{Data: make([]byte, arraySize), links: []link{{kind: toArray, count: count, elements: elements}}}
}

// Zero returns count values of a type, with every number 0 and every string and array empty.
func Zero(t *templates.Type, count int) *Block {
	b := &Block{Data: make([]byte, count*t.Size)}
	for i := range count {
		for at, role := range t.ByteMap().Roles {
			if role == templates.ArrayStart {
				b.links = append(b.links, link{at: i*t.Size + at, kind: toArray, elements: &Block{}})
			}
		}
	}
	return b
}
