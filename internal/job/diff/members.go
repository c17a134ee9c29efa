package diff

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/write/draft"
)

// members compares the items that both sides have.
func (c *comparison) members(ctx context.Context, a, b *side, pairs pairing.Pairs) {
	sameEntries := sameEntriesOf(a, b)
	for _, i := range storedOrder(a, b, pairs) {
		j := pairs.OfA[i]
		old, new := &a.items[i], &b.items[j]
		differs := old.differs(new)
		if !c.Deep {
			if differs {
				c.add(Changed, old.name, new.name, nil)
			}
			continue
		}
		// The same bytes mean something else once the tables have changed.
		isUnread := old.wanted && !(old.sum.IsKnown() && new.sum.IsKnown())
		if ctx.Err() != nil || isUnread || !differs && sameEntries(i, j) {
			continue
		}
		details, err := c.member(ctx, a, b, i, j)
		if c.fail(err); err != nil && differs {
			c.add(Changed, old.name, new.name, nil)
		} else {
			c.addDetails(old.name, new.name, append(entryChanges(a, b, i, j), details...))
		}
	}
}

// member tells how the contents of two items differ.
func (c *comparison) member(ctx context.Context, a, b *side, i, j int) ([]doc.Change, error) {
	home, at := a, i
	if a.archive == nil {
		home, at = b, j
	}
	own := home.file.Part(home.member(at))
	if len(own.Kinds()) > 0 {
		old, errOld := a.part(ctx, i, own)
		new, errNew := b.part(ctx, j, own)
		if err := errors.Join(errOld, errNew); err != nil {
			return nil, err
		}
		return doc.Compare(ctx, old, new)
	}
	old, errOld := a.content(i)
	new, errNew := b.content(j)
	if err := errors.Join(errOld, errNew); err != nil || !a.items[i].differs(&b.items[j]) {
		return nil, err
	}
	if !c.isInside && home.archive.HoldsArchives() && c.inside(ctx, a, b, b.items[j].name, old, new) {
		return nil, nil
	}
	return doc.DiffBytes(ctx, old, new)
}

// storedOrder returns the paired items of a so that each block is decoded about once.
func storedOrder(a, b *side, pairs pairing.Pairs) (paired []int) {
	for i, j := range pairs.OfA {
		if j != pairing.None {
			paired = append(paired, i)
		}
	}
	place := func(i int) (layer string, offset int64) {
		if m := cmp.Or(a.member(i), b.member(pairs.OfA[i])); m != nil && m.Layer() != nil {
			return m.Layer().Name, m.Offset()
		}
		return "", 0
	}
	slices.SortFunc(paired, func(x, y int) int {
		layerX, offsetX := place(x)
		layerY, offsetY := place(y)
		return cmp.Or(strings.Compare(layerX, layerY), cmp.Compare(offsetX, offsetY))
	})
	return paired
}

// inside compares two files of an SFAR as archives, and reports whether they are such.
func (c *comparison) inside(ctx context.Context, outerA, outerB *side, name string, old, new draft.Content) bool {
	inner := c.newComparison(path.Join(c.file, name))
	inner.isInside = true
	open := func(outer *side, content draft.Content) *side {
		s, options := &side{path: filepath.Join(outer.path, name)}, inner.Options
		options.Name = s.path
		s.archive, _ = options.NewReader(content, content.Size()) // what does not open is compared as bytes
		return s
	}
	a, b := open(outerA, old), open(outerB, new)
	defer a.close()
	defer b.close()
	if a.archive == nil || b.archive == nil || a.hasMembers() != b.hasMembers() {
		return false
	}
	inner.fail(inner.sides(ctx, a, b))
	c.findings, c.problems = append(c.findings, inner.findings...), append(c.problems, inner.problems...)
	return true
}

// files adds how two files differ that are not both archives, and whose bytes do.
func (c *comparison) files(ctx context.Context, pathA, pathB string, old, new draft.Content) error {
	a, errA := kinds.Loose(pathA, old, c.Options)
	b, errB := kinds.Loose(pathB, new, c.Options)
	if errA == nil && errB == nil && a.IsLoose() && b.IsLoose() {
		return c.sides(ctx, &side{path: pathA, archive: a}, &side{path: pathB, archive: b})
	}
	details, err := doc.DiffBytes(ctx, old, new)
	c.addDetails("", "", details)
	return err
}
