package view

import (
	"cmp"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/tree"
)

// knownDamage is [tree.Tree.Damage], without reading again the tables that the shelf holds.
func (r *request) knownDamage() error {
	switch {
	case r.member != nil:
		return r.tree.Damage()
	case r.archive == nil:
		return r.unreadable
	}
	return r.archive.Problems().Err()
}

// firstDamage returns the node where parsing stops, or nil, and the reason. To
// find it, it reads a whole layer only if that is a small member, or has damage
// that names no field.
func (r *request) firstDamage() (*tree.Node, error) {
	const largestWalked = 4 << 20
	known := r.knownDamage()
	if r.member != nil && r.member.Size <= largestWalked {
		if n := r.walkToDamage(tree.MemberLayer); n != nil {
			return n, n.Layer.Damage()
		}
	}
	if known == nil {
		return nil, nil
	}
	where := fault.From(known)
	layer, err := r.tree.Layer(cmp.Or(where.Layer, r.tree.FirstLayer()))
	if err != nil {
		return nil, nil
	}
	named := nearest(layer.Root(), where.Field)
	if named.Parent == nil {
		if n := r.walkToDamage(layer.Name); n != nil {
			return n, n.Layer.Damage()
		}
	}
	return named, known
}

// walkToDamage reads a layer, and then the next, since a block that is cut short
// shows only in what it decodes to. It returns nil if both are sound.
func (r *request) walkToDamage(name string) *tree.Node {
	walked := 0
	for layer, err := range r.tree.Layers() {
		if err != nil || walked == 0 && layer.Name != name {
			continue
		}
		if layer.Walk(tree.Visitor{}, tree.Path{}) != nil && layer.Damage() != nil {
			return deepestDamaged(layer.Root())
		}
		walked++
		if walked == 2 {
			break
		}
	}
	return nil
}

// deepestDamaged follows the marks that a walk has left.
func deepestDamaged(n *tree.Node) *tree.Node {
	if index, _ := n.DamagedItem(); n.IsList() && n.Item(index) != nil {
		return deepestDamaged(n.Item(index))
	}
	if n.IsRecord() {
		for child := range n.Children() {
			if child.IsDamaged() {
				return deepestDamaged(child)
			}
		}
	}
	return n
}

// nearest returns the node at as much of a field's path as there is.
func nearest(n *tree.Node, field string) *tree.Node {
	for key := range strings.SplitSeq(field, ".") {
		child := n.Child(key)
		if child == nil {
			break
		}
		n = child
	}
	return n
}

// describeDamage gives a field that has no bytes the one at fault, or else the last that there is.
func (r *request) describeDamage(n *tree.Node, damage error) fieldRecord {
	record := r.describe(n)
	record.Error = r.explain(damage)
	if record.Start < record.End || n.Layer.Size == 0 {
		return record
	}
	where := fault.From(damage)
	offset := where.Offset
	// Damage to a block has its offset in the file, and no field of this layer.
	if offset < 0 || nearest(n.Layer.Root(), where.Field).Parent == nil {
		offset = spanOf(cmp.Or(n.Parent, n)).End
	}
	record.Start = min(offset, n.Layer.Size-1)
	record.End = record.Start + 1
	return record
}
