package objects

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"example.com/kdump/internal/write/draft"
)

// A carrier copies exports in three steps, since references form cycles. It gives each
// export its place in the table (place.go). It reads those, and finds a place for all that
// they refer to, until nothing is left. Only then does it write them.
type carrier struct {
	relinker
	family func() family // of from
	// wanted has the exports that were asked for, each with its new name or path if it has one.
	wanted map[int32]string
	// places has the object in to for each in from that is settled.
	places map[int32]int32
	copies []*copied
	// isExact is for two versions of one package. Only what is wanted is copied, as it is, and
	// nothing joins a list. known has the exports that are in both, beyond those of one path.
	isExact bool
	known   map[int32]int32
	depth   int64

	matched     []int32 // exports of from for which one of to is used
	shaderNotes []string
	chains      map[int32][]int32 // the members of each scope of from, once they are read
	oldImports  int               // how many to had before
}

// A copied is an export of one package, and its place in the other.
type copied struct {
	*export
	source, target int32
	// isRoot says that its outer was not copied with it.
	isRoot, isWanted bool
	// isReplacement says that the target was there already.
	isReplacement bool
	// isDetached has it cut from its neighbours, though it joins nothing. isListed says that a replacement lists it.
	isDetached, isListed bool
	// keepsHeader is for a replacement of the contents alone.
	keepsHeader bool
}

func newCarrier(from, to *Package) (*carrier, error) {
	if a, b := from.Original.Game, to.Original.Game; a != b {
		return nil, fmt.Errorf("%s is a package of %s and this one of %s, and the games store their objects differently", from.fileName(), a, b)
	}
	c := &carrier{family: sync.OnceValue(from.family), wanted: map[int32]string{}, places: map[int32]int32{}, chains: map[int32][]int32{}, oldImports: to.table.NumImports()}
	c.relinker = relinker{from, to, func(ref int32) int32 {
		if place, isSettled := c.places[ref]; isSettled || from != to {
			return place
		}
		return ref
	}}
	return c, nil
}

// copyWhole places a copy of an export and of all below it.
func (c *carrier) copyWhole(source, outer int32, name draft.Name) (int32, error) {
	_, isWanted := c.wanted[source]
	target, err := c.copyOne(source, outer, name, true)
	if err != nil || c.from.isGroup(source) && !isWanted {
		return target, err
	}
	for _, inner := range c.family().whole(source)[1:] {
		if _, isSettled := c.places[inner]; !isSettled && err == nil {
			_, err = c.copyOne(inner, c.places[c.from.outer(inner)], c.nameOf(inner), false)
		}
	}
	if defaults := c.from.defaultObject(source); defaults != 0 && err == nil {
		defaultName := defaultPrefix + c.to.text(name)
		if err = c.to.checkFree(outer, defaultName); err == nil {
			_, err = c.copyWhole(defaults, outer, c.to.Name(defaultName))
		}
	}
	return target, err
}

// nameOf returns an export's own name as the other package stores it.
func (c *carrier) nameOf(source int32) draft.Name {
	entry := c.from.entry(source)
	return c.name(draft.Name{Index: entry.NameIndex, Number: entry.NameNumber})
}

func (c *carrier) copyOne(source, outer int32, name draft.Name, isRoot bool) (target int32, err error) {
	h, err := c.from.Header(source)
	if err != nil {
		return 0, err
	}
	if h.Class, err = c.place(h.Class); err != nil {
		return 0, err
	}
	if target, isSettled := c.places[source]; isSettled { // it is the default object of that class
		return target, nil
	}
	h.Outer, h.Name, h.Super, h.Archetype, h.Components = outer, name, 0, 0, nil
	if c.isExact {
		target, err = c.to.addAsIs(h)
	} else {
		target, err = c.to.add(h)
	}
	_, isWanted := c.wanted[source]
	c.places[source] = target
	c.copies = append(c.copies, &copied{source: source, target: target, isRoot: isRoot, isWanted: isWanted})
	return target, err
}

// replace has an export of to take the contents of one of from.
func (c *carrier) replace(source, target int32) {
	c.places[source] = target
	c.copies = append(c.copies, &copied{source: source, target: target, isReplacement: true})
}

// follow reads the copies, and places what they refer to, which may add more.
func (c *carrier) follow(ctx context.Context) (err error) {
	for i := 0; i < len(c.copies); i++ {
		each := c.copies[i]
		if each.export, err = c.from.read(ctx, each.source); err != nil {
			return err
		}
		if each.keepsHeader {
			each.header = draft.Header{}
		}
		if err := errors.Join(ctx.Err(), each.checkNumbers(), c.detach(ctx, each)); err != nil {
			return err
		}
		for _, ref := range each.objects() {
			if _, err := c.place(ref); err != nil {
				return fmt.Errorf("%s needs %s: %w", c.from.describe(each.source), c.from.describe(ref), err)
			}
		}
	}
	return nil
}

// write stores the copies, once all is placed.
func (c *carrier) write() error {
	headers := map[int32]draft.Header{}
	for _, each := range c.copies {
		h, err := c.to.Header(each.target)
		if err := errors.Join(err, c.checkUnknowns(each.export)); err != nil {
			return err
		}
		if each.isReplacement {
			h.ObjectFlags = each.header.ObjectFlags
		} else {
			h.Class = c.ref(each.header.Class) // in a clone, its class may have been copied after it
		}
		if !each.keepsHeader {
			headers[each.target] = c.header(each.export, h)
		}
		c.to.part(each.target).Store(c.fitPrefix(each, c.data(each.export, each.target)))
	}
	return c.to.SetHeaders(headers)
}

// fitPrefix adds or drops the name that a component has only within a default object. It is the last but the net index.
func (c *carrier) fitPrefix(each *copied, data []byte) []byte {
	const nameSize, netIndexSize = 8, 4
	isTemplate := c.to.layout.IsTemplate(each.target)
	if each.Prefix == nil || !each.Prefix.IsComponent || each.Prefix.IsTemplate == isTemplate {
		return data
	}
	end := each.Start - netIndexSize
	if !isTemplate {
		return append(data[:end-nameSize], data[end:]...)
	}
	entry := c.to.entry(each.target)
	return append(append(data[:end:end], words(int32(entry.NameIndex), entry.NameNumber)...), data[end:]...)
}

// checkUnknowns refuses an export in which a number could go unnoticed.
func (c *carrier) checkUnknowns(e *export) error {
	for _, u := range e.unknowns() {
		why := fmt.Errorf("%s: %w, and may hold the numbers of names or objects", c.from.describe(e.Ref), u.why)
		if !c.keeps(u, c.staysInPlace) {
			return why
		}
		if u.isSuspect && !c.isExact {
			if err := c.to.Risk("%w", why); err != nil {
				return err
			}
		}
	}
	return nil
}

// staysInPlace reports whether an object is known to have the same number in both packages.
func (c *carrier) staysInPlace(ref int32) bool {
	if target, isSettled := c.places[ref]; isSettled {
		return target == ref
	}
	if target, isKnown := c.known[ref]; isKnown {
		return target == ref
	}
	return c.from == c.to || strings.EqualFold(c.from.path(ref), c.to.path(ref)) && c.from.class(ref) == c.to.class(ref) && (c.isExact || ref < 0)
}
