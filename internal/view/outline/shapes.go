package outline

import (
	"math"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
)

// A Layout is a way to show the node at a path, besides the tree.
type Layout struct {
	Name string   `json:"name"`
	Path doc.Path `json:"path"`
}

// The names of layouts.
const (
	GridLayout    = "grid"
	ListingLayout = "listing"
	MapLayout     = "map"
)

// Layouts returns those that suit a document, or a node near its top.
func Layouts(d *doc.Document) (layouts []Layout) {
	var look func(path doc.Path, n doc.Node, depth int)
	look = func(path doc.Path, n doc.Node, depth int) {
		if n.Shape() == doc.Leaf {
			return
		}
		switch count, at := Parts(n); {
		case count == 0:
		case AsGrid(n) != nil:
			layouts = append(layouts, Layout{GridLayout, path})
		case n.Shape() == doc.Whole && at(0).Step() == doc.Index(0) && at(0).Shape() == doc.Leaf && doc.AboutOf(at(0)).IsReadOnly:
			layouts = append(layouts, Layout{ListingLayout, path})
		case n.Shape() == doc.Keyed && PointOf(at(0)) != nil:
			layouts = append(layouts, Layout{MapLayout, path})
		case depth < 2 && count <= fewParts:
			for i := range count {
				look(path.Join(at(i).Step()), at(i), depth+1)
			}
		}
	}
	for _, s := range d.Sections {
		look("", s.Root(), 0)
	}
	return layouts
}

// A Grid is a record of two lists: the names of columns, and rows by key whose fields have those names.
type Grid struct{ Columns, Rows doc.Node }

// AsGrid returns nil for a node of another shape.
func AsGrid(n doc.Node) *Grid {
	if n == nil || n.Shape() != doc.Record {
		return nil
	}
	if count, at := Parts(n); count == 2 && at(0).Shape() == doc.Set && at(1).Shape() == doc.Keyed {
		return &Grid{at(0), at(1)}
	}
	return nil
}

// A Point is where an item lies, seen from above. Y is up.
type Point struct{ X, Z float64 }

// PositionStep leads to the record with the fields x and z that puts an item on the map.
const PositionStep doc.Step = "position"

// PointOf returns nil for an item that is not on the map.
func PointOf(item doc.Node) *Point {
	position := doc.Find(item, doc.Path(PositionStep))
	if position == nil {
		return nil
	}
	var p Point
	for axis, value := range map[doc.Path]*float64{"x": &p.X, "z": &p.Z} {
		n := doc.Find(position, axis)
		if n == nil {
			return nil
		}
		var err error
		if *value, err = strconv.ParseFloat(n.Text(), 64); err != nil || math.IsNaN(*value) || math.IsInf(*value, 0) {
			return nil
		}
	}
	return &p
}

// isVector reports whether a node is a record of a few numbers with a letter each.
func isVector(n doc.Node) bool {
	count := 0
	for part := range n.Parts() {
		if count++; count > 4 || len(part.Step()) > 1 || part.Shape() != doc.Leaf {
			return false
		}
	}
	return count > 1
}

// Summary spells the first values of a node that has parts, unless it has a summary of its own.
func Summary(n doc.Node) string {
	const enough, mostParts = 80, 12
	if n.Text() != "" {
		return n.Text()
	}
	var text strings.Builder
	count := 0
	for part := range n.Parts() {
		if count++; text.Len() > enough || count > mostParts || part.Shape() != doc.Leaf {
			if count > 1 {
				text.WriteString(", …")
			}
			break
		}
		if count > 1 {
			text.WriteString(", ")
		}
		if !n.Shape().IsByPosition() && n.Shape() != doc.Whole {
			text.WriteString(string(part.Step()) + " ")
		}
		text.WriteString(part.Text())
	}
	return text.String()
}
