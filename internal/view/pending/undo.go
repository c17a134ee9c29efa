package pending

import (
	"errors"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
)

// WholeStep stands for all the rows of a step.
const WholeStep = -1

// ErrNeeded refuses to take back an edit from under another.
var ErrNeeded = errors.New("a later change builds on this one; undo that first")

// Without returns the steps less one of them, or less one row of it. Later edits
// are renumbered, so that each stays with the item that it was made to.
func Without(steps []*Step, id int64, row int) ([]*Step, error) {
	at := slices.IndexFunc(steps, func(s *Step) bool { return s.ID == id })
	if at < 0 || row >= len(steps[at].Edits) {
		return nil, errors.New("this change has been undone already")
	}
	result := slices.Clone(steps[:at])
	gone := steps[at].Edits
	var later []*Edit
	for _, s := range steps[at:] {
		next, first := *s, 0
		next.Edits, next.Revision = slices.Clone(s.Edits), newID()
		if s.ID == id && row == WholeStep {
			continue
		} else if s.ID == id {
			// The rows that are left are no longer those of the imported file.
			gone, first, next.Edits, next.Import = gone[row:row+1], row, slices.Delete(next.Edits, row, row+1), ""
		}
		for i := first; i < len(next.Edits); i++ {
			later = append(later, &next.Edits[i])
		}
		if len(next.Edits) > 0 {
			result = append(result, &next)
		}
	}
	// A later edit of the same value now starts from what that was before.
	nextAt := map[doc.Address]*Edit{}
	for _, e := range slices.Backward(later) {
		nextAt[e.Address] = e
	}
	for _, e := range slices.Backward(gone) {
		if e.Shift != 0 {
			if err := renumber(e, later); err != nil {
				return nil, err
			}
		} else if !e.setsLeaf() && slices.ContainsFunc(later, e.isNeededBy) {
			return nil, ErrNeeded
		} else if next := nextAt[e.Address]; next != nil && next.Old == e.New {
			next.Old = e.Old
		}
	}
	return result, nil
}

func (e Edit) setsLeaf() bool {
	return e.Op == doc.OpSet && !e.Old.HasParts && !e.New.HasParts && e.Made == nil
}

// isNeededBy reports whether a later edit would go to something else without this one.
func (e Edit) isNeededBy(later *Edit) bool {
	switch {
	case slices.Contains(e.Made, later.Member):
		return true
	case e.Op == doc.OpCopy && e.Path == "":
		return later.Op == doc.OpCopy && later.Value == "" && later.Member == e.Member // it would get this one's name
	case later.Member != e.Member || e.Op == doc.OpPaint:
		return false
	case e.Op == doc.OpCopy:
		return e.Item == "" || isWithin(later.Path, e.Item)
	case e.Path == "":
		return later.Path != ""
	}
	return later.Path != e.Path && isWithin(later.Path, e.Path)
}

func isWithin(path, outer doc.Path) bool {
	_, ok := path.Cut(doc.Step(outer))
	return ok || outer == ""
}

// renumber changes the later edits to be as if an item had never been added or removed.
func renumber(gone Edit, later []*Edit) error {
	member := gone.Member
	list, at := splitItem(gone.Item)
	for _, e := range later {
		if e.Member != member {
			continue
		}
		if e.Path != "" && len(e.Made) > 0 {
			member = e.Made[0]
		}
		itemList, itemAt := splitItem(e.Item)
		movesNeighbours := e.Shift != 0 && itemList == list
		i, isInList := indexIn(e.Path, list)
		switch {
		case !isInList && e.Op != doc.OpCopy && e.Op != doc.OpPaint && e.Shift <= 0 && isWithin(list, e.Path):
			return nil // the whole list was replaced or removed
		case !isInList:
			list, _ = e.follow(list)
			continue
		case gone.Shift > 0 && i == at && !(movesNeighbours && e.Op == doc.OpInsert):
			return ErrNeeded
		}
		first := at + max(gone.Shift, 0)
		e.Path, e.Item = shift(e.Path, list, first, -gone.Shift), shift(e.Item, list, first, -gone.Shift)
		if movesNeighbours && itemAt < first {
			at += e.Shift
		}
	}
	return nil
}

// follow returns where a path leads after the edit. It is false if that was removed.
func (e Edit) follow(path doc.Path) (_ doc.Path, isLeft bool) {
	if e.Op == doc.OpUnset && isWithin(path, e.Path) {
		return path, false
	}
	if e.Shift == 0 {
		return path, true
	}
	list, at := splitItem(e.Item)
	return shift(path, list, at, e.Shift), true
}

// splitItem takes apart the path of an item in a list by position.
func splitItem(item doc.Path) (list doc.Path, at int) {
	cut := max(strings.LastIndexByte(string(item), '['), 0)
	at, _ = doc.Step(item[cut:]).Index()
	return item[:cut], at
}

// indexIn returns the item of a list that a path leads to or through.
func indexIn(path, list doc.Path) (int, bool) {
	rest, ok := path.Cut(doc.Step(list))
	if !ok && list != "" {
		return 0, false
	}
	return doc.Step(rest[:strings.IndexByte(string(rest), ']')+1]).Index()
}

// shift moves a path that leads through an item of a list, if that is the first or a later one.
func shift(path, list doc.Path, first, by int) doc.Path {
	i, ok := indexIn(path, list)
	if !ok || i < first {
		return path
	}
	rest := string(path[len(list):])
	return list.Join(doc.Index(i+by)) + doc.Path(rest[strings.IndexByte(rest, ']')+1:])
}

// ChangedPaths returns where a member's changed values now are, and all the paths above them.
func ChangedPaths(steps []*Step, member string) map[doc.Path]bool {
	var paths []doc.Path
	for _, s := range steps {
		for _, e := range s.Edits {
			if e.Member != member || e.Op == doc.OpSet && e.Old == e.New {
				continue
			}
			if e.Shift != 0 || e.Op == doc.OpUnset {
				kept := paths[:0]
				for _, path := range paths {
					if path, isLeft := e.follow(path); isLeft {
						kept = append(kept, path)
					}
				}
				paths = kept
			}
			switch e.Op {
			case doc.OpUnset:
				paths = append(paths, e.Path[:max(strings.LastIndexAny(string(e.Path), ".["), 0)])
			case doc.OpCopy:
				paths = append(paths, e.Item)
			default:
				paths = append(paths, e.Path)
			}
		}
	}
	changed := map[doc.Path]bool{}
	for _, path := range paths {
		for ; path != "" && !changed[path]; path = path[:max(strings.LastIndexAny(string(path), ".[@"), 0)] {
			changed[path] = true
		}
	}
	return changed
}
