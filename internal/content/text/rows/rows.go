// Package rows reads the files that translators hand in: CSV as a spreadsheet
// saves it, JSON Lines, and the XML of other tools. It knows nothing of archives.
package rows

import (
	"bytes"
	"errors"
	"fmt"

	"example.com/kdump/internal/base/records"
	"example.com/kdump/internal/content/text/cnvrs"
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
	// Parameters are those that a fork of that tool lists, such as the speaker.
	Parameters []cnvrs.Parameter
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

var schema = records.Schema[Row]{Field: (*Row).field, Value: "text", Keys: []string{"key", "id"}, IsText: true}

// Parse calls add for each row of some text from records.Decode, and ends at its
// first error. It tells the format by the content.
func Parse(text []byte, add func(Row) error) (format Format, err error) {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) && !schema.IsTable(text) {
		return readXML(text, add)
	}
	err = schema.Read(text, func(r records.Record[Row]) error {
		if !r.IsCSV {
			format = JSON
		}
		r.Fields.Line, r.Fields.TextMissing = r.Line, r.IsShort
		return add(r.Fields)
	})
	if errors.Is(err, records.ErrNoHeader) {
		err = fmt.Errorf("%w; expected dialogue as CSV, JSON Lines or XML", err)
	}
	return format, err
}

// Starts reports whether text begins as such a file does.
func Starts(text []byte) bool {
	found := errors.New("found a row")
	_, err := Parse(text, func(Row) error { return found })
	return errors.Is(err, found)
}

func (r *Row) field(name string) *string {
	switch name {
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
