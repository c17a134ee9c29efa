package doc

import "slices"

// Patch returns the edits that give one root the values of another, such as one
// from [Merge]. Each sets the smallest part that differs, and has no member yet.
func Patch(from, to Node) []Edit {
	p := patcher{goal: to}
	p.parts("", from, to)
	return p.edits
}

type patcher struct {
	goal  Node
	edits []Edit
}

func (p *patcher) node(path Path, from, to Node) {
	switch {
	case from == nil:
		p.put(OpSet, path, to)
	case to == nil:
		if !AboutOf(from).IsDerived {
			p.edits = append(p.edits, Edit{Op: OpUnset, Address: Address{Path: path}, Node: p.goal})
		}
	case areAlike(from, to) && to.Shape() != Whole:
		if _, isMatcher := from.(Matcher); !isMatcher || !Same(from, to) {
			p.parts(path, from, to)
		}
	case !Same(from, to):
		p.put(OpSet, path, to)
	}
}

// put hands a kind only its own nodes: of a combined one it takes the model, and then mends that.
func (p *patcher) put(op Op, path Path, n Node) {
	if c, ok := n.(combined); ok {
		p.put(op, path, c.model)
		p.parts(path, c.model, c)
	} else if !AboutOf(n).IsDerived {
		p.edits = append(p.edits, Edit{Op: op, Address: Address{Path: path}, Value: n.Text(), Type: n.Type(), Node: n})
	}
}

func (p *patcher) parts(path Path, from, to Node) {
	if !from.Shape().IsByPosition() {
		for _, part := range differingParts(from, to) {
			p.node(path.Join(part.step), part.old, part.new)
		}
		return
	}
	old := partsOf(from)
	// From the end, so that no edit moves the items of a later one.
	for _, h := range slices.Backward(align(from.Shape(), old, partsOf(to))) {
		kept := min(h.end-h.start, len(h.items))
		for k := range kept {
			p.node(path.Join(Index(h.start+k)), old[h.start+k], h.items[k])
		}
		for i := h.end - 1; i >= h.start+kept; i-- {
			p.node(path.Join(Index(i)), old[i], nil)
		}
		op := OpInsert
		if h.end == len(old) {
			op = OpSet
		}
		for k := kept; k < len(h.items); k++ {
			p.put(op, path.Join(Index(h.start+k)), h.items[k])
		}
	}
}
