package merge

import (
	"errors"
	"slices"

	"example.com/kdump/decompress"
)

// A fromMod is something that one version has, such as a claim.
type fromMod interface{ source() *version }

// A claim is the value that a version has for one thing.
type claim[T any] struct {
	*version
	value T
}

// preferred returns the change that wins. Without a preference nothing is written, and any will do.
func preferred[C fromMod](m *merging, changes []C) C {
	if m.Prefer == Last {
		return changes[len(changes)-1]
	}
	return changes[0]
}

// clash records a conflict between changes, if there are several, and returns the winner.
func clash[C fromMod](m *merging, member, where, why string, changes []C) C {
	return decide(m, Conflict{Name: m.nameOf(member), Where: where, Why: why}, changes)
}

// decide is clash for a conflict that lacks only its mods.
func decide[C fromMod](m *merging, c Conflict, changes []C) C {
	winner := preferred(m, changes)
	if len(changes) < 2 {
		return winner
	}
	c.Mods = namesOf(changes)
	if m.Pick != nil {
		if i := slices.Index(c.Mods, m.Pick(c)); i >= 0 {
			winner = changes[i]
		}
	}
	c.Kept = winner.source().mod
	m.conflicts = append(m.conflicts, c)
	return winner
}

// agree reports whether all changes are the same.
func agree[C any](changes []C, same func(a, b C) bool) bool {
	return !slices.ContainsFunc(changes[1:], func(c C) bool { return !same(changes[0], c) })
}

// choose is clash, unless the changes agree.
func choose[C fromMod](m *merging, member, where string, changes []C, same func(a, b C) bool) C {
	if agree(changes, same) {
		return changes[0]
	}
	return clash(m, member, where, "", changes)
}

func namesOf[C fromMod](changes []C) (names []string) {
	for _, c := range changes {
		names = append(names, c.source().mod)
	}
	return names
}

// filter returns a new list of the items that pass.
func filter[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// isOfContent tells what is wrong with an archive's content from a failure to read it.
func isOfContent(err error) bool {
	return !slices.ContainsFunc(faultsOf(err), func(p decompress.Problem) bool {
		return !p.Warning && !errors.Is(p.Err, decompress.ErrCorrupt) && !errors.Is(p.Err, decompress.ErrUnsupported) && !errors.Is(p.Err, decompress.ErrLimit)
	})
}
