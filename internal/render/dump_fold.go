package render

import (
	"strings"

	"example.com/kdump/internal/content/tree"
)

const (
	// A layer of up to smallLayer rows is not folded.
	smallLayer = 80
	// A folded list shows its first shownItems items, or shownTargetItems if it
	// was asked for by name or is at the top of a member. Deeper in a member,
	// there is room for all the mips of a texture.
	shownMemberItems = 16
	shownItems       = 6
	shownTargetItems = 100
	// lookAhead is how far into a list to look for items that show something new.
	lookAhead = 200
)

// shapes decides what the default tree leaves out. Each shape of record, which
// is a type with the fields that it has, is shown in full once, and after that by its label.
type shapes map[string]bool

func shapeOf(n *tree.Node) string {
	keys := []string{n.Type()}
	for child := range n.Children() {
		keys = append(keys, child.Key())
	}
	return strings.Join(keys, " ")
}

// unfolds reports whether to show the fields of n, and remembers that it did.
func (seen shapes) unfolds(n *tree.Node) bool {
	if n.IsDamaged() {
		return true
	}
	if n.IsFlags() {
		return false
	}
	shape := shapeOf(n)
	isNew := !seen[shape]
	seen[shape] = true
	return isNew || !n.HasLabel() && !leadsToRecords(n)
}

// showItems calls show with some items of a list, and returns how many it left
// out. Items that point to other values are preferred to those that do not, and
// an item is always shown if its shape is new or it is damaged.
func (seen shapes) showItems(list *tree.Node, limit int, show func(*tree.Node)) (omitted int) {
	damaged, length := list.DamagedItems()
	// A note that one item is left out would take as much room as the item.
	if length == limit+1 {
		limit++
	}
	window := list.Page(0, min(length, max(limit, lookAhead)))
	choosy := false
	for i := 0; i < len(window) && !choosy && length > limit; i++ {
		choosy = pointsToValue(window[i])
	}
	omitted = length
	for _, item := range window {
		wanted := limit > 0 && (!choosy || pointsToValue(item))
		if wanted {
			limit--
		}
		if wanted || item.IsDamaged() || item.IsRecord() && !seen[shapeOf(item)] {
			show(item)
			omitted--
		}
	}
	for _, i := range damaged {
		if item := list.Item(i); i >= len(window) && item != nil {
			show(item)
			omitted--
		}
	}
	return omitted
}

func pointsToValue(n *tree.Node) bool {
	for child := range n.Children() {
		if child.IsInstance() && child.IsRecord() {
			return true
		}
	}
	return false
}

// leadsToRecords reports whether n is, or points to, a list of records. Such a
// list stays in view when the record that holds it is folded.
func leadsToRecords(n *tree.Node) bool {
	if n.IsList() {
		first := n.Item(0)
		return first != nil && first.IsRecord()
	}
	for child := range n.Children() {
		if child.IsInstance() && leadsToRecords(child) {
			return true
		}
	}
	return false
}

// hasAtMostRows counts no further than it must.
func hasAtMostRows(n *tree.Node, rows int) bool {
	var fits func(*tree.Node) bool
	fits = func(n *tree.Node) bool {
		rows--
		if rows < 0 || n.IsFlags() {
			return rows >= 0
		}
		for child := range n.Children() {
			if !fits(child) {
				return false
			}
		}
		return true
	}
	return fits(n)
}
