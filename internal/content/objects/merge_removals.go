package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/internal/content/doc"
)

// mergeRemovals trashes what a mod removes, unless another has changed it and wins, or needs it.
func (b *build) mergeRemovals(ctx context.Context) error {
	removers := map[int32]*Version{} // by the host's export
	var kept []int32
	for _, old := range b.Base.exports() {
		i := slices.IndexFunc(b.mods, func(v *Version) bool { return v.own[old] == 0 })
		if i < 0 {
			continue
		}
		remover, target := b.mods[i], b.host.own[old]
		if target != 0 {
			removers[target] = remover
		}
		if changer := b.keeperOf(old, remover); changer != nil && target != 0 {
			kept = append(kept, target)
		} else if changer != nil {
			b.Conflicts = b.Conflicts[:len(b.Conflicts)-1]
			b.lose(changer, b.host, b.Base.part(old).Name(), wholeExport, errors.New("one removes it"))
		}
	}
	if len(removers) == 0 {
		return nil
	}
	for _, v := range b.mods {
		for _, user := range b.workOf(v) {
			for _, needed := range b.host.needs(ctx, user, removers) {
				if remover := removers[needed]; remover != v && removers[user] == nil && !slices.Contains(kept, needed) {
					b.lose(remover, v, b.host.part(needed).Name(), wholeExport, fmt.Errorf("one removes it, and %s needs it", b.host.describe(user)))
					kept = append(kept, needed)
				}
			}
		}
	}
	// What stays needs its own parts, and all that it refers to.
	family := b.host.family()
	for i := 0; i < len(kept); i++ {
		if ref := kept[i]; removers[ref] != nil {
			kept = slices.Concat(kept, family[ref], b.host.needs(ctx, ref, removers))
			delete(removers, ref)
			if err := b.relist(ctx, ref); err != nil {
				return err
			}
		}
	}
	return b.host.trash(slices.Sorted(maps.Keys(removers)))
}

// keeperOf settles the conflict over an export that one mod removes and others change. It returns the winner if that is one of those.
func (b *build) keeperOf(old int32, remover *Version) *Version {
	changers := b.claims(old, func(v *Version) bool {
		return slices.Contains(b.mods, v) && v.changes(old)
	})
	if len(changers) == 0 {
		return nil
	}
	ranks := slices.Sorted(slices.Values(append(ranksOf(changers), remover.rank)))
	if winner := b.decide(b.Base.part(old).Name(), doc.Conflict{Path: wholeExport, Mods: ranks, Why: "one removes it"}); winner != remover.rank {
		return b.Mods[winner]
	}
	return nil
}

// needs returns those among some exports that an export refers to or lies within, or may refer to in bytes of unknown layout.
func (p *Package) needs(ctx context.Context, ref int32, among map[int32]*Version) (needed []int32) {
	note := func(n int32) bool {
		if among[n] != nil {
			needed = append(needed, n)
		}
		return false
	}
	note(p.outer(ref))
	e, err := p.read(ctx, ref)
	if err != nil {
		data, _ := p.part(ref).Bytes(ctx) // the job has read them all
		holds(data, note)
		return needed
	}
	for _, n := range e.objects() {
		note(n)
	}
	for _, u := range e.unknowns() {
		if u.isSuspect {
			holds(u.bytes, note)
		}
	}
	return needed
}

// relist puts an export back into its level, sequence, collection or class, from which a mod that removes it has taken it.
func (b *build) relist(ctx context.Context, ref int32) error {
	p, outer := b.host.Package, b.host.outer(ref)
	if p.isCollection(outer) {
		matrix, err := Of(b.Base.Fresh()).matrixOf(ctx, b.host.origin[ref])
		if matrix == nil {
			return err
		}
		return p.joinCollection(ctx, outer, ref, matrix)
	}
	if outer <= 0 || !p.isPlaced(ref) && !(p.isScope(outer) && p.isDefinition(ref)) {
		return nil
	}
	holder, err := p.read(ctx, outer)
	switch {
	case err != nil:
		return err
	case p.isScope(outer):
		return p.rechain(ctx, outer, ref)
	case slices.Contains(holder.objects(), ref):
		return nil
	case p.isSequence(outer):
		return p.joinSequence(ctx, outer, ref)
	}
	_, err = p.joinLevel(ctx, outer, ref)
	return err
}

func (p *Package) rechain(ctx context.Context, scope, member int32) error {
	chain, err := p.chain(ctx, scope)
	if err != nil || slices.Contains(chain, member) {
		return err
	}
	return cmp.Or(p.setChain(ctx, scope, append(chain, member)), p.listFunction(ctx, scope, member))
}
