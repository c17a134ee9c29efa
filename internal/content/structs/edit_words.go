package structs

import (
	"errors"
	"fmt"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/templates"
	"example.com/kdump/internal/format/bina"
)

func (ed *Editor) applyByOffset(b *Block, steps []doc.Step, e doc.Edit) error {
	offset, ok := steps[0].Offset()
	switch {
	case !ok:
		return e.RefuseUnknown()
	case e.Op != doc.OpSet && e.Op != doc.OpUnset:
		return e.RefuseOp()
	case offset%wordSize != 0 || offset >= int64(len(b.Data)):
		return fmt.Errorf("expected an offset that is a multiple of 4 and below 0x%X", len(b.Data))
	}
	at := int(offset)
	l := b.linkAround(at)
	switch {
	case l != nil && l.at != at:
		return fmt.Errorf("it lies within the string or array at @0x%X", l.at)
	case len(steps) > 1 && (l == nil || l.kind != toArray):
		return e.RefuseUnknown()
	case len(steps) > 1:
		return ed.applyByOffset(l.elements, steps[1:], e)
	case e.Op == doc.OpUnset:
		return ed.clear(b, at, l)
	case e.Node != nil:
		return ed.takeWord(b, at, e.Node)
	case l != nil && l.kind == toArray:
		return ed.setCountOfIDs(b, l, e.Value)
	case l != nil && l.kind == stray && e.Value == SpellWord(b.bits(at, l.size())), l != nil && l.kind == toString && e.Value == l.text:
		return nil
	case l != nil && l.kind != toNothing:
		return ed.setString(b, at, e.Value)
	case e.Type == stringType:
		return ed.addString(b, at, e.Value)
	case l != nil:
		return errors.New("it is an empty string or array, and only a template tells which")
	}
	bits, err := ParseWord(e.Value)
	if err != nil {
		return err
	}
	return b.setWord(at, bits)
}

// linkAround returns the link whose string or array covers an offset, or nil.
func (b *Block) linkAround(at int) *link {
	i, isAt := b.search(at)
	if isAt {
		return &b.links[i]
	}
	if i == 0 {
		return nil
	}
	if l := &b.links[i-1]; at < l.at+l.size() || l.kind == toString && at < l.at+stringSize && b.bits(at, wordSize) == 0 {
		return l
	}
	return nil
}

func (b *Block) setWord(at int, bits uint64) error {
	data, room := le.AppendUint32(nil, uint32(bits)), min(wordSize, len(b.Data)-at)
	if !IsZero(data[room:]) {
		return fmt.Errorf("the struct has only %d bytes there", room)
	}
	copy(b.Data[at:], data)
	return nil
}

// clear makes a value zero or empty, which takes its row away.
func (ed *Editor) clear(b *Block, at int, l *link) error {
	switch {
	case l == nil:
		return b.setWord(at, 0)
	case l.kind == toArray && l.count > 0:
		ed.overwrite(b, at, arrayPiece(&Block{}, 0))
	case l.kind == toString || l.kind == stray:
		ed.overwrite(b, at, &Block{Data: make([]byte, l.size())})
	}
	return nil
}

func (ed *Editor) addString(b *Block, at int, text string) error {
	if at%bina.PointerSize != 0 || at+stringSize > len(b.Data) || !IsZero(b.Data[at:at+stringSize]) {
		return errors.New("a string needs 16 bytes that are zero, at a multiple of 8")
	}
	return ed.setString(b, at, text)
}

// setCountOfIDs resizes an array without a template, if its elements have the size of a reference.
func (ed *Editor) setCountOfIDs(b *Block, l *link, text string) error {
	id := templates.Scalar("object_reference")
	if text == fmt.Sprint(l.count) {
		return nil
	}
	if ed.Objects == nil || len(l.elements.Data)/id.Size != l.count {
		return errors.New("only a template tells the size of its elements")
	}
	return ed.setCount(b, l.at, id, text)
}

// takeWord gives an offset the value that it has in another member.
func (ed *Editor) takeWord(b *Block, at int, from doc.Node) error {
	var piece *Block
	switch from := from.(type) {
	case *words:
		if from.array != nil {
			piece = arrayPiece(from.block.Clone(), from.array.count)
		}
	case *word:
		l, own := from.in.block.linkAt(from.at), b.linkAt(at)
		if l == nil && own == nil {
			return b.setWord(at, from.in.block.bits(from.at, wordSize))
		}
		piece = from.in.block.slice(from.at, bina.PointerSize)
	}
	if own := b.linkAt(at); piece == nil || at+len(piece.Data) > len(b.Data) || own != nil && own.size() > len(piece.Data) {
		return errors.New("the two structs have different layouts")
	}
	ed.overwrite(b, at, piece)
	return nil
}
