package tree

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/kdump/internal/parse/schema"
)

const (
	// maxPathText keeps a hostile chain of long names from being joined over and over.
	maxPathText = 4096
	// keptTargets is how many items a layer keeps parsed because references lead to them.
	keptTargets = 4096
)

// A Place is where a reference leads.
type Place struct {
	Layer    string
	Offset   int64
	FullPath string // "" if only the offset is known; [Layer.At] then finds the field
}

// Target returns where a field points: by the -kdump-ref of its spec or, for
// ofs_x, to the field x beside it. From a member, it may lead to the file's tree.
func (n *Node) Target() (place Place, ok bool) {
	if layer, offset, ok := n.offsetTarget(); ok {
		return Place{Layer: layer, Offset: offset}, true
	}
	target := n.target()
	if n.Parent != nil && target == nil {
		if id, isOffset := strings.CutPrefix(n.Key(), "ofs_"); isOffset {
			target = n.Parent.Child(id)
		}
	}
	if target == nil || !target.hasSpan {
		return Place{}, false
	}
	place = Place{Layer: target.Layer.Name, Offset: target.span.Start}
	if target.Parent != nil {
		place.FullPath = target.FullPath()
	}
	return place, true
}

// RefText returns the name of what n refers to, if it refers to anything.
func (n *Node) RefText() (string, bool) {
	if layer, offset, ok := n.offsetTarget(); ok {
		return fmt.Sprintf("%s:0x%X", layer, offset), true
	}
	target := n.target()
	if target == nil {
		return "", false
	}
	return target.name(), true
}

// offsetTarget returns the byte that a reference leads to, if it names no type and no list.
func (n *Node) offsetTarget() (layer string, offset int64, ok bool) {
	if n == nil || n.field == nil || n.field.Ref == nil {
		return "", 0, false
	}
	ref := n.field.Ref
	offset, ok = n.integer()
	switch {
	case !ok || offset < 0:
	case ref.Layer != "" && ref.Type == "":
		return ref.Layer, offset, true
	case ref.From > 0 && offset > 0 && offset < n.Layer.Size-ref.From:
		return n.Layer.Name, ref.From + offset, true
	}
	return "", 0, false
}

func (n *Node) target() *Node {
	if n == nil || n.field == nil || n.field.Ref == nil {
		return nil
	}
	ref := n.field.Ref
	index, ok := n.integer()
	id := ref.List
	switch {
	case !ok || ref.List == "" && ref.Type == "":
		return nil
	case ref.Layer != "":
		return n.Layer.fileLayer(ref.Layer).valueAt(ref.Type, index)
	case ref.Negative != "" && index < 0:
		id, index = ref.Negative, -index-1
	case ref.Negative != "":
		index--
	}
	if index < 0 {
		return nil
	}
	items := n.nearest(id)
	if items == nil || !items.IsList() || index >= int64(items.Len()) {
		return nil
	}
	return items.keptItem(int(index))
}

// nearest returns the field of an id in the nearest record around n whose type has one.
func (n *Node) nearest(id string) *Node {
	for scope := n.Parent; scope != nil; scope = scope.Parent {
		if scope.typ != nil && scope.typ.Index(id) >= 0 {
			return scope.Child(id)
		}
	}
	if n.Layer.host == "" {
		return nil
	}
	if host := n.Layer.fileLayer(n.Layer.host); host != nil {
		return host.Root().Child(id)
	}
	return nil
}

type itemKey struct {
	list  list
	index int
}

// keptItem is Item for a target. Most references lead to a few: classes, and outers.
func (n *Node) keptItem(i int) *Node {
	l, key := n.Layer, itemKey{n.list, i}
	item, known := l.targets[key]
	if !known {
		if l.targets == nil || len(l.targets) == keptTargets {
			l.targets = map[itemKey]*Node{}
		}
		item = n.Item(i)
		l.targets[key] = item
	}
	return item
}

// valueAt parses a type of the layer's spec at an offset, as a node without a parent.
func (l *Layer) valueAt(typeName string, offset int64) *Node {
	if l == nil {
		return nil
	}
	l.Root()
	if _, err := l.stream.Seek(offset, io.SeekStart); err != nil {
		return nil
	}
	typ := schema.Lookup(l.Spec + "." + typeName)
	value, err := typ.Parse(l.stream)
	if err != nil {
		return nil
	}
	return &Node{Layer: l, Index: -1, value: value, typ: typ, span: Range{Start: offset, End: offset}, hasSpan: true}
}

// name returns a value's path if its type has one, and otherwise its label.
func (n *Node) name() string {
	if n.typ == nil || n.typ.Path == nil {
		return label(n)
	}
	separator, limit := n.typ.Path.Separator, n.Layer.limits.Depth
	var parts []string
	for size := 0; n != nil; n = n.Child(n.typ.Path.Outer).target() {
		if int64(len(parts)) > limit || size > maxPathText {
			parts = append(parts, "(cut)")
			break
		}
		part := label(n.Child(n.typ.Path.Name))
		parts, size = append(parts, part), size+len(part)
	}
	slices.Reverse(parts)
	return strings.Join(parts, separator)
}
