package render

import (
	"bufio"
	"cmp"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/cell"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/content/text"
)

// byteOrderMark makes a spreadsheet read CSV as UTF-8, and not in the system's code page.
const byteOrderMark = "\uFEFF"

// TextCSV is the shape of a CSV of dialogue.
type TextCSV struct {
	text.Kinds // whose columns it has
	ToTerminal bool
}

// Head returns the first row.
func (c TextCSV) Head() string {
	names := []string{"file"}
	if c.Talk || !c.Sheet {
		names = append(names, "index", "object", "table")
	}
	if c.Sheet {
		names = append(names, "member", "language", "key")
	}
	return csvHead(strings.Join(names, ",")+",id,text", c.ToTerminal)
}

func csvHead(names string, toTerminal bool) string {
	if toTerminal {
		return names + "\r\n"
	}
	return byteOrderMark + names + "\r\n"
}

// Rows returns the printer of one file's entries.
func (c TextCSV) Rows(out *bufio.Writer, file string) func(*text.Table, text.Entry) error {
	var table *text.Table
	var start, row []byte // start has the cells that all of a table's rows share
	return func(t *text.Table, e text.Entry) error {
		if t != table {
			table, start = t, c.appendTable(start[:0], file, t)
		}
		row = append(row[:0], start...)
		if t.Keyed {
			row = strconv.AppendUint(appendCell(row, e.Key, ","), uint64(e.ID), 10)
		} else {
			if t.Member == nil {
				row = append(row, gender(e)...)
			}
			row = append(row, ',')
			if c.Sheet {
				row = append(row, ",,,"...)
			}
			row = strconv.AppendInt(row, e.ID, 10)
		}
		row = appendCell(append(row, ','), wtf8.Valid(e.Text), "\r\n")
		if c.ToTerminal {
			row = []byte(safetext.Lines(string(row)))
		}
		_, err := out.Write(row)
		return err
	}
}

// appendTable appends the cells before a talk table's "table", or before a sheet's "key".
func (c TextCSV) appendTable(row []byte, file string, t *text.Table) []byte {
	row = appendCell(row, file, ",")
	switch {
	case t.Keyed:
		if c.Talk {
			row = append(row, ",,,"...)
		}
		return appendCell(appendCell(row, sheetName(t), ","), t.Language, ",")
	case t.Member == nil:
		return append(row, ",,"...)
	}
	return appendCell(append(strconv.AppendInt(row, int64(t.Member.Index), 10), ','), t.Member.Object, ",")
}

func appendCell(row []byte, content, end string) []byte {
	content = strings.ReplaceAll(cell.Guard(cell.Escape(content)), `"`, `""`)
	row = append(append(row, '"'), content...)
	return append(append(row, '"'), end...)
}

// TextJSON returns the printer of one file's entries as lines of JSON.
func TextJSON(out *bufio.Writer, file string) func(*text.Table, text.Entry) error {
	j := NewJSON(out)
	return func(t *text.Table, e text.Entry) error {
		j.BeginObject()
		j.Key("file").String(file)
		switch {
		case t.Keyed:
			j.Key("member").String(sheetName(t))
			j.Key("language").String(t.Language)
			j.Key("key").String(e.Key)
			j.Key("id").Uint(uint64(e.ID))
		case t.Member == nil:
			j.Key("table").String(gender(e))
			j.Key("id").Int(e.ID)
		default:
			j.Key("index").Int(int64(t.Member.Index))
			j.Key("object").String(t.Member.Object)
			j.Key("id").Int(e.ID)
		}
		j.Key("text").UTF16(wtf8.Units(e.Text))
		j.EndObject()
		return j.EndLine()
	}
}

// gender names the half of a .tlk file that an entry is in.
func gender(e text.Entry) string {
	if e.Female {
		return "female"
	}
	return "male"
}

// sheetName is that of a sheet's member, or of its own file.
func sheetName(t *text.Table) string { return cmp.Or(t.Name(), t.FileName()) }
