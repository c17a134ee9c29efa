package props

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
)

// listsForm is the JSON that props prints, in which a line gives an export all its properties.
var listsForm = &doc.Form{Name: "properties", Read: readLists, Starts: func(_ string, head []byte) bool { return startOfLists.Match(head) }}

var startOfLists = regexp.MustCompile(`(?s)^\s*[\[{].*?"properties"\s*:`)

// A list is one such line, as the Node of an edit. It is only read, so it can serve many files at once.
type list struct {
	doc.Plain `json:"-"`
	File      string `json:"file"`  // the package as props printed it, or empty
	Index     whole  `json:"index"` // 0 if only the object is given
	Object    string `json:"object"`
	// Properties stay JSON until they are used, since they then take four times the memory.
	Properties jsontext.Value `json:"properties"`
	Problem    string         `json:"error"`
	Trailing   *whole         `json:"trailing_bytes"`

	origin doc.Origin
}

func (l *list) export(f *doc.File) (*decompress.Member, error) {
	if l.Index == 0 {
		return f.Draft.Find(l.Object)
	}
	m, err := f.Draft.Find(strconv.Itoa(int(l.Index)))
	if err == nil && l.Object != "" && !strings.EqualFold(l.Object, m.Object) {
		return nil, fmt.Errorf(`export %d is %s, not %.200s; if this is the right package, delete "index" or "object"`, l.Index, m.Object, l.Object)
	}
	return m, err
}

// editsOf returns an edit for each of a file's lists.
func editsOf(lists []*list, f *doc.File) (edits []doc.Edit, err error) {
	if !f.Original.IsPackage() {
		return nil, lists[0].origin.Locate(fmt.Errorf("%s is no Mass Effect package, and only those have such properties", f.Path()))
	}
	lines := map[*decompress.Member]int{}
	for _, l := range lists {
		m, err := l.export(f)
		if err == nil && lines[m] > 0 {
			err = fmt.Errorf("export %d (%s) is on line %d too", m.Index, m.Object, lines[m])
		}
		if err != nil {
			return nil, l.origin.Locate(err)
		}
		lines[m] = l.origin.Line
		edits = append(edits, doc.Edit{Op: doc.OpSet, Address: doc.Address{Member: m.Name}, Node: l, Origin: l.origin})
	}
	return edits, nil
}

// parse returns the properties.
func (l *list) parse() (*given, error) {
	var g given
	err := plainly(json.Unmarshal(l.Properties, &g))
	if err == nil && (g.form != formList || slices.ContainsFunc(g.items, func(p given) bool { return p.name == "" })) {
		err = errors.New(`"properties" must be a list, in which each has a "name"`)
	}
	return &g, err
}

// readLists reads what props prints as JSON, also indented or as one array. Errors begin with name.
func readLists(_ context.Context, name string, r io.Reader, limits decompress.Limits) (batches []doc.Batch, err error) {
	limit := min(limits.WithDefaults().Tables, math.MaxInt-1)
	text, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(text)) > limit {
		return nil, fault.InFile(fault.OverLimit("tables", limit, "has at least %d bytes", len(text)), name)
	}
	d, line, counted := jsontext.NewDecoder(bytes.NewBuffer(text)), 1, 0
	byFile := map[string][]*list{}
	for {
		kind := d.PeekKind()
		start := len(text) - len(bytes.TrimLeft(text[d.InputOffset():], " \t\r\n,"))
		line, counted = line+bytes.Count(text[counted:start], lineEnd), start
		l := &list{origin: doc.Origin{File: name, Line: line}}
		if kind == '{' {
			err = l.take(d)
		} else if _, err = d.ReadToken(); err == nil && (kind == '[' || kind == ']') {
			continue
		} else if err == nil {
			err = errNoExport
		}
		switch {
		case err == io.EOF && batches == nil:
			return nil, fmt.Errorf("%s: lists no export; expected JSON as props prints it", name)
		case err == io.EOF:
			return batches, nil
		case err != nil:
			return nil, l.explain(err, text[start:], int64(start))
		}
		if byFile[l.File] == nil {
			edits := func(_ context.Context, f *doc.File) ([]doc.Edit, error) { return editsOf(byFile[l.File], f) }
			batches = append(batches, doc.Batch{File: l.File, Origin: l.origin, Edits: edits})
		}
		byFile[l.File] = append(byFile[l.File], l)
	}
}

var (
	lineEnd     = []byte("\n")
	errNoExport = errors.New(`expected an export as props prints it, with its "index" or "object", and its "properties"`)
)

func (l *list) take(d *jsontext.Decoder) error {
	switch err := plainly(json.UnmarshalDecode(d, l)); {
	case err != nil:
		return err
	case l.Properties == nil || l.Index == 0 && l.Object == "":
		return errNoExport
	case l.Problem != "" && l.Trailing == nil:
		return errors.New("props could not read all of this export, so its list is not whole; delete the line")
	}
	return nil
}

// explain locates an error, and words one of syntax for a user. rest is the text
// from the offset start on, which is on the list's line.
func (l *list) explain(err error, rest []byte, start int64) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return l.origin.Locate(err)
	}
	before := rest[:max(syntax.ByteOffset-start, 0)]
	if len(bytes.TrimSpace(before)) > 0 {
		before = bytes.TrimRight(before, "\r\n") // a line that lacks its end shows only at the start of the next
	}
	l.origin.Line += bytes.Count(before, lineEnd)
	if cause := syntax.Err.Error(); strings.Contains(cause, "UTF-8") || strings.Contains(cause, `\x00`) {
		return l.origin.Locate(errors.New("the text is not Unicode; save the file as UTF-8"))
	}
	return l.origin.Locate(fmt.Errorf("expected JSON as props prints it: %w", syntax.Err))
}
