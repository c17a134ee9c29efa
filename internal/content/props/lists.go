package props

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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

	source     string
	index      int // 0 if only the object is given
	object     string
	properties given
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
	m, err := a.Find(strconv.Itoa(l.index))
	if err == nil && l.object != "" && !strings.EqualFold(l.object, m.Object) {
		return nil, fmt.Errorf(`export %d is %s, not %.200s; if this is the right package, delete "index" or "object"`, l.index, m.Object, l.object)
	}
	return m, err
}

// ReadLists reads what props --json prints, also indented or as one array. Errors begin with name.
func ReadLists(name string, r io.Reader, limits decompress.Limits) (lists []*List, err error) {
	text := &lineCounter{Reader: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit: limits.WithDefaults().Tables}
	j := &jsonReader{Decoder: jsontext.NewDecoder(text), words: map[string]string{}}
	for {
		token, err := j.ReadToken()
		list := &List{source: name, Line: text.lineAt(j.InputOffset() - 1)}
		switch kind := token.Kind(); {
		case err == io.EOF && lists == nil:
			return nil, fmt.Errorf("%s: lists no export; expected JSON as from props --json", name)
		case err == io.EOF:
			return lists, nil
		case err != nil:
			list.Line = text.lineAt(text.size) // no export has begun
		case kind == '[' || kind == ']':
			continue
		case kind == '{':
			err = list.take(j)
		default:
			err = errNoExport
		}
		if err != nil {
			return nil, list.explain(err, text)
		}
		lists = append(lists, list)
	}
}

var errNoExport = errors.New(`expected an export as from props --json, with its "index" or "object", and its "properties"`)

func (l *List) take(j *jsonReader) error {
	var r record
	if err := j.record(&r); err != nil {
		return err
	}
	l.File, l.object, l.index, l.properties = r.file, r.objectPath, int(r.index), r.value
	switch {
	case !r.hasProperties || l.index == 0 && l.object == "":
		return errNoExport
	case r.hasError && !r.hasEnd:
		return errors.New("props could not read all of this export, so its list is not whole; delete the line")
	case slices.ContainsFunc(l.properties.items, func(p given) bool { return p.name == "" }):
		return errors.New(`each of the "properties" needs a "name"`)
	}
	return nil
}

// explain locates an error in the list, and words one of syntax for a user.
func (l *List) explain(err error, text *lineCounter) error {
	if limit, ok := errors.AsType[*fault.Error](err); ok {
		return fault.InFile(limit, l.source)
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return l.locate(err)
	}
	// A line that lacks its end shows only at the start of the next.
	line := text.lineAt(syntax.ByteOffset)
	if line < l.Line || line == text.lineAt(syntax.ByteOffset-1) {
		l.Line = line
	}
	if cause := syntax.Err.Error(); strings.Contains(cause, "UTF-8") || strings.Contains(cause, `\x00`) {
		return l.locate(errors.New("the text is not Unicode; save the file as UTF-8"))
	}
	return l.locate(fmt.Errorf("expected JSON as from props --json: %w", syntax.Err))
}

// A lineCounter notes where the lines of what it reads end.
type lineCounter struct {
	io.Reader
	size, limit int64
	ends        []int64
}

func (c *lineCounter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	for line := range bytes.Lines(p[:n]) {
		c.size += int64(len(line))
		if line[len(line)-1] == '\n' {
			c.ends = append(c.ends, c.size)
		}
	}
	if c.size > c.limit {
		return 0, fault.OverLimit("tables", c.limit, "has at least %d bytes", c.size)
	}
	return n, err
}

func (c *lineCounter) lineAt(offset int64) int {
	before, _ := slices.BinarySearch(c.ends, offset+1)
	return before + 1
}
