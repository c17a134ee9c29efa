package gedit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/content/templates"
)

// An editor makes one list of edits. An edit with a Node comes from merging, which
// sets a mod's values one by one and in no useful order: what follows from those is
// worked out at the end. What follows from any other edit is done at once.
type editor struct {
	*stage
	structs.Editor
	ctx context.Context

	// mods are the stages that merged values have come from.
	mods []*stage
	// unplaced are the objects whose transforms merging has set.
	unplaced map[*object]bool
	arrivals []arrival
	removals []removal
}

func (s *stage) Apply(ctx context.Context, edits []doc.Edit) error {
	ed := &editor{stage: s, Editor: structs.Editor{Objects: s, MustRewrite: s.isShared}, ctx: ctx, unplaced: map[*object]bool{}}
	for _, e := range edits {
		if mod := stageOf(e.Node); mod != nil && !slices.Contains(ed.mods, mod) {
			ed.mods = append(ed.mods, mod)
		}
		if err := ed.apply(e); err != nil {
			return e.Refuse(err)
		}
	}
	if err := ed.finish(); err != nil {
		return err
	}
	if !ed.MustRewrite {
		s.part.Store(s.patch())
		return nil
	}
	data, err := s.write()
	if err == nil {
		s.part.Store(data)
	}
	return err
}

func (ed *editor) finish() error {
	ed.objects = slices.Collect(ed.all())
	if o := ed.tooDeep(); o != nil {
		return fmt.Errorf("%v would be its own ancestor, or have more than %d", o, maxAncestors)
	}
	if err := errors.Join(ed.checkRemovals(), ed.checkArrivals()); err != nil {
		return err
	}
	for _, o := range ed.objects { // in any order, since placing an object places its descendants again
		if ed.unplaced[o] {
			ed.placeByLocal(o)
		}
	}
	return ed.ctx.Err()
}

func (ed *editor) apply(e doc.Edit) error {
	steps, err := e.Path.Steps()
	if err != nil || len(steps) == 0 {
		return errors.Join(err, e.RefuseOp())
	}
	name, isName := steps[0].Name()
	whole, isWhole := e.Node.(*objectNode)
	switch {
	case !isName:
		return e.RefuseUnknown()
	case e.Op == doc.OpCopy && len(steps) == 1:
		return ed.copy(name, e)
	case e.Op == doc.OpSet && len(steps) == 1 && isWhole:
		ed.take(whole, e)
		return nil
	}
	o, err := ed.find(name)
	switch id, isID := structs.ParseID(name); {
	case err != nil && isID && e.Op == doc.OpSet && len(steps) == 2 && steps[1] == typeStep:
		return ed.create(id, e.Value)
	case err != nil:
		return err
	case len(steps) > 1:
		return ed.applyTo(o, steps[1:], e)
	case e.Op == doc.OpUnset:
		ed.remove(o, e)
		return nil
	case e.Op == doc.OpSet:
		return errors.New("an object has parts, which are set one by one")
	}
	return e.RefuseOp()
}

// indexOf finds a step, whatever its case.
func indexOf(steps []doc.Step, step doc.Step) int {
	return slices.IndexFunc(steps, func(s doc.Step) bool { return strings.EqualFold(string(s), string(step)) })
}

func (ed *editor) applyTo(o *object, steps []doc.Step, e doc.Edit) error {
	i := indexOf(objectSteps, steps[0])
	if i < 0 {
		return e.RefuseUnknown()
	}
	switch step, rest := objectSteps[i], steps[1:]; {
	case step == parametersStep:
		return ed.applyToParameters(o, rest, e)
	case step == tagsStep:
		return ed.applyToTags(o, rest, e)
	case o.vector(step) != nil:
		return ed.move(o, step, rest, e)
	case len(rest) > 0:
		return e.RefuseUnknown()
	case step == structs.HashStep && e.Node != nil:
		ed.takeHeader(o, e)
		return nil
	case e.Op == doc.OpUnset && (step == parentStep || step == nameStep):
		return ed.setField(o, step, doc.Edit{})
	case e.Op == doc.OpSet:
		return ed.setField(o, step, e)
	}
	return e.RefuseOp()
}

func (ed *editor) setField(o *object, step doc.Step, e doc.Edit) error {
	switch {
	case e.Value == (&fieldNode{&objectNode{o: o}, step}).Text():
		return nil
	case step == typeStep:
		return fault.WithOption(errors.New("an object's type decides its parameters, and cannot be changed"), "copy", "clones an object of another type")
	case step == parentStep:
		return ed.setParent(o, e)
	case step == nameStep:
		o.name, ed.byName, ed.MustRewrite = e.Value, nil, true
		return structs.CheckString(e.Value)
	}
	return e.RefuseOp()
}

// setFloat sets the one of some floats that the rest of a path names, and returns its index.
func setFloat(floats []float32, names, rest []doc.Step, e doc.Edit) (int, error) {
	if len(rest) == 0 {
		return 0, fmt.Errorf("it has the parts %s, which are set one by one", names)
	}
	i := indexOf(names, rest[0])
	switch {
	case i < 0 || len(rest) > 1:
		return 0, e.RefuseUnknown()
	case e.Op != doc.OpSet:
		return 0, e.RefuseOp()
	case e.Value == structs.SpellFloat(floats[i]):
		return i, nil
	}
	bits, err := structs.Parse(templates.Scalar("float32"), e.Value)
	floats[i] = math.Float32frombits(uint32(bits))
	return i, err
}

func (ed *editor) applyToParameters(o *object, rest []doc.Step, e doc.Edit) error {
	if mod := stageOf(e.Node); mod != nil && e.Op != doc.OpUnset {
		defer ed.noteArrivals(o, e, mod)()
		if theirs := mod.byID[o.id]; len(rest) == 0 && theirs != nil {
			o.parameters, o.hasNullParameters, ed.MustRewrite = theirs.parameters.Clone(), theirs.hasNullParameters, true
			ed.name(o)
			return nil
		}
	}
	if len(rest) > 0 {
		if _, isName := rest[0].Name(); isName && o.layout == nil {
			return ed.whyUnnamed(o.typeName)
		} else if isName && e.Node == nil {
			if err := ed.riskNames(); err != nil {
				return err
			}
		}
	}
	return ed.Editor.Apply(o.parameters, o.layout, rest, e)
}

func (ed *editor) applyToTags(o *object, rest []doc.Step, e doc.Edit) error {
	if len(rest) == 0 {
		return e.RefuseOp()
	}
	name, _ := rest[0].Name()
	switch t := o.tag(name); {
	case len(rest) == 1 && e.Node != nil:
		ed.takeTag(o, name, e)
		return nil
	case t == nil:
		return e.RefuseUnknown()
	case t.data != nil:
		return ed.Editor.Apply(t.data, nil, rest[1:], e)
	default:
		_, err := setFloat(t.ranges[:], rangeSteps, rest[1:], e)
		return err
	}
}
