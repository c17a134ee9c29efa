package objects

import (
	"context"
	"errors"
	"strings"

	"example.com/kdump/internal/write/draft"
)

// rename gives an export another name or outer. All in the package refers to it by number, and so follows.
func (p *Package) rename(ctx context.Context, ref, outer int32, name string) error {
	old := p.name(ref)
	if outer == p.outer(ref) && name == old {
		return nil
	}
	if err := p.checkRename(ref, outer, name); err != nil {
		return err
	}
	names := map[int32]string{ref: name}
	if defaults := p.defaultObject(ref); defaults != 0 {
		names[defaults] = defaultPrefix + name
	}
	headers := map[int32]draft.Header{}
	for _, each := range []int32{ref, p.defaultObject(ref)}[:len(names)] {
		h, err := p.Header(each)
		if err == nil {
			err = p.checkFree(outer, names[each])
		}
		if err != nil {
			return err
		}
		h.Outer, h.Name = outer, p.Name(names[each])
		headers[each] = h
	}
	if err := p.SetHeaders(headers); err != nil {
		return err
	}
	for other := int32(1); p.table.Has(other); other++ {
		if p.path(other) == "" && p.isWithin(other, ref) {
			return errors.New("it would lie within too many objects")
		}
	}
	if !p.is(ref, "Function") || outer <= 0 || !p.isScope(outer) {
		return nil
	}
	if err := p.followName(ctx, ref, old); err != nil {
		return err
	}
	return p.change(ctx, outer, func(r *record) {
		for _, item := range r.items("functions") {
			if objectOf(item) == ref {
				r.put(item.Get("name"), p.storedName(ref))
			}
		}
	})
}

// checkRename refuses where something knows the export by its name or its place.
func (p *Package) checkRename(ref, outer int32, name string) error {
	isTemplate := func(name string) bool { return strings.HasPrefix(name, defaultPrefix) }
	switch oldOuter := p.outer(ref); {
	case outer == oldOuter && strings.EqualFold(name, p.name(ref)):
		return errors.New("the game ignores case, and the package spells each name in one way")
	case p.entry(ref).IsClassDefault:
		return errors.New("a default object goes by its class; rename that")
	case isTemplate(name) != isTemplate(p.name(ref)) || p.layout.IsTemplate(ref) != (isTemplate(p.name(outer)) || p.layout.IsTemplate(outer)):
		return errors.New("components within a default object are stored differently; copy it to the new path instead")
	case outer != 0 && p.isWithin(outer, ref):
		return errors.New("it would lie within itself")
	case p.table.IsTrash(ref) || p.table.IsTrash(outer):
		return errors.New("the trash is for what was removed")
	case outer != oldOuter && !(p.isGroup(outer) && p.isGroup(oldOuter)):
		return p.Risk("it would stay in the lists of its old outer and be in none of the new one's; copy it to the new path and remove it instead")
	case p.is(ref, "World", "Level", shaderCache):
		return p.Risk("the game finds a %s by its name", p.class(ref))
	case p.isDefinition(ref) && !p.is(ref, "Class"):
		return p.Risk("code and stored values know a %s by its name, and would not follow", p.class(ref))
	}
	return nil
}
