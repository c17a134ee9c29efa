package schema

import "golang.org/x/text/encoding"

// A Role is what a field is to a document, which has values and no layout.
type Role uint8

// The roles.
const (
	// Value may be changed.
	Value Role = iota
	// Shaping is a value on which the layout depends.
	Shaping
	// ReadOnly is -kdump-read-only: it must agree with other values, and changes only when they are merged.
	ReadOnly
	// Storage is an offset, a length, a count, or marked -kdump-storage. It follows from the values.
	Storage
	// Rest is not shown either, but does not follow from anything: a magic, a field
	// without an id, or an offset or a length that the spec makes no use of.
	Rest
)

// An Order is the order of a number's bytes, or of its bits.
type Order uint8

// The orders.
const (
	LittleEndian Order = iota
	BigEndian
	// OwnersOrder is chosen while the file is read. See [Type.IsBigEndian].
	OwnersOrder
)

// A Coding is how a leaf is stored, which is enough to write another value there.
type Coding struct {
	Number byte // the letter of its type: 'u', 's', 'f', or 'b' for bits; else 0
	Order  Order
	Bits   int // the width of a bit field

	Encoding   encoding.Encoding // of a string, or nil if Go has its bytes as they are
	Terminator string
	Pad        string
}

// A Measure is the sibling that gives a field's size or count, and serves nothing else.
type Measure struct {
	Field string
	Unit  int64 // the bytes or items for each that it counts
}
