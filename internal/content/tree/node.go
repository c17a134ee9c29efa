package tree

import (
	"reflect"
	"strconv"

	"example.com/kdump/internal/parse/schema"
)

// A Node is a value with its place: a layer's root, a field, or an item of a
// list. It is a record, which has fields, or a list, or a leaf.
type Node struct {
	Layer  *Layer
	Parent *Node // nil at the root
	Index  int   // of an item, else -1

	field *schema.Field // nil at the root; an item shares its list's
	value any           // nil if nothing could be read
	typ   *schema.Type  // of a record
	list  list          // of a list

	span       Range
	hasSpan    bool
	isInflated bool // its parts lie in no bytes of the layer
	depth      int32
	hops       int32 // the pointers that were followed to get here

	failed error // why parsing stopped in this field
	flaw   *flaw // set on the nodes that lead to a marked fault
}

// list is the items of a list: a *stream.Items, a *placedList or a *memberList.
type list interface {
	Len() int
	Range(from, to int) Range
	Item(i int) (value any, ok bool)
	FindDamage()
	Err() error
}

func (n *Node) IsRecord() bool { return n.typ != nil }
func (n *Node) IsList() bool   { return n.list != nil }
func (n *Node) IsLeaf() bool   { return n.typ == nil && n.list == nil }

// IsPayload tells a leaf of bulk bytes, which has a range but no Value.
func (n *Node) IsPayload() bool { return n.IsLeaf() && n.hasSpan && n.field.Payload }

// IsInstance tells a field that is computed or lies elsewhere, and so is not within its parent's range.
func (n *Node) IsInstance() bool { return n.field != nil && n.field.Load != nil }

// Key returns a field's id or an item's index. The root's is its layer's name.
func (n *Node) Key() string {
	switch {
	case n.Parent == nil:
		return n.Layer.Name
	case n.Index >= 0:
		return strconv.Itoa(n.Index)
	}
	return n.field.ID
}

// Type returns the id of a record's type, as in "pcc_package.export_entry".
func (n *Node) Type() string {
	if n.typ == nil {
		return ""
	}
	return n.typ.ID
}

// Doc returns what the spec says of the field or, failing that, of its type.
func (n *Node) Doc() string {
	if n.field != nil && n.field.Doc != "" && (n.Index < 0 || n.typ == nil) {
		return n.field.Doc
	}
	if n.typ != nil {
		return n.typ.Doc
	}
	return ""
}

// OrigID returns the field's name in the notes that its spec was written from, if that differs.
func (n *Node) OrigID() string {
	if n.field == nil || n.Index >= 0 {
		return ""
	}
	return n.field.OrigID
}

// Range returns the node's bytes. A computed field has none.
func (n *Node) Range() (r Range, ok bool) {
	if n.hasSpan && n.list != nil {
		return n.list.Range(0, n.list.Len()), true
	}
	return n.span, n.hasSpan
}

// Value returns a leaf's number, bool, string or bytes. It is nil if they could not be read.
func (n *Node) Value() any {
	if !n.IsLeaf() || n.IsPayload() {
		return nil
	}
	return n.value
}

// integer returns the value of an integer field, or of one that is an enum.
func (n *Node) integer() (int64, bool) {
	switch v := reflect.ValueOf(n.value); {
	case v.CanInt():
		return v.Int(), true
	case v.CanUint():
		return int64(v.Uint()), true
	}
	return 0, false
}
