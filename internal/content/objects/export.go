package objects

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/write/draft"
)

var le = binary.LittleEndian

// An export is one taken apart, so that every name and object in it is known.
type export struct {
	in     *Package
	header draft.Header
	layout.Export
	layout.Contents
	// defaults are the values of a struct's definition.
	properties, defaults []props.Property
	// unlaid says why the binary data has no links, if it has no layout.
	unlaid error
}

// read fails for an export whose list of properties has no end.
func (p *Package) read(ctx context.Context, ref int32) (*export, error) {
	if ref <= 0 || !p.table.Has(ref) {
		return nil, fmt.Errorf("%s is no export of this package", p.describe(ref))
	}
	data, err := p.part(ref).Bytes(ctx)
	if err != nil {
		return nil, p.part(ref).Locate(err)
	}
	return p.parse(ctx, ref, data)
}

func (p *Package) parse(ctx context.Context, ref int32, data []byte) (e *export, err error) {
	m := p.Member(int(ref))
	e = &export{in: p, Export: layout.Export{Ref: ref, Data: data, Origin: m.Offset()}}
	if e.header, err = p.Header(ref); err != nil {
		return nil, err
	}
	if e.Contents, err = p.layout.Links(e.Export); errors.Is(err, layout.ErrNoLayout) {
		e.unlaid, err = err, nil
	}
	// A reference out of range does not stop the reading, and a damaged value is kept raw.
	listOf := func(tags *props.Export) ([]props.Property, error) {
		if tags.End < 0 || errors.Is(tags.Err, fault.ErrLimit) {
			return nil, tags.Err
		}
		return tags.Properties, nil
	}
	if err == nil && e.Count > 0 {
		e.properties, err = listOf(p.tags.Read(ctx, m, data))
	}
	if err == nil && e.Defaults > 0 {
		e.defaults, err = listOf(p.tags.ReadDefaults(m, data, e.Defaults))
	}
	return e, p.Part(m).Locate(err)
}

// binary is the range of the binary data, up to a struct's defaults.
func (e *export) binary() schema.Range {
	return schema.Range{Start: e.End, End: cmp.Or(e.Defaults, int64(len(e.Data)))}
}

// objects returns those that the header and the data refer to, some more than once.
func (e *export) objects() []int32 {
	refs := []int32{e.header.Class, e.header.Super, e.header.Archetype}
	for _, c := range e.header.Components {
		refs = append(refs, c.Export)
	}
	for _, link := range e.Links {
		if link.Kind == layout.Object {
			refs = append(refs, int32(link.Value))
		}
	}
	mapObjects(props.Struct(slices.Concat(e.properties, e.defaults)), func(ref int32) int32 {
		refs = append(refs, ref)
		return ref
	})
	return slices.DeleteFunc(refs, func(ref int32) bool { return ref == 0 })
}

// mapObjects returns a copy of a value in which each reference is what change makes of it.
func mapObjects(value any, change func(int32) int32) any {
	switch v := value.(type) {
	case props.Ref:
		return props.Ref(change(int32(v)))
	case props.Delegate:
		v.Object = props.Ref(change(int32(v.Object)))
		return v
	case props.Struct:
		fields := slices.Clone(v)
		for i := range fields {
			fields[i].Value = mapObjects(fields[i].Value, change)
		}
		return fields
	case *props.Array:
		array := *v
		array.Elements = slices.Clone(v.Elements)
		for i, element := range array.Elements {
			array.Elements[i] = mapObjects(element, change)
		}
		return &array
	}
	return value
}

// An unknown is bytes of an export that may hide the numbers of names and objects.
type unknown struct {
	bytes []byte
	// why names the place, and has the class package that would help as its way out.
	why error
	// isSuspect marks what is as likely as not to hold references.
	isSuspect bool
}

// unknowns returns the values without a type, and binary data without a layout.
func (e *export) unknowns() (found []unknown) {
	var visit func(path []string, p props.Property)
	visit = func(path []string, p props.Property) {
		var raw []byte
		what, isSuspect := "value", false
		switch v := p.Value.(type) {
		case props.Raw:
			raw = v
		case props.Struct:
			for _, field := range v {
				visit(append(path, field.Label()), field)
			}
		case *props.Array:
			for _, element := range v.Elements {
				visit(path, props.Property{Value: element})
			}
			if v.Elements == nil && len(v.Raw) >= layout.LinkSize*v.Count {
				raw, what, isSuspect = v.Raw, "array", v.ElementSize() == layout.LinkSize
			}
		}
		if len(raw) >= layout.LinkSize {
			why := fmt.Errorf("the %s %.200s cannot be typed", what, strings.Join(path, "."))
			if p.Needs != "" {
				why = fault.WithOption(why, "game DIR", "would type it, if it has "+p.Needs)
			}
			found = append(found, unknown{raw, why, isSuspect})
		}
	}
	visit(nil, props.Property{Value: props.Struct(slices.Concat(e.properties, e.defaults))})
	if e.unlaid != nil {
		found = append(found, unknown{e.Data[e.End:], fault.From(e.unlaid).Err, true})
	}
	return found
}

// holds reports whether any four bytes are a number that passes a test. Nothing aligns them.
func holds(data []byte, test func(n int32) bool) bool {
	for ; len(data) >= layout.LinkSize; data = data[1:] {
		if test(int32(le.Uint32(data))) {
			return true
		}
	}
	return false
}

// object returns the value of an object property, or 0.
func (e *export) object(name string) int32 {
	ref, _ := props.Find(e.properties, name).(props.Ref)
	return int32(ref)
}

// list returns the objects in an array property, which may be absent.
func (e *export) list(name string) (refs []int32, _ error) {
	array, _ := props.Find(e.properties, name).(*props.Array)
	for i := 0; array != nil && i < array.Count; i++ {
		var ref props.Ref
		isObject := i < len(array.Elements)
		if isObject {
			ref, isObject = array.Elements[i].(props.Ref)
		}
		if !isObject {
			return nil, fmt.Errorf("%s of %s is no list of objects", name, e.in.describe(e.Ref))
		}
		refs = append(refs, int32(ref))
	}
	return refs, nil
}

func (e *export) setList(name string, refs []int32) {
	array := &props.Array{Count: len(refs), ElementType: "ObjectProperty", Elements: make([]any, len(refs))}
	for i, ref := range refs {
		array.Elements[i] = props.Ref(ref)
	}
	e.set(name, "ArrayProperty", array)
}

// set gives a property a value, and adds it if need be.
func (e *export) set(name, propertyType string, value any) {
	i := slices.IndexFunc(e.properties, func(p props.Property) bool { return p.Name == props.Name{Text: name} })
	if i < 0 {
		i, e.properties = len(e.properties), append(e.properties, props.Property{Name: props.Name{Text: name}, Type: propertyType})
	}
	e.properties[i].Value = value
}

// storeProperties writes the properties as they now are between the export's prefix and its binary data.
func (e *export) storeProperties() error {
	if e.End <= e.Start {
		return fmt.Errorf("%s has no properties", e.in.describe(e.Ref))
	}
	e.in.part(e.Ref).Store(slices.Concat(e.Data[:e.Start], e.in.tags.Encode(e.properties), e.Data[e.End:]))
	return nil
}
