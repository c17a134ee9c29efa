package objects

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/props"
)

// The game knows of an object only if something lists it: a level its actors, a
// sequence its objects, a class its members. A copy joins the like of what lists its source.

const (
	parentSequence    = "ParentSequence"
	sequenceObjects   = "SequenceObjects"
	referencedObjects = "ReferencedObjects"
)

// detach cuts what ties an export to its old neighbours, so that they are not copied along.
func (c *carrier) detach(ctx context.Context, each *copied) error {
	if c.isExact || !each.isDetached && (!each.isRoot || each.isListed) {
		return nil
	}
	if each.object(parentSequence) != 0 && (each.isDetached || c.hasMoved(each) || c.from != c.to && c.to.isSequence(c.to.outer(each.target))) {
		each.set(parentSequence, "ObjectProperty", props.Ref(0))
	}
	if c.from.isDefinition(each.source) && c.from.isScope(each.header.Outer) {
		return c.detachMember(ctx, each)
	}
	return nil
}

// hasMoved reports whether a copy was given another outer than the like of its source's.
func (c *carrier) hasMoved(each *copied) bool {
	return c.to.outer(each.target) != c.ref(each.header.Outer)
}

// join lists the copies where their kind is listed, and says where.
func (c *carrier) join(ctx context.Context) (notes []string, err error) {
	if c.isExact {
		return nil, nil
	}
	members, referred := map[int32][]*copied{}, c.referredTo()
	for _, each := range c.copies {
		outer := c.to.outer(each.target)
		var holder int32
		switch {
		case !each.isRoot || each.isListed:
		case c.to.isScope(outer) && c.to.isDefinition(each.target):
			members[outer] = append(members[outer], each)
		default:
			holder, err = c.joinOne(ctx, each, outer, referred[each.source])
		}
		if err != nil {
			return nil, err
		}
		if holder != 0 {
			notes = append(notes, c.to.joinNote(each.target, holder))
		}
	}
	joined, err := c.joinScopes(ctx, members)
	return append(notes, joined...), err
}

func (p *Package) joinNote(ref, holder int32) string {
	return fmt.Sprintf("added %s to %s", p.name(ref), p.describe(holder))
}

// joinOne returns what has taken the copy into its list, or 0.
func (c *carrier) joinOne(ctx context.Context, each *copied, outer int32, isReferredTo bool) (holder int32, _ error) {
	from, to := c.from, c.to
	switch {
	case to.is(outer, "Level"):
		return to.joinLevel(ctx, outer, each.target)
	case to.isSequence(outer):
		if parent := each.object(parentSequence); from == to && to.isSequence(parent) && parent > 0 {
			outer = parent // as a few real objects have it
		} else if !from.isSequenceObject(each.header.Class) && props.Find(each.properties, parentSequence) == nil {
			return 0, nil
		}
		return outer, to.joinSequence(ctx, outer, each.target)
	case to.isCollection(outer) && each.Prefix != nil && each.Prefix.IsComponent:
		matrix, err := from.matrixOf(ctx, each.source)
		if err != nil {
			return 0, err
		}
		return outer, to.joinCollection(ctx, outer, each.target, matrix)
	case each.isWanted && !isReferredTo:
		return to.joinReferencer(ctx, each.target)
	}
	return 0, nil
}

// referredTo returns the exports that a copy refers to from outside them.
func (c *carrier) referredTo() map[int32]bool {
	referred := map[int32]bool{}
	for _, each := range c.copies {
		for _, ref := range each.objects() {
			defaults := c.from.defaultObject(ref)
			if !c.from.isWithin(each.source, ref) && (defaults == 0 || !c.from.isWithin(each.source, defaults)) {
				referred[ref] = true
			}
		}
	}
	return referred
}

// isSequenceObject goes by the name of a class if its ancestors are out of reach.
func (p *Package) isSequenceObject(class int32) bool {
	answer, name := p.tags.Classes().Class(class).DerivesFrom("SequenceObject"), p.name(class)
	isNamedSo := strings.Contains(name, "Seq") && !strings.Contains(name, "AnimSeq") && !strings.HasPrefix(name, "AnimNode") || name == "InterpData"
	return answer == classes.Yes || answer == classes.Maybe && isNamedSo
}

func (p *Package) joinLevel(ctx context.Context, level, ref int32) (holder int32, _ error) {
	list := "actors"
	if p.isSequence(ref) {
		list = "sequences"
	} else if !p.isActor(ref) {
		return 0, nil
	}
	return level, p.change(ctx, level, func(r *record) {
		refs := r.refs(list)
		if list == "actors" && len(refs) == 1 {
			refs = append(refs, 0) // the second place is that of the default brush
		}
		r.putRefs(list, append(refs, ref))
	})
}

func (p *Package) joinSequence(ctx context.Context, sequence, ref int32) error {
	e, err := p.read(ctx, ref)
	if err != nil {
		return err
	}
	e.set(parentSequence, "ObjectProperty", props.Ref(sequence))
	return cmp.Or(e.storeProperties(), p.appendTo(ctx, sequence, sequenceObjects, ref))
}

// joinReferencer keeps an asset or a class in memory, in a package that has no level to do so.
func (p *Package) joinReferencer(ctx context.Context, ref int32) (holder int32, _ error) {
	if p.isGroup(ref) || !p.isGroup(p.outer(ref)) || p.is(ref, "ObjectReferencer") || p.entry(ref).IsClassDefault {
		return 0, nil
	}
	referencer := p.first("ObjectReferencer")
	if referencer == 0 || p.first("Level") != 0 {
		return 0, nil
	}
	return referencer, p.appendTo(ctx, referencer, referencedObjects, ref)
}

func (p *Package) appendTo(ctx context.Context, holder int32, property string, ref int32) error {
	e, err := p.read(ctx, holder)
	if err != nil {
		return err
	}
	refs, err := e.list(property)
	if err != nil {
		return err
	}
	e.setList(property, append(refs, ref))
	return e.storeProperties()
}
