package props

import (
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
)

// array reads the value of an ArrayProperty, whose declaration may be 0.
func (d *decoder) array(s *kaitai.Stream, value []byte, declaration Ref) (*Array, error) {
	var head gen.PccProperty_ArrayHead
	if err := head.Read(s, nil, d.root); err != nil {
		return nil, err
	}
	a, rest := &Array{Count: int(head.Count)}, Raw(value[position(s):])
	element, declaredType := d.elementOf(declaration)
	declaredStruct, structName := d.structOf(element)
	if err := d.spendText(int64(len(declaredType) + len(structName.Text))); err != nil {
		return nil, err
	}
	a.ElementType, a.Of = declaredType, structName
	var err error
	switch {
	case a.Count == 0:
		if len(rest) == 0 {
			a.Elements = []any{}
		}
	case declaredType == "StructProperty":
		a.Elements, err = d.structs(s, a.Count, structName.String(), declaredStruct)
	case declaredType == "":
		a.ElementType, a.Elements, err = d.evidentElements(s, a.Count)
	case declaredType != "ByteProperty" || len(rest) != a.Count: // plain bytes read best as they are
		if a.Elements, err = d.scalars(s, a.Count, declaredType, func(any) bool { return true }); a.Elements == nil {
			a.ElementType = "" // the declaration does not fit the bytes
		}
	}
	if a.Elements == nil {
		a.Raw = rest
	}
	return a, err
}

// evidentElements reads the two types whose bytes nothing else could pass for.
func (d *decoder) evidentElements(s *kaitai.Stream, count int) (elementType string, elements []any, err error) {
	start, size := position(s), remaining(s)
	if elements, err = d.structs(s, count, "", 0); elements != nil || err != nil {
		return "StructProperty", elements, err
	}
	seek(s, start)
	// Zeros would pass for empty strings, and the name with index 4 for one of three NULs.
	if size > 4*int64(count) {
		isText := func(v any) bool { return !strings.Contains(v.(string), "\x00") }
		if elements, err = d.scalars(s, count, "StrProperty", isText); elements != nil || err != nil {
			return "StrProperty", elements, err
		}
	}
	return "", nil, nil
}

// scalars reads count plausible values that fill the rest of s, or returns nil.
func (d *decoder) scalars(s *kaitai.Stream, count int, elementType string, plausible func(any) bool) ([]any, error) {
	read := scalarReader(elementType, remaining(s)/int64(count))
	if read == nil {
		return nil, nil
	}
	var values []any
	for len(values) < count {
		value, err := read(d, s)
		if err != nil || !plausible(value) {
			return nil, nil
		}
		if values = append(values, value); int64(len(values)) > d.valuesLeft {
			return nil, d.spendValues(len(values))
		}
	}
	if remaining(s) > 0 {
		return nil, nil
	}
	for _, value := range values {
		if err := d.admit(value); err != nil {
			return nil, err
		}
	}
	return values, d.spendValues(count)
}
