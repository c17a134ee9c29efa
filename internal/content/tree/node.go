package tree

import (
	"iter"
	"reflect"
	"strconv"

	"example.com/kdump/internal/base/fault"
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

	span    Range
	hasSpan bool
	depth   int32
	hops    int32 // the pointers that were followed to get here

	failed error // why parsing stopped in this field
	flaw   *flaw // set on the nodes that lead to the layer's flaw
}

// list is the items of a list: a *stream.Items, or a *placedList.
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

// Len returns the number of children.
func (n *Node) Len() (count int) {
	if n.list != nil {
		return n.list.Len()
	}
	for range n.Children() {
		count++
	}
	return count
}

// Children yields the items of a list, or the fields that a record has, up to
// where parsing stopped.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for i := 0; i < n.places(); i++ {
			if child := n.childAt(i); child != nil && (!yield(child) || child.halts()) {
				return
			}
		}
	}
}

// Page returns the children [from, to), or as many of them as there are.
func (n *Node) Page(from, to int) (page []*Node) {
	if n.list != nil {
		for i := max(from, 0); i < min(to, n.Len()); i++ {
			if item := n.Item(i); item != nil {
				page = append(page, item)
			}
		}
		return page
	}
	i := 0
	for child := range n.Children() {
		if i >= from && i < to {
			page = append(page, child)
		}
		i++
	}
	return page
}

// Child returns the field or item with the given key, or nil.
func (n *Node) Child(key string) *Node {
	if i := n.placeOf(key); i >= 0 {
		return n.childAt(i)
	}
	return nil
}

// places counts a list's items, or the fields that a record may have.
func (n *Node) places() int {
	switch {
	case n.list != nil:
		return n.list.Len()
	case n.typ != nil:
		return len(n.typ.Fields)
	}
	return 0
}

// placeOf returns a negative number for a key that fits no place.
func (n *Node) placeOf(key string) int {
	if n.typ != nil {
		return n.typ.Index(key)
	}
	if i, err := strconv.Atoi(key); err == nil && n.list != nil {
		return i
	}
	return -1
}

func (n *Node) childAt(place int) *Node {
	if n.list != nil {
		return n.Item(place)
	}
	return n.fieldAt(place)
}

// Item returns an item of a list, or nil.
func (n *Node) Item(i int) *Node {
	if n.list == nil || i < 0 || i >= n.list.Len() {
		return nil
	}
	value, ok := n.list.Item(i)
	if !ok {
		return nil
	}
	item := n.newChild(n.field, i)
	item.span, item.hasSpan = n.list.Range(i, i+1), n.hasSpan
	return item.holding(value)
}

// fieldAt returns nil for a field that the record does not have.
func (n *Node) fieldAt(i int) *Node {
	field, marks := &n.typ.Fields[i], n.typ.Marks(n.value)
	if field.Load != nil && (marks == nil || !marks.Fields[i].Read && !marks.Fields[i].Failed) {
		if n.isPartial(marks) {
			return nil
		}
		_ = field.Load(n.value) // the marks keep the error
		marks = n.typ.Marks(n.value)
	}
	var mark schema.Mark
	if marks != nil {
		mark = marks.Fields[i]
	}
	if !mark.Read && !mark.Failed && (!field.Computed || field.Conditional) {
		return nil
	}
	child := n.newChild(field, -1)
	child.span, child.hasSpan = mark.Range, mark.Read && !field.Computed
	if mark.Failed {
		child.failed = marks.Errors[i]
	}
	switch {
	case field.List != nil:
		return child.holding(listIn(marks, i, mark.Start))
	case mark.Failed && !mark.Read:
		return child.holding(nil)
	case field.Payload:
		return child.holding([]byte(nil))
	}
	if child.holding(field.Value(n.value)); field.ShownIf != "" && child.failed == nil {
		if test := child.Child(field.ShownIf); test != nil && test.value == false {
			return nil
		}
	}
	return child
}

// listIn returns the list that a parser left in a field's marks.
func listIn(marks *schema.Marks, field int, start int64) list {
	if marks != nil && marks.Lazy != nil && marks.Lazy[field] != nil {
		return marks.Lazy[field].(list)
	}
	return &placedList{start: start}
}

// isPartial reports whether the seq broke off, so that instances lack their inputs.
func (n *Node) isPartial(marks *schema.Marks) bool {
	if marks != nil {
		for i := range marks.Errors {
			if n.typ.Fields[i].Load == nil {
				return true
			}
		}
	}
	return false
}

func (n *Node) newChild(field *schema.Field, index int) *Node {
	child := &Node{Layer: n.Layer, Parent: n, Index: index, field: field, depth: n.depth + 1, hops: n.hops}
	if n.flaw != nil && int(n.depth) < len(n.flaw.path) && n.flaw.path[n.depth] == child.Key() {
		child.flaw = n.flaw
	}
	return child
}

// holding completes a new child.
func (n *Node) holding(value any) *Node {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer {
		n.value = value
		return n
	}
	if v.IsNil() {
		return n
	}
	if n.Index < 0 && n.IsInstance() {
		n.hops++
	}
	if limit := n.Layer.limits.Depth; int64(n.hops) > limit {
		n.failed = fault.At(fault.OverLimit("depth", limit, "its pointers lead %d deep", n.hops), n.Key(), -1)
		return n
	}
	n.value = value
	if n.list, _ = value.(list); n.list == nil {
		n.typ = typeOf(value)
	} else if n.flaw != nil {
		n.list.FindDamage() // so that it ends where it did when the flaw was found
	}
	return n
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
