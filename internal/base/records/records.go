// Package records reads tables that people hand in: CSV as a spreadsheet saves
// it, and JSON Lines as a script leaves them.
package records

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Schema says how records become values of T.
type Schema[T any] struct {
	// Field returns where a column or a key goes, by its name in lower case, or nil
	// for one that is passed over.
	Field func(record *T, name string) *string
	// Value names the column that each record must have, and Keys those of which it needs one.
	Value string
	Keys  []string
	// IsText refuses JSON whose value is a number or a boolean.
	IsText bool
}

// A Record is one row or object.
type Record[T any] struct {
	Line   int
	Fields T
	// IsCSV marks text that may have been through a spreadsheet, and IsShort a row
	// that ends before its value.
	IsCSV, IsShort bool
}

func (s Schema[T]) field(record *T, name string) *string {
	return s.Field(record, strings.ToLower(strings.TrimSpace(name)))
}

// ErrNoHeader is for text that is neither JSON nor a table of the schema.
var ErrNoHeader = errors.New("found no header")

// IsTable reports whether text is CSV with the schema's header.
func (s Schema[T]) IsTable(text []byte) bool {
	_, found := s.findHeader(text)
	return found
}

// Read calls add for each record of some text from [Decode], and ends at its first error.
func (s Schema[T]) Read(text []byte, add func(Record[T]) error) error {
	// A title above a table may start with anything, so its header is looked for first.
	if t, found := s.findHeader(text); found {
		return s.readCSV(t, add)
	}
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return errors.New("is empty")
	case start[0] == '{' || start[0] == '[':
		return s.readJSON(text, add)
	}
	return Errorf(1, `%w with the columns %q and "%s"`, ErrNoHeader, s.Value, strings.Join(s.Keys, `" or "`))
}

// An Error is a fault in one line.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an Error.
func Errorf(line int, format string, args ...any) error {
	return &Error{line, fmt.Errorf(format, args...)}
}

const howToSave = `in a spreadsheet save it as "CSV UTF-8", and in an editor with the encoding UTF-8`

// Decode returns UTF-8 without a byte order mark.
func Decode(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		switch {
		case bytes.IndexByte(line, 0) >= 0:
			return nil, Errorf(number, "has a NUL byte, as a workbook or UTF-16 does; %s", howToSave)
		case !utf8.Valid(line):
			return nil, Errorf(number, "is not UTF-8 text; %s", howToSave)
		}
	}
	return data, nil
}
