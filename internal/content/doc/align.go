package doc

import (
	"context"
	"crypto/sha256"
	"io"

	"github.com/aymanbagabas/go-udiff/lcs"

	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/bytewise"
)

// Same reports whether two nodes, which may be nil, have the same value. The order
// of a record's fields does not count.
func Same(a, b Node) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	if matcher, ok := a.(Matcher); ok && !isCombined(b) {
		return matcher.Matches(b)
	}
	if a.Shape() == Leaf || b.Shape() == Leaf {
		return a.Shape() == b.Shape() && a.Type() == b.Type() && a.Text() == b.Text() && sameBlobs(a, b)
	}
	return SameParts(a, b)
}

// SameParts is Same for two nodes with parts, without asking them. A Matcher may fall back on it.
func SameParts(a, b Node) bool {
	partsA, partsB := partsOf(a), partsOf(b)
	if !areAlike(a, b) || len(partsA) != len(partsB) || differInOwnValue(a, b) {
		return false
	}
	for i, j := range pairBySteps(partsA, partsB).OfA {
		if j == pairing.None || !Same(partsA[i], partsB[j]) {
			return false
		}
	}
	return true
}

// differInOwnValue compares what the parts of two nodes do not tell, such as the
// length of an array that shows no zeros.
func differInOwnValue(a, b Node) bool {
	return !a.Shape().IsByPosition() && IsValue(a) && IsValue(b) && a.Text() != b.Text()
}

func sameBlobs(a, b Node) bool {
	blobA, okA := a.(Blob)
	blobB, okB := b.(Blob)
	if !okA || !okB {
		return true
	}
	same, _ := bytewise.Equal(context.Background(), blobA.Content(), blobB.Content()) // what cannot be read differs
	return same
}

// areAlike reports whether two nodes have parts that can be paired.
func areAlike(a, b Node) bool {
	return a != nil && b != nil && a.Shape() != Leaf && b.Shape() != Leaf &&
		a.Shape().IsByPosition() == b.Shape().IsByPosition() && a.Type() == b.Type()
}

func pairBySteps(a, b []Node) pairing.Pairs {
	pairs := pairing.New(len(a), len(b))
	for i := 0; i < min(len(a), len(b)) && a[i].Step() == b[i].Step(); i++ {
		pairs.OfA[i], pairs.OfB[i] = i, i
	}
	pairs.By(func(i int) string { return string(a[i].Step()) }, func(i int) string { return string(b[i].Step()) })
	return pairs
}

// A hunk says that the items of a list from start up to end have become others.
type hunk struct {
	start, end int
	// items are the new ones, which begin at the index first of the new list.
	items []Node
	first int
}

// align returns the hunks that turn one list into another, in order. Where as many
// items came as went, each is a hunk of its own.
func align(shape Shape, old, new []Node) (hunks []hunk) {
	head, tail := 0, 0
	for head < min(len(old), len(new)) && Same(old[head], new[head]) {
		head++
	}
	for head+tail < min(len(old), len(new)) && Same(old[len(old)-1-tail], new[len(new)-1-tail]) {
		tail++
	}
	old, new = old[:len(old)-tail], new[:len(new)-tail]
	i, j := head, head
	pairUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			if !Same(old[i], new[j]) {
				hunks = append(hunks, hunk{i, i + 1, new[j : j+1], j})
			}
		}
	}
	for _, d := range shifts(shape, old[head:], new[head:]) {
		if d.End-d.Start != d.ReplEnd-d.ReplStart {
			pairUpTo(head + d.Start)
			hunks = append(hunks, hunk{i, head + d.End, new[j : head+d.ReplEnd], j})
			i, j = head+d.End, head+d.ReplEnd
		}
	}
	pairUpTo(len(old))
	return hunks
}

// shifts returns the ranges that differ. The items of a List keep their places
// as far as they can, so all that it gains or loses is at the end.
func shifts(shape Shape, old, new []Node) []lcs.Diff {
	if common := min(len(old), len(new)); shape == List || common == 0 {
		return []lcs.Diff{{Start: common, End: len(old), ReplStart: common, ReplEnd: len(new)}}
	}
	const mostRounds = 200
	return diffKeys(keysOf(old), keysOf(new), mostRounds)
}

// diffKeys goes on where the library stops: that finds about 100 differences from
// both ends, and takes all between them for one.
func diffKeys(old, new []string, rounds int) (diffs []lcs.Diff) {
	const long = 50
	for _, d := range lcs.DiffLines(old, new) {
		a, b := old[d.Start:d.End], new[d.ReplStart:d.ReplEnd]
		if rounds == 0 || len(a)+len(b) < long || len(a) == len(old) && len(b) == len(new) {
			diffs = append(diffs, d)
			continue
		}
		for _, in := range diffKeys(a, b, rounds-1) {
			diffs = append(diffs, lcs.Diff{Start: d.Start + in.Start, End: d.Start + in.End, ReplStart: d.ReplStart + in.ReplStart, ReplEnd: d.ReplStart + in.ReplEnd})
		}
	}
	return diffs
}

// keysOf returns for each item a string that is the same for equal ones, wherever they are.
func keysOf(items []Node) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		if item.Shape() == Leaf {
			keys[i] = item.Text()
			continue
		}
		sum := sha256.New()
		for c := range Walk("", item) {
			sum.Write(append(c.PathBytes(), 0))
			io.WriteString(sum, c.Text()+"\x00")
		}
		keys[i] = string(sum.Sum(nil))
	}
	return keys
}

// A pair is a part as two versions have it. One of them may be nil.
type pair struct {
	step     Step
	old, new Node
}

// differingParts pairs the parts of two alike nodes, and leaves out many that are the same.
func differingParts(old, new Node) (pairs []pair) {
	a, b := partsOf(old), partsOf(new)
	if old.Shape().IsByPosition() || old.Shape() == Whole && len(a) > 0 && a[0].Step() == Index(0) {
		for _, h := range align(old.Shape(), a, b) {
			pairs = append(pairs, h.pairs(a)...)
		}
		return pairs
	}
	partners := pairBySteps(a, b)
	for i, j := range partners.OfA {
		if j == pairing.None {
			pairs = append(pairs, pair{a[i].Step(), a[i], nil})
		} else if a[i].Shape() != Leaf || !Same(a[i], b[j]) {
			pairs = append(pairs, pair{a[i].Step(), a[i], b[j]})
		}
	}
	for j, i := range partners.OfB {
		if i == pairing.None {
			pairs = append(pairs, pair{b[j].Step(), nil, b[j]})
		}
	}
	return pairs
}

// pairs takes the first items of a hunk for changed, and the rest for removed or added.
func (h hunk) pairs(old []Node) (pairs []pair) {
	for k := range max(h.end-h.start, len(h.items)) {
		switch {
		case k >= len(h.items):
			pairs = append(pairs, pair{Index(h.start + k), old[h.start+k], nil})
		case h.start+k >= h.end:
			pairs = append(pairs, pair{Index(h.first + k), nil, h.items[k]})
		default:
			pairs = append(pairs, pair{Index(h.first + k), old[h.start+k], h.items[k]})
		}
	}
	return pairs
}
