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
	isSmallMember := r.member != nil && r.member.Size <= largestWalked
	if known == nil && !isSmallMember {
		return nil, nil
	}
	where := &fault.Error{}
	if known != nil {
		where = fault.From(known)
	}
	layer, err := r.tree.Layer(cmp.Or(where.Layer, r.tree.FirstLayer()))
	if err != nil {
		return nil, nil
	}
	if isSmallMember || where.Field == "" {
		if layer.Walk(tree.Visitor{}, tree.Path{}) != nil && layer.Damage() != nil {
			return deepestDamaged(layer.Root()), layer.Damage()
		}
	}
	if known == nil {
		return nil, nil
	}
	return nearest(layer.Root(), where.Field), known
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
	offset := fault.From(damage).Offset
	if offset < 0 {
		offset = record.Start
	}
	record.Start = min(offset, n.Layer.Size-1)
	record.End = record.Start + 1
	return record
}
