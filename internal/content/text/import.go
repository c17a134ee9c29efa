package text

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/text/cnvrs"
	"example.com/kdump/internal/content/text/rows"
)

// form is what translators hand in: CSV, JSON Lines, or the XML of other tools.
var form = &doc.Form{Name: "dialogue", Read: readImport, Starts: func(_ string, head []byte) bool { return rows.Starts(head) }}

// An importer has the rows of a user's file that are for one archive.
type importer struct {
	name   string
	format rows.Format
	groups []*group
}

// A group is the rows for one table.
type group struct {
	rows.Address
	rows    []rows.Row
	matched atomic.Bool
}

func readImport(ctx context.Context, name string, r io.Reader, _ decompress.Limits) (batches []doc.Batch, _ error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	var groups []*group
	byAddress := map[rows.Address]*group{}
	format, err := rows.Parse(data, func(row rows.Row) error {
		g := byAddress[row.Address]
		if g == nil {
			g = &group{Address: row.Address}
			byAddress[row.Address], groups = g, append(groups, g)
		}
		g.rows = append(g.rows, row)
		return ctx.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	byFile := map[string]*importer{}
	for _, g := range groups {
		g.complete(name, format)
		if byFile[g.File] == nil {
			imp := &importer{name: name, format: format}
			byFile[g.File], batches = imp, append(batches, imp.batch(g))
		}
		byFile[g.File].groups = append(byFile[g.File].groups, g)
	}
	return batches, nil
}

// complete tidies an address, and adds what XML says only by the name of its file.
func (g *group) complete(name string, format rows.Format) {
	for _, field := range []*string{&g.File, &g.Member, &g.Index, &g.Language} {
		*field = strings.TrimSpace(*field)
	}
	stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	switch {
	case format == rows.SheetXML && strings.EqualFold(filepath.Ext(stem), cnvrs.Extension):
		g.Member = stem
	case format == rows.TalkXML && g.Member == "" && g.File == "":
		g.File = strings.TrimSuffix(stem, ".tlk") + ".tlk"
	}
}

func (imp *importer) batch(first *group) doc.Batch {
	return doc.Batch{
		File: first.File, Origin: imp.origin(first.rows[0]), Unused: imp.unused,
		Edits:    func(ctx context.Context, f *doc.File) ([]doc.Edit, error) { return imp.edits(ctx, f, false) },
		Anywhere: func(ctx context.Context, f *doc.File) ([]doc.Edit, error) { return imp.edits(ctx, f, true) },
	}
}

func (imp *importer) origin(row rows.Row) doc.Origin {
	return doc.Origin{File: imp.name, Line: row.Line}
}

// edits returns those for an archive, and also the refusals of the rows that give none.
// If isOptional, a row is only for an archive that surely has its table.
func (imp *importer) edits(ctx context.Context, f *doc.File, isOptional bool) (edits []doc.Edit, _ error) {
	tables := newTableSet(f)
	rowsOf := map[*decompress.Member][]rows.Row{}
	var refusals []error
	for _, g := range imp.groups {
		if isOptional && g.Member == "" {
			continue
		}
		m, err := tables.find(ctx, g, isOptional)
		missing, isMissing := errors.AsType[*noTable](err)
		switch {
		case isMissing && isOptional:
		case isMissing:
			refusals = append(refusals, imp.refuse(g, fmt.Errorf("%s %w", f.Path(), missing)))
		case err != nil:
			return nil, err
		default:
			g.matched.Store(true)
			edits = []doc.Edit{} // not nil, since the archive is meant
			rowsOf[m] = append(rowsOf[m], g.rows...)
		}
	}
	for _, m := range tables.members {
		if len(rowsOf[m]) == 0 {
			continue
		}
		t, err := tables.read(ctx, m)
		if err != nil {
			return nil, err
		}
		slices.SortStableFunc(rowsOf[m], func(a, b rows.Row) int { return cmp.Compare(a.Line, b.Line) })
		found, refused := imp.editsOfTable(t, rowsOf[m])
		edits, refusals = append(edits, found...), append(refusals, refused...)
		delete(tables.loaded, m)
	}
	return edits, errors.Join(refusals...)
}

func (imp *importer) unused() error {
	var refusals []error
	for _, g := range imp.groups {
		if g.Member == "" {
			refusals = append(refusals, imp.refuse(g, errors.New(`names no file and no member; add a "file" column, or edit one file and not a folder`)))
		} else if !g.matched.Load() {
			refusals = append(refusals, imp.refuse(g, fmt.Errorf("no archive has %s", g.table())))
		}
	}
	return errors.Join(refusals...)
}

// refuse gives one error for all of a group, at its first line.
func (imp *importer) refuse(g *group, err error) error {
	if more := len(g.rows) - 1; more > 0 {
		err = fmt.Errorf("%w (and so for %s)", err, plural.Count(more, "more row"))
	}
	return doc.Edit{Origin: imp.origin(g.rows[0])}.Refuse(err)
}
