// Package schema describes the generated types at run time, so that the tree
// can walk any of them. ksygen writes the descriptors from the specs, and
// package gen registers them.
package schema

import (
	"reflect"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
)

// Type describes a spec's top level or one of its types.
type Type struct {
	ID     string // the spec's id, or SPEC.TYPE
	Doc    string
	Fields []Field // seq, then instances, in the spec's order
	Label  string  // -kdump-label, or else -webide-representation
	Title  string  // -kdump-title: the field whose target names a value
	Path   *Path   // -kdump-path
	Inline bool    // -kdump-inline: in a document, its fields are those of its parent
	Member *Member // nil unless it is the top level of a member's spec

	// HasFileOffsets says that a field at or below it has a Ref.File.
	HasFileOffsets bool

	// Parse reads a value, which is partial after an error. It is nil if the
	// type takes params.
	Parse func(*kaitai.Stream) (any, error)
	// ParseWith is Parse for the top level of a spec that takes params.
	ParseWith func(*kaitai.Stream, Args) (any, error)
	// IsBigEndian is set if the file chooses the byte order.
	IsBigEndian func(value any) bool
	// Marks returns what was recorded while the value was read, or nil.
	Marks func(value any) *Marks
}

// Field describes a seq field or an instance.
type Field struct {
	ID          string
	Doc         string
	OrigID      string // -orig-id: its name in the notes that the spec was written from
	Computed    bool   // has no bytes of its own
	Conditional bool   // has an if
	Reaches     bool   // a field below it reads at a position of its own
	List        *List  // nil unless it repeats
	Payload     bool   // -kdump-payload: bulk bytes that stay where they are
	Format      string // -kdump-format: "hex", "guid", "bool" or ""
	Expects     string // -kdump-expects: its valid check, in words
	Ref         *Ref   // -kdump-ref
	ShownIf     string // -kdump-shown-if: its value's field that says whether it means anything

	Role    Role
	Coding  Coding
	Bulk    bool    // -kdump-payload, even on a record or a list: a document has it as one value
	Inline  bool    // -kdump-inline
	Sized   bool    // has a size of its own, whatever it holds
	SizedBy Measure // of that size
	ToEnd   bool    // size-eos
	Process string  // the name of its process, by which its value differs from its bytes

	Whole bool // -kdump-whole: only one mod may change its parts

	Switches bool // its type is a switch

	// Load evaluates an instance anew. It is nil for a seq field.
	Load func(owner any) error
	// Fetch is Load, unless the instance has been evaluated.
	Fetch func(owner any) error
	// Value returns what has been read into the field, even in part.
	Value func(owner any) any
}

// List describes a field that repeats.
type List struct {
	ItemSize   int64 // of every item, or -1 if they may differ
	ToEnd      bool  // repeat: eos
	Used       bool  // an expression of the spec refers to it, so its items must be kept
	MayBeEmpty bool  // an item may take no bytes
	CountedBy  Measure
	Key        string // -kdump-key: the field that names an item, or "_" if the items are a set
	// Read reads one item at the stream's position.
	Read func(owner any, s *kaitai.Stream, item *Item) error
}

// Item is the arguments and the results of [List.Read].
type Item struct {
	Index int
	Keep  bool // also append the value to the owner's list
	Spare any  // an earlier value, which may be overwritten to save an allocation

	Value any  // partial after an error, or nil
	Last  bool // the condition of repeat-until is met
}

// Ref says what an integer points to: an element of a list in the nearest
// enclosing value that has one, or a value at an offset of another layer.
type Ref struct {
	List     string
	Negative string // if set, n and -n are the nth of List and of Negative, from 1

	Layer string
	Type  string // within the layer's spec, or "" for no more than a byte

	// From is where in its own layer a pointer counts from, if not from the start. A pointer of 0 leads nowhere.
	From int64

	// File marks an offset from the start of the file, which changes when the data moves.
	// "end" leads to the end of the record that holds it, and "next" to just past itself.
	File string
}

// Path says that a value is named by the chain of values that contain it.
type Path struct {
	Outer     string // the field that refers to the next one out
	Name      string // the field that gives this one's part
	Separator string
}

// Index returns the position of a field in t.Fields, or -1.
func (t *Type) Index(id string) int {
	for i := range t.Fields {
		if t.Fields[i].ID == id {
			return i
		}
	}
	return -1
}

var (
	byID     = map[string]*Type{}
	byGoType = map[reflect.Type]*Type{}
	enums    = map[reflect.Type]map[int64]string{}
)

// Register makes t the descriptor of *T. Call it only from init.
func Register[T any](t *Type) {
	byID[t.ID] = t
	if t.Member != nil {
		registerMember(t)
	}
	byGoType[reflect.TypeFor[*T]()] = t
}

// RegisterEnum names the values of T. Call it only from init.
func RegisterEnum[T any](names map[int64]string) { enums[reflect.TypeFor[T]()] = names }

// EnumOf returns the names of all values of value's type, or nil if it is no enum.
func EnumOf(value any) map[int64]string { return enums[reflect.TypeOf(value)] }

// Lookup returns the type with the given ID, or nil.
func Lookup(id string) *Type { return byID[id] }

// Of returns the descriptor of a generated value, or nil for any other value.
func Of(value any) *Type { return byGoType[reflect.TypeOf(value)] }
