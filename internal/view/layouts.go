package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/view/outline"
	"example.com/kdump/internal/view/pending"
)

type gridRow struct {
	Key   doc.Path   `json:"key"`
	Label string     `json:"label"`
	Cells []gridCell `json:"cells"`
}

type gridCell struct {
	Key doc.Path `json:"key"`
	// Value is nil for an empty cell.
	Value   *string `json:"value"`
	Changed bool    `json:"changed,omitempty"`
}

type gridRecord struct {
	*rows[gridRow]
	Columns []string `json:"columns"`
	// RowsKey is the path of the list of rows.
	RowsKey doc.Path `json:"rowsKey"`
}

// grid lists the rows of the table "under" a path.
func (s *Server) grid(r *request) (any, error) {
	const mostColumns = 256
	record, under := new(gridRecord), doc.Path(r.Get("under"))
	return record, r.withNode(under, func(n doc.Node) error {
		grid := outline.AsGrid(n)
		if grid == nil {
			return fmt.Errorf("%s is no table", under)
		}
		for column := range grid.Columns.Parts() {
			record.Columns = append(record.Columns, column.Text())
		}
		record.Columns, record.RowsKey = record.Columns[:min(len(record.Columns), mostColumns)], under.Join(grid.Rows.Step())
		text := func(row doc.Node) string {
			words := []string{string(row.Step())}
			for cell := range row.Parts() {
				words = append(words, cell.Text())
			}
			return strings.Join(words, " ")
		}
		key := func(row doc.Node) string { return string(record.RowsKey.Join(row.Step())) }
		changed := pending.ChangedPaths(r.steps(), r.memberName())
		record.rows = rowsOf(r, filtered(r, slices.Collect(grid.Rows.Parts()), text), key, func(n doc.Node) gridRow {
			row, values := gridRow{Key: doc.Path(key(n)), Label: string(n.Step())}, map[doc.Step]*string{}
			for cell := range n.Parts() {
				values[cell.Step()] = excerpt(new(cell.Text()))
			}
			for _, column := range record.Columns {
				path := row.Key.Join(doc.Name(column))
				row.Cells = append(row.Cells, gridCell{path, values[doc.Name(column)], changed[path]})
			}
			return row
		})
		return nil
	})
}

type mapPoint struct {
	Key     doc.Path `json:"key"`
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	X       float64  `json:"x"`
	Z       float64  `json:"z"`
	Changed bool     `json:"changed,omitempty"`
}

// points gives all the items "under" a path that have a place on the map.
func (s *Server) points(r *request) (any, error) {
	points, under := []mapPoint{}, doc.Path(r.Get("under"))
	err := r.withNode(under, func(n doc.Node) error {
		changed := pending.ChangedPaths(r.steps(), r.memberName())
		for item := range n.Parts() {
			if p, key := outline.PointOf(item), under.Join(item.Step()); p != nil {
				points = append(points, mapPoint{key, clip(wtf8.Valid(item.Text()), 200), item.Type(), p.X, p.Z, changed[key]})
			}
		}
		return nil
	})
	return points, err
}
