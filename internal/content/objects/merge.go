package objects

import (
	"context"
	"errors"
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
	// placed has the merged placements of each collection actor in which several mods change them.
	placed map[int32]doc.Node
}

// An Outcome is what is to be told of a merge.
type Outcome struct {
	Conflicts []Conflict
	Warnings  []error
	// losers have a change that could not be carried into the host, whichever mod is preferred.
	losers []int
	// dropped counts the mods of which nothing could be.
	dropped int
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

// settleAmong is settle for a conflict whose Mods are places in a list of claims.
func (m *Merger) settleAmong(c doc.Conflict, mods []claim) int {
	var claims []claim
	for _, i := range c.Mods {
		claims = append(claims, mods[i])
	}
	return slices.Index(mods, m.settle(c.Path, c.Why, claims, c.Values...))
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
	if err := errors.Join(m.alignNames(), m.separateAdditions(ctx), m.mergeChains(ctx), m.mergeCollections(ctx)); err != nil {
		return nil, err
	}
	settled := m.Outcome
	build := func(host *Version) error {
		m.Outcome = Outcome{Conflicts: slices.Clone(settled.Conflicts), Warnings: slices.Clone(settled.Warnings)}
		return m.buildOn(ctx, host)
	}
	var best *Version
	var least Outcome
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
		if best == nil || m.dropped < least.dropped || m.dropped == least.dropped && m.losesLess(m.losers, least.losers) {
			best, least = host, m.Outcome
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
