package props

import (
	"slices"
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
	rest, keepsRaw := Raw(d.window[start:]), false
	areBytes := a.ElementType == "ByteProperty" && len(rest) == a.Count // which read best as they are
	switch {
	case a.Count == 0 && len(rest) == 0:
		a.Elements = []any{}
	case a.Count == 0 || areBytes:
	case element == nil:
		err = d.evidentElements(s, a, needs)
	default:
		keepsRaw, err = d.declaredElements(s, a, element)
		if a.ElementType == "StructProperty" && a.Elements == nil {
			needs = element.Struct().Needs()
		}
		if a.Elements == nil && needs == "" && err == nil && (element.IsForeign || a.ElementType != "StructProperty") {
			a.ElementType, a.Of = "", Name{} // the declaration does not fit the bytes
			seek(s, start)
			err = d.evidentElements(s, a, "")
		}
	}
	if a.Elements == nil || keepsRaw && !d.inRaw {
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

// declaredElements reads what is declared, if that fills the rest of s. keepsRaw says
// that the package's own fields and the common layouts would not have told as much.
func (d *decoder) declaredElements(s *kaitai.Stream, a *Array, element *classes.Field) (keepsRaw bool, err error) {
	size := remaining(s)
	if a.ElementType == "StructProperty" {
		keepsRaw, err = d.structs(s, a, a.Of.Text, owner{Type: element.Struct()})
	} else if element.IsForeign {
		err = d.attempt(s, a, func(int) (any, error) { return d.bare(s, element, false) })
	} else {
		err = d.scalars(s, a, a.ElementType, func(any) bool { return true })
	}
	return a.Elements != nil && (keepsRaw || element.IsForeign && !areEvident(a, size)), err
}

// areEvident reports whether evidentElements would have found the elements too.
func areEvident(a *Array, size int64) bool {
	if a.ElementType == "StrProperty" {
		return size > 4*int64(a.Count) && !slices.ContainsFunc(a.Elements, hasNUL)
	}
	return slices.ContainsFunc(a.Elements, func(element any) bool {
		fields, _ := element.(Struct)
		return len(fields) > 0 && !fields.IsBinary()
	})
}

func hasNUL(text any) bool { return strings.Contains(text.(string), "\x00") }

// evidentElements reads the two types whose bytes nothing else could pass for.
func (d *decoder) evidentElements(s *kaitai.Stream, a *Array, needs string) error {
	start, size := position(s), remaining(s)
	// Zeros would pass for empty strings, and the name with index 4 for one of three NULs.
	if size <= 4*int64(a.Count) {
		return nil
	}
	if _, err := d.structs(s, a, "", owner{needs: needs}); a.Elements != nil || err != nil {
		a.ElementType = "StructProperty"
		return err
	}
	seek(s, start)
	err := d.scalars(s, a, "StrProperty", func(text any) bool { return !hasNUL(text) })
	if a.Elements != nil {
		a.ElementType = "StrProperty"
	}
	return err
}

// scalars reads the elements of a as plausible values that fill the rest of s, or leaves them nil.
func (d *decoder) scalars(s *kaitai.Stream, a *Array, elementType string, plausible func(any) bool) error {
	read := scalarReader(elementType, remaining(s) > int64(a.Count))
	if read == nil {
		return nil
	}
	err := d.attempt(s, a, func(int) (any, error) {
		value, err := read(d, s)
		if err == nil && !plausible(value) {
			err = errUntyped
		}
		return value, err
	})
	for i := 0; i < len(a.Elements) && err == nil; i++ {
		err = d.admit(a.Elements[i])
	}
	return err
}
