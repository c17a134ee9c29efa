package objects

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/content/doc"
)

// report says what was copied, matched and imported, a line for each.
func (c *carrier) report(ctx context.Context) (notes []string) {
	below := map[int32]int{}
	for _, each := range slices.Backward(c.copies) {
		if !each.isRoot && !each.isReplacement {
			below[c.from.outer(each.source)] += 1 + below[each.source]
		}
	}
	for _, each := range c.copies {
		if !each.isRoot {
			continue
		}
		note := "copied " + c.from.describe(each.source)
		if path := c.to.path(each.target); path != c.from.path(each.source) {
			note += " as " + path
		}
		note += fmt.Sprint(", now export ", each.target)
		if n := below[each.source]; n > 0 {
			note += ", with " + plural.Count(n, "subobject")
		}
		notes = append(notes, note)
	}
	for _, source := range c.matched {
		note := "matched " + c.from.describe(source)
		if target := c.places[source]; c.to.path(target) != c.from.path(source) {
			note += " with " + c.to.path(target)
		}
		if c.places[source] > 0 && !c.from.isGroup(source) && !c.isSame(ctx, source) {
			note += ", which differs here"
		}
		notes = append(notes, note)
	}
	for ref := int32(-c.oldImports - 1); c.to.table.Has(ref); ref-- {
		notes = append(notes, "imported "+c.to.describe(ref))
	}
	return notes
}

// isSame compares an export with the one that it was matched with.
func (c *carrier) isSame(ctx context.Context, source int32) bool {
	return sameContents(ctx, c.from.part(source), c.to.part(c.places[source]))
}

// sameContents compares two exports, less their headers. What cannot be read differs.
func sameContents(ctx context.Context, a, b doc.Part) bool {
	x, errA := contentsOf(ctx, a)
	y, errB := contentsOf(ctx, b)
	return errA == nil && errB == nil && slices.EqualFunc(x.Sections, y.Sections, func(s, t doc.Section) bool {
		return s.Kind == t.Kind && doc.Same(s.Root(), t.Root()) && s.SameRest(t.Doc)
	})
}

func contentsOf(ctx context.Context, p doc.Part) (*doc.Document, error) {
	return p.OpenAs(ctx, slices.DeleteFunc(p.Kinds(), func(k *doc.Kind) bool { return k.Region == doc.Header }))
}

func isOfDLC(file string) bool { return strings.Contains(strings.ToUpper(file), "DLC") }

// isAlwaysLoaded reports whether an import is known to be in memory before its package.
func (p *Package) isAlwaysLoaded(ref int32) bool {
	game, own := p.Original.Game, p.table.FileName()
	if classes.IsLoadedBefore(game, own, p.name(p.outermost(ref))) {
		return true
	}
	host, _ := p.tags.Classes().Find(strings.Split(p.path(ref), "."))
	return host != nil && classes.IsLoadedBefore(game, own, host.Objects().FileName())
}
