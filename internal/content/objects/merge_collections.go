package objects

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/internal/content/doc"
)

// A collection actor lists its components in a property, and their matrices in its binary
// data. Merged apart, the two lists would fall out of step, so they are merged as one.

// A placement is one component with its matrix, as a leaf whose text is the matrix's bytes.
type placement struct {
	*doc.Plain
	component claim // its ref is 0 for a place that was emptied
}

// placements returns those of a collection actor, by the names of the components.
func (v *Version) placements(ctx context.Context, collection int32) (doc.Node, error) {
	refs, r, err := v.components(ctx, collection)
	if err != nil {
		return nil, err
	}
	nodes, seen := make([]doc.Node, len(refs)), map[string]int{}
	for i, item := range r.items("matrices") {
		ref, matrix := refs[i], r.bytesOf(item)
		name := v.name(ref)
		switch {
		case ref == 0 || v.table.IsTrash(ref):
			ref, name = 0, fmt.Sprintf("None at %x", matrix)
		case v.outer(ref) != collection:
			name = v.path(ref)
		}
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprint(name, "#", seen[name])
		}
		nodes[i] = placement{doc.NewLeaf(doc.Name(name), "matrix", string(matrix)), claim{v, ref}}
	}
	return doc.NewBranch("", doc.Keyed, "", nodes...), nil
}

// mergeCollections merges the placements of each collection actor in which several mods
// change them. It then empties that actor in every version, so that it makes no conflicts.
func (m *Merger) mergeCollections(ctx context.Context) error {
	m.placed = map[int32]doc.Node{}
	for _, old := range m.Base.exports() {
		if !m.Base.isCollection(old) {
			continue
		}
		merged, ok := m.mergeCollection(ctx, old)
		if !ok {
			continue
		}
		m.placed[old] = merged
		for _, v := range append([]*Version{m.Base}, m.Mods...) {
			if v.own[old] == 0 {
				continue
			}
			if err := v.setComponents(ctx, v.own[old], nil, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// mergeCollection is not ok unless several mods change the placements. An actor that is broken is left to be a conflict.
func (m *Merger) mergeCollection(ctx context.Context, old int32) (merged doc.Node, ok bool) {
	claims := m.claims(old, func(v *Version) bool { return v.changed[old] })
	if len(claims) < 2 {
		return nil, false
	}
	base, err := m.Base.placements(ctx, old)
	if err != nil {
		return nil, false
	}
	mods, changers := make([]doc.Node, len(claims)), 0
	for i, c := range claims {
		if mods[i], err = c.placements(ctx, c.ref); err != nil {
			return nil, false
		}
		if !doc.Same(base, mods[i]) {
			changers++
		}
	}
	if changers < 2 {
		return nil, false
	}
	return doc.Merge(base, mods, func(c doc.Conflict) int {
		c.Why = fmt.Sprintf("%s: %s", c.Path, cmp.Or(c.Why, "each moves it"))
		c.Path, c.Values = doc.Path(dataStep).Join("matrices"), nil
		return m.settleAmong(c, claims)
	}), true
}

// fillCollections gives the host the merged placements.
func (b *build) fillCollections(ctx context.Context) error {
	for _, old := range slices.Sorted(maps.Keys(b.placed)) {
		collection := b.host.own[old]
		if collection == 0 {
			continue
		}
		var refs []int32
		var matrices [][]byte
		for n := range b.placed[old].Parts() {
			component := n.(placement).component
			if component.Version != b.Base && !slices.Contains(b.mods, component.Version) {
				continue // all that this mod does is reported as lost
			}
			ref, err := b.carrier(component.Version).place(component.ref)
			if err != nil {
				b.lose(component.Version, b.host, component.part().Name(), wholeExport, err)
				continue
			}
			refs, matrices = append(refs, ref), append(matrices, []byte(n.Text()))
		}
		if err := b.host.setComponents(ctx, collection, refs, matrices); err != nil {
			return err
		}
	}
	return nil
}
