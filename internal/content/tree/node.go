package tree

import (
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/parse/schema"
)

// A node is a parsed value with its place: a layer's top level, a field, or an
// item of a list. Nodes are made as they are visited, and not kept.
type node struct {
	parent *node
	field  *schema.Field // nil at the top; an item shares its list's
	index  int           // of an item, else -1
	value  any           // nil if nothing could be read
	typ    *schema.Type  // set if value has fields

	span    schema.Range
	hasSpan bool
	items   []schema.Range // of a list
	failed  error          // why parsing stopped in this field

	flaw *flaw // set on the nodes that lead to the layer's flaw
	step int   // how much of the flaw's path leads here
}

// A flaw is the field at which a layer is damaged.
type flaw struct {
	path  []string
	err   error
	halts bool // nothing after it is shown
}

func (n *node) key() string {
	if n.index >= 0 {
		return strconv.Itoa(n.index)
	}
	return n.field.ID
}

func (n *node) keys() (keys []string) {
	for ; n.parent != nil; n = n.parent {
		keys = append(keys, n.key())
	}
	slices.Reverse(keys)
	return keys
}

func (n *node) path() string { return strings.Join(n.keys(), ".") }

func (n *node) isList() bool    { return n.field != nil && n.field.List != nil && n.index < 0 }
func (n *node) isPayload() bool { return n.field != nil && n.field.Payload && !n.isList() && n.hasSpan }
func (n *node) isLeaf() bool    { return n.typ == nil && !n.isList() }
func (n *node) isFlaw() bool    { return n.flaw != nil && n.step == len(n.flaw.path) }

// halted reports whether nothing after n is shown.
func (n *node) halted() bool { return n.failed != nil || n.flaw != nil && n.flaw.halts }

func (n *node) length() int { return reflect.ValueOf(n.value).Len() }

// children yields the items of a list, or the fields that a value has, up to
// where parsing stopped. It evaluates instances on the way.
func (n *node) children() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		count, get := 0, n.fieldAt
		if n.isList() {
			count, get = n.length(), n.item
		} else if n.typ != nil {
			count = len(n.typ.Fields)
		}
		for i := range count {
			if child := get(i); child != nil && (!yield(child) || child.halted()) {
				return
			}
		}
	}
}

// child returns the field or item with the given key, or nil.
func (n *node) child(key string) *node {
	if n.isList() {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < n.length() {
			return n.item(i)
		}
	} else if n.typ != nil {
		if i := n.typ.Index(key); i >= 0 {
			return n.fieldAt(i)
		}
	}
	return nil
}

// descend follows keys as far as they lead, and returns the keys that are left.
func (n *node) descend(keys []string) (*node, []string) {
	for len(keys) > 0 {
		child := n.child(keys[0])
		if child == nil {
			break
		}
		n, keys = child, keys[1:]
	}
	return n, keys
}

func (n *node) item(i int) *node {
	item := &node{parent: n, field: n.field, index: i}
	if item.hasSpan = n.hasSpan && i < len(n.items); item.hasSpan {
		item.span = n.items[i]
	}
	return item.holding(reflect.ValueOf(n.value).Index(i).Interface())
}

// fieldAt returns nil for a field that the value does not have.
func (n *node) fieldAt(i int) *node {
	field, marks := &n.typ.Fields[i], n.typ.Marks(n.value)
	if field.Load != nil && (marks == nil || !marks.Fields[i].Failed && !marks.Fields[i].Read) {
		if n.isPartial(marks) {
			return nil
		}
		_ = field.Load(n.value) // the marks keep the error
		marks = n.typ.Marks(n.value)
	}
	child := &node{parent: n, field: field, index: -1}
	var mark schema.Mark
	if marks != nil {
		mark, child.items, child.failed = marks.Fields[i], marks.Items[i], marks.Errors[i]
	}
	child.span, child.hasSpan = mark.Range, mark.Read && !field.Computed
	switch {
	case mark.Read || mark.Failed && field.List != nil || !mark.Failed && field.Computed && !field.Conditional:
		return child.holding(field.Value(n.value))
	case mark.Failed:
		return child.holding(nil)
	}
	return nil
}

// isPartial reports whether the seq broke off, so that instances lack their inputs.
func (n *node) isPartial(marks *schema.Marks) bool {
	if marks != nil {
		for i := range marks.Errors {
			if n.typ.Fields[i].Load == nil {
				return true
			}
		}
	}
	return false
}

// holding completes a new child.
func (n *node) holding(value any) *node {
	if v := reflect.ValueOf(value); v.Kind() != reflect.Pointer {
		n.value = value
	} else if !v.IsNil() {
		n.value, n.typ = value, schema.Of(value)
	}
	if p := n.parent; p.flaw != nil && !p.isFlaw() && p.flaw.path[p.step] == n.key() {
		n.flaw, n.step = p.flaw, p.step+1
	}
	return n
}

// integer returns the value of an integer field, or of one that is an enum.
func (n *node) integer() (int64, bool) {
	switch v := reflect.ValueOf(n.value); {
	case v.CanInt():
		return v.Int(), true
	case v.CanUint():
		return int64(v.Uint()), true
	}
	return 0, false
}

// enumName returns "" unless the value is a known member of an enum.
func (n *node) enumName() string {
	number, _ := n.integer()
	return schema.EnumOf(n.value)[number]
}
