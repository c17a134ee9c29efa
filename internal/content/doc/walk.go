package doc

import (
	"iter"
	"slices"
)

// A Cursor is a leaf in a walk. It is valid until the walk goes on, and makes its
// path only when asked, since a search needs few of them.
type Cursor struct {
	Node
	path []byte
}

// Path leads to the leaf from where the walk began.
func (c *Cursor) Path() Path { return Path(c.path) }

// PathBytes is Path without a copy.
func (c *Cursor) PathBytes() []byte { return c.path }

// Walk yields the leaves below a node, in order. Their paths start with at.
func Walk(at Path, n Node) iter.Seq[*Cursor] {
	return func(yield func(*Cursor) bool) {
		c := &Cursor{path: []byte(at)} // most exports have no values, and need no room for paths
		c.walk(n, yield)
	}
}

func (c *Cursor) walk(n Node, yield func(*Cursor) bool) (more bool) {
	c.Node = n
	if n.Shape() == Leaf {
		return yield(c)
	}
	if rowed, ok := n.(Rowed); ok && rowed.IsRow() && !yield(c) {
		return false
	}
	depth := len(c.path)
	if d, ok := n.(*Document); ok {
		return !slices.ContainsFunc(d.Sections, func(s Section) bool { return !c.walkBelow(depth, s.Root(), yield) })
	}
	return c.walkBelow(depth, n, yield)
}

func (c *Cursor) walkBelow(depth int, n Node, yield func(*Cursor) bool) (more bool) {
	// An iterator costs several allocations for each node, and Indexed none.
	if indexed, ok := n.(Indexed); ok {
		for i := range indexed.Len() {
			if !c.enter(depth, indexed.At(i), yield) {
				return false
			}
		}
		return true
	}
	return c.walkParts(depth, n, yield)
}

func (c *Cursor) walkParts(depth int, n Node, yield func(*Cursor) bool) (more bool) {
	for part := range n.Parts() {
		if !c.enter(depth, part, yield) {
			return false
		}
	}
	return true
}

func (c *Cursor) enter(depth int, part Node, yield func(*Cursor) bool) (more bool) {
	step := part.Step()
	c.path = slices.Grow(c.path[:depth], 128-min(depth, 128))
	if depth > 0 && !step.isAttached() {
		c.path = append(c.path, '.')
	}
	c.path = append(c.path, step...)
	return c.walk(part, yield)
}

// Leaves yields each value of a document with its path.
func Leaves(root Node) iter.Seq2[Path, Node] {
	return func(yield func(Path, Node) bool) {
		for c := range Walk("", root) {
			if !yield(c.Path(), c.Node) {
				return
			}
		}
	}
}

// A Finder is a node that finds a part itself: more quickly than by trying each,
// or by a second name. It returns nil if it has none.
type Finder interface{ Find(Step) Node }

// Find returns the node at a path, or nil. Case matters only where it tells parts apart.
func Find(n Node, path Path) Node {
	if path == "" {
		return n
	}
	first, size := firstStep(string(path))
	if rest, ok := path.Cut(Step(path[:size])); ok {
		if part, isSettled := findQuickly(n, first); isSettled && part == nil {
			return nil
		} else if isSettled {
			return Find(part, rest)
		}
	}
	var found Node
	for part := range n.Parts() {
		rest, ok := path.Cut(part.Step())
		if !ok {
			continue
		}
		if below := Find(part, rest); below != nil && path[:len(part.Step())] == Path(part.Step()) {
			return below
		} else if found == nil {
			found = below
		}
	}
	return found
}

func findQuickly(n Node, step Step) (part Node, isSettled bool) {
	if finder, ok := n.(Finder); ok {
		return finder.Find(step), true
	}
	indexed, isIndexed := n.(Indexed)
	i, isIndex := step.Index()
	if !isIndexed || !isIndex || !n.Shape().IsByPosition() {
		return nil, false
	}
	if i >= indexed.Len() {
		return nil, true
	}
	return indexed.At(i), true
}

// partsOf lists the parts of a node, which may be nil.
func partsOf(n Node) []Node {
	switch n := n.(type) {
	case nil:
		return nil
	case Indexed:
		parts := make([]Node, n.Len())
		for i := range parts {
			parts[i] = n.At(i)
		}
		return parts
	}
	return slices.Collect(n.Parts())
}
