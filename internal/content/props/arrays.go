package props

import (
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/content/classes"
)

// array decodes the value of an ArrayProperty into p. Without the declaration of
// its elements, needs may name the class package that has it.
func (d *decoder) array(s *kaitai.Stream, p *Property, element *classes.Field, needs string) error {
	var head gen.PccProperty_ArrayHead
	if err := head.Read(s, nil, d.root); err != nil {
		return err
	}
	start := position(s)
	a, err := d.arrayOf(int(head.Count), element)
	if err != nil {
		return err
	}
	rest := Raw(d.window[start:])
	areBytes := a.ElementType == "ByteProperty" && len(rest) == a.Count // which read best as they are
	switch {
	case a.Count == 0 && len(rest) == 0:
		a.Elements = []any{}
		if element == nil && onlyOfObjects[p.Name.Text] {
			a.ElementType = "ObjectProperty"
		}
	case a.Count == 0 || areBytes:
	case element == nil:
		if err = d.usualElements(s, a, p.Name); a.Elements == nil && err == nil {
			err = d.evidentElements(s, a, needs)
		}
	default:
		err = d.declaredElements(s, a, element)
		if a.ElementType == "StructProperty" && a.Elements == nil {
			needs = element.Struct().Needs()
		}
		if a.Elements == nil && needs == "" && err == nil && (element.IsForeign || a.ElementType != "StructProperty") {
			a.ElementType, a.Of = "", Name{} // the declaration does not fit the bytes
			seek(s, start)
			err = d.evidentElements(s, a, "")
		}
	}
	if a.Elements == nil {
		a.Raw = rest
	}
	if a.Elements == nil && !areBytes {
		p.Needs = needs
	}
	p.Value = a
	return err
}

// arrayOf returns an array without elements, whose declaration may be nil.
func (d *decoder) arrayOf(count int, element *classes.Field) (*Array, error) {
	a := &Array{Count: count}
	if element != nil {
		a.ElementType = element.Type
	}
	if t := element.Struct(); t != nil {
		a.Of.Text = t.Name
	}
	return a, d.spendText(int64(len(a.ElementType) + len(a.Of.Text)))
}

// declaredElements reads what is declared, if that fills the rest of s.
func (d *decoder) declaredElements(s *kaitai.Stream, a *Array, element *classes.Field) error {
	switch {
	case a.ElementType == "StructProperty":
		return d.structs(s, a, a.Of.Text, owner{Type: element.Struct()})
	case element.IsForeign:
		return d.attempt(s, a, func() (any, error) { return d.bare(s, element, false) })
	}
	return d.scalars(s, a, a.ElementType, nil)
}

// usualElements reads the type that arrays of this name have, if the bytes are sound as that.
func (d *decoder) usualElements(s *kaitai.Stream, a *Array, name Name) error {
	usual := usualTypes[name.Text]
	if name.Text == "LookupTable" && remaining(s) > WordSize*int64(a.Count) { // that of a distribution of vectors
		usual = "RwVector3"
	}
	field, layout := &classes.Field{Type: usual}, d.layoutOf(usual)
	next := func() (any, error) { return d.bare(s, field, false) }
	switch {
	case layout != nil && layout.size*int64(a.Count) == remaining(s):
		next = func() (any, error) { return d.common(s, usual) }
	case layout != nil || usual == "" || remaining(s) > nameSize*int64(a.Count):
		return nil
	case usual == "ByteProperty": // values of an enum
		field.Type = "NameProperty"
	}
	err := d.attempt(s, a, next)
	if a.Elements != nil && layout != nil {
		a.ElementType, a.Of.Text = "StructProperty", usual
	} else if a.Elements != nil {
		a.ElementType = usual
	}
	return err
}

// evidentElements reads the two types whose bytes nothing else could pass for.
func (d *decoder) evidentElements(s *kaitai.Stream, a *Array, needs string) error {
	start, size := position(s), remaining(s)
	// Zeros would pass for empty strings, and the name with index 4 for one of three NULs.
	if size <= 4*int64(a.Count) {
		return nil
	}
	if err := d.structs(s, a, "", owner{needs: needs}); a.Elements != nil || err != nil {
		a.ElementType = "StructProperty"
		return err
	}
	seek(s, start)
	err := d.scalars(s, a, "StrProperty", func(text any) bool { return !strings.Contains(text.(string), "\x00") })
	if a.Elements != nil {
		a.ElementType = "StrProperty"
	}
	return err
}

// scalars reads the elements of a as values that fill the rest of s, or leaves them nil. plausible may be nil.
func (d *decoder) scalars(s *kaitai.Stream, a *Array, elementType string, plausible func(any) bool) error {
	read := scalarReader(elementType, remaining(s) > int64(a.Count))
	if read == nil {
		return nil
	}
	err := d.attempt(s, a, func() (any, error) {
		value, err := read(d, s)
		if err == nil && plausible != nil && !plausible(value) {
			err = errUntyped
		}
		return value, err
	})
	for i := 0; i < len(a.Elements) && err == nil; i++ {
		err = d.admit(a.Elements[i])
	}
	return err
}
