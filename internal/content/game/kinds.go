package game

import (
	"slices"
	"strings"
)

// HasAny reports whether Files may find something with a lower-case extension
// such as ".tfc". It spares the work of learning which files to ask for.
func (g *Game) HasAny(extension string) bool {
	if g == nil {
		return false
	}
	listings := g.listings()
	if extension == ".ntsp" {
		listings = slices.Concat(listings, g.finder.subfolders(g.folder))
	}
	type key struct {
		*listing
		extension string
	}
	return slices.ContainsFunc(listings, func(l *listing) bool {
		return once(g.finder, key{l, extension}, func() bool {
			for name := range l.byName {
				if strings.HasSuffix(name, extension) {
					return true
				}
			}
			return false
		})
	})
}
