package records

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

func (s Schema[T]) findHeader(data []byte) (t table, found bool) {
	// Excel's "CSV (Macintosh)" ends its rows in CR alone, and the lines within a cell in LF.
	if first, _, _ := bytes.Cut(data, []byte("\n")); bytes.Contains(bytes.TrimRight(first, "\r"), []byte("\r")) {
		data = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	}
	for line := range bytes.Lines(data) {
		for _, t.separator = range ",;\t|" {
			separators := bytes.Count(line, []byte(string(t.separator)))
			t.data, t.isSpaced = line, t.separator != '\t' && bytes.Count(line, []byte(string(t.separator)+" ")) == separators
			if names, err := t.reader().Read(); err == nil && s.isHeader(names) {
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

func (s Schema[T]) isHeader(cells []string) bool {
	return column(cells, s.Value) >= 0 && slices.ContainsFunc(s.Keys, func(key string) bool { return column(cells, key) >= 0 })
}

func column(names []string, name string) int {
	return slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(strings.TrimSpace(s), name) })
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (s Schema[T]) readCSV(t table, add func(Record[T]) error) error {
	r := t.reader()
	var names []string
	for {
		cells, err := r.Read()
		if err == io.EOF {
			return nil
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return Errorf(t.linesAbove+broken.StartLine, `%v; put the whole cell in quotes, and write each quote within it as ""`, broken.Err)
		}
		line, _ := r.FieldPos(0)
		line += t.linesAbove
		switch {
		case names == nil:
			names, err = cells, s.checkHeader(line, cells)
		case !slices.ContainsFunc(cells, isFilled), slices.Equal(cells, names): // a header may be repeated
		case len(cells) > len(names) && slices.ContainsFunc(cells[len(names):], isFilled):
			err = Errorf(line, "has %d cells, and the header has %d; a text with a %q in it needs quotes around it", len(cells), len(names), t.separator)
		default:
			record := s.recordOf(line, names, cells)
			if !slices.ContainsFunc(s.Keys, func(key string) bool { return isFilled(*s.Field(&record.Fields, key)) }) {
				return Errorf(line, "has no %s; notes belong above the header, or in a column of their own", strings.Join(s.Keys, " and no "))
			}
			err = add(record)
		}
		if err != nil {
			return err
		}
	}
}

func (s Schema[T]) checkHeader(line int, names []string) error {
	for i, name := range names {
		if s.field(new(T), name) != nil && column(names, strings.TrimSpace(name)) != i {
			return Errorf(line, "has two columns named %q; rename the one that is not to be read", name)
		}
	}
	return nil
}

func (s Schema[T]) recordOf(line int, names, cells []string) Record[T] {
	record := Record[T]{Line: line, IsCSV: true, IsShort: column(names, s.Value) >= len(cells)}
	for i, content := range cells[:min(len(cells), len(names))] {
		// Two columns may lead to one field, and only one of them be filled.
		if field := s.field(&record.Fields, names[i]); field != nil && *field == "" {
			*field = cell.Unguard(content)
		}
	}
	return record
}
