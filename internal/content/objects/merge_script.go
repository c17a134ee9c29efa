package objects

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// mergeChains merges as sets the members of each class that several mods relink. It
// then clears those links in every version, so that they make no conflicts.
func (m *Merger) mergeChains(ctx context.Context) error {
	m.members = map[int32][]string{}
	touchers := map[int32][]*Version{}
	for _, v := range m.Mods {
		for old := range v.changed {
			for _, scope := range []int32{old, m.Base.outer(old)} {
				if scope > 0 && m.Base.is(scope, "Class", "State") && v.own[scope] != 0 && !slices.Contains(touchers[scope], v) {
					touchers[scope] = append(touchers[scope], v)
				}
			}
		}
	}
	for _, scope := range slices.Sorted(maps.Keys(touchers)) {
		if merged, ok := m.mergeChain(ctx, scope, touchers[scope]); ok {
			m.members[scope] = merged
		}
	}
	for _, scope := range slices.Sorted(maps.Keys(m.members)) {
		for _, v := range append([]*Version{m.Base}, m.Mods...) {
			if err := v.unchain(ctx, v.own[scope]); err != nil {
				return err
			}
		}
	}
	return nil
}

// mergeChain is not ok unless several mods change the chain. One that is broken is left to be a conflict.
func (m *Merger) mergeChain(ctx context.Context, scope int32, mods []*Version) (merged []string, ok bool) {
	namesIn := func(v *Version) (names []string, _ error) {
		chain, err := v.chain(ctx, v.own[scope])
		for _, ref := range chain {
			names = append(names, strings.ToLower(v.name(ref)))
		}
		return names, err
	}
	old, err := namesIn(m.Base)
	if err != nil {
		return nil, false
	}
	changers := 0
	for _, v := range mods {
		own, err := namesIn(v)
		if err != nil {
			return nil, false
		}
		if slices.Equal(own, old) {
			continue
		}
		if changers++; changers == 1 {
			merged = own
			continue
		}
		merged = slices.DeleteFunc(merged, func(name string) bool { return slices.Contains(old, name) && !slices.Contains(own, name) })
		at := 0 // just after the last of its members that was found
		for _, name := range own {
			if i := slices.Index(merged, name); i >= 0 {
				at = i + 1
			} else if !slices.Contains(old, name) {
				merged, at = slices.Insert(merged, at, name), at+1
			}
		}
	}
	return merged, changers > 1
}

func (p *Package) unchain(ctx context.Context, scope int32) error {
	if scope == 0 {
		return nil
	}
	chain, err := p.chain(ctx, scope)
	for _, ref := range chain {
		err = cmp.Or(err, p.setRef(ctx, ref, "next", 0))
	}
	return cmp.Or(err, p.setRef(ctx, scope, "children", 0))
}

// linkMembers gives the host the merged chains.
func (b *build) linkMembers(ctx context.Context) error {
	for old, names := range b.members {
		scope := b.host.own[old]
		var chain []int32
		for _, name := range names {
			found := b.host.table.Find(b.host.pathIn(scope, name))
			if i := slices.IndexFunc(found, func(ref int32) bool { return ref > 0 && b.host.isDefinition(ref) }); i >= 0 {
				chain = append(chain, found[i])
			}
		}
		if scope != 0 {
			if err := b.host.setChain(ctx, scope, chain); err != nil {
				return err
			}
		}
	}
	return nil
}

// retargetCalls mends a mod's code where another has moved the virtual functions of a class.
func (b *build) retargetCalls(ctx context.Context) error {
	if b.host.table.GameNumber() != 3 {
		return nil
	}
	for _, class := range b.Base.exports() {
		if !b.Base.is(class, "Class") || b.host.own[class] == 0 || b.claims(class, func(v *Version) bool { return v.changed[class] }) == nil {
			continue
		}
		now, err := b.host.virtualNames(ctx, b.host.own[class])
		if err != nil {
			continue // its bytes are one mod's as they were
		}
		for _, v := range b.mods {
			old, _ := b.virtualsOf(ctx, v, class)
			if old == nil || slices.Equal(old, now) {
				continue
			}
			for _, ref := range b.workOf(v) {
				if b.host.is(ref, "Function", "State") {
					if err := b.host.retarget(ctx, ref, old, now); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// virtualsOf returns a class's virtual functions as a mod was compiled for them. The host's own have been changed by now.
func (b *build) virtualsOf(ctx context.Context, v *Version, class int32) ([]string, error) {
	if v.own[class] == 0 {
		return nil, nil
	}
	return Of(v.Fresh()).virtualNames(ctx, v.own[class])
}

// workOf returns the host's exports that a mod has added or changed.
func (b *build) workOf(v *Version) (refs []int32) {
	for _, ref := range v.added {
		refs = append(refs, b.inHost(claim{v, ref}))
	}
	for _, old := range b.Base.exports() {
		if v.own[old] != 0 && v.changes(old) {
			refs = append(refs, b.host.own[old])
		}
	}
	return slices.DeleteFunc(refs, func(ref int32) bool { return ref <= 0 })
}
