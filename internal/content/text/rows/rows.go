// Package rows reads the files that translators hand in: CSV as a spreadsheet
// saves it, JSON Lines, and the XML of other tools. It knows nothing of archives.
package rows

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Row asks for one entry to have a text. All but Line may be empty.
type Row struct {
	Line int
	Address
	// Key, ID and Gender name the entry, and are as they were written.
	Key, ID, Gender string
	Text            string
	// Font and Layout are the names that PuyoTextEditor gives.
	Font, Layout string
	// NoText says that the entry is to have none, and TextMissing that the row ends before its text.
	NoText, TextMissing bool
}

// An Address says which table a row is for, as far as it does.
type Address struct {
	File string
	// Member is a member's name, or an export's name or path, and Index an export's number.
	Member, Index string
	Language      string
}

// A Format is a kind of file. Each but JSON loses something of a text.
type Format int

// The formats.
const (
	CSV Format = iota
	JSON
	SheetXML // of PuyoTextEditor
	TalkXML  // of Legendary Explorer and its forerunners
)

// An Error is a fault in one line.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

func errorAt(line int, format string, args ...any) error {
	return &Error{line, fmt.Errorf(format, args...)}
}

// Parse calls add for each row, and ends at its first error. It tells the format by the content.
func Parse(data []byte, add func(Row) error) (Format, error) {
	data, err := decode(data)
	if err != nil {
		return 0, err
	}
	format, start := CSV, bytes.TrimSpace(data)
	// A title above a table may start with anything, so its header is looked for first.
	switch head, isTable := findHeader(data); {
	case isTable:
		err = head.read(add)
	case len(start) == 0:
		err = errors.New("is empty")
	case start[0] == '<':
		format, err = readXML(data, add)
	case start[0] == '{' || start[0] == '[':
		format, err = JSON, readJSON(data, add)
	default:
		err = errorAt(1, `found no header with the columns "text" and "key" or "id"; expected CSV or JSON Lines from kdump text, or XML`)
	}
	return format, err
}

const howToSave = `in a spreadsheet save it as "CSV UTF-8", and in an editor with the encoding UTF-8`

// decode returns UTF-8 without a byte order mark.
func decode(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		switch {
		case bytes.IndexByte(line, 0) >= 0:
			return nil, errorAt(number, "has a NUL byte, as a workbook or UTF-16 does; %s", howToSave)
		case !utf8.Valid(line):
			return nil, errorAt(number, "is not UTF-8 text; %s", howToSave)
		}
	}
	return data, nil
}

// field returns where a column of CSV or a key of JSON goes, or nil for one that is passed over.
func (r *Row) field(name string) *string {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "file":
		return &r.File
	case "member", "object":
		return &r.Member
	case "index":
		return &r.Index
	case "language":
		return &r.Language
	case "key":
		return &r.Key
	case "id":
		return &r.ID
	case "table":
		return &r.Gender
	case "text":
		return &r.Text
	}
	return nil
}

// A lineCounter gives the lines of offsets that ascend.
type lineCounter struct {
	data           []byte
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	offset = min(offset, len(c.data))
	if offset > c.offset {
		c.breaks += bytes.Count(c.data[c.offset:offset], []byte("\n"))
		c.offset = offset
	}
	return c.breaks + 1
}
