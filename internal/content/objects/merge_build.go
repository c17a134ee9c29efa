package objects

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A build is the work on one host.
type build struct {
	*Merger
	host *Version
	// mods are those whose additions the host has, itself among them.
	mods []*Version
	// places has the host's export for each of a mod's.
	places map[*Version]map[int32]int32
}

func (m *Merger) buildOn(ctx context.Context, host *Version) error {
	b := &build{Merger: m, host: host, places: map[*Version]map[int32]int32{}}
	for _, v := range m.Mods {
		if v != host && v.settings() != m.Base.settings() && v.settings() != host.settings() {
			m.lose(v, host, "", "the package's summary", errors.New("the output can have the flags and additional packages of only one mod"))
		}
		if err := b.addFrom(ctx, v); err != nil {
			m.lose(v, host, "", "added exports", fmt.Errorf("%w; none of its changes to this package can be kept", err))
			m.dropped++
		} else {
			b.mods = append(b.mods, v)
		}
	}
	if err := b.mergeTwins(ctx); err != nil {
		return err
	}
	for _, old := range m.Base.exports() {
		if err := errors.Join(ctx.Err(), b.mergeHeader(old)); err != nil {
			return err
		}
	}
	for _, old := range m.Base.exports() {
		changers := b.claims(old, func(v *Version) bool { return v.changed[old] && slices.Contains(b.mods, v) })
		if len(changers) > 0 && host.own[old] != 0 {
			b.mergeContents(ctx, claim{m.Base, old}, changers, host.own[old])
		}
	}
	return errors.Join(ctx.Err(), b.linkMembers(ctx), b.fillCollections(ctx), b.retargetCalls(ctx), b.mergeRemovals(ctx))
}

// carrier returns one from a version to the host, which knows where all its exports are there.
func (b *build) carrier(v *Version) *carrier {
	if b.places[v] == nil {
		b.places[v] = map[int32]int32{}
		for old, ref := range v.own {
			if own := b.host.own[old]; own != 0 {
				b.places[v][ref] = own
			}
		}
	}
	c, _ := newCarrier(v.Package, b.host.Package) // the job has checked their games
	c.isExact, c.known = true, b.places[v]
	return c
}

// addFrom ports all that a mod adds, but for what the host has from another.
func (b *build) addFrom(ctx context.Context, v *Version) error {
	if v == b.host || len(v.added)+len(v.newImports) == 0 {
		return nil
	}
	c := b.carrier(v)
	for _, ref := range v.added {
		switch own := b.host.table.FindOfClass(v.path(ref), v.class(ref)); {
		case own < 0 && !v.isGroup(ref):
			return fmt.Errorf("one adds %s, which another imports", v.describe(ref))
		case own < 0 || own > 0 && b.twins[v.identity(ref)] != nil:
			c.places[ref] = own
		default:
			c.wanted[ref] = ""
		}
	}
	return b.host.Atomically(func() error {
		for _, ref := range slices.Concat(v.added, v.newImports) {
			if _, err := c.place(ref); err != nil {
				return fmt.Errorf("%s: %w", v.describe(ref), err)
			}
		}
		err := c.followAndWrite(ctx)
		for _, ref := range v.added {
			b.places[v][ref] = c.places[ref]
		}
		return err
	})
}

func (c *carrier) followAndWrite(ctx context.Context) error {
	if err := c.follow(ctx); err != nil {
		return err
	}
	return c.write()
}
