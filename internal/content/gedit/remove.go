package gedit

import (
	"errors"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// A removal is checked after all edits, so that objects that refer to each other can go together.
type removal struct {
	o    *object
	edit doc.Edit
}

func (ed *editor) remove(o *object, e doc.Edit) {
	delete(ed.byID, o.id)
	ed.byName, ed.children, ed.MustRewrite = nil, nil, true
	ed.removals = append(ed.removals, removal{o, e})
}

// detach leaves a child where it is, without a parent.
func (ed *editor) detach(o *object) { o.parent, o.local, ed.children = structs.ID{}, o.world, nil }

// checkRemovals refuses to remove an object that others still refer to.
func (ed *editor) checkRemovals() (err error) {
	isTyped, gone := false, map[structs.ID]bool{}
	for _, r := range ed.removals {
		isTyped = isTyped || r.edit.Node == nil
		if !ed.Has(r.o.id) {
			gone[r.o.id] = true
		}
	}
	if len(gone) == 0 {
		return nil
	}
	here, elsewhere := ed.referrers(gone), map[structs.ID][]string{}
	if isTyped { // a merge goes member by member, so the others may not have their changes yet
		for other := range ed.neighbours(ed.ctx) {
			for id, objects := range other.referrers(gone) {
				if !other.Has(id) {
					elsewhere[id] = append(elsewhere[id], objects[0].String()+" in "+other.part.Name())
				}
			}
		}
	}
	for _, r := range ed.removals {
		var names []string
		for _, o := range here[r.o.id] {
			if !r.isLeftDangling(o) {
				if names = append(names, o.String()); o.parent == r.o.id {
					ed.detach(o)
				}
			}
		}
		if names = append(names, elsewhere[r.o.id]...); len(names) > 0 {
			risk := ed.part.File.Risk("%v is still referred to by %s", r.o, plural.Some(names))
			err = errors.Join(err, r.edit.Refuse(risk))
		}
	}
	return err
}

// isLeftDangling reports whether a merged mod removes the object and itself keeps
// the reference to it. That is the mod's own affair, and no result of merging.
func (r removal) isLeftDangling(referrer *object) bool {
	for _, mod := range modsOf(r.edit) {
		if theirs := mod.byID[referrer.id]; !mod.Has(r.o.id) && theirs != nil && theirs.refersTo(r.o.id) {
			return true
		}
	}
	return false
}

// referrers returns the objects that refer to each of some ids.
func (s *stage) referrers(ids map[structs.ID]bool) map[structs.ID][]*object {
	found := map[structs.ID][]*object{}
	for o := range s.all() {
		for id := range o.references() {
			if list := found[*id]; ids[*id] && (len(list) == 0 || list[len(list)-1] != o) {
				found[*id] = append(list, o)
			}
		}
	}
	return found
}

// modsOf returns the stages that were merged into what a removal is meant to give.
func modsOf(e doc.Edit) (mods []*stage) {
	roots := []doc.Node{e.Node}
	if merged, ok := e.Node.(interface{ Sources() []doc.Node }); ok {
		roots = merged.Sources()
	}
	for _, root := range roots {
		if mod := stageOf(root); mod != nil {
			mods = append(mods, mod)
		}
	}
	return mods
}
