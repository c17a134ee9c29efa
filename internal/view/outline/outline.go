// Package outline lays a document out for the viewer: as a tree whose rows are made
// only when they are on screen and, where its shape allows, as a grid, a listing or a map.
package outline

import (
	"context"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
)

// A Row is a node in its place.
type Row struct {
	doc.Node
	Path doc.Path
	// Parent is the shape of the node above.
	Parent doc.Shape
	Depth  int
	IsOpen bool
}

// A Level is the rows that lie directly below one, or at the top.
type Level struct {
	Len int
	At  func(i int) Row
}

// Parts reaches any part of a node. It lists them only if the node cannot do that itself.
func Parts(n doc.Node) (count int, at func(int) doc.Node) {
	if indexed, ok := rootOf(n).(doc.Indexed); ok {
		return indexed.Len(), indexed.At
	}
	parts := slices.Collect(n.Parts())
	return len(parts), func(i int) doc.Node { return parts[i] }
}

// rootOf sees through a document of one kind.
func rootOf(n doc.Node) doc.Node {
	if d, ok := n.(*doc.Document); ok && len(d.Sections) == 1 {
		return d.Sections[0].Root()
	}
	return n
}

// Below returns the parts of the node at a path.
func Below(path doc.Path, n doc.Node) Level {
	count, at := Parts(n)
	return Level{count, func(i int) Row {
		part := at(i)
		return Row{Node: part, Path: path.Join(part.Step()), Parent: rootOf(n).Shape()}
	}}
}

// Matching returns the highest rows that have each of the words, in any case, in
// their path, their value or the summaries above them.
func Matching(ctx context.Context, top Level, words []string) Level {
	var found []Row
	var search func(Level, []string)
	search = func(level Level, words []string) {
		for i := 0; i < level.Len && ctx.Err() == nil; i++ {
			row := level.At(i)
			text := string(row.Path) + " " + row.Text()
			if row.Shape() == doc.Leaf {
				text += " " + doc.AboutOf(row.Node).Note
			} else {
				text += " " + row.Type()
			}
			text = strings.ToLower(text)
			lacking := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(text, word) })
			if len(lacking) == 0 {
				found = append(found, row)
			} else if row.Shape() != doc.Leaf {
				search(Below(row.Path, row.Node), lacking)
			}
		}
	}
	search(top, words)
	return Level{len(found), func(i int) Row { return found[i] }}
}

// A Tree is rows in which each open one is followed by its parts.
type Tree struct {
	level Level
	// position is among the parts of the row above.
	position int
	open     []*Tree
	// Len counts all rows.
	Len int
}

// Small things are open unless the user has closed them.
const (
	fewParts = 64
	fewNodes = 24
)

// New returns the tree of some rows. isOpen has the paths that the user has opened or closed.
func New(top Level, isOpen map[doc.Path]bool) *Tree { return grow("", top, isOpen) }

func grow(path doc.Path, level Level, isOpen map[doc.Path]bool) *Tree {
	t := &Tree{level: level, Len: level.Len}
	mayHaveOpen := level.Len <= fewParts
	for other, isOpen := range isOpen {
		mayHaveOpen = mayHaveOpen || isOpen && len(other) > len(path) && strings.HasPrefix(string(other), string(path))
	}
	for i := 0; mayHaveOpen && i < level.Len; i++ {
		row := level.At(i)
		if row.Shape() == doc.Leaf {
			continue
		}
		if opens, isChosen := isOpen[row.Path]; opens || !isChosen && level.Len <= fewParts && opensByItself(row) {
			below := grow(row.Path, Below(row.Path, row.Node), isOpen)
			below.position, t.open, t.Len = i, append(t.open, below), t.Len+below.Len
		}
	}
	return t
}

func opensByItself(row Row) bool {
	room := fewNodes
	var fits func(doc.Node) bool
	fits = func(n doc.Node) bool {
		for part := range n.Parts() {
			if room--; room < 0 || !fits(part) {
				return false
			}
		}
		return true
	}
	// What a table says of a member is seldom wanted, and the summary of a vector shows all of it.
	return row.Path != "#header" && !isVector(row.Node) && fits(row.Node)
}

// Row returns the one at an index.
func (t *Tree) Row(index int) Row {
	for _, below := range t.open {
		switch {
		case index < below.position:
		case index == below.position:
			row := t.level.At(index)
			row.IsOpen = true
			return row
		case index <= below.position+below.Len:
			row := below.Row(index - below.position - 1)
			row.Depth++
			return row
		default:
			index -= below.Len
			continue
		}
		break
	}
	return t.level.At(index)
}

// Index returns that of the row with a path, or -1.
func (t *Tree) Index(path doc.Path) int {
	above, open := 0, t.open
	for i := range t.level.Len {
		own := t.level.At(i).Path
		if own == path {
			return above + i
		}
		if len(open) == 0 || open[0].position != i {
			continue
		}
		if strings.HasPrefix(string(path), string(own)) {
			if below := open[0].Index(path); below >= 0 {
				return above + i + 1 + below
			}
		}
		above, open = above+open[0].Len, open[1:]
	}
	return -1
}
