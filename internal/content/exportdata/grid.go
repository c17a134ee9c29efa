package exportdata

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/kdump/decompress"
	spreadsheet "example.com/kdump/internal/base/cell"
	"example.com/kdump/internal/base/records"
	"example.com/kdump/internal/content/doc"
)

// gridForm is one 2DA as a spreadsheet shows a table: a line for each row, and a column for each column.
var gridForm = &doc.Form{
	Name: "2da", Write: writeGrid, Read: readGrid,
	Starts: func(_ string, head []byte) bool { return gridSchema.IsTable(head) },
}

// The columns of a grid that are none of its table.
const (
	memberColumn = "#member"
	labelColumn  = "#row"
)

var errNoTable = errors.New("is no 2DA with labelled rows")

func writeGrid(_ context.Context, w io.Writer, p doc.Part, d doc.Doc) error {
	t := d.(*document).table
	if t == nil {
		return p.Locate(errNoTable)
	}
	guard := func(text string) string { return spreadsheet.Guard(spreadsheet.Escape(text)) }
	// Without a byte order mark, Excel takes the file for one in its local code page.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	line := []string{memberColumn, labelColumn}
	for _, column := range t.columns {
		line = append(line, guard(column.key))
	}
	_ = out.Write(line) // the writer keeps its error
	for _, r := range t.rows {
		line = append(line[:0], guard(p.Name()), r.key)
		if !t.isNumbered {
			line[1] = guard(r.key)
		}
		for _, column := range t.columns {
			c := r.cells[column.key]
			if c.kind == nameCell {
				c.text = guard(c.text)
			}
			line = append(line, c.text)
		}
		_ = out.Write(line)
	}
	out.Flush()
	return out.Error()
}

type gridRow struct {
	member, label string
	cells         []*gridCell
}

type gridCell struct{ column, text string }

var gridSchema = records.Schema[gridRow]{Value: memberColumn, Keys: []string{labelColumn}, Field: func(r *gridRow, name string) *string {
	switch name {
	case "":
		return nil
	case memberColumn:
		return &r.member
	case labelColumn:
		return &r.label
	}
	r.cells = append(r.cells, &gridCell{column: spreadsheet.Unguard(name)})
	return &r.cells[len(r.cells)-1].text
}}

// readGrid gives a batch for each member. A row that names none is for that of the row above.
func readGrid(_ context.Context, name string, r io.Reader, _ decompress.Limits) (batches []doc.Batch, _ error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	grids, member := map[string]*grid{}, ""
	err = gridSchema.Read(data, func(r records.Record[gridRow]) error {
		if member = cmp.Or(strings.TrimSpace(r.Fields.member), member); member == "" {
			return records.Errorf(r.Line, "has no %s, which names the table", memberColumn)
		}
		if grids[member] == nil {
			grids[member] = &grid{source: name, member: member}
			batches = append(batches, doc.Batch{Origin: doc.Origin{File: name, Line: r.Line}, Edits: grids[member].edits})
		}
		grids[member].rows = append(grids[member].rows, r)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return batches, nil
}

// A grid is the rows that a user's file has for one table.
type grid struct {
	source, member string
	rows           []records.Record[gridRow]
}

func (g *grid) edit(r records.Record[gridRow]) doc.Edit {
	path := doc.Path(Step).Join(rowsStep).Join(doc.Name(strings.TrimSpace(r.Fields.label)))
	return doc.Edit{Op: doc.OpSet, Address: doc.Address{Member: g.member, Path: path}, Origin: doc.Origin{File: g.source, Line: r.Line}}
}

// edits sets each row and cell that is listed. One that has its value already stays as it is stored.
func (g *grid) edits(ctx context.Context, f *doc.File) (edits []doc.Edit, _ error) {
	t, err := tableOf(ctx, f, g.member)
	if err != nil {
		return nil, g.edit(g.rows[0]).Refuse(err)
	}
	present := map[string]map[string]cell{}
	for _, r := range t.rows {
		present[strings.ToLower(r.key)] = r.cells
	}
	lineOf := map[string]int{}
	for _, r := range g.rows {
		row, label := g.edit(r), strings.ToLower(strings.TrimSpace(r.Fields.label))
		if lineOf[label] > 0 {
			return nil, row.Refusef("is repeated from line %d", lineOf[label])
		}
		lineOf[label], edits = r.Line, append(edits, row)
		for _, c := range r.Fields.cells {
			if column := t.column(c.column); column != nil {
				c = &gridCell{column.key, c.text}
			} else if strings.TrimSpace(c.text) == "" {
				continue
			}
			e := row
			e.Path, e.Value = row.Path.Join(doc.Name(c.column)), spreadsheet.Restore(c.text, present[label][c.column].text)
			edits = append(edits, e)
		}
	}
	return edits, nil
}

func tableOf(ctx context.Context, f *doc.File, member string) (*table, error) {
	part, err := f.FindPart(member)
	if err != nil {
		return nil, err
	}
	if !part.IsExport() {
		return nil, errNoTable
	}
	d, err := open(ctx, part)
	if err != nil {
		return nil, err
	}
	if t := d.(*document).table; t != nil {
		return t, nil
	}
	return nil, errNoTable
}
