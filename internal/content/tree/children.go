package tree

import (
	"iter"
	"reflect"
	"strconv"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
)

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
	child.span, child.hasSpan = mark.Range, mark.Read && !field.Computed && !n.isInflated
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
	child.holding(field.Value(n.value))
	if field.ShownIf != "" && child.failed == nil {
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
	child.isInflated = n.isInflated || field.Process == "zlib" && (field.List == nil || index >= 0)
	if n.flaw != nil {
		child.flaw = n.flaw.below[child.Key()]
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
	n.list, _ = value.(list)
	if n.list == nil {
		n.typ = typeOf(value)
	} else if n.flaw != nil {
		n.list.FindDamage() // so that it ends where it did when the flaw was found
	}
	return n
}
