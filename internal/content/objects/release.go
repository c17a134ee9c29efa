package objects

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// release frees the exports from all that lists them or refers to them, or refuses.
func (p *Package) release(ctx context.Context, isGone map[int32]bool) (notes []string, _ error) {
	if err := p.releaseHeaders(isGone); err != nil {
		return nil, err
	}
	gone := slices.Sorted(maps.Keys(isGone))
	isOne := func(n int32) bool { return n >= gone[0] && n <= gone[len(gone)-1] && isGone[n] }
	var suspects []int32
	err := p.Each(ctx, p.Parts(), func(part doc.Part, err error) error {
		if ref := int32(part.Member.Index); err == nil && !isGone[ref] {
			var data []byte
			if data, err = part.Bytes(ctx); holds(data, isOne) {
				suspects = append(suspects, ref)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var users []*export
	var uses []string
	for _, ref := range suspects {
		e, err := p.readUnlisted(ctx, ref, isGone)
		if err != nil {
			if err := p.Risk("an export that cannot be read may refer to it: %w", err); err != nil {
				return nil, err
			}
			continue
		}
		for _, u := range e.unknowns() {
			if holds(u.bytes, isOne) {
				if err := p.Risk("%s may refer to it: %w", p.describe(ref), u.why); err != nil {
					return nil, err
				}
			}
		}
		if i := slices.IndexFunc(e.objects(), isOne); i >= 0 && p.isDefinition(ref) {
			return nil, fmt.Errorf("%s needs %s, and changing that is a compiler's work", p.describe(ref), p.describe(e.objects()[i]))
		} else if i >= 0 {
			users, uses = append(users, e), append(uses, p.describe(ref)+" refers to "+p.name(e.objects()[i]))
		}
	}
	if len(users) > 0 {
		if err := p.Risk("it is still in use, and each reference would become None: %s", plural.Some(uses)); err != nil {
			return nil, err
		}
	}
	clearing := relinker{p, p, func(ref int32) int32 {
		if isGone[ref] {
			return 0
		}
		return ref
	}}
	for _, e := range users {
		p.part(e.Ref).Store(clearing.data(e, e.Ref))
		notes = append(notes, "set references to None in "+p.describe(e.Ref))
	}
	return notes, nil
}

func (p *Package) readUnlisted(ctx context.Context, ref int32, isGone map[int32]bool) (*export, error) {
	if err := p.unlist(ctx, ref, isGone); err != nil {
		return nil, err
	}
	return p.read(ctx, ref)
}

// releaseHeaders refuses to remove a class, a parent or an archetype that is in use, and drops components from their owners' lists.
func (p *Package) releaseHeaders(isGone map[int32]bool) error {
	changed := map[int32]draft.Header{}
	for ref := int32(-p.table.NumImports()); int(ref) <= p.table.NumExports(); ref++ {
		if ref == 0 || isGone[ref] {
			continue
		}
		entry := p.entry(ref)
		for i, used := range []int32{entry.Class, entry.Super, entry.Archetype, entry.Outer} {
			if isGone[used] {
				return fmt.Errorf("%s is the %s of %s", p.describe(used), []string{"class", "parent", "archetype", "outer"}[i], p.describe(ref))
			}
		}
		if ref < 0 || p.table.EngineNumber() == 3 {
			continue
		}
		h, err := p.Header(ref)
		if err != nil {
			return err
		}
		if kept := slices.DeleteFunc(slices.Clone(h.Components), func(c draft.Component) bool { return isGone[c.Export] }); len(kept) < len(h.Components) {
			h.Components = kept
			changed[ref] = h
		}
	}
	return p.SetHeaders(changed)
}
