package gedit

import (
	"errors"
	"fmt"
	"math"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// A child's transform is stored twice: in the world, and relative to its parent.
// The functions here keep the two in step.

// isInStep reports whether a child's world transform follows from its parent's, as far as any tool computes it.
func (s *stage) isInStep(o *object) bool {
	const roughly = 1e-4
	parent := s.byID[o.parent]
	return parent != nil && o.world.follow(parent.world, o.local, roughly) == o.world
}

// setParent leaves the object where it is in the world.
func (ed *editor) setParent(o *object, e doc.Edit) error {
	id, err := ed.Resolve(e.Value)
	switch {
	case err != nil || id == o.parent:
		return err
	case e.Node != nil:
		o.parent, ed.children, ed.unplaced[o] = id, nil, true
		ed.arrivals = append(ed.arrivals, arrival{o, e, stageOf(e.Node), []structs.ID{id}})
		return nil
	case id != (structs.ID{}) && !ed.Has(id):
		return fmt.Errorf("a parent must be in the same member, which has no object %v", id)
	}
	o.parent, o.local, ed.children = id, o.world, nil
	if parent := ed.byID[id]; parent != nil {
		o.local = o.local.locate(parent.world, o.world)
	}
	return nil
}

// move sets one number of a transform.
func (ed *editor) move(o *object, step doc.Step, rest []doc.Step, e doc.Edit) error {
	v := o.vector(step)
	before := *v
	i, err := setFloat(v[:], axisSteps, rest, e)
	if err != nil || haveSameBits(before[:], v[:]) {
		return err
	}
	if size := math.Abs(float64(v[i])); !(size <= math.MaxFloat32) && e.Node == nil {
		return errors.New("a position or a rotation must be a finite number")
	}
	isLocal := step == localPositionStep || step == localRotationStep
	switch {
	case ed.Has(o.parent):
	case step == positionStep || step == localPositionStep: // without a parent, the two transforms are one
		o.world.position[i] = v[i]
		o.local.position = o.world.position
	default:
		o.world.rotation[i] = v[i]
		o.local.rotation = o.world.rotation
	}
	switch {
	case e.Node != nil:
		ed.unplaced[o] = true
	case isLocal:
		ed.placeByLocal(o)
	default:
		ed.placeByWorld(o)
	}
	return nil
}

// placeByWorld is for an object whose world transform has been set.
func (ed *editor) placeByWorld(o *object) {
	if parent := ed.byID[o.parent]; parent != nil {
		o.local = o.local.locate(parent.world, o.world)
	}
	ed.placeDescendants(o, o)
}

// placeByLocal is for an object whose local transform has been set.
func (ed *editor) placeByLocal(o *object) {
	ed.follow(o)
	ed.placeDescendants(o, o)
}

// placeDescendants stops at top, in case the edits have made a circle, which is refused at their end.
func (ed *editor) placeDescendants(o, top *object) {
	for _, child := range ed.childrenOf(o) {
		if child != top {
			ed.follow(child)
			ed.placeDescendants(child, top)
		}
	}
}

// follow computes whichever transform of an object depends on the other. Where a
// merged mod has the object in the same place, it takes that mod's numbers, which
// another tool may have rounded differently.
func (ed *editor) follow(o *object) {
	parent := ed.byID[o.parent]
	if parent != nil {
		o.world = o.world.follow(parent.world, o.local, rounding)
	}
	for _, mod := range ed.mods {
		theirs, theirParent := mod.byID[o.id], mod.byID[o.parent]
		switch {
		case theirs == nil || theirs.parent != o.parent || (parent == nil) != (theirParent == nil):
		case parent == nil:
			if theirs.world == o.world {
				o.local = theirs.local
			}
		default:
			if theirs.local.position == o.local.position && theirParent.world == parent.world {
				o.world.position = theirs.world.position
			}
			if theirs.local.rotation == o.local.rotation && theirParent.world.rotation == parent.world.rotation {
				o.world.rotation = theirs.world.rotation
			}
		}
	}
}
