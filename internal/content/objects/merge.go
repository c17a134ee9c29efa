package objects

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// A Merger combines the mods of one package. It builds on the package of one of them,
// the host: it ports what the others add, makes their changes, and removes what they remove.
type Merger struct {
	Base *Version
	Mods []*Version
	// Prefer returns the one of a conflict's Mods that wins it. These are places in Mods, in order.
	// It may be asked again, and without a Path to learn which mod it favours in general.
	Prefer func(Conflict) int
	// MergeWords, if set, combines equally long binary data that cannot be merged by its values.
	MergeWords func(ctx context.Context, base draft.Content, mods []draft.Content, settle func(doc.Conflict) int) (draft.Content, error)

	Outcome
	// twins has, for each added export that several mods have, the mods and their exports.
	twins map[string][]claim
	// members has the merged chain of each class that several mods give other members, by their names.
	members map[int32][]string
}

// An Outcome is what is to be told of a merge.
type Outcome struct {
	Conflicts []Conflict
	Warnings  []error
	// losers have a change that could not be carried into the host, whichever mod is preferred.
	losers []int
}

// A Conflict is one in an export, or in the package itself if Member is empty.
type Conflict struct {
	doc.Conflict
	Member string
	Winner int
}

// A claim is one mod's export.
type claim struct {
	*Version
	ref int32
}

func (c claim) part() doc.Part { return c.Version.part(c.ref) }

func ranksOf(claims []claim) (ranks []int) {
	for _, c := range claims {
		ranks = append(ranks, c.rank)
	}
	return ranks
}

// decide records a conflict, and returns the mod that wins it.
func (m *Merger) decide(member string, c doc.Conflict) int {
	conflict := Conflict{Conflict: c, Member: member}
	conflict.Winner = m.Prefer(conflict)
	m.Conflicts = append(m.Conflicts, conflict)
	return conflict.Winner
}

// settle is decide between versions of one export.
func (m *Merger) settle(where doc.Path, why string, claims []claim, values ...string) claim {
	ranks := ranksOf(claims)
	return claims[slices.Index(ranks, m.decide(claims[0].part().Name(), doc.Conflict{Path: where, Mods: ranks, Values: values, Why: why}))]
}

// lose records that a mod's change cannot be kept beside those of another.
func (m *Merger) lose(loser, winner *Version, member string, where doc.Path, why error) {
	mods := []int{min(loser.rank, winner.rank), max(loser.rank, winner.rank)}
	m.Conflicts = append(m.Conflicts, Conflict{doc.Conflict{Path: where, Mods: mods, Why: withoutFile(why).Error()}, member, winner.rank})
	m.losers = append(m.losers, loser.rank)
}

// claims returns the exports of those mods that have one of the base and pass a test.
func (m *Merger) claims(old int32, passes func(*Version) bool) (claims []claim) {
	for _, v := range m.Mods {
		if v.own[old] != 0 && passes(v) {
			claims = append(claims, claim{v, v.own[old]})
		}
	}
	return claims
}

var errTryNext = errors.New("another host may do better")

// Merge returns the host's file with all the changes. It changes the drafts of the other versions too.
//
// Any mod can be the host, unless it has data that cannot be relinked, or a summary of
// its own. So each is tried until one loses nothing.
func (m *Merger) Merge(ctx context.Context) (*doc.File, error) {
	for i, v := range m.Mods {
		v.rank = i
	}
	if err := errors.Join(m.alignNames(), m.separateAdditions(ctx), m.mergeChains(ctx)); err != nil {
		return nil, err
	}
	settled := m.Outcome
	build := func(host *Version) error {
		m.Outcome = Outcome{Conflicts: slices.Clone(settled.Conflicts), Warnings: slices.Clone(settled.Warnings)}
		return m.buildOn(ctx, host)
	}
	var best *Version
	var fewest []int
	for _, host := range m.Mods {
		err := host.Atomically(func() error {
			if err := build(host); err != nil || len(m.losers) == 0 {
				return err
			}
			return errTryNext
		})
		if !errors.Is(err, errTryNext) {
			return host.File, err
		}
		if best == nil || m.losesLess(m.losers, fewest) {
			best, fewest = host, m.losers
		}
	}
	return best.File, build(best)
}

// losesLess goes by the most preferred mod that loses in only one of two tries.
func (m *Merger) losesLess(losers, others []int) bool {
	var deciding []int
	for rank := range m.Mods {
		if slices.Contains(losers, rank) != slices.Contains(others, rank) {
			deciding = append(deciding, rank)
		}
	}
	return len(deciding) > 0 && !slices.Contains(losers, m.Prefer(Conflict{Conflict: doc.Conflict{Mods: deciding}}))
}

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
	return errors.Join(ctx.Err(), b.linkMembers(ctx), b.retargetCalls(ctx), b.mergeRemovals(ctx))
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
	if v == b.host {
		return nil
	}
	c := b.carrier(v)
	for _, ref := range v.added {
		if own := b.host.table.FindOfClass(v.path(ref), v.class(ref)); own != 0 && (own < 0 || b.twins[v.identity(ref)] != nil) {
			c.places[ref] = own
		} else {
			c.wanted[ref] = ""
		}
	}
	return b.host.Atomically(func() error {
		for _, ref := range slices.Concat(v.added, v.addedImports(b.Base)) {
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

// mergeHeader makes the changes to an export's entry, field by field.
func (b *build) mergeHeader(old int32) error {
	target := b.host.own[old]
	byField := map[int][]claim{}
	for _, c := range b.claims(old, func(v *Version) bool { return target != 0 && slices.Contains(b.mods, v) }) {
		for _, i := range c.changedFields(b.Base, old) {
			byField[i] = append(byField[i], c)
		}
	}
	if len(byField) == 0 {
		return nil
	}
	h := b.host.header(old)
	for i, field := range headerFields {
		claims, where := byField[i], doc.Path(headerStep).Join(doc.Step(field.name))
		if len(claims) == 0 {
			continue
		}
		winner := claims[0]
		spell := func(c claim) string { return field.spell(c.Version, c.header(old)) }
		if slices.ContainsFunc(claims, func(c claim) bool { return spell(c) != spell(winner) }) {
			winner = b.settle(where, "", claims)
		}
		taken := h
		err := field.take(b.carrier(winner.Version), &taken, winner.header(old))
		if err == nil && taken.Outer != h.Outer && taken.Outer != 0 && b.host.isWithin(taken.Outer, target) {
			err = errors.New("it would lie within itself")
		}
		if err != nil {
			b.lose(winner.Version, b.host, winner.part().Name(), where, err)
		} else {
			h = taken
		}
	}
	return b.host.SetHeaders(map[int32]draft.Header{target: h})
}
