package tree

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sort"

	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// Finding fields by their bytes. An item of a list may point anywhere, so a long
// list is probed once, without nodes, for the pages that each run of its items reaches.
const (
	runLength = 256
	pageSize  = 4096
	// searchPasses is how often a search may read a field: for the runs, for its item, and as a node.
	searchPasses = 4
)

// At returns the leaf that holds a byte, whose Chain is the fields around it.
// Of several it takes the smallest. If there is none, it returns the gap.
func (l *Layer) At(offset int64) (leaf *Node, gap Range, err error) {
	if offset < 0 || offset >= l.Size {
		return nil, Range{}, pathError("offset 0x%X is not in layer %s, which ends at 0x%X", offset, l.Name, l.Size)
	}
	l.renew(searchPasses)
	l.Root().eachLeafIn(Range{Start: offset, End: offset + 1}, func(n *Node) {
		if leaf == nil || n.span.Size() < leaf.span.Size() {
			leaf = n
		}
	})
	for radius := int64(pageSize); leaf == nil && l.stopped() == nil; radius *= 64 {
		l.renew(searchPasses)
		window := Range{Start: max(offset-radius, 0), End: min(offset+radius, l.Size)}
		var claimed Coverage
		l.Root().eachLeafIn(window, claimed.Add)
		gaps := claimed.Gaps(window)
		i := slices.IndexFunc(gaps, func(gap Range) bool { return gap.End > offset })
		if i < 0 {
			break // the search before this one was stopped
		}
		gap = gaps[i]
		if (gap.Start > window.Start || gap.Start == 0) && (gap.End < window.End || gap.End == l.Size) {
			break
		}
	}
	return leaf, gap, l.stopped()
}

// Window returns the leaves that have bytes in a window, in the order of their
// starts, and the parts of the window that none has. Of leaves that start at the
// same byte of it, only the smallest is given.
func (l *Layer) Window(window Range) (leaves []*Node, gaps []Range, err error) {
	window = Range{Start: max(window.Start, 0), End: min(window.End, l.Size)}
	l.renew(searchPasses)
	var claimed Coverage
	byStart := map[int64]*Node{}
	l.Root().eachLeafIn(window, func(n *Node) {
		claimed.Add(n)
		start := max(n.span.Start, window.Start)
		if other := byStart[start]; other == nil || n.span.Size() < other.span.Size() {
			byStart[start] = n
		}
	})
	leaves = slices.SortedFunc(maps.Values(byStart), func(a, b *Node) int { return cmp.Compare(a.span.Start, b.span.Start) })
	return leaves, claimed.Gaps(window), l.stopped()
}

// stopped returns why a search cannot be finished, if it cannot.
func (l *Layer) stopped() error { return cmp.Or(l.ctx.Err(), l.Exhausted()) }

func (n *Node) eachLeafIn(window Range, visit func(*Node)) {
	switch {
	case n.Layer.stopped() != nil:
	case n.IsLeaf():
		if n.hasSpan && n.span.Overlaps(window) {
			visit(n)
		}
	case n.IsList():
		for _, i := range n.itemsNear(window) {
			if item := n.Item(i); item != nil {
				item.eachLeafIn(window, visit)
			}
		}
	default:
		for child := range n.Children() {
			if child.IsList() || child.field.Reaches || child.span.Overlaps(window) {
				child.eachLeafIn(window, visit)
			}
		}
	}
}

// itemsNear returns, in order, the items of a list that may have a field in a window.
func (n *Node) itemsNear(window Range) (near []int) {
	if members, ok := n.list.(*memberList); ok {
		for i := range members.Len() {
			if members.Range(i, i+1).Overlaps(window) {
				near = append(near, i)
			}
		}
		return near
	}
	items, isParsed := n.list.(*stream.Items)
	switch {
	case !isParsed:
	case n.field.Reaches && !items.IsLonger(runLength):
		for i := range items.Len() {
			near = append(near, i)
		}
		return near
	case n.field.Reaches:
		near = n.itemsReaching(items, window)
	case items.Start() >= window.End:
		return nil // without a skim
	}
	first := sort.Search(n.Len(), func(i int) bool { return n.list.Range(i, i+1).End > window.Start })
	for i := first; n.hasSpan && i < n.Len() && n.list.Range(i, i+1).Start < window.End; i++ {
		near = append(near, i)
	}
	slices.Sort(near)
	return slices.Compact(near)
}

// itemsReaching returns the items of a long list that point into a window.
func (n *Node) itemsReaching(items *stream.Items, window Range) (near []int) {
	for run, pages := range n.reachOfRuns(items) {
		if !slices.ContainsFunc(pages, window.Overlaps) || n.Layer.stopped() != nil {
			continue
		}
		items.Some(run*runLength, min((run+1)*runLength, items.Len()), func(i int, value any) bool {
			reaches := false
			n.Layer.probe(value, 0, func(r Range) { reaches = reaches || r.Overlaps(window) })
			if reaches {
				near = append(near, i)
			}
			return true
		})
	}
	return near
}

// reachOfRuns keeps its result by the list's path, since a list within an item is parsed anew with it.
func (n *Node) reachOfRuns(items *stream.Items) [][]Range {
	l, key := n.Layer, n.Path().String()
	if runs, known := l.reach[key]; known {
		return runs
	}
	var runs [][]Range
	var pages Coverage
	endRun := func() {
		runs = append(runs, slices.Clone(pages.merged()))
		pages.ranges = pages.ranges[:0]
	}
	addPages := func(r Range) {
		pages.addRange(Range{Start: r.Start / pageSize * pageSize, End: (r.End + pageSize - 1) / pageSize * pageSize})
	}
	items.Each(func(i int, value any) bool {
		if i/runLength > len(runs) {
			endRun()
		}
		l.probe(value, 0, addPages)
		return l.Exhausted() == nil && (i%runLength != 0 || l.ctx.Err() == nil)
	})
	endRun()
	if l.stopped() == nil {
		if l.reach == nil {
			l.reach = map[string][][]Range{}
		}
		l.reach[key] = runs
	}
	return runs
}

// probe follows every pointer at and below a parsed value, and gives add the range that each leads to.
func (l *Layer) probe(value any, hops int64, add func(Range)) {
	t := schema.Of(value)
	if t == nil || reflect.ValueOf(value).IsNil() || hops > l.limits.Depth {
		return
	}
	for i := range t.Fields {
		field := &t.Fields[i]
		isPointer := field.Load != nil && !field.Computed
		if !isPointer && !field.Reaches {
			continue
		}
		if field.Load != nil {
			_ = field.Load(value) // a node shows the error
		}
		marks := t.Marks(value)
		if items := stream.ItemsOf(marks, i); items != nil {
			if field.Reaches {
				items.Each(func(_ int, item any) bool {
					l.probe(item, hops+1, add)
					return l.Exhausted() == nil
				})
			}
			add(items.Range(0, items.Len()))
			continue
		}
		if isPointer && marks != nil {
			add(marks.Fields[i].Range)
		}
		if field.Reaches && field.List == nil {
			l.probe(field.Value(value), hops+1, add)
		}
	}
}
