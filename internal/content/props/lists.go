package props

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
)

// A List is the properties that a line of JSON from props gives an export.
// Editors only read it, so it can serve many at once.
type List struct {
	// File is the package as props printed it, or empty if the line names none.
	File string
	Line int

	source string
	index  int64 // 0 if only the object is given
	object string
	// properties stay JSON until they are used, since they then take four times the memory.
	properties []byte
}

func (l *List) locate(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: line %d: %w", l.source, l.Line, err)
}

func (l *List) export(a *decompress.Archive) (*decompress.Member, error) {
	if l.index == 0 {
		return a.Find(l.object)
	}
	m, err := a.Find(strconv.FormatInt(l.index, 10))
	if err == nil && l.object != "" && !strings.EqualFold(l.object, m.Object) {
		return nil, fmt.Errorf(`export %d is %s, not %.200s; if this is the right package, delete "index" or "object"`, l.index, m.Object, l.object)
	}
	return m, err
}

// parse returns the properties.
func (l *List) parse() (*given, error) {
	g, err := newJSONReader(l.properties).valueOf("properties", formList, "a list")
	if err == nil && slices.ContainsFunc(g.items, func(p given) bool { return p.name == "" }) {
		err = errors.New(`each of the "properties" needs a "name"`)
	}
	return &g, err
}

// ReadLists reads what props --json prints, also indented or as one array. Errors begin with name.
func ReadLists(name string, r io.Reader, limits decompress.Limits) (lists []*List, err error) {
	limit := min(limits.WithDefaults().Tables, math.MaxInt-1)
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(text)) > limit {
		return nil, fault.InFile(fault.OverLimit("tables", limit, "has at least %d bytes", len(text)), name)
	}
	j, line, counted := newJSONReader(text), 1, int64(0)
	for {
		token, err := j.ReadToken()
		line += bytes.Count(text[counted:j.InputOffset()], lineEnd)
		counted = j.InputOffset()
		list := &List{source: name, Line: line}
		switch kind := token.Kind(); {
		case err == io.EOF && lists == nil:
			return nil, fmt.Errorf("%s: lists no export; expected JSON as from props --json", name)
		case err == io.EOF:
			return lists, nil
		case err != nil:
		case kind == '[' || kind == ']':
			continue
		case kind == '{':
			err = list.take(j, text)
		default:
			err = errNoExport
		}
		if err != nil {
			return nil, list.explain(err, text[counted:], counted)
		}
		lists = append(lists, list)
	}
}

var (
	lineEnd     = []byte("\n")
	errNoExport = errors.New(`expected an export as from props --json, with its "index" or "object", and its "properties"`)
)

// take reads an export from after its brace. text is all that j reads.
func (l *List) take(j *jsonReader, text []byte) error {
	var hasError, hasEnd bool
	err := j.keys(func(key string) (err error) {
		switch key {
		case "file":
			l.File, err = j.text(key)
		case "object":
			l.object, err = j.text(key)
		case "index":
			l.index, err = j.number(key, math.MaxInt32)
		case "properties":
			var value jsontext.Value // which is only lent
			value, err = j.ReadValue()
			l.properties = text[j.InputOffset()-int64(len(value)) : j.InputOffset()]
		default:
			hasError, hasEnd = hasError || key == "error", hasEnd || key == "trailing_bytes"
			err = j.SkipValue()
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case l.properties == nil || l.index == 0 && l.object == "":
		return errNoExport
	case hasError && !hasEnd:
		return errors.New("props could not read all of this export, so its list is not whole; delete the line")
	}
	return nil
}

// explain locates an error, and words one of syntax for a user. rest is the text
// from the offset start on, which is on the list's line.
func (l *List) explain(err error, rest []byte, start int64) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return l.locate(err)
	}
	before := rest[:max(syntax.ByteOffset-start, 0)]
	if len(bytes.TrimSpace(before)) > 0 {
		before = bytes.TrimRight(before, "\r\n") // a line that lacks its end shows only at the start of the next
	}
	l.Line += bytes.Count(before, lineEnd)
	if cause := syntax.Err.Error(); strings.Contains(cause, "UTF-8") || strings.Contains(cause, `\x00`) {
		return l.locate(errors.New("the text is not Unicode; save the file as UTF-8"))
	}
	return l.locate(fmt.Errorf("expected JSON as from props --json: %w", syntax.Err))
}
