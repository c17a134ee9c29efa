package templates

import (
	"fmt"
	"slices"
)

// A Role is what one byte of a value is for.
type Role uint8

// The roles. Where fields overlap, the later role in this list counts.
const (
	Padding    Role = iota
	BoolByte        // 0 or 1
	StringTail      // the bytes of a string field after its first
	AnyByte
	StringStart
	ArrayStart
)

// A ByteMap is a type laid out flat, to test many values against it quickly.
type ByteMap struct {
	// Roles has one for each byte up to the type's End.
	Roles []Role
	// Elements gives the element of the dynamic array at each offset.
	Elements map[int]*Type
	// Named counts the bytes that are not padding.
	Named int
}

// ByteMap takes a byte for each of the type's, so test the size first.
func (t *Type) ByteMap() *ByteMap {
	t.mapOnce.Do(func() {
		t.byteMap = &ByteMap{Roles: make([]Role, t.End), Elements: map[int]*Type{}}
		t.byteMap.add(t, 0)
	})
	return t.byteMap
}

func (m *ByteMap) add(t *Type, at int) {
	switch t.Kind {
	case Struct:
		for _, f := range t.Fields {
			m.add(f.Type, at+f.Offset)
		}
	case FixedArray:
		for i := range t.Count {
			m.add(t.Element, at+i*t.Element.Size)
		}
	case Bool:
		m.mark(at, 1, BoolByte)
	case String:
		m.mark(at, t.Size, StringTail)
		m.mark(at, 1, StringStart)
	case DynamicArray:
		m.mark(at, t.Size, AnyByte)
		m.mark(at, 1, ArrayStart)
		m.Elements[at] = t.Element
	default:
		m.mark(at, t.Size, AnyByte)
	}
}

func (m *ByteMap) mark(at, size int, role Role) {
	for i := at; i < at+size; i++ {
		if m.Roles[i] == Padding {
			m.Named++
		}
		m.Roles[i] = max(m.Roles[i], role)
	}
}

// IsLaidOutLike reports whether two types that fit a value have the same name, and values in the same places.
func (t *Type) IsLaidOutLike(other *Type) bool {
	return t == other || t.Name == other.Name && slices.Equal(t.ByteMap().Roles, other.ByteMap().Roles)
}

// PathAt names the value that holds the byte at an offset, as in ".jump.speeds[2]".
func (t *Type) PathAt(offset int) string {
	if t.Kind == FixedArray && t.Element.Size > 0 {
		return fmt.Sprintf("[%d]%s", offset/t.Element.Size, t.Element.PathAt(offset%t.Element.Size))
	}
	for _, f := range t.Fields {
		if f.Offset <= offset && offset < f.Offset+f.Type.Size {
			return "." + f.Name + f.Type.PathAt(offset-f.Offset)
		}
	}
	return ""
}
