// Package diff compares archives and folders: [Compare] by the bytes of their
// members, and [Deep] by what those mean.
package diff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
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

// Compare takes the paths of two archives or folders, and compares the bytes of
// their members. What else differs between them is among the problems, as warnings.
func Compare(ctx context.Context, pathA, pathB string, o decompress.Options) (Result, error) {
	var bar meter
	if o.Progress != nil {
		bar.report, o.Progress = o.Progress, bar.set
	}
	a, errA := openSide(ctx, inputs.Named(pathA), o)
	defer a.close()
	b, errB := openSide(ctx, inputs.Named(pathB), o)
	defer b.close()
	if err := errors.Join(errA, errB, a.needMembers(), b.needMembers()); err != nil {
		return Result{}, err
	}
	if err := errors.Join(a.list(ctx, b), b.list(ctx, a)); err != nil {
		return Result{}, err
	}
	pairs := pair(a, b)
	result := Result{Problems: uncompared(ctx, a, b, pairs)}
	wantEqualSizes(a, b, pairs)
	// One side at a time, so that only one holds buffers.
	for i, s := range []*side{a, b} {
		bar.side = int64(i)
		result.Problems = append(result.Problems, s.digest(ctx, o)...)
		s.close()
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	for i, j := range pairs.OfA {
		if j != pairing.None && a.items[i].differs(&b.items[j]) {
			result.Differences = append(result.Differences, Difference{b.items[j].name, Changed})
		}
	}
	result.Differences = append(result.Differences, unpaired(a, b, pairs)...)
	slices.SortFunc(result.Differences, inOrder)
	return result, nil
}

func inOrder(x, y Difference) int {
	return cmp.Or(strings.Compare(x.Name, y.Name), strings.Compare(x.Change, y.Change))
}

func pair(a, b *side) pairing.Pairs {
	switch {
	case a.archive != nil && b.archive != nil:
		return delta.PairMembers(a.members(), b.members(), a.archive.IsPackage() && b.archive.IsPackage())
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

// wantEqualSizes asks for the sums of the pairs that only their bytes can tell apart.
func wantEqualSizes(a, b *side, pairs pairing.Pairs) {
	for i, j := range pairs.OfA {
		if j != pairing.None && a.items[i].size == b.items[j].size {
			a.items[i].wanted, b.items[j].wanted = true, true
		}
	}
}

// unpaired returns what one side alone has.
func unpaired(a, b *side, pairs pairing.Pairs) (found []Difference) {
	for i, j := range pairs.OfA {
		if name := a.items[i].name; j == pairing.None && !b.hidden.mayHide(name) {
			found = append(found, Difference{name, Removed})
		}
	}
	for j, i := range pairs.OfB {
		if name := b.items[j].name; i == pairing.None && !a.hidden.mayHide(name) {
			found = append(found, Difference{name, Added})
		}
	}
	return found
}

// meter makes one run of progress out of those of the two sides.
type meter struct {
	report func(done, total int64)
	side   int64
}

func (m *meter) set(done, total int64) { m.report(m.side*total+done, 2*total) }
