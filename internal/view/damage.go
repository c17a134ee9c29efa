package view

import (
	"cmp"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/tree"
)

// faults is [tree.Tree.Faults], without reading again the tables that the shelf holds.
func (r *request) faults() []error {
	if r.member != nil {
		return r.tree.Faults()
	}
	return tree.FaultsOf(r.archive, r.unreadable)
}

// describeDamage gives a field that has no bytes the one at fault, or else the last that there is.
func (r *request) describeDamage(n *tree.Node, damage error) fieldRecord {
	record := r.describe(n)
	record.Error = r.explain(damage)
	if record.Start < record.End && n.Parent != nil || n.Layer.Size == 0 {
		return record
	}
	where := fault.From(damage)
	offset := where.Offset
	// Damage to a block has its offset in the file, and no field of this layer.
	if offset < 0 || where.Field != n.Path().String() {
		offset = spanOf(cmp.Or(n.Parent, n)).End
	}
	record.Start = min(offset, n.Layer.Size-1)
	record.End = record.Start + 1
	return record
}
