package tree

import (
	"strings"

	"example.com/kdump/internal/base/fault"
)

// A flaw is the field at which a layer is damaged.
type flaw struct {
	path  Path
	err   error
	halts bool // nothing after it is shown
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
	root.flaw = nil
	l.renew(1)
	defer l.renew(lookingPasses)
	root.selectBelow(paths, visit, func(n *Node) { n.markFlaw(n.located(), true) })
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
		n.markFlaw(n.located(), true)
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
	found := &flaw{n.Path(), fault.InLayer(err, n.Layer.Name), halts}
	for ; n != nil; n = n.Parent {
		n.flaw = found
	}
}

// PointOut marks the field that an error of [Tree.Damage] names, if it is in
// this layer and a walk has found no fault.
func (l *Layer) PointOut(damage error) {
	if damage == nil || l.Damage() != nil {
		return
	}
	e := fault.From(damage)
	if e.Layer != l.Name {
		return
	}
	at := l.Root().descend(strings.Split(e.Field, "."))
	if at == nil {
		return
	}
	if span, ok := at.Range(); ok && e.Offset < 0 {
		e.Offset = span.Start
	}
	e.File = ""
	at.markFlaw(e, false)
}

// Damage returns the fault that the last Walk, or PointOut, has found.
func (l *Layer) Damage() error {
	if found := l.Root().flaw; found != nil {
		return found.err
	}
	return nil
}

// IsCutOff reports whether the last Walk ended at a fault.
func (l *Layer) IsCutOff() bool { return l.Root().isOnHaltingFlaw() }

// IsDamaged reports whether a fault is known to lie at or below n.
func (n *Node) IsDamaged() bool { return n.flaw != nil || n.failure() != nil }

// Damage returns the fault that lies at n itself: where parsing stopped, or
// what PointOut has marked. It needs no Walk.
func (n *Node) Damage() error {
	if n.flaw != nil && int(n.depth) == len(n.flaw.path) {
		return n.flaw.err
	}
	if n.flaw != nil || n.failure() == nil || n.hasDamagedChild() {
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

// DamagedItem returns the index of the item that leads to the layer's fault, or -1.
// isLast says that the list is not shown beyond it.
func (n *Node) DamagedItem() (index int, isLast bool) {
	if n.flaw == nil || int(n.depth) == len(n.flaw.path) {
		return -1, false
	}
	return n.placeOf(n.flaw.path[n.depth]), n.flaw.halts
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
