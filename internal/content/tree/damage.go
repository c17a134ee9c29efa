package tree

import (
	"slices"

	"example.com/kdump/internal/base/fault"
)

// A flaw marks a node at or below which a layer is damaged. Nodes are not kept,
// so the flaws form a tree of their own, and each new node looks up its own.
type flaw struct {
	err   error // that lies at the node itself
	halts bool  // a walk has ended here or below, and nothing after that is shown
	below map[string]*flaw
}

// A Visitor is called before and after the children of each node. Either func may be nil.
type Visitor struct{ Enter, Leave func(*Node) }

// Walk reads everything at and below the paths, in one pass that is held to the
// limits. It stops at the first fault and returns it. From then on, the layer's
// nodes lead to that fault, and end with it.
func (l *Layer) Walk(v Visitor, paths ...Path) error {
	w := walk{Visitor: v, textLeft: l.limits.Tables}
	return l.Visit(w.visit, paths...)
}

// Visit is Walk for only the nodes that the paths fit, until visit returns false.
func (l *Layer) Visit(visit func(*Node) bool, paths ...Path) error {
	root := l.Root()
	root.flaw, l.damage = nil, nil
	l.renew(1)
	defer l.renew(lookingPasses)
	root.selectBelow(paths, visit, func(n *Node) { n.blame(n.located(), true) })
	if err := l.ctx.Err(); err != nil {
		return err
	}
	return l.Damage()
}

type walk struct {
	Visitor
	// textLeft caps the strings that instances compute, which cost no input.
	textLeft int64
}

// visit reports whether to go on.
func (w *walk) visit(n *Node) (goOn bool) {
	if n.Index%1024 == 0 && n.Layer.ctx.Err() != nil {
		return false
	}
	if w.Enter != nil {
		w.Enter(n)
	}
	goOn = w.spendText(n)
	for i := 0; goOn && i < n.places(); i++ {
		if child := n.childAt(i); child != nil {
			goOn = w.visit(child)
		}
	}
	if goOn && n.failure() != nil {
		n.blame(n.located(), true)
		goOn = false
	}
	if w.Leave != nil {
		w.Leave(n)
	}
	return goOn
}

func (w *walk) spendText(n *Node) bool {
	if text, ok := n.value.(string); ok && n.field.Computed {
		w.textLeft -= int64(len(text))
	}
	if w.textLeft < 0 {
		err := fault.OverLimit("tables", n.Layer.limits.Tables, "its names take too many bytes")
		n.markFlaw(fault.At(err, n.Path().String(), -1), true)
	}
	return w.textLeft >= 0
}

func (n *Node) markFlaw(err error, halts bool) {
	at := n.ownFlaw(halts)
	at.err = fault.InLayer(err, n.Layer.Name)
	if n.Layer.damage == nil {
		n.Layer.damage, n.Layer.damagePath = at.err, n.Path()
	}
}

// ownFlaw marks the way to n.
func (n *Node) ownFlaw(halts bool) *flaw {
	if n.Parent != nil {
		outer := n.Parent.ownFlaw(halts)
		if outer.below[n.Key()] == nil {
			outer.below[n.Key()] = &flaw{below: map[string]*flaw{}}
		}
		n.flaw = outer.below[n.Key()]
	} else if n.flaw == nil {
		n.flaw = &flaw{below: map[string]*flaw{}}
	}
	n.flaw.halts = n.flaw.halts || halts
	return n.flaw
}

// Damage returns the first fault that the last Walk, or PointOut, has marked.
func (l *Layer) Damage() error { return l.damage }

// IsCutOff reports whether the last Walk ended at a fault.
func (l *Layer) IsCutOff() bool { return l.Root().isOnHaltingFlaw() }

// IsDamaged reports whether a fault is known to lie at or below n.
func (n *Node) IsDamaged() bool { return n.flaw != nil || n.failure() != nil }

// Damage returns the fault that lies at n itself: where parsing stopped, or
// what PointOut has marked. It needs no Walk.
func (n *Node) Damage() error {
	if n.flaw != nil && (n.flaw.err != nil || n.flaw.halts) {
		return n.flaw.err
	}
	if n.failure() == nil || n.hasDamagedChild() {
		return nil
	}
	return fault.InLayer(n.located(), n.Layer.Name)
}

func (n *Node) hasDamagedChild() bool {
	if n.IsList() {
		last := n.Item(n.Len() - 1)
		return last != nil && last.hasDamagedChild()
	}
	for child := range n.Children() {
		if child.failure() != nil {
			return true
		}
	}
	return false
}

// DamagedItems returns, in order, the items of a list that lead to a marked fault,
// and how many of its items are shown: none after one at which a walk has ended.
func (n *Node) DamagedItems() (damaged []int, shown int) {
	shown = n.Len()
	if n.flaw != nil {
		for key, below := range n.flaw.below {
			if damaged = append(damaged, n.placeOf(key)); below.halts {
				shown = min(shown, n.placeOf(key)+1)
			}
		}
	}
	slices.Sort(damaged)
	return slices.DeleteFunc(damaged, func(i int) bool { return i >= shown }), shown
}

// failure returns why parsing stopped in this field. Its path starts at the field's id.
func (n *Node) failure() error {
	if n.failed == nil && n.list != nil {
		return n.list.Err()
	}
	return n.failed
}

func (n *Node) located() error { return fault.At(n.failure(), n.Parent.Path().String(), -1) }

func (n *Node) isOnHaltingFlaw() bool { return n.flaw != nil && n.flaw.halts }

// halts reports whether nothing after n is shown.
func (n *Node) halts() bool { return n.failure() != nil || n.isOnHaltingFlaw() }
