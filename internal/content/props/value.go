// Package props reads and changes the tagged properties of Mass Effect exports.
//
// A Reader decodes them into values, typed by package classes, and a Node shows those
// as a document. An edit becomes a given (given.go); a builder makes new values from
// that and the old ones (build*.go); and an encoder turns them into bytes.
package props

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
)

// An Export is what could be read of an export's properties.
type Export struct {
	*decompress.Member
	Properties []Property
	// Objects resolves the references among them.
	Objects *Objects
	// Data is all the export's bytes.
	Data []byte
	Bounds
	// Err is the first damage. Properties then has what was readable despite it.
	Err error

	reader *Reader
	line   func(id int32) (text string, ok bool) // may be nil
}

// A Property is a tag with its value, or a field of a binary struct.
type Property struct {
	Name       Name
	Type       string // as in "IntProperty"
	ArrayIndex uint32
	isBare     bool // a field of a binary struct, which has no tag
	// Of is the name of the struct or the enum, where the tag gives one.
	Of Name
	// Value is a bool, an int64, a float32, a string, a Name, a Ref, a Delegate,
	// a Struct, an *Array or Raw.
	Value any
	// Needs names the class package that would type a value that is raw.
	Needs string

	// stored is its bytes, tag and all, when it was read for editing. What an edit
	// leaves alone is written from these.
	stored []byte
}

// TypeName gives "Int" for an IntProperty, and a struct or an enum by its own name.
func (p Property) TypeName() string {
	return cmp.Or(p.Of.String(), strings.TrimSuffix(p.Type, "Property"))
}

// A Name is a text of the name table with an instance number. It is joined only
// for printing, since any number of names may share one long text.
type Name struct {
	Text   string
	Number int32
}

func (n Name) String() string {
	if n.Number == 0 {
		return n.Text
	}
	return n.Text + "_" + strconv.FormatInt(int64(n.Number)-1, 10)
}

// A Ref is 0 for nothing, n for the nth export and -n for the nth import.
type Ref int32

// A Delegate is a function of an object.
type Delegate struct {
	Object   Ref
	Function Name
}

// A Struct is the fields of a struct, tagged or binary.
type Struct []Property

// IsBinary reports whether the fields are stored without tags.
func (s Struct) IsBinary() bool { return len(s) > 0 && s[0].isBare }

// Raw is a value of unknown layout, or a damaged one.
type Raw []byte

// An Array has Elements if their type is certain and they are not plain bytes,
// and otherwise Raw.
type Array struct {
	Count       int
	ElementType string // empty if it is unknown
	Of          Name   // the elements' struct, if a declaration names it
	Elements    []any  // as Property.Value
	Raw         Raw

	stored [][]byte // of each element; see Property
}

// Raw elements of WordSize are also shown as numbers: most are references or
// ids, and nobody wants to reverse their bytes by hand.
const WordSize = 4

// A name is stored as its index and its number.
const nameSize = 2 * WordSize

// Word returns the ith four bytes as a number.
func (r Raw) Word(i int) int64 { return int64(int32(binary.LittleEndian.Uint32(r[i*WordSize:]))) }

// Holds reports whether any four bytes are the number n.
func (r Raw) Holds(n int32) bool {
	return bytes.Contains(r, binary.LittleEndian.AppendUint32(make([]byte, 0, WordSize), uint32(n)))
}

// ElementSize returns the size of a raw array's elements, or 0 if its bytes do
// not divide evenly among them.
func (a *Array) ElementSize() int {
	if a.Count == 0 || len(a.Raw)%a.Count != 0 {
		return 0
	}
	return len(a.Raw) / a.Count
}

// chunks cuts a raw array into its elements, if its bytes divide evenly.
func (a *Array) chunks() (elements []any) {
	if size := a.ElementSize(); size > 0 {
		for data := range slices.Chunk(a.Raw, size) {
			elements = append(elements, data)
		}
	}
	return elements
}

// Find returns the value of the property with the given name, or nil. Of several the last counts, as in the game.
func Find(properties []Property, name string) any {
	for _, p := range slices.Backward(properties) {
		if p.Name.Number == 0 && p.ArrayIndex == 0 && strings.EqualFold(p.Name.Text, name) {
			return p.Value
		}
	}
	return nil
}
