package tree

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
)

// Every stands for each index of a list, in a path.
const Every = "*"

// A Path is the keys that lead from a layer's root to a node.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// ParsePath splits "plain.exports.11", or "plain.exports[11]", after its layer's name.
func ParsePath(text string) (layer string, path Path) {
	keys := strings.FieldsFunc(text, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
	if len(keys) == 0 {
		return text, nil
	}
	return keys[0], keys[1:]
}

// A PathError says that a path or an offset names nothing, and what it could name.
type PathError struct {
	Layers []string // those that there are, if it is the layer that is wrong
	text   string
}

func pathError(format string, args ...any) error {
	return &PathError{text: fmt.Sprintf(format, args...)}
}

func (e *PathError) Error() string { return e.text }

// Chain returns the nodes from a top-level field down to n.
func (n *Node) Chain() []*Node {
	chain := make([]*Node, n.depth)
	for ; n.Parent != nil; n = n.Parent {
		chain[n.depth-1] = n
	}
	return chain
}

// Path returns the way to n within its layer.
func (n *Node) Path() Path {
	path := make(Path, n.depth)
	for ; n.Parent != nil; n = n.Parent {
		path[n.depth-1] = n.Key()
	}
	return path
}

// FullPath returns the text that [Tree.Find] takes.
func (n *Node) FullPath() string { return append(Path{n.Layer.Name}, n.Path()...).String() }

// Find returns the node at a layer's name and a path within it.
func (t *Tree) Find(fullPath string) (*Node, error) {
	name, path := ParsePath(fullPath)
	l, err := t.Layer(name)
	if err != nil {
		return nil, err
	}
	return l.Find(path)
}

// Find returns the first node that a path fits. If there is none, it returns a
// [PathError] or the damage that is in the way.
func (l *Layer) Find(path Path) (*Node, error) {
	for n := range l.Select(path) {
		return n, nil
	}
	if err := l.ctx.Err(); err != nil {
		return nil, err
	}
	n := l.Root()
	for _, key := range path {
		child := n.Child(key)
		if key == Every {
			child = n.Item(0)
		}
		if child == nil {
			return nil, n.explainMissing(key)
		}
		n = child
	}
	return n, nil
}

// Select yields the nodes that any of the paths fits, in the tree's order. It
// leaves out those that lie below another.
func (l *Layer) Select(paths ...Path) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		l.Root().selectBelow(paths, yield, func(*Node) {})
	}
}

// selectBelow returns false when it has stopped early. It calls blocked with a
// damaged node that may hide more.
func (n *Node) selectBelow(paths []Path, yield func(*Node) bool, blocked func(*Node)) bool {
	if slices.ContainsFunc(paths, func(p Path) bool { return len(p) == 0 }) {
		return yield(n) && !n.isOnHaltingFlaw()
	}
	isWhole := true
	for place := range n.placesOf(paths) {
		child := n.childAt(place)
		if child == nil {
			isWhole = false
			continue
		}
		var rests []Path
		for _, p := range paths {
			if p[0] == Every && n.IsList() || n.placeOf(p[0]) == place {
				rests, isWhole = append(rests, p[1:]), isWhole && p[0] != Every
			}
		}
		if n.Layer.ctx.Err() != nil || !child.selectBelow(rests, yield, blocked) {
			return false
		}
	}
	if (!isWhole || n.places() == 0) && n.failure() != nil {
		blocked(n)
		return false
	}
	return true
}

// placesOf yields, in order, the places that the first keys of paths name.
func (n *Node) placesOf(paths []Path) iter.Seq[int] {
	var places []int
	for _, p := range paths {
		if p[0] == Every && n.IsList() {
			return func(yield func(int) bool) {
				for i := 0; i < n.Len() && yield(i); i++ {
				}
			}
		}
		if place := n.placeOf(p[0]); place >= 0 {
			places = append(places, place)
		}
	}
	slices.Sort(places)
	return slices.Values(slices.Compact(places))
}

// descend follows a path without wildcards, or returns nil.
func (n *Node) descend(path Path) *Node {
	for _, key := range path {
		n = n.Child(key)
		if n == nil {
			break
		}
	}
	return n
}

// explainMissing says why n has no child of the given key.
func (n *Node) explainMissing(key string) error {
	var keys []string
	failed := n
	if n.IsRecord() {
		for child := range n.Children() {
			keys = append(keys, child.Key())
			if child.failed != nil && n.typ.Index(key) >= 0 {
				failed = child
			}
		}
	}
	path := n.FullPath()
	switch {
	case failed.failure() != nil:
		return fault.InLayer(failed.located(), n.Layer.Name)
	case n.IsList() && n.Len() == 0:
		return pathError("%s has no item %q; it is empty", path, key)
	case n.IsList():
		return pathError("%s has no item %q; it has items 0 to %d", path, key, n.Len()-1)
	case n.IsLeaf():
		return pathError("%s has no field %q; it is a single value", path, key)
	}
	return pathError("%s has no field %q; it has: %s", path, key, strings.Join(keys, ", "))
}
