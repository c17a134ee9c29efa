package pending

import (
	"context"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// A target is a part with the edits that one step has for it.
type target struct {
	member  *decompress.Member
	content draft.Content
	edits   []*Edit
	// siblings are the steps beside an item that is to be copied.
	siblings map[doc.Step]bool
}

// targetsOf also gives each edit its member's own name, in place of a number or another spelling.
func (d *Draft) targetsOf(s *Step) (targets []*target) {
	byName := map[string]*target{}
	for i := range s.Edits {
		e := &s.Edits[i]
		if e.Op == doc.OpNew || e.Op == doc.OpCopy && e.Content != "" {
			continue // its address is not in this file
		}
		t := byName[e.Member]
		if t == nil {
			part, err := d.FindPart(e.Member)
			if err != nil {
				continue // the edit adds it, or will be refused
			}
			t = &target{member: part.Member}
			byName[e.Member], targets = t, append(targets, t)
		}
		if e.Member = d.Part(t.member).Name(); e.Path != "" {
			t.edits = append(t.edits, e)
		}
	}
	return targets
}

// lookup returns a way to find the nodes that a target's edits name.
func (d *Draft) lookup(ctx context.Context, t *target) func(doc.Path) doc.Node {
	const few = 16
	if len(t.edits) == 0 {
		return nil
	}
	document, _ := d.Document(ctx, t.member) // what cannot be read is refused when it is edited
	if len(t.edits) <= few {
		return document.Get
	}
	nodes := map[doc.Path]doc.Node{"": document}
	var index func(doc.Path, doc.Node)
	index = func(at doc.Path, n doc.Node) {
		for part := range n.Parts() {
			below := at.Join(part.Step())
			nodes[below] = part
			index(below, part)
		}
	}
	index("", document)
	return func(path doc.Path) doc.Node { return nodes[path] }
}

func valueOf(n doc.Node) Value {
	if n == nil {
		return Value{}
	}
	return Value{Exists: true, HasParts: n.Shape() != doc.Leaf, Text: n.Text()}
}

// ParentOf returns the path above one, which is empty at the top.
func ParentOf(path doc.Path) (parent doc.Path) {
	steps, _ := path.Steps() // an edit refuses a path that has none
	for i := 0; i < len(steps)-1; i++ {
		parent = parent.Join(steps[i])
	}
	return parent
}

func (t *target) noteOld(get func(doc.Path) doc.Node) {
	isAdded := map[doc.Path]bool{}
	for _, e := range t.edits {
		e.Old = valueOf(get(e.Path))
		item := e.Path
		for !e.Old.Exists && ParentOf(item) != "" && get(ParentOf(item)) == nil {
			item = ParentOf(item)
		}
		switch parent := ParentOf(item); {
		case e.Op == doc.OpCopy && get(parent) != nil:
			t.siblings = map[doc.Step]bool{}
			for part := range get(parent).Parts() {
				t.siblings[part.Step()] = true
			}
		case e.Op == doc.OpSet && e.Old.Exists, get(parent) == nil, !get(parent).Shape().IsByPosition():
		case e.Op == doc.OpUnset:
			e.Item, e.Shift = item, -1
		case !isAdded[item]:
			e.Item, e.Shift, isAdded[item] = item, 1, true
		}
	}
}

func (t *target) noteNew(get func(doc.Path) doc.Node) {
	for _, e := range t.edits {
		if t.member != nil && t.member.Name != e.Member {
			e.Made = []string{t.member.Name}
		}
		switch parent := ParentOf(e.Path); {
		case e.Op == doc.OpCopy && get(parent) != nil:
			for part := range get(parent).Parts() {
				if !t.siblings[part.Step()] && e.Item == "" {
					e.Item, e.Old, e.New = parent.Join(part.Step()), Value{}, valueOf(part)
				}
			}
		case e.Op != doc.OpUnset:
			e.New = valueOf(get(e.Path))
		}
	}
}
