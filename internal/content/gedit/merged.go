package gedit

import (
	"errors"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// An arrival is the ids that a merged edit has brought into an object.
type arrival struct {
	in   *object
	edit doc.Edit
	mod  *stage
	ids  []structs.ID
}

func (o *object) referenceList() (ids []structs.ID) {
	for id := range o.references() {
		ids = append(ids, *id)
	}
	return ids
}

// noteArrivals is called before an edit, and what it returns after.
func (ed *editor) noteArrivals(o *object, e doc.Edit, mod *stage) (after func()) {
	missing := func() []structs.ID {
		return slices.DeleteFunc(o.referenceList(), func(id structs.ID) bool { return !mod.Has(id) || ed.Has(id) })
	}
	before := missing()
	return func() {
		if ids := slices.DeleteFunc(missing(), func(id structs.ID) bool { return slices.Contains(before, id) }); len(ids) > 0 {
			ed.arrivals = append(ed.arrivals, arrival{o, e, mod, ids})
		}
	}
}

// checkArrivals refuses a reference that held in its own mod, to an object that another mod has removed.
func (ed *editor) checkArrivals() (err error) {
	for _, a := range ed.arrivals {
		i := slices.IndexFunc(a.ids, func(id structs.ID) bool { return a.mod.Has(id) && !ed.Has(id) && a.in.refersTo(id) })
		if i < 0 {
			continue
		}
		err = errors.Join(err, a.edit.Refuse(ed.part.File.Risk("%v refers to %v, which another mod removes", a.in, a.mod.byID[a.ids[i]])))
		if a.mod.Has(a.in.parent) && !ed.Has(a.in.parent) {
			ed.detach(a.in)
		}
	}
	return err
}

// take adds an object of another stage with its id, or replaces the one that has it.
func (ed *editor) take(from *objectNode, e doc.Edit) {
	o := from.o.clone()
	if own := ed.byID[o.id]; own != nil {
		*own, o = *o, own
		ed.name(o)
		ed.byName, ed.children, ed.MustRewrite = nil, nil, true
	} else {
		ed.add(o)
	}
	ed.unplaced[o] = true
	ed.arrivals = append(ed.arrivals, arrival{o, e, from.s, o.referenceList()})
}

// takeHeader follows a mod that has a header where the base has none, or the reverse: HedgeSet drops them.
func (ed *editor) takeHeader(o *object, e doc.Edit) {
	o.header, o.flags, ed.MustRewrite = nil, o.flags&^hasHeaderFlag, true
	if from, ok := e.Node.(*fieldNode); ok && !o.hasNullParameters {
		o.header, o.flags = from.of.o.header, o.flags|hasHeaderFlag
	}
}

// takeTag adds, replaces or removes a tag as a mod has.
func (ed *editor) takeTag(o *object, name string, e doc.Edit) {
	o.tags, ed.MustRewrite = slices.DeleteFunc(o.tags, func(t tag) bool { return t.name == name }), true
	if mod := stageOf(e.Node); e.Op == doc.OpSet && mod != nil && mod.Has(o.id) {
		if t := mod.byID[o.id].tag(name); t != nil {
			o.tags = append(o.tags, t.clone())
		}
	}
}
