// Package templates reads the user's descriptions of the structs in Sonic's
// .rfl and .gedit members, which store neither names nor types. It knows the
// JSON of HedgeSet and the generated .bt files of 010 Editor.
package templates

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// The limits of a template. Real ones stay far below each.
const (
	maxFileSize   = 32 << 20
	maxStructSize = 1 << 30
	maxDepth      = 32
	// maxFields also counts a parent's fields in each struct that inherits them.
	maxFields = 1 << 20
)

// A Kind is a way to store a value.
type Kind uint8

// The kinds. An enum is an Int or a Uint with names.
const (
	Bool Kind = iota
	Int
	Uint
	Float
	String
	Reference // the id of a placed object
	Struct
	FixedArray
	DynamicArray
)

// A Type is the layout of a value. It does not change once its template is read.
type Type struct {
	Name string
	Kind Kind
	Size int
	// End is where the last value ends: Size without the padding after it.
	End int

	Enum    *Enum
	Fields  []Field
	Element *Type
	Count   int // of a FixedArray
	// IsVector marks a struct of floats that HSON writes as an array.
	IsVector bool

	alignment int
	depth     int
	numParts  int64 // itself and all below it, short of dynamic arrays

	mapOnce sync.Once
	byteMap *ByteMap
}

// A Field is a part of a struct.
type Field struct {
	Name        string
	Offset      int
	Type        *Type
	Description string
}

// IsRepeat reports whether an earlier field of the struct has the name that this one was given.
func (f Field) IsRepeat() bool { return strings.Contains(f.Name, "#") }

// A Template is what one file describes.
type Template struct {
	Path string
	// Root is the struct that a .bt file is for.
	Root *Type
	// HasHeader says that an .rfl of this game starts with a REF2 header.
	HasHeader bool
	Structs   map[string]*Type
	// Objects gives the parameters of each type of placed object.
	Objects map[string]*Type

	format string
}

func scalar(name string, kind Kind, size int) *Type {
	return &Type{Name: name, Kind: kind, Size: size, End: size, alignment: min(size, 8), numParts: 1}
}

var scalars = byName(
	scalar("bool", Bool, 1),
	scalar("int8", Int, 1), scalar("int16", Int, 2), scalar("int32", Int, 4), scalar("int64", Int, 8),
	scalar("uint8", Uint, 1), scalar("uint16", Uint, 2), scalar("uint32", Uint, 4), scalar("uint64", Uint, 8),
	scalar("float32", Float, 4), scalar("float64", Float, 8),
	scalar("string", String, 16), scalar("object_reference", Reference, 16),
)

// Scalar returns a type that no template needs to define, such as "float32", or nil.
func Scalar(name string) *Type { return scalars[name] }

func byName(types ...*Type) map[string]*Type {
	named := map[string]*Type{}
	for _, t := range types {
		named[t.Name] = t
	}
	return named
}

func dynamicArray(element *Type) *Type {
	t := scalar("array", DynamicArray, 32)
	t.Element = element
	return t
}

func fixedArray(element *Type, count int64) (*Type, error) {
	if count < 1 || count > maxStructSize/int64(max(element.Size, 1)) {
		return nil, fmt.Errorf("an array of %d elements is empty or over the limit of 1 GiB", count)
	}
	size := int(count) * element.Size
	t := &Type{Name: fmt.Sprintf("%s[%d]", element.Name, count), Kind: FixedArray, Element: element, Count: int(count),
		Size: size, End: size - element.Size + element.End,
		alignment: element.alignment, depth: element.depth + 1, numParts: 1 + count*element.numParts}
	return t, t.checkLimits()
}

// NewStruct returns a struct of the given size. Where names repeat, the second becomes "name#2".
func NewStruct(name string, size int64, fields ...Field) (*Type, error) {
	if size > maxStructSize {
		return nil, fmt.Errorf("%s has %d bytes, which is over the limit of 1 GiB", name, size)
	}
	t := &Type{Name: name, Kind: Struct, Size: int(size), Fields: slices.Clone(fields), alignment: 1, numParts: 1}
	uses := make(map[string]int, len(fields))
	for i := range t.Fields {
		f := &t.Fields[i]
		if f.Offset > t.Size-f.Type.Size {
			return nil, fmt.Errorf("%s has %d bytes, and its field %s ends after them", name, size, f.Name)
		}
		for stem := f.Name; uses[f.Name] > 0; {
			uses[stem]++
			f.Name = fmt.Sprintf("%s#%d", stem, uses[stem])
		}
		uses[f.Name]++
		t.End, t.depth = max(t.End, f.Offset+f.Type.End), max(t.depth, f.Type.depth+1)
		t.numParts += f.Type.numParts
	}
	return t, t.checkLimits()
}

// checkLimits keeps the work of walking a value in proportion to its bytes,
// which nested fields that overlap or are empty would not.
func (t *Type) checkLimits() error {
	switch {
	case t.depth > maxDepth:
		return fmt.Errorf("%s nests more than %d deep", t.Name, maxDepth)
	case t.numParts > maxDepth*int64(t.Size+2):
		return fmt.Errorf("%s has %d values in only %d bytes", t.Name, t.numParts, t.Size)
	}
	return nil
}

// An Enum names some values of an integer.
type Enum struct {
	// Names are in the template's order.
	Names []string

	values map[string]uint64
	names  map[uint64]string
}

// NewEnum returns a type that is stored as base, and has no names yet.
func NewEnum(name string, base *Type) (*Type, error) {
	if base == nil || base.Kind != Int && base.Kind != Uint {
		return nil, fmt.Errorf("the enum %s is not based on an integer type", name)
	}
	t := scalar(name, base.Kind, base.Size)
	t.Enum = &Enum{values: map[string]uint64{}, names: map[uint64]string{}}
	return t, nil
}

// AddName names a value of an enum that is being built. Of two names for one value, the first is shown.
func (t *Type) AddName(name string, value int64) {
	e, bits := t.Enum, uint64(value)&(1<<(8*t.Size)-1)
	if _, isTaken := e.values[name]; isTaken || name == "" {
		return
	}
	e.Names, e.values[name] = append(e.Names, name), bits
	if e.names[bits] == "" {
		e.names[bits] = name
	}
}

// Name returns the name of the stored bits, or "".
func (e *Enum) Name(bits uint64) string { return e.names[bits] }

// Bits returns what is stored for a name.
func (e *Enum) Bits(name string) (bits uint64, ok bool) {
	bits, ok = e.values[name]
	return bits, ok
}
