package props

import (
	"context"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/parse/stream"
)

// declarations are the fields that the package's own classes and structs
// declare. Each is an export within its owner, of the class that its tags name.
// That of an array has one within it, which declares the elements.
type declarations struct {
	fields   map[field]Ref
	elements map[Ref]Ref // of an ArrayProperty
	structs  map[Ref]Ref // the type of a StructProperty
}

type field struct {
	owner  Ref
	name   uint32
	number int32
}

func (r *Reader) readDeclarations(ctx context.Context) *declarations {
	d := &declarations{map[field]Ref{}, map[Ref]Ref{}, map[Ref]Ref{}}
	members := r.archive.Members()
	var structFields []*decompress.Member
	for i := range members {
		entry := r.entry(Ref(i + 1))
		ref, owner, class := Ref(i+1), Ref(entry.Outer), members[i].Class
		if owner <= 0 || !r.isObject(owner) {
			continue
		}
		if members[owner-1].Class == "ArrayProperty" {
			d.elements[owner] = ref
		} else if class == "ArrayProperty" || class == "StructProperty" {
			d.fields[field{owner, entry.NameIndex, entry.NameNumber}] = ref
		}
		if class == "StructProperty" {
			structFields = append(structFields, members[i])
		}
	}
	// A declaration that cannot be read only leaves a type unknown.
	_ = exports.Each(ctx, r.archive, r.limits, structFields, func(m *decompress.Member, data []byte, _ error) error {
		declaration := gen.NewPccProperty_StructDeclaration()
		if declaration.Read(stream.FromBytes(data, stream.Options{}), nil, r.root) != nil {
			return nil
		}
		if ref, err := declaration.StructRef(); err == nil && r.isObject(Ref(ref)) && (ref < 0 || members[ref-1].Class == "ScriptStruct") {
			d.structs[Ref(m.Index)] = Ref(ref)
		}
		return nil
	})
	return d
}

// declarationOf looks for a field in a class or struct and in its ancestors, as
// far as they are exports. It returns 0 if there is none.
func (r *Reader) declarationOf(owner Ref, name *gen.PccProperty_NameRef) Ref {
	for depth := int64(0); owner > 0 && r.isObject(owner) && depth < r.limits.Depth; depth++ {
		if ref := r.declared.fields[field{owner, name.Index, name.Number}]; ref != 0 {
			return ref
		}
		owner = Ref(r.entry(owner).Super)
	}
	return 0
}

// structOf returns the struct that a declaration gives as its type, if any.
func (r *Reader) structOf(declaration Ref) (ref Ref, name Name) {
	if declaration == 0 {
		return 0, Name{}
	}
	if ref = r.declared.structs[declaration]; ref != 0 {
		name, _ = r.nameAndOuter(ref)
	}
	return ref, name
}

// elementOf returns the declaration of an array's elements and their type, if any.
func (r *Reader) elementOf(array Ref) (declaration Ref, elementType string) {
	if array == 0 {
		return 0, ""
	}
	if declaration = r.declared.elements[array]; declaration != 0 {
		elementType = r.archive.Members()[declaration-1].Class
	}
	return declaration, elementType
}
