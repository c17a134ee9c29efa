package objects

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/parsed"
)

// The members of a class, state, struct or function form a chain: the scope has the
// first as its children, and each has the next. Functions are also listed by name.

// chain returns the members of a scope in their order.
func (p *Package) chain(ctx context.Context, scope int32) (members []int32, _ error) {
	seen := map[int32]bool{}
	for ref, link := scope, "children"; ; link = "next" {
		r, err := p.open(ctx, ref)
		if err != nil {
			return nil, err
		}
		if ref = r.ref(link); ref == 0 {
			return members, nil
		}
		if ref < 0 || seen[ref] || !p.isDefinition(ref) {
			return nil, fmt.Errorf("the chain of the members of %s is broken at object %d", p.describe(scope), ref)
		}
		members, seen[ref] = append(members, ref), true
	}
}

// setChain makes members the chain of a scope.
func (p *Package) setChain(ctx context.Context, scope int32, members []int32) error {
	ref, link := scope, "children"
	for _, next := range append(slices.Clip(members), 0) {
		if err := p.setRef(ctx, ref, link, next); err != nil {
			return err
		}
		ref, link = next, "next"
	}
	return nil
}

func (p *Package) setRef(ctx context.Context, export int32, id string, ref int32) error {
	return p.change(ctx, export, func(r *record) { r.put(r.field(id), words(ref)) })
}

func (c *carrier) sourceChain(ctx context.Context, scope int32) (_ []int32, err error) {
	if _, isKnown := c.chains[scope]; !isKnown && scope > 0 && c.from.isScope(scope) {
		c.chains[scope], err = c.from.chain(ctx, scope)
	}
	return c.chains[scope], err
}

// detachMember cuts a member from the one after it. A function under a new name overrides nothing.
func (c *carrier) detachMember(ctx context.Context, each *copied) error {
	r, err := each.open()
	if err != nil {
		return err
	}
	each.cut(r.field("next"))
	if c.from.is(each.source, "Function") && c.isRenamed(each) {
		each.header.Super = 0
		each.cut(r.field("super"))
	}
	_, err = c.sourceChain(ctx, each.header.Outer) // before a clone changes it
	return err
}

func (c *carrier) isRenamed(each *copied) bool {
	return c.from.name(each.source) != c.to.name(each.target)
}

// cut makes a reference in the binary data null.
func (e *export) cut(v parsed.Value) {
	e.Data = slices.Concat(e.Data[:v.Start], words(0), e.Data[v.End:])
	e.Links = slices.DeleteFunc(e.Links, func(l layout.Link) bool { return l.At == v.Start })
}

// joinScopes links copies into their new outers, if their sources are linked into the old.
func (c *carrier) joinScopes(ctx context.Context, members map[int32][]*copied) (notes []string, _ error) {
	for _, scope := range slices.Sorted(maps.Keys(members)) {
		chain, err := c.to.chain(ctx, scope)
		if err != nil {
			return nil, err
		}
		place := func(each *copied) int { return slices.Index(c.chains[each.header.Outer], each.source) }
		slices.SortStableFunc(members[scope], func(a, b *copied) int { return place(a) - place(b) })
		before := len(chain)
		for _, each := range members[scope] {
			if i := place(each); i >= 0 {
				if err := c.checkMember(ctx, each, scope); err != nil {
					return nil, err
				}
				chain = slices.Insert(chain, c.placeInChain(each, c.chains[each.header.Outer][:i], chain), each.target)
				notes = append(notes, c.to.joinNote(each.target, scope))
			}
			if err := c.joinFunctions(ctx, each, scope); err != nil {
				return nil, err
			}
		}
		if len(chain) > before {
			if err := c.to.setChain(ctx, scope, chain); err != nil {
				return nil, err
			}
		}
	}
	return notes, c.retargetCalls(ctx)
}

// placeInChain puts a ported member after the nearest one that is before its source.
// A cloned field goes last, so that no other moves in memory.
func (c *carrier) placeInChain(each *copied, before, chain []int32) int {
	if c.from == c.to && c.to.isField(each.target) {
		return len(chain)
	}
	for _, earlier := range slices.Backward(before) {
		if i := slices.IndexFunc(chain, func(ref int32) bool { return c.to.name(ref) == c.from.name(earlier) }); i >= 0 && c.from != c.to {
			return i + 1
		}
	}
	return 0
}

func (c *carrier) checkMember(ctx context.Context, each *copied, scope int32) error {
	if !c.to.isField(each.target) {
		return nil
	}
	return c.to.checkField(ctx, each.target, scope)
}

// checkField refuses to add or remove a field where stored values, calls or the game's program count on their number.
func (p *Package) checkField(ctx context.Context, field, scope int32) error {
	const isParameter, isNativeClass, isNativeStruct = 0x80, 0x80, 0x1
	own, errOwn := p.open(ctx, field)
	outer, errOuter := p.open(ctx, scope)
	if err := cmp.Or(errOwn, errOuter); err != nil {
		return err
	}
	switch flags := outer.field("flags").Int(); {
	case p.is(scope, "Function") && own.field("flags").Int()&isParameter != 0:
		return fmt.Errorf("%s is a parameter, and changing those of a function is a compiler's work", p.describe(field))
	case outer.field("is_binary").Any == true:
		return fmt.Errorf("the values of %s are stored without tags, and changing its fields is a compiler's work", p.describe(scope))
	case p.is(scope, "Class") && flags&isNativeClass != 0, p.is(scope, "ScriptStruct") && flags&isNativeStruct != 0:
		return p.Risk("the game's program relies on the fields of %s as they are", p.describe(scope))
	}
	return nil
}

// joinFunctions lists a function by its name, and among the virtual ones, where its source is.
func (c *carrier) joinFunctions(ctx context.Context, each *copied, scope int32) error {
	if !c.to.is(each.target, "Function") || each.header.Outer <= 0 || !c.from.isScope(each.header.Outer) {
		return nil
	}
	source, err := c.from.open(ctx, each.header.Outer)
	if err != nil {
		return err
	}
	if slices.Contains(source.refs("virtuals"), each.source) {
		if err := c.joinVirtuals(ctx, each, scope); err != nil {
			return err
		}
	}
	if err := c.to.followName(ctx, each.target, c.from.name(each.source)); err != nil {
		return err
	}
	if !slices.ContainsFunc(source.items("functions"), func(f parsed.Value) bool { return objectOf(f) == each.source }) {
		return nil
	}
	return c.to.listFunction(ctx, scope, each.target)
}

// listFunction adds a member to the functions of a class or a state, if it is one.
func (p *Package) listFunction(ctx context.Context, scope, member int32) error {
	return p.change(ctx, scope, func(r *record) {
		if r.field("functions").Exists() && p.is(member, "Function") {
			r.putItems("functions", append(r.itemsWhere("functions", every), append(p.storedName(member), words(member)...)))
		}
	})
}

// objectOf takes an item of a list of objects by name.
func objectOf(item parsed.Value) int32 { return int32(item.Get("object").Int()) }

func (p *Package) storedName(ref int32) []byte {
	entry := p.entry(ref)
	return words(int32(entry.NameIndex), entry.NameNumber)
}

// nameAt returns the text of a name in binary data.
func (p *Package) nameAt(v parsed.Value) string {
	name, _ := p.table.Name(uint32(v.Get("index").Int()), int32(v.Get("number").Int()))
	return name
}

// followName gives a function its new name where its data repeats the old one.
func (p *Package) followName(ctx context.Context, function int32, old string) error {
	if p.name(function) == old {
		return nil
	}
	return p.change(ctx, function, func(r *record) {
		if name := r.field("friendly_name"); name.Exists() && p.nameAt(name) == old {
			r.put(name, p.storedName(function))
		}
	})
}
