package objects

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// Documents refer to an object by its path. So before they are merged, all versions
// are given the same path for the same export, and different ones for different exports.

// alignNames gives each export that a mod renames its new name in every version.
func (m *Merger) alignNames() error {
	names := map[int32]string{}
	for _, old := range m.Base.exports() {
		claims := m.claims(old, func(v *Version) bool { return v.isRenamed(m.Base, old) })
		var values []string
		for _, c := range claims {
			values = append(values, c.name(c.ref))
		}
		if len(slices.Compact(slices.Clone(values))) > 1 {
			winner := m.settle(doc.Path(headerStep).Join("name"), "", claims, values...)
			names[old] = winner.name(winner.ref)
		} else if len(values) > 0 {
			names[old] = values[0]
		}
	}
	for _, v := range append([]*Version{m.Base}, m.Mods...) {
		own := map[int32]string{}
		for old, name := range names {
			if v.own[old] != 0 {
				own[v.own[old]] = name
			}
		}
		if err := v.setNames(own); err != nil {
			return err
		}
	}
	return nil
}

func (p *Package) setNames(names map[int32]string) error {
	headers := map[int32]draft.Header{}
	for _, ref := range slices.Sorted(maps.Keys(names)) {
		h, err := p.Header(ref)
		if err != nil {
			return err
		}
		if p.name(ref) != names[ref] {
			h.Name = p.Name(names[ref])
			headers[ref] = h
		}
	}
	return p.SetHeaders(headers)
}

// separateAdditions looks at the paths that several mods add, as they do when each takes
// the next free number. Of two actors or sequence objects that differ, the later gets another.
func (m *Merger) separateAdditions(ctx context.Context) error {
	// A new number changes what refers to it, which may then differ too.
	for isDone := false; !isDone && ctx.Err() == nil; {
		isDone, m.twins = true, map[string][]claim{}
		first := map[string]claim{} // by path
		for _, v := range m.Mods {
			renumbered := map[int32]bool{}
			for _, ref := range v.added {
				own, path := claim{v, ref}, strings.ToLower(v.path(ref))
				if v.isTakenByRenaming(ref) && !v.isNumberedByEditor(ref) {
					return fmt.Errorf("cannot be merged: %s adds %s, and another mod gives an export that name", v.Path(), v.describe(ref))
				} else if v.isTakenByRenaming(ref) {
					renumbered[ref] = true
				}
				twin, isTaken := first[path]
				if !isTaken || twin.Version == v {
					first[path] = own
					continue
				}
				if whole := v.ownerOf(ref); v.isNumberedByEditor(whole) && !(areSame(ctx, twin, own) && standAlike(ctx, twin, own)) {
					renumbered[whole] = true
				}
				if key := v.identity(ref); key != twin.identity(twin.ref) {
					m.twins[path] = []claim{twin, own}
				} else if m.twins[key] == nil {
					m.twins[key] = []claim{twin, own}
				} else {
					m.twins[key] = append(m.twins[key], own)
				}
			}
			if err := m.renumber(v, slices.Sorted(maps.Keys(renumbered))); err != nil {
				return err
			}
			isDone = isDone && len(renumbered) == 0
		}
	}
	return ctx.Err()
}

// isTakenByRenaming reports whether another mod's new name for an export of the base is that of an added one.
func (v *Version) isTakenByRenaming(added int32) bool {
	return slices.ContainsFunc(v.table.Find(v.path(added)), func(other int32) bool {
		stored, _ := v.Original.Package.ObjectName(other)
		return v.origin[other] != 0 && stored != v.name(other)
	})
}

func areSame(ctx context.Context, a, b claim) bool {
	return a.sort(a.ref) == b.sort(b.ref) && a.spell(a.entry(a.ref).Archetype) == b.spell(b.entry(b.ref).Archetype) && sameContents(ctx, a.part(), b.part())
}

// standAlike is false for two components that their collection actors put at different places.
func standAlike(ctx context.Context, a, b claim) bool {
	matrixA, _ := a.matrixOf(ctx, a.ref) // a broken actor makes its own conflict
	matrixB, _ := b.matrixOf(ctx, b.ref)
	return bytes.Equal(matrixA, matrixB)
}

// ownerOf returns the added export that another is a mere part of, or else that one itself.
func (v *Version) ownerOf(ref int32) int32 {
	for outer := v.outer(ref); outer > 0 && v.origin[outer] == 0 && !v.isGroup(outer) && !v.isSequence(outer) && v.path(ref) != ""; outer = v.outer(ref) {
		ref = outer
	}
	return ref
}

// isNumberedByEditor tells the exports that nothing finds by their name, unlike assets and classes.
func (p *Package) isNumberedByEditor(ref int32) bool {
	text, _ := draft.SplitName(p.name(ref))
	return !p.entry(ref).IsClassDefault && !p.isDefinition(ref) && !p.is(ref, "ObjectReferencer") &&
		(p.isPlaced(ref) || p.is(p.outer(ref), "Level") || p.isCollection(p.outer(ref)) ||
			p.isSequenceObject(p.entry(ref).Class) || !p.isGroup(p.outer(ref)) && text == p.class(ref))
}

// renumber gives exports of one mod numbers that no version has.
func (m *Merger) renumber(v *Version, refs []int32) error {
	names, taken := map[int32]string{}, map[string]bool{}
	for _, ref := range refs {
		names[ref] = freeName(v.name(ref), func(name string) bool {
			path := v.pathIn(v.outer(ref), name)
			return taken[strings.ToLower(path)] || slices.ContainsFunc(append([]*Version{m.Base}, m.Mods...), func(other *Version) bool { return other.table.Find(path) != nil })
		})
		taken[strings.ToLower(v.pathIn(v.outer(ref), names[ref]))] = true
		m.Warnings = append(m.Warnings, fmt.Errorf("%s: %s is now %s, since another mod adds a different one of that name", v.Path(), v.describe(ref), names[ref]))
	}
	return v.setNames(names)
}

// mergeTwins settles the assets and classes that several mods add under one path. One of them wins each whole.
func (b *build) mergeTwins(ctx context.Context) error {
	groups := slices.SortedFunc(maps.Values(b.twins), func(x, y []claim) int { return cmp.Or(x[0].rank-y[0].rank, cmp.Compare(x[0].ref, y[0].ref)) })
	winners := map[string]int{} // by the path of the whole
	for _, claims := range groups {
		claims = slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return !slices.Contains(b.mods, c.Version) })
		if len(claims) < 2 || !slices.ContainsFunc(claims[1:], func(c claim) bool { return !areSame(ctx, claims[0], c) }) {
			continue
		}
		first := claims[0]
		target := b.inHost(first)
		if first.is(first.ref, shaderCache, "ObjectReferencer") && target > 0 {
			b.mergeContents(ctx, claim{}, claims, target)
			continue
		}
		whole := claim{first.Version, first.ownerOf(first.ref)}
		if class := whole.entry(whole.ref).Class; class > 0 && whole.defaultObject(class) == whole.ref && whole.origin[class] == 0 {
			whole.ref = class
		}
		if _, isSettled := winners[whole.path(whole.ref)]; !isSettled {
			winners[whole.path(whole.ref)] = b.decide(whole.part().Name(), doc.Conflict{Path: wholeExport, Mods: ranksOf(claims), Why: "each adds one of that name"})
		}
		i := slices.Index(ranksOf(claims), winners[whole.path(whole.ref)])
		if i < 0 || claims[i].Version == b.host {
			continue
		}
		if b.inHost(claims[i]) != target || first.sort(first.ref) != claims[len(claims)-1].sort(claims[len(claims)-1].ref) {
			b.lose(claims[i].Version, b.host, first.part().Name(), wholeExport, fmt.Errorf("the other's is a %s", b.host.class(target)))
		} else if err := b.overwrite(ctx, claims[i], target, true); err != nil {
			b.lose(claims[i].Version, b.host, first.part().Name(), wholeExport, err)
		}
	}
	return ctx.Err()
}

// inHost returns the host's export for a mod's.
func (b *build) inHost(c claim) int32 {
	if c.Version == b.host {
		return c.ref
	}
	return b.places[c.Version][c.ref]
}
