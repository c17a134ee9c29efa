package rows

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/kdump/internal/base/cell"
)

// maxTitleLines is how far down a header is looked for.
const maxTitleLines = 100

// A table is CSV from its header on.
type table struct {
	data       []byte
	linesAbove int
	separator  rune
	// isSpaced marks a header such as "id, text", as a person types it.
	isSpaced bool
}

func findHeader(data []byte) (t table, found bool) {
	// Excel's "CSV (Macintosh)" ends its rows in CR alone, and the lines within a cell in LF.
	if first, _, _ := bytes.Cut(data, []byte("\n")); bytes.Contains(bytes.TrimRight(first, "\r"), []byte("\r")) {
		data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	}
	for line := range bytes.Lines(data) {
		for _, t.separator = range ",;\t|" {
			separators := bytes.Count(line, []byte(string(t.separator)))
			t.data, t.isSpaced = line, t.separator != '\t' && bytes.Count(line, []byte(string(t.separator)+" ")) == separators
			if names, err := t.reader().Read(); err == nil && isHeader(names) {
				t.data = data
				return t, true
			}
		}
		data = data[len(line):]
		t.linesAbove++
		if t.linesAbove == maxTitleLines {
			break
		}
	}
	return t, false
}

func (t table) reader() *csv.Reader {
	r := csv.NewReader(bytes.NewReader(t.data))
	r.Comma, r.TrimLeadingSpace, r.FieldsPerRecord = t.separator, t.isSpaced, -1
	return r
}

func isHeader(cells []string) bool {
	return column(cells, "text") >= 0 && (column(cells, "key") >= 0 || column(cells, "id") >= 0)
}

func column(names []string, name string) int {
	return slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(strings.TrimSpace(s), name) })
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (t table) read(add func(Row) error) error {
	r := t.reader()
	var names []string
	for {
		cells, err := r.Read()
		if err == io.EOF {
			return nil
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return errorAt(t.linesAbove+broken.StartLine, `%v; put the whole cell in quotes, and write each quote within it as ""`, broken.Err)
		}
		line, _ := r.FieldPos(0)
		line += t.linesAbove
		switch {
		case names == nil:
			names, err = cells, checkHeader(line, cells)
		case !slices.ContainsFunc(cells, isFilled), slices.Equal(cells, names): // a header may be repeated
		case len(cells) > len(names) && slices.ContainsFunc(cells[len(names):], isFilled):
			err = errorAt(line, "has %d cells, and the header has %d; a text with a %q in it needs quotes around it", len(cells), len(names), t.separator)
		default:
			row := rowOf(line, names, cells)
			if !isFilled(row.Key) && !isFilled(row.ID) {
				return errorAt(line, "has no key and no id; notes belong above the header, or in a column of their own")
			}
			err = add(row)
		}
		if err != nil {
			return err
		}
	}
}

func checkHeader(line int, names []string) error {
	for i, name := range names {
		if new(Row).field(name) != nil && column(names, strings.TrimSpace(name)) != i {
			return errorAt(line, "has two columns named %q; rename the one that is not to be read", name)
		}
	}
	return nil
}

func rowOf(line int, names, cells []string) Row {
	row := Row{Line: line, TextMissing: column(names, "text") >= len(cells)}
	for i, content := range cells[:min(len(cells), len(names))] {
		// A table of both families has "member" and "object", one of them empty.
		if field := row.field(names[i]); field != nil && *field == "" {
			*field = cell.Unguard(content)
		}
	}
	return row
}
