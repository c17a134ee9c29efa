package tree

import (
	"bytes"
	"cmp"
	"io"
	"slices"
)

// Coverage is the bytes that some leaf claims. The zero value has none.
type Coverage struct {
	ranges   []Range
	nextSort int // the length at which to merge them
}

// Add counts n if it is a leaf. It suits a [Visitor].
func (c *Coverage) Add(n *Node) {
	if n.hasSpan && n.IsLeaf() {
		c.addRange(n.span)
	}
}

func (c *Coverage) addRange(r Range) {
	if r.Size() == 0 {
		return
	}
	// A walk goes forward through a few tables by turns, so most ranges extend a recent one.
	for i := len(c.ranges) - 1; i >= max(len(c.ranges)-8, 0); i-- {
		if recent := &c.ranges[i]; r.Start >= recent.Start && r.Start <= recent.End {
			recent.End = max(recent.End, r.End)
			return
		}
	}
	c.ranges = append(c.ranges, r)
	if len(c.ranges) > c.nextSort {
		c.nextSort = 2*len(c.merged()) + 1<<14
	}
}

// merged sorts the ranges, and joins those that touch.
func (c *Coverage) merged() []Range {
	slices.SortFunc(c.ranges, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	joined := c.ranges[:0]
	for _, r := range c.ranges {
		if last := len(joined) - 1; last >= 0 && r.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, r.End)
		} else {
			joined = append(joined, r)
		}
	}
	c.ranges = joined
	return joined
}

// Gaps returns the parts of a window that are not covered, in order.
func (c *Coverage) Gaps(window Range) (gaps []Range) {
	next := window.Start
	for _, r := range c.merged() {
		if end := min(r.Start, window.End); end > next {
			gaps = append(gaps, Range{Start: next, End: end})
		}
		next = max(next, r.End)
	}
	if next < window.End {
		gaps = append(gaps, Range{Start: next, End: window.End})
	}
	return gaps
}

// IsPadding reports whether all the bytes of a gap are zero.
func (l *Layer) IsPadding(gap Range) (bool, error) {
	buffer, section := make([]byte, min(gap.Size(), 64<<10)), l.Section(gap)
	for left := gap.Size(); left > 0; left -= int64(len(buffer)) {
		buffer = buffer[:min(left, int64(len(buffer)))]
		if _, err := io.ReadFull(section, buffer); err != nil || l.ctx.Err() != nil {
			return false, cmp.Or(err, l.ctx.Err())
		}
		if bytes.Count(buffer, []byte{0}) < len(buffer) {
			return false, nil
		}
	}
	return true, nil
}
