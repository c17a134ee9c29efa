package view

import (
	"cmp"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/tree"
)

// treeOf returns the tree of a member, or for nil that of the file.
func (o *opened) treeOf(m *decompress.Member) (*tree.Tree, error) {
	if m == nil {
		return o.fileTree, nil
	}
	return o.memberTree.get(m, func() (*tree.Tree, error) { return o.fileTree.Member(m) })
}

// A branch is an open node. The page shows the tree as one list of rows, in
// which each branch is followed by its children.
type branch struct {
	*tree.Node
	position int       // among its parent's children
	children int       // open or not
	open     []*branch // in order
	rows     int       // below it
}

// grow opens n, and below it the nodes whose keys are listed under their parent's path.
func grow(n *tree.Node, openKeys map[string][]string) *branch {
	b := &branch{Node: n, position: positionOf(n), children: n.Len()}
	b.rows = b.children
	for _, key := range openKeys[n.FullPath()] {
		if child := n.Child(key); child != nil && child.Key() == key && !child.IsLeaf() && positionOf(child) >= 0 {
			grown := grow(child, openKeys)
			b.open, b.rows = append(b.open, grown), b.rows+grown.rows
		}
	}
	slices.SortFunc(b.open, func(x, y *branch) int { return x.position - y.position })
	return b
}

// positionOf is negative for a root, and for a field after the one where parsing stopped.
func positionOf(n *tree.Node) int {
	if n.Index >= 0 || n.Parent == nil {
		return n.Index
	}
	return slices.IndexFunc(slices.Collect(n.Parent.Children()), func(sibling *tree.Node) bool { return sibling.Key() == n.Key() })
}

// each visits the rows [from, to), of which b's first child is 0.
func (b *branch) each(from, to int, visit func(n *tree.Node, isOpen bool)) {
	if to <= 0 || max(from, 0) >= b.rows {
		return
	}
	row, next := 0, 0 // of the first child that is still to come
	closedUpTo := func(end int) {
		for _, n := range b.Page(next+max(from-row, 0), min(next+to-row, end)) {
			visit(n, false)
		}
		row += end - next
	}
	for _, child := range b.open {
		closedUpTo(child.position)
		if from <= row && row < to {
			visit(child.Node, true)
		}
		child.each(from-row-1, to-row-1, visit)
		row, next = row+1+child.rows, child.position+1
	}
	closedUpTo(b.children)
}

// rowOf returns the row of a path below b, or of as much of it as is open. It is -1 for b itself.
func (b *branch) rowOf(path tree.Path) int {
	if len(path) == 0 || b.Child(path[0]) == nil {
		return -1
	}
	position := positionOf(b.Child(path[0]))
	row := position
	for _, child := range b.open {
		if child.position < position {
			row += child.rows
		} else if child.position == position {
			row += 1 + child.rowOf(path[1:])
		}
	}
	return row
}

type nodeRow struct {
	Key   string `json:"key"`
	Name  string `json:"name"`
	Depth int    `json:"depth"`
	// Kind is "layer", "record", "list", or that of a leaf.
	Kind   string `json:"kind"`
	Value  string `json:"value"`
	Target string `json:"target,omitempty"`
	// Bytes is nil for a field that is computed. Number and OrigID are as in a [fieldRecord].
	Bytes  *byteRange `json:"bytes,omitempty"`
	Number string     `json:"number,omitempty"`
	OrigID string     `json:"origId,omitempty"`
	// Link is where a reference leads.
	Link    *place `json:"link,omitempty"`
	IsOpen  bool   `json:"isOpen,omitempty"`
	Damaged bool   `json:"damaged,omitempty"`
	Error   string `json:"error,omitempty"`
}

// treeRows takes a parameter "open" for the path of each open node. The top rows are the layers.
func (s *Server) treeRows(r *request) (any, error) {
	openKeys := map[string][]string{}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(r.Values["open"]))) {
		dot := strings.LastIndex(path, ".")
		openKeys[path[:max(dot, 0)]] = append(openKeys[path[:max(dot, 0)]], path[dot+1:])
	}
	type top struct {
		nodeRow
		row  int
		root *branch
	}
	var tops []top
	list, total := &rows[nodeRow]{At: -1}, 0
	atLayer, atPath := tree.ParsePath(r.Get("at"))
	faults := r.faults()
	for layer, err := range r.tree.Layers() {
		if layer == nil {
			list.Error = r.explain(err)
			break
		}
		t := top{row: total, root: &branch{}, nodeRow: nodeRow{
			Key: layer.Name, Name: layer.Name, Kind: "layer", Value: plural.Count(layer.Size, "byte"), Target: layer.Spec,
			IsOpen: err == nil && slices.Contains(openKeys[""], layer.Name), Damaged: err != nil, Error: r.explain(err),
		}}
		if t.IsOpen {
			r.tree.PointOut(layer, faults)
			t.root = grow(layer.Root(), openKeys)
		}
		if layer.Name == atLayer {
			list.At = int64(total)
			if t.IsOpen {
				list.At += int64(1 + t.root.rowOf(atPath))
			}
		}
		tops, total = append(tops, t), total+1+t.root.rows
	}
	first, end := r.stretch(int64(total), list.At)
	list.Total, list.From = int64(total), first
	from, to := int(first), int(end)
	for _, t := range tops {
		if from <= t.row && t.row < to {
			list.Rows = append(list.Rows, t.nodeRow)
		}
		t.root.each(from-t.row-1, to-t.row-1, func(n *tree.Node, isOpen bool) { list.Rows = append(list.Rows, r.nodeRow(n, isOpen)) })
	}
	return revised[nodeRow]{*list, r.studyRevision()}, r.ctx.Err()
}

func (r *request) nodeRow(n *tree.Node, isOpen bool) nodeRow {
	const longest = 200
	row := nodeRow{
		Key: n.FullPath(), Name: n.Key(), Depth: len(n.Path()), Kind: kindOf(n), Value: safetext.Line(clip(summaryOf(n), longest)),
		IsOpen: isOpen, Damaged: n.IsDamaged(), Error: r.explain(n.Damage()), Number: r.numberOf(n), OrigID: n.OrigID(),
	}
	if span, ok := n.Range(); ok {
		row.Bytes = &byteRange{span.Start, span.End}
	}
	if row.Link = r.targetOf(n); row.Link != nil {
		text, _ := n.RefText()
		row.Target = safetext.Line(clip(cmp.Or(text, row.Link.Field[strings.LastIndex(row.Link.Field, ".")+1:]), longest))
	}
	return row
}

func kindOf(n *tree.Node) string {
	switch {
	case n.IsRecord():
		return "record"
	case n.IsList():
		return "list"
	case n.IsPayload():
		return "payload"
	}
	switch n.Value().(type) {
	case string:
		return "text"
	case []byte, nil:
		return "bytes"
	}
	return "number"
}

func summaryOf(n *tree.Node) string {
	span, _ := n.Range()
	switch {
	case n.IsRecord():
		return n.Title()
	case n.IsList():
		return plural.Count(n.Len(), "item")
	case n.IsPayload():
		return plural.Count(span.Size(), "byte")
	}
	return n.Text()
}
