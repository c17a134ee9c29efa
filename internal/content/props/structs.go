package props

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/parse/stream"
)

// structValue is tagValue for a StructProperty.
func (d *decoder) structValue(s *kaitai.Stream, p *Property, in owner) (err error) {
	name := p.Of.String()
	if layout := d.layoutOf(name); layout != nil && layout.size == int64(len(d.window)) {
		seek(s, position(s)-layout.size)
		p.Value, err = d.common(s, name)
		return err
	}
	field, needs := in.field(p.Name)
	declared := owner{field.Struct(), needs}
	if declared.Type != nil && declared.Name != name {
		declared.Type = nil
	}
	return d.declaredStruct(stream.Sub(s, d.window), p, declared)
}

func (d *decoder) declaredStruct(s *kaitai.Stream, p *Property, declared owner) error {
	one := Array{Count: 1}
	err := d.structs(s, &one, p.Of.String(), declared)
	if one.Elements == nil {
		p.Value, p.Needs = Raw(d.window), declared.missing()
		return err
	}
	p.Value = one.Elements[0]
	return nil
}

// missing names the class package that would complete the owner.
func (o owner) missing() string {
	if o.Type == nil {
		return o.needs
	}
	return o.Needs()
}

// structs reads the elements of a as structs that fill the rest of s, or leaves
// them nil. name and declared are their type, as far as it is known.
func (d *decoder) structs(s *kaitai.Stream, a *Array, name string, declared owner) (err error) {
	if layout := d.layoutOf(name); layout != nil && layout.size*int64(a.Count) == remaining(s) {
		return d.repeat(s, a, func() (any, error) { return d.common(s, name) })
	}
	// Nothing real shows whether a struct that is not binary has tags within one that is.
	for _, allBare := range []bool{false, true} {
		if declared.IsBinary() && a.Elements == nil && err == nil {
			err = d.attempt(s, a, func() (any, error) { return d.bareStruct(s, declared.Type, allBare) })
		}
	}
	if a.Elements != nil || err != nil {
		return err
	}
	start := position(s)
	var tags []int
	var ends []int64
	for len(tags) < a.Count {
		n, err := d.skim(s)
		if err != nil {
			return nil
		}
		tags, ends = append(tags, n), append(ends, position(s))
		if int64(len(tags)) > d.valuesLeft {
			return d.spendValues(len(tags))
		}
	}
	if remaining(s) > 0 || name == "" && slices.Max(tags) == 0 { // empty structs, or as many names that are all None
		return nil
	}
	seek(s, start)
	i := -1
	return d.repeat(s, a, func() (any, error) {
		i++
		if !d.wants(d.window[position(s):ends[i]]) {
			seek(s, ends[i])
			return nil, nil
		}
		fields, err := d.list(s, tags[i], declared)
		return Struct(fields), err
	})
}

// repeat gives a its elements, if all can be read.
func (d *decoder) repeat(s *kaitai.Stream, a *Array, next func() (any, error)) error {
	// A count that is wrong soon runs out of bytes, so it is spent only as it is used.
	elements, stored := make([]any, 0, min(a.Count, 1024)), [][]byte(nil)
	isOverLimit := int64(a.Count) > d.valuesLeft
	for range a.Count {
		start := position(s)
		element, err := next()
		if err == nil {
			err = d.spendValues(1)
		}
		if err != nil {
			return err
		}
		if isOverLimit {
			continue // it only remains to see whether they are of this type
		}
		elements = append(elements, element)
		if d.keepsBytes {
			stored = append(stored, d.since(s, start))
		}
	}
	a.Elements, a.stored = elements, stored
	return nil
}

// attempt is repeat for a type that the bytes may not have, since a class package
// can be of another version. Unless they fill s and are sound, it changes nothing.
func (d *decoder) attempt(s *kaitai.Stream, a *Array, next func() (any, error)) error {
	start, damage := position(s), d.damage
	d.damage = nil
	err := d.repeat(s, a, next)
	if err != nil || d.damage != nil || remaining(s) > 0 {
		a.Elements, a.stored = nil, nil
		seek(s, start)
	}
	d.damage = damage
	if isLimit(err) {
		return err
	}
	return nil
}

var errUntyped = errors.New("its type is not known")

// bareStruct reads a struct within an array or a binary struct.
func (d *decoder) bareStruct(s *kaitai.Stream, t *classes.Type, allBare bool) (any, error) {
	switch {
	case t == nil:
		return nil, errUntyped
	case d.layoutOf(t.Name) != nil:
		return d.common(s, t.Name)
	case !t.IsBinary() && !allBare:
		start := position(s)
		count, err := d.skim(s)
		if err != nil {
			return nil, err
		}
		seek(s, start)
		fields, err := d.list(s, count, owner{Type: t})
		return Struct(fields), err
	}
	layout := t.Layout(d.inClassDefault)
	fields := make(Struct, 0, min(len(layout), 64))
	for _, field := range layout {
		for i := range max(field.Count, 1) {
			p, start := declaredAs(field), position(s)
			p.ArrayIndex, p.isBare = uint32(i), true
			err := cmp.Or(d.spendValues(1), d.spendText(int64(len(p.Name.Text)+len(p.Type)+len(p.Of.Text))))
			if err == nil {
				p.Value, err = d.bare(s, field, allBare)
			}
			if err != nil {
				return nil, err
			}
			p.stored = d.since(s, start)
			fields = append(fields, p)
		}
	}
	if len(fields) == 0 {
		return nil, errUntyped
	}
	return fields, nil
}

// declaredAs returns a property without a value.
func declaredAs(field *classes.Field) Property {
	p := Property{Name: Name{Text: field.Name}, Type: field.Type, Of: Name{Text: field.EnumName()}}
	if t := field.Struct(); t != nil {
		p.Of.Text = t.Name
	}
	return p
}

// bare reads a value that has no tag.
func (d *decoder) bare(s *kaitai.Stream, field *classes.Field, allBare bool) (any, error) {
	if read := scalarReader(field.Type, field.EnumName() != ""); read != nil {
		value, err := read(d, s)
		if err != nil {
			return nil, err
		}
		return value, d.admit(value)
	}
	if err := d.checkDepth(); err != nil {
		return nil, err
	}
	d.path = append(d.path, Name{Text: field.Name})
	defer func() { d.path = d.path[:len(d.path)-1] }()
	element := field.Element()
	if element == nil {
		return d.bareStruct(s, field.Struct(), allBare)
	}
	var head gen.PccProperty_ArrayHead
	if err := head.Read(s, nil, d.root); err != nil {
		return nil, err
	}
	a, err := d.arrayOf(int(head.Count), element)
	switch start := position(s); {
	case err != nil:
		return nil, err
	case a.Count > 0 && element.Type == "ByteProperty" && element.EnumName() == "":
		a.Raw = d.window[start : start+int64(a.Count)] // the head has checked that they are there
		seek(s, start+int64(a.Count))
		return a, nil
	}
	return a, d.repeat(s, a, func() (any, error) { return d.bare(s, element, allBare) })
}
