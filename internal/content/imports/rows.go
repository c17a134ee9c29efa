package imports

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/cell"
	"example.com/kdump/internal/base/records"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/doc"
)

// rowsForm is a value a line, as CSV or JSON Lines, for every kind.
var rowsForm = &doc.Form{Name: "rows", Read: readRows, Starts: func(_ string, head []byte) bool {
	found := errors.New("found a row")
	return errors.Is(schema.Read(head, func(r row) error {
		if r.Fields.path == "" {
			return io.EOF
		}
		return found
	}), found)
}}

type fields struct{ file, member, path, valueType, value string }

type row = records.Record[fields]

var schema = records.Schema[fields]{Value: "value", Keys: []string{"path"}, Field: func(f *fields, name string) *string {
	switch name {
	case "file":
		return &f.file
	case "member":
		return &f.member
	case "path":
		return &f.path
	case "type":
		return &f.valueType
	case "value":
		return &f.value
	}
	return nil
}}

// A rowGroup is the rows for one member.
type rowGroup struct {
	source, member string
	rows           []row
	isUsed         atomic.Bool
}

// readRows gives a batch for each member.
func readRows(ctx context.Context, name string, r io.Reader, _ decompress.Limits) (batches []doc.Batch, _ error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	groups := map[[2]string]*rowGroup{}
	err = schema.Read(data, func(r row) error {
		file, member := strings.TrimSpace(r.Fields.file), strings.TrimSpace(r.Fields.member)
		if r.Fields.path = strings.TrimSpace(r.Fields.path); r.Fields.path == "" {
			return records.Errorf(r.Line, `has no "path"`)
		}
		g := groups[[2]string{file, member}]
		if g == nil {
			g = &rowGroup{source: name, member: member}
			groups[[2]string{file, member}] = g
			batches = append(batches, doc.Batch{File: file, Origin: g.edit(r).Origin, Edits: g.edits, Anywhere: g.editsIfThere, Unused: g.unused})
		}
		g.rows = append(g.rows, r)
		return ctx.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return batches, nil
}

func (g *rowGroup) edit(r row) doc.Edit {
	return doc.Edit{
		Op: doc.OpSet, Address: doc.Address{Member: g.member, Path: doc.Path(r.Fields.path)},
		Value: r.Fields.value, Type: strings.TrimSpace(r.Fields.valueType), Origin: doc.Origin{File: g.source, Line: r.Line},
	}
}

func (g *rowGroup) editsIfThere(ctx context.Context, f *doc.File) ([]doc.Edit, error) {
	_, err := f.FindPart(g.member)
	if g.member == "" || err != nil && (errors.Is(err, fs.ErrNotExist) || !f.Original.HasMembers()) {
		return nil, nil
	}
	g.isUsed.Store(true)
	edits, err := g.edits(ctx, f)
	return append([]doc.Edit{}, edits...), err
}

func (g *rowGroup) unused() error {
	if g.isUsed.Load() {
		return nil
	}
	return g.edit(g.rows[0]).Refusef(`no archive has its member; add a "file" column, or edit one file and not a folder`)
}

// edits leaves out the rows that have the present value. Otherwise a row that the
// user has not touched could undo what another does, as a child's position would its parent's move.
func (g *rowGroup) edits(ctx context.Context, f *doc.File) (edits []doc.Edit, _ error) {
	member := g.member
	if f.Original.IsLoose() { // the rows may be from the archive that it was extracted from
		member = ""
	}
	part, err := f.FindPart(member)
	if err != nil {
		return nil, g.edit(g.rows[0]).Refuse(err)
	}
	d, _ := part.Open(ctx) // what cannot be read is refused when it is edited
	present := presentValues(d, len(g.rows))
	lineOf := make(map[doc.Path]int, len(g.rows))
	var refusals []error
	for _, r := range g.rows {
		e := g.edit(r)
		e.Member = member
		old, exists := present(e.Path)
		if r.IsCSV {
			e.Value = cell.Restore(e.Value, old)
		}
		switch {
		case lineOf[e.Path] > 0:
			refusals = append(refusals, e.Refusef("is repeated from line %d", lineOf[e.Path]))
		case r.IsShort && (!exists || old != ""): // a spreadsheet may leave out empty cells at the end
			refusals = append(refusals, e.Refusef("the row ends before its value"))
		case !exists || e.Value != old && e.Value != safetext.Valid(old):
			edits = append(edits, e)
		}
		lineOf[e.Path] = r.Line
	}
	return edits, errors.Join(refusals...)
}

// presentValues returns a way to look up so many paths in a document.
func presentValues(d *doc.Document, count int) func(doc.Path) (string, bool) {
	const few = 8
	if count <= few {
		return func(path doc.Path) (string, bool) {
			if n := d.Get(path); n != nil {
				return n.Text(), true
			}
			return "", false
		}
	}
	values := make(map[doc.Path]string, count)
	for path, n := range doc.Leaves(d) {
		values[path] = n.Text()
	}
	return func(path doc.Path) (string, bool) {
		value, ok := values[path]
		return value, ok
	}
}
