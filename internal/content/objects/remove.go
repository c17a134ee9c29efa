package objects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/internal/base/plural"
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
	if p.isCollection(outer) {
		return p.leaveCollection(ctx, outer, isGone)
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
		return p.unlistProperties(ctx, holder, isGone)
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

func (p *Package) unlistProperties(ctx context.Context, holder int32, isGone map[int32]bool) error {
	e, err := p.read(ctx, holder)
	if err != nil {
		return err
	}
	isChanged := false
	for _, name := range []string{sequenceObjects, referencedObjects, "ClientDestroyedActorContent"} {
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
