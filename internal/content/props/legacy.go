package props

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/write/draft"
)

// An Editor makes one edit at a time, for the jobs that do not work on documents yet.
type Editor struct {
	Warn func(error)
	file *doc.File
}

// NewEditor returns an editor of a package's draft.
func NewEditor(d *draft.Draft, g *game.Game, _ decompress.Limits) *Editor {
	return &Editor{file: (&doc.Table{}).NewFile(d, doc.Options{Game: g})}
}

// Read returns an export with the changes so far.
func (ed *Editor) Read(ctx context.Context, m *decompress.Member) (*Export, error) {
	return Read(ctx, ed.file.Part(m))
}

func (ed *Editor) apply(ctx context.Context, m *decompress.Member, e doc.Edit) ([]Change, error) {
	before, err := ed.Read(ctx, m)
	if err != nil {
		return nil, err
	}
	part := ed.file.Part(m)
	if err := (&Document{part: part, data: before.Data}).Apply(ctx, []doc.Edit{e}); err != nil {
		return nil, part.Locate(err)
	}
	after, err := ed.Read(ctx, m)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for c := range doc.Diff(before.Root(), after.Root()) {
		show := func(text *string) string {
			if text == nil {
				return ""
			} else if c.IsText {
				return fmt.Sprintf("%q", *text)
			}
			return *text
		}
		changes = append(changes, Change{m, string(c.Path), show(c.Old), show(c.New)})
	}
	return changes, nil
}

// Set gives the property at a path a value.
func (ed *Editor) Set(ctx context.Context, m *decompress.Member, path, text string) ([]Change, error) {
	return ed.apply(ctx, m, doc.Edit{Op: doc.OpSet, Address: doc.Address{Path: doc.Path(path)}, Value: doc.Unquote(text)})
}

// Unset removes a property or an element.
func (ed *Editor) Unset(ctx context.Context, m *decompress.Member, path string) ([]Change, error) {
	return ed.apply(ctx, m, doc.Edit{Op: doc.OpUnset, Address: doc.Address{Path: doc.Path(path)}})
}

// Copy gives the export m what from has at a path.
func (ed *Editor) Copy(ctx context.Context, m *decompress.Member, path string, from *Export) ([]Change, error) {
	e := doc.Edit{Op: doc.OpSet, Address: doc.Address{Path: doc.Path(path)}}
	if e.Node = doc.Find(from.Root(), e.Path); e.Node == nil {
		if own, err := ed.Read(ctx, m); err != nil || doc.Find(own.Root(), e.Path) == nil {
			return nil, err
		}
		e.Op, e.Node = doc.OpUnset, from.Root()
	}
	return ed.apply(ctx, m, e)
}

// Put is [Put].
func (ed *Editor) Put(ctx context.Context, m *decompress.Member, set []Property, remove ...string) ([]Change, error) {
	return nil, Put(ctx, ed.file.Part(m), set, remove...)
}

// A List is the lines of JSON for one package.
type List struct {
	File  string
	Line  int
	batch doc.Batch
}

// ReadLists reads what props prints as JSON.
func ReadLists(name string, r io.Reader, limits decompress.Limits) (lists []*List, err error) {
	batches, err := readLists(context.Background(), name, transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limits)
	for _, b := range batches {
		lists = append(lists, &List{b.File, b.Origin.Line, b})
	}
	return lists, err
}

// Replace gives exports the properties that are listed.
func (ed *Editor) Replace(ctx context.Context, l *List) (all []Change, err error) {
	edits, err := l.batch.Edits(ctx, ed.file)
	for _, e := range edits {
		m, _ := e.Node.(*list).export(ed.file)
		changes, refusal := ed.apply(ctx, m, e)
		all, err = append(all, changes...), errors.Join(err, refusal)
	}
	return all, err
}

// A Setting is an argument of --set or --unset.
type Setting struct{ Export, Property, Value string }

// SplitSet splits "EXPORT:PROPERTY=VALUE".
func SplitSet(argument string) (Setting, error) {
	place, value, hasValue := strings.Cut(argument, "=")
	s, err := SplitUnset(place)
	if !hasValue || s.Property == "" {
		err = errors.New("expected EXPORT:PROPERTY=VALUE, as in 12:Location.X=1.5")
	}
	s.Value = value
	return s, err
}

// SplitUnset splits "EXPORT:PROPERTY".
func SplitUnset(place string) (Setting, error) {
	colon := strings.LastIndexByte(place, ':')
	if colon < 1 || strings.Contains(place[colon:], "=") {
		return Setting{}, errors.New("expected EXPORT:PROPERTY, as in 12:Links[2]")
	}
	s := Setting{Export: strings.TrimSpace(place[:colon]), Property: strings.TrimSpace(place[colon+1:])}
	_, err := parsePath(doc.Path(s.Property))
	return s, err
}
