// Package diff compares the members of archives and folders by their content.
package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/files/folder"
)

// The kinds of change, from the first side to the second.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// A Difference is one member that the sides do not have alike.
type Difference struct{ Name, Change string }

// A Result has the differences, by name. A member that could not be read is
// among the problems, and is a difference only if its name or size shows one.
type Result struct {
	Differences []Difference
	Problems    decompress.Report
}

// Compare takes the paths of two archives or folders.
func Compare(ctx context.Context, pathA, pathB string, o decompress.Options) (Result, error) {
	a, b := &side{path: pathA}, &side{path: pathB}
	defer a.close()
	defer b.close()
	var bar meter
	if o.Progress != nil {
		bar.report, o.Progress = o.Progress, bar.set
	}
	if err := errors.Join(a.open(o), b.open(o)); err != nil {
		return Result{}, err
	}
	if err := errors.Join(a.list(ctx, b), b.list(ctx, a)); err != nil {
		return Result{}, err
	}
	var result Result
	if a.isPAC() && b.isPAC() && !slices.Equal(a.archive.Parents, b.archive.Parents) {
		err := fmt.Errorf("the parents differ: %s has %s, and %s has %s", a.path, a.parents(), b.path, b.parents())
		result.Problems = append(result.Problems, decompress.Problem{Err: err, Warning: true})
	}
	pairs := pair(a, b)
	for i, j := range pairs.OfA {
		if j != pairing.None && a.items[i].size == b.items[j].size {
			a.items[i].wanted, b.items[j].wanted = true, true
		}
	}
	// One side at a time, so that only one holds buffers.
	for i, s := range []*side{a, b} {
		bar.side = int64(i)
		result.Problems = append(result.Problems, s.digest(ctx, o)...)
		s.close()
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	result.Differences = differences(a, b, pairs)
	return result, nil
}

func pair(a, b *side) pairing.Pairs {
	switch {
	case a.archive != nil && b.archive != nil:
		return pairMembers(a.members(), b.members(), a.archive.Package != nil && b.archive.Package != nil)
	case a.archive != nil:
		return folder.Match(a.members(), b.listing.Files)
	case b.archive != nil:
		pairs := folder.Match(b.members(), a.listing.Files)
		return pairing.Pairs{OfA: pairs.OfB, OfB: pairs.OfA}
	}
	pairs := pairing.New(len(a.items), len(b.items))
	pairs.By(func(i int) string { return a.items[i].name }, func(i int) string { return b.items[i].name })
	return pairs
}

// pairMembers goes by what is stored, since a member's name may hold its position.
func pairMembers(a, b []*decompress.Member, areExports bool) pairing.Pairs {
	pairs := pairing.New(len(a), len(b))
	by := func(key func(*decompress.Member) string) {
		pairs.By(func(i int) string { return key(a[i]) }, func(i int) string { return key(b[i]) })
	}
	if by(identity); !areExports {
		by(func(m *decompress.Member) string { return m.StoredName })
		by(func(m *decompress.Member) string { return m.Name })
	}
	return pairs
}

func identity(m *decompress.Member) string {
	return m.StoredName + "\x00" + m.Type + "\x00" + m.Object + "\x00" + m.Class
}

func differences(a, b *side, pairs pairing.Pairs) (found []Difference) {
	for i, j := range pairs.OfA {
		old := &a.items[i]
		if j == pairing.None {
			if !b.mayHide(old.name) {
				found = append(found, Difference{old.name, Removed})
			}
		} else if new := &b.items[j]; old.size != new.size || old.read && new.read && old.sum != new.sum {
			found = append(found, Difference{new.name, Changed})
		}
	}
	for j, i := range pairs.OfB {
		if name := b.items[j].name; i == pairing.None && !a.mayHide(name) {
			found = append(found, Difference{name, Added})
		}
	}
	slices.SortFunc(found, func(x, y Difference) int {
		return cmp.Or(strings.Compare(x.Name, y.Name), strings.Compare(x.Change, y.Change))
	})
	return found
}

// meter makes one run of progress out of those of the two sides.
type meter struct {
	report func(done, total int64)
	side   int64
}

func (m *meter) set(done, total int64) { m.report(m.side*total+done, 2*total) }
