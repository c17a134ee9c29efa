package merge

import (
	"errors"
	"slices"

	"example.com/kdump/decompress"
)

// A contender is something that one version has.
type contender interface{ source() *version }

// A claim is the value that a version has for one thing.
type claim[T any] struct {
	*version
	value T
}

// preferred returns the contender that wins. Without a preference nothing is written, and any will do.
func preferred[C contender](m *merging, contenders []C) C {
	if m.Prefer == Last {
		return contenders[len(contenders)-1]
	}
	return contenders[0]
}

// clash records a conflict between contenders, if there are several, and returns the winner.
func clash[C contender](m *merging, member, where, why string, contenders []C) C {
	return decide(m, Conflict{Name: m.nameOf(member), Where: where, Why: why}, contenders)
}

// decide is clash for a conflict that lacks only its mods.
func decide[C contender](m *merging, c Conflict, contenders []C) C {
	winner := preferred(m, contenders)
	if len(contenders) < 2 {
		return winner
	}
	c.Mods = namesOf(contenders)
	if m.Pick != nil {
		if i := slices.Index(c.Mods, m.Pick(c)); i >= 0 {
			winner = contenders[i]
		}
	}
	c.Kept = winner.source().mod
	m.conflicts = append(m.conflicts, c)
	return winner
}

// agree reports whether all contenders make the same change.
func agree[C any](contenders []C, same func(a, b C) bool) bool {
	return !slices.ContainsFunc(contenders[1:], func(c C) bool { return !same(contenders[0], c) })
}

// choose is clash, unless the contenders agree.
func choose[C contender](m *merging, member, where string, contenders []C, same func(a, b C) bool) C {
	if agree(contenders, same) {
		return contenders[0]
	}
	return clash(m, member, where, "", contenders)
}

func namesOf[C contender](contenders []C) (names []string) {
	for _, c := range contenders {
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
