package specdoc

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

var errFixed = errors.New("would change the layout, and only values of a fixed size can be changed")

// splice replaces a range within the value at, which gains items if it is a list.
// It keeps counts, lengths and file offsets in step.
func (ed *editor) splice(at *place, span schema.Range, with []byte, items int) error {
	if !ed.options.MayResize {
		return errFixed
	}
	if err := ed.settle(); err != nil { // that moves nothing, so at and span still hold
		return err
	}
	data, growth := bytes.Clone(ed.data), int64(len(with))-span.Size()
	if items != 0 && !at.Field.List.ToEnd {
		if err := addToMeasure(data, at, at.Field.List.CountedBy, int64(items)); err != nil {
			return err
		}
	}
	around := map[any]bool{}
	for p := at; p != nil && growth != 0; p = p.outer {
		if p.IsRecord() {
			around[p.Any] = true
		}
		switch {
		case p.Field == nil:
		case p.Field.Process != "" || p.Field.Coding.Bits > 0 || p.Field.Sized && p.Index >= 0:
			return errFixed
		case !p.Field.Sized || p.IsList():
		case p.Field.SizedBy.Field != "" || !p.owner().Type.HasFileOffsets: // or else an offset gives its end
			if err := addToMeasure(data, p, p.Field.SizedBy, growth); err != nil {
				return err
			}
		}
	}
	if growth != 0 && slices.ContainsFunc(layoutOf(ed.Top()), func(v parsed.Value) bool { return v.Field != nil && v.Field.Load != nil }) {
		return errFixed // its pointers would have to move
	}
	ed.eachFileOffset(ed.Top(), func(record, offset parsed.Value) {
		if offset.Start >= span.End || offset.Field.Ref.File == "end" && around[record.Any] {
			copy(data[offset.Start:], putNumber(offset, ed.bytesOf(offset.Range), uint64(offset.Int()+growth)))
		}
	})
	next, err := ed.reopen(slices.Concat(data[:span.Start], with, data[span.End:]))
	if err != nil {
		return err
	} else if next.Top().End != ed.Top().End+growth {
		return errors.New("the result would not be read back as it was meant")
	}
	ed.Doc, ed.data = next, bytes.Clone(next.in.Data)
	return nil
}

func addToMeasure(data []byte, of *place, measure schema.Measure, amount int64) error {
	number := of.owner().Get(measure.Field)
	if !number.Exists() || number.Field.Coding.Number == 0 || amount%measure.Unit != 0 {
		return fmt.Errorf("the size of %s cannot be changed", of.Field.ID)
	}
	bits, err := integerBits(number, big.NewInt(number.Int()+amount/measure.Unit))
	if err != nil {
		return fmt.Errorf("%s would overflow: %w", measure.Field, err)
	}
	copy(data[number.Start:], putNumber(number, data[number.Start:number.End], bits))
	return nil
}

// eachFileOffset visits the file offsets at and below v that lead where their marks say.
// Any other is unused or leads into another file, and must stay.
func (d *Doc) eachFileOffset(v parsed.Value, visit func(record, offset parsed.Value)) {
	v.Walk(func(record parsed.Value) bool {
		if !record.IsRecord() || !record.Type.HasFileOffsets {
			return record.IsList()
		}
		for offset := range record.Fields() {
			if ref := offset.Field.Ref; ref != nil && ref.File != "" {
				target := offset.End
				if ref.File == "end" {
					target = record.End
				}
				if offset.Int() == d.options.DataOffset+target {
					visit(record, offset)
				}
			}
		}
		return true
	})
}

// replace gives the value at steps the bytes of one in another document.
func (ed *editor) replace(steps []doc.Step, source Sourced) error {
	n := ed.find(steps)
	_, from := source.Source()
	if n.Field == nil || from.Field != n.whole.Field || from.Type != n.whole.Type {
		return errShaping
	}
	if err := n.checkWritable(true); err != nil {
		return err
	}
	data, err := ed.carry(source, n.whole.Start)
	if err != nil {
		return err
	}
	if items := from.Len() - n.whole.Len(); items != 0 || from.Size() != n.whole.Size() || !n.isBlob() {
		return ed.splice(n.whole, n.whole.Range, data, items)
	}
	copy(ed.data[n.whole.Start:], data)
	ed.patches[pathOf(steps)] = patch{Value: n.whole.Value}
	return nil
}

// carry returns the bytes of another document's value, as they must be at a place in this one.
func (ed *editor) carry(source Sourced, at int64) (data []byte, err error) {
	from, v := source.Source()
	if ed.options.Carry != nil {
		data, err = ed.options.Carry(from, v)
	} else {
		data, err = ed.respell(from, v)
	}
	if err != nil {
		return nil, err
	}
	data = bytes.Clone(data)
	distance := ed.options.DataOffset + at - (from.options.DataOffset + v.Start)
	from.eachFileOffset(v, func(_, offset parsed.Value) {
		copy(data[offset.Start-v.Start:], putNumber(offset, from.bytesOf(offset.Range), uint64(offset.Int()+distance)))
	})
	return data, nil
}

// respell is the default of Options.Carry.
func (d *Doc) respell(from *Doc, whole parsed.Value) (data []byte, err error) {
	data = bytes.Clone(from.bytesOf(whole.Range))
	isRef := func(v parsed.Value) bool { return v.Field.Ref != nil && v.Field.Ref.List != "" }
	whole.Walk(func(v parsed.Value) bool {
		theirs := from.spell(v)
		if theirs == nil || err != nil || !slices.ContainsFunc(layoutOf(v), isRef) {
			return theirs == nil && err == nil
		}
		var encoded []byte
		if ours := d.spell(v); ours != nil && ours.Encode != nil {
			encoded, err = ours.Encode(theirs.Text)
		}
		if err == nil && int64(len(encoded)) != v.Size() {
			err = fmt.Errorf("the references in %s cannot be carried into another file", v.Field.ID)
		}
		copy(data[v.Start-whole.Start:], encoded)
		return false
	})
	return data, err
}
