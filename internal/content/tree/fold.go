package tree

const (
	// A layer of up to smallLayer rows is not folded.
	smallLayer = 80
	// A folded list shows its first shownItems items, or shownTargetItems if it
	// was asked for by name.
	shownItems       = 6
	shownTargetItems = 100
	// lookAhead is how far into a list to look for items that show something new.
	lookAhead = 200
)

// A folder decides what the default tree leaves out. Each shape of value is
// shown in full once, and after that by its label.
type folder struct{ seen map[shape]bool }

// shape is a type with the set of fields that a value of it has.
type shape struct{ typeID, fields string }

func shapeOf(n *node) shape {
	present := make([]byte, len(n.typ.Fields))
	for i := range present {
		if n.fieldAt(i) != nil {
			present[i] = 1
		}
	}
	return shape{n.typ.ID, string(present)}
}

// unfolds reports whether to show the fields of n, and remembers that it did.
func (f *folder) unfolds(n *node) bool {
	if n.flaw != nil {
		return true
	}
	if isFlags(n) {
		return false
	}
	s := shapeOf(n)
	isNew := !f.seen[s]
	f.seen[s] = true
	return isNew || n.typ.Label == "" && !leadsToRecords(n)
}

// showItems calls show with some items of a list, and returns how many it left
// out. Items that point to other values are preferred to those that do not, and
// an item is always shown if its shape is new or it is damaged.
func (f *folder) showItems(list *node, limit int, show func(*node)) (omitted int) {
	length, flawed := list.length(), -1
	if list.flaw != nil && !list.isFlaw() {
		if flawed = list.child(list.flaw.path[list.step]).index; list.flaw.halts {
			length = flawed + 1
		}
	}
	// A note that one item is left out would take as much room as the item.
	if length == limit+1 {
		limit++
	}
	window := min(length, max(limit, lookAhead))
	choosy := false
	for i := 0; i < window && !choosy && length > limit; i++ {
		choosy = pointsToValue(list.item(i))
	}
	omitted = length
	for i := range window {
		item := list.item(i)
		wanted := limit > 0 && (!choosy || pointsToValue(item))
		if wanted {
			limit--
		}
		if wanted || i == flawed || item.typ != nil && !f.seen[shapeOf(item)] {
			show(item)
			omitted--
		}
	}
	if flawed >= window {
		show(list.item(flawed))
		omitted--
	}
	return omitted
}

func pointsToValue(n *node) bool {
	for child := range n.children() {
		if child.field.Load != nil && child.typ != nil {
			return true
		}
	}
	return false
}

// leadsToRecords reports whether n is, or points to, a list of values with
// fields. Such a list stays in view when the value that holds it is folded.
func leadsToRecords(n *node) bool {
	if n.isList() {
		return n.length() > 0 && n.item(0).typ != nil
	}
	if n.typ != nil {
		for child := range n.children() {
			if child.field.Load != nil && leadsToRecords(child) {
				return true
			}
		}
	}
	return false
}

// hasAtMostRows counts no further than it must.
func hasAtMostRows(n *node, rows int) bool {
	var fits func(*node) bool
	fits = func(n *node) bool {
		if rows--; rows < 0 {
			return false
		}
		if !isFlags(n) {
			for child := range n.children() {
				if !fits(child) {
					return false
				}
			}
		}
		return true
	}
	return fits(n)
}
