package objects

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/parse/parsed"
)

// In ME3 and LE3 a class lists its virtual functions, those of its parent first, and
// code calls one by its place in that list.

// joinVirtuals gives a ported function a place at the end of the list, or that of the
// function which it overrides. The lists of subclasses would have to change too.
func (c *carrier) joinVirtuals(ctx context.Context, each *copied, class int32) error {
	to := c.to
	mayHaveHeirs := classes.IsLoadedBefore(to.Original.Game, "", to.table.FileName())
	for ref := int32(1); to.table.Has(ref); ref++ {
		mayHaveHeirs = mayHaveHeirs || to.entry(ref).Super == class && to.is(ref, "Class")
	}
	if c.from == to || c.isRenamed(each) || c.hasMoved(each) || mayHaveHeirs || !to.is(class, "Class") {
		return fmt.Errorf("%s is a virtual function, which in this game needs a place in its class and in every subclass: that is a compiler's work",
			c.from.describe(each.source))
	}
	to.Warn(fmt.Errorf("%s has a new virtual function, so a subclass of it in another package must be compiled again", to.describe(class)))
	return to.change(ctx, class, func(r *record) {
		virtuals := r.refs("virtuals")
		if i := slices.IndexFunc(virtuals, func(ref int32) bool { return strings.EqualFold(to.name(ref), to.name(each.target)) }); i >= 0 {
			virtuals[i] = each.target
		} else {
			virtuals = append(virtuals, each.target)
		}
		r.putRefs("virtuals", virtuals)
	})
}

// classAround returns the class that an export lies within, or 0.
func (p *Package) classAround(ref int32) int32 {
	for ref = p.outer(ref); ref > 0 && !p.is(ref, "Class"); {
		ref = p.outer(ref)
	}
	return max(ref, 0)
}

// virtualNames returns the names of a class's virtual functions by their places.
func (p *Package) virtualNames(ctx context.Context, class int32) (names []string, _ error) {
	r, err := p.open(ctx, class)
	if err != nil {
		return nil, err
	}
	for _, ref := range r.refs("virtuals") {
		names = append(names, strings.ToLower(p.name(ref)))
	}
	return names, nil
}

// retargetCalls mends the code that was copied into another version of its class.
func (c *carrier) retargetCalls(ctx context.Context) error {
	for _, each := range c.copies {
		source, target := c.from.classAround(each.source), c.to.classAround(each.target)
		if c.to.table.GameNumber() != 3 || source == 0 || target == 0 || !c.to.is(each.target, "Function", "State") {
			continue
		}
		old, errOld := c.from.virtualNames(ctx, source)
		now, errNow := c.to.virtualNames(ctx, target)
		if err := cmp.Or(errOld, errNow); err != nil {
			return err
		}
		if err := c.to.retarget(ctx, each.target, old, now); err != nil {
			return err
		}
	}
	return nil
}

// retarget has the calls that go by a place in the old list of virtual functions go by the present one.
func (p *Package) retarget(ctx context.Context, code int32, old, now []string) (missing error) {
	if slices.Equal(old, now) {
		return nil
	}
	err := p.change(ctx, code, func(r *record) {
		r.Walk(func(v parsed.Value) bool {
			place := v.Get("place")
			if !place.Exists() {
				return true
			}
			name, i := strings.ToLower(p.nameAt(v.Get("name"))), int(place.Int())
			if i >= len(old) || old[i] != name {
				return true // a function of another class
			}
			if i = slices.Index(now, name); i < 0 {
				missing = fmt.Errorf("%s calls %s, which its class lacks in this package", p.describe(code), p.nameAt(v.Get("name")))
			}
			r.put(place, le.AppendUint16(nil, uint16(i)))
			return true
		})
	})
	return cmp.Or(err, missing)
}
