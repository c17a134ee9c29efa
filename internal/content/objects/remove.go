package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/write/draft"
)

// checkRemoval refuses the exports that a level cannot do without.
func (p *Package) checkRemoval(ctx context.Context, ref int32) error {
	switch {
	case p.table.IsTrash(ref):
		return errors.New("it is only the trash that a removed export has left")
	case p.is(ref, "World", "Level"):
		return errors.New("a map cannot do without it")
	case p.isField(ref) && p.isScope(p.outer(ref)):
		return p.checkField(ctx, ref, p.outer(ref))
	case !p.isActor(ref):
		return nil
	}
	level, err := p.open(ctx, p.outer(ref))
	if err != nil {
		return err
	}
	if i := slices.Index(level.refs("actors"), ref); i == 0 || i == 1 && p.is(ref, "Brush") {
		return errors.New("a level cannot do without it")
	}
	return nil
}

// remove trashes exports with all below them, once nothing lists them or refers to them.
func (p *Package) remove(ctx context.Context, roots []int32) error {
	family, isGone := p.family(), map[int32]bool{}
	var notes []string
	for _, root := range roots {
		whole := family.whole(root)
		if defaults := p.defaultObject(root); defaults != 0 {
			whole = append(whole, family.whole(defaults)...)
		}
		note := "removed " + p.describe(root)
		if len(whole) > 1 {
			note += ", with " + plural.Count(len(whole)-1, "subobject")
		}
		notes = append(notes, note)
		for _, ref := range whole {
			isGone[ref] = true
		}
	}
	for _, root := range roots {
		if isGone[p.outer(root)] {
			continue
		}
		if err := cmp.Or(p.checkRemoval(ctx, root), p.leaveOuter(ctx, p.outer(root), isGone)); err != nil {
			return fmt.Errorf("%s: %w", p.describe(root), err)
		}
	}
	released, err := p.release(ctx, isGone)
	if err == nil {
		err = p.trash(append(slices.Clone(roots), slices.Sorted(maps.Keys(isGone))...))
	}
	for _, note := range append(notes, released...) {
		if err == nil {
			p.Note(note)
		}
	}
	return err
}

// leaveOuter takes exports out of the chain or the collection that their outer has.
func (p *Package) leaveOuter(ctx context.Context, outer int32, isGone map[int32]bool) error {
	if outer > 0 && collections[p.class(outer)] != "" {
		refs, _, err := p.components(ctx, outer)
		if err != nil || !slices.ContainsFunc(refs, func(ref int32) bool { return isGone[ref] }) {
			return err
		}
		return cmp.Or(p.leaveCollection(ctx, outer, isGone), p.unlistProperties(ctx, outer, isGone, collections[p.class(outer)]))
	}
	if outer <= 0 || !p.isScope(outer) {
		return nil
	}
	chain, err := p.chain(ctx, outer)
	if err != nil {
		return err
	}
	return p.setChain(ctx, outer, slices.DeleteFunc(chain, func(ref int32) bool { return isGone[ref] }))
}

// unlist takes exports out of the lists of another that only keep track of them.
func (p *Package) unlist(ctx context.Context, holder int32, isGone map[int32]bool) error {
	if !p.is(holder, "Level", "Class", "State") {
		return p.unlistProperties(ctx, holder, isGone, sequenceObjects, referencedObjects, "ClientDestroyedActorContent")
	}
	return p.change(ctx, holder, func(r *record) {
		for id, key := range map[string]string{"actors": "", "sequences": "", "cross_level_actors": "", "texture_instances": "texture", "functions": "object"} {
			if !r.field(id).Exists() {
				continue
			}
			items := r.itemsWhere(id, func(item parsed.Value) bool {
				if key != "" {
					item = item.Get(key)
				}
				return !isGone[int32(item.Int())]
			})
			if refs := r.refs(id); id == "actors" && len(refs) > 1 && isGone[refs[1]] {
				items = slices.Insert(items, min(1, len(items)), words(0)) // the second place is that of the default brush
			}
			if len(r.items(id)) > 0 {
				r.putItems(id, items)
			}
		}
	})
}

func (p *Package) unlistProperties(ctx context.Context, holder int32, isGone map[int32]bool, names ...string) error {
	e, err := p.read(ctx, holder)
	if err != nil {
		return err
	}
	isChanged := false
	for _, name := range names {
		refs, _ := e.list(name) // any other use of such a name is found as a reference
		if kept := slices.DeleteFunc(slices.Clone(refs), func(ref int32) bool { return isGone[ref] }); len(kept) < len(refs) {
			e.setList(name, kept)
			isChanged = true
		}
	}
	if !isChanged {
		return nil
	}
	return e.storeProperties()
}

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

// trash makes exports empty groups, as Legendary Explorer does, so that it knows them for trash.
func (p *Package) trash(refs []int32) error {
	const isArchetype = 0x400
	if len(refs) == 0 {
		return nil
	}
	bin := p.table.FindOfClass(draft.TrashPackage, "Package")
	class, headers := p.builtIn("Core", "Package"), map[int32]draft.Header{}
	for _, ref := range refs {
		if _, isDone := headers[ref]; isDone {
			continue
		}
		old, err := p.Header(ref)
		if err != nil {
			return err
		}
		h := draft.Header{Class: class, Outer: bin, ObjectFlags: old.ObjectFlags &^ (draft.IsClassDefault | isArchetype | draft.HasStack),
			ExportFlags: old.ExportFlags, NetObjectCounts: old.NetObjectCounts, PackageFlags: old.PackageFlags}
		if bin != 0 {
			h.Name = p.Name("Trash")
		} else {
			bin, h.Name = ref, p.Name(draft.TrashPackage)
			h.PackageGUID = [16]byte{0x40, 0xd1, 0x9d, 0xc3, 0x12, 0x24, 0x8a, 0x73, 0x23, 0xe6, 0x92, 0xcb, 0xf4, 0x2c, 0x16, 0x9e}
		}
		headers[ref] = h
		p.part(ref).Store(append(words(-1), p.tags.Encode(nil)...))
	}
	return p.SetHeaders(headers)
}
