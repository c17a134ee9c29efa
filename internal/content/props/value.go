// Package props reads the tagged properties of Mass Effect exports, and prints
// them as text or JSON.
package props

import (
	"strconv"

	"example.com/kdump/decompress"
)

// An Export is what could be read of an export's properties.
type Export struct {
	*decompress.Member
	Properties []Property
	// End is where the list ends in the export's data, or -1 if that was not found.
	End int64
	// Err is the first damage. Properties then has what was readable despite it.
	Err error
}

// A Property is a tag with its value, or a field of an immutable struct.
type Property struct {
	Name       Name
	Type       string // as in "IntProperty"
	ArrayIndex uint32
	// Of is the name of the struct or the enum, where the tag gives one.
	Of Name
	// Value is a bool, an int64, a float32, a string, a Name, a Ref, a Delegate,
	// a Struct, an *Array or Raw.
	Value any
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

// A Struct is the fields of a struct, tagged or immutable.
type Struct []Property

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
}

// ElementSize returns the size of a raw array's elements, or 0 if its bytes do
// not divide evenly among them.
func (a *Array) ElementSize() int {
	if a.Count == 0 || len(a.Raw)%a.Count != 0 {
		return 0
	}
	return len(a.Raw) / a.Count
}

// Find returns the value of the first property with the given name, or nil.
func Find(properties []Property, name string) any {
	for _, p := range properties {
		if p.Name == (Name{Text: name}) {
			return p.Value
		}
	}
	return nil
}
