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
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/text/rows"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/write/draft"
)

// An Import is a file of texts, to be applied to one archive or to many. After
// Bind it is safe for concurrent use.
type Import struct {
	name   string
	format rows.Format
	groups []*group
	// byPath has the groups for each archive, and everywhere those that name no file.
	byPath     map[string][]*group
	everywhere []*group
	inFolder   bool
}

// A group is the rows for one table.
type group struct {
	rows.Address
	rows    []rows.Row
	matched atomic.Bool
}

// maxImportSize is many times the text of any game in all its languages.
const maxImportSize = 1 << 30

// LoadImport reads CSV, JSON Lines or XML from a file or a pipe.
func LoadImport(ctx context.Context, path string) (*Import, error) {
	file, err := inputs.OpenStream(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return NewImport(ctx, path, file)
}

// NewImport is LoadImport for any reader. The name is for messages, and tells which table XML is for.
func NewImport(ctx context.Context, name string, content io.Reader) (*Import, error) {
	data, err := io.ReadAll(io.LimitReader(content, maxImportSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxImportSize {
		return nil, fmt.Errorf("%s: is larger than 1 GiB; split it", name)
	}
	imp, byAddress := &Import{name: name}, map[rows.Address]*group{}
	imp.format, err = rows.Parse(data, func(row rows.Row) error {
		g := byAddress[row.Address]
		if g == nil {
			g = &group{Address: row.Address}
			byAddress[row.Address], imp.groups = g, append(imp.groups, g)
		}
		g.rows = append(g.rows, row)
		return ctx.Err()
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, g := range imp.groups {
		g.Address = imp.complete(g.Address)
	}
	imp.everywhere = imp.groups
	return imp, nil
}

// complete tidies an address, and adds what XML says only by the name of its file.
func (imp *Import) complete(a rows.Address) rows.Address {
	for _, field := range []*string{&a.File, &a.Member, &a.Index, &a.Language} {
		*field = strings.TrimSpace(*field)
	}
	stem := strings.TrimSuffix(filepath.Base(imp.name), filepath.Ext(imp.name))
	switch {
	case imp.format == rows.SheetXML && IsSheetName(stem):
		a.Member = stem
	case imp.format == rows.TalkXML && a.Member == "" && a.File == "":
		a.File = strings.TrimSuffix(stem, ".tlk") + ".tlk"
	}
	return a
}

// Touches reports whether any row may be for the archive at a path that Bind was given.
func (imp *Import) Touches(path string) bool { return len(imp.byPath[path])+len(imp.everywhere) > 0 }

// Apply makes the changes that are for the archive at path. If it refuses any
// row, the error joins one for each, and no table changes.
func (imp *Import) Apply(ctx context.Context, d *draft.Draft, path string) ([]Change, error) {
	tables := newTableSet(d)
	rowsOf := map[*decompress.Member][]rows.Row{}
	var refusals []*rows.Error
	for _, g := range slices.Concat(imp.byPath[path], imp.everywhere) {
		// A row that names no file is for each archive of a folder that has its table.
		isOptional := imp.inFolder && g.File == ""
		m, err := tables.find(ctx, g, isOptional)
		missing, isMissing := errors.AsType[*noTable](err)
		switch {
		case isMissing && isOptional:
		case isMissing:
			refusals = append(refusals, g.refuse(fmt.Errorf("%s %w", path, missing)))
		case err != nil:
			return nil, fault.InFile(err, path)
		default:
			g.matched.Store(true)
			rowsOf[m] = append(rowsOf[m], g.rows...)
		}
	}
	var changes []Change
	var savers []saver
	for _, m := range tables.members {
		if len(rowsOf[m]) == 0 {
			continue
		}
		t, err := tables.read(ctx, m)
		if err != nil {
			return nil, fault.InFile(err, path)
		}
		edits, lineOf, refused := imp.edits(t, rowsOf[m])
		changed, save, err := t.edit(ctx, edits)
		if all, ok := errors.AsType[refusedEdits](err); ok {
			for _, r := range all {
				refused = append(refused, &rows.Error{Line: lineOf[r.key], Err: r})
			}
		} else if err != nil {
			return nil, fault.InFile(locate(err, m), path)
		}
		refusals, changes = append(refusals, refused...), append(changes, changed...)
		if len(changed) > 0 {
			savers = append(savers, save)
		}
		delete(tables.loaded, m)
	}
	if len(refusals) > 0 {
		return nil, imp.join(refusals)
	}
	for _, save := range savers {
		if err := save(d); err != nil {
			return nil, fault.InFile(err, path)
		}
	}
	return changes, nil
}

// Unmatched refuses the rows for which no Apply has found a table.
func (imp *Import) Unmatched() error {
	var refusals []*rows.Error
	for _, g := range imp.everywhere { // Bind and Apply have judged the others
		if imp.inFolder && !g.matched.Load() {
			refusals = append(refusals, g.refuse(fmt.Errorf("no archive has %s", g.table())))
		}
	}
	return imp.join(refusals)
}

// refuse gives one error for all of a group, at its first line.
func (g *group) refuse(err error) *rows.Error {
	if more := len(g.rows) - 1; more > 0 {
		err = fmt.Errorf("%w (and so for %s)", err, plural.Count(more, "more row"))
	}
	return &rows.Error{Line: g.rows[0].Line, Err: err}
}

const shownRefusals = 10

func (imp *Import) join(refusals []*rows.Error) error {
	slices.SortStableFunc(refusals, func(a, b *rows.Error) int { return cmp.Compare(a.Line, b.Line) })
	var shown []error
	for _, r := range refusals[:min(len(refusals), shownRefusals)] {
		shown = append(shown, fmt.Errorf("%s: %w", imp.name, r))
	}
	if hidden := len(refusals) - shownRefusals; hidden > 0 {
		shown = append(shown, fmt.Errorf("%s: %s not shown", imp.name, plural.Count(hidden, "more fault")))
	}
	return errors.Join(shown...)
}
