package lines

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/kdump/internal/content/doc"
)

func (d *document) Apply(_ context.Context, edits []doc.Edit) error {
	old := d.lines
	d.lines = slices.Clone(old)
	var refusals []error
	for _, e := range edits {
		refusals = append(refusals, d.edit(e))
	}
	if err := errors.Join(refusals...); err != nil || slices.Equal(old, d.lines) {
		return err
	}
	var text strings.Builder
	for i, l := range d.lines {
		text.WriteString(l.stored)
		if !d.isOpen || i < len(d.lines)-1 || l.stored == "" {
			text.WriteString(cmp.Or(l.end, d.end))
		}
	}
	stored, err := d.encoding.NewEncoder().String(text.String())
	if err == nil {
		d.part.Store([]byte(d.mark + stored))
	}
	return err
}

func (d *document) edit(e doc.Edit) error {
	rest, _ := e.Path.Cut(listStep)
	i, ok := doc.Step(rest).Index()
	switch {
	case !ok || rest == e.Path || i > len(d.lines) || i == len(d.lines) && e.Op == doc.OpUnset:
		return e.RefuseUnknown()
	case e.Op == doc.OpUnset:
		d.lines = slices.Delete(d.lines, i, i+1)
		return nil
	case e.Op != doc.OpSet && e.Op != doc.OpInsert:
		return e.RefuseOp()
	}
	isNew := e.Op == doc.OpInsert || i == len(d.lines)
	if !isNew && e.Value == d.lines[i].Text() {
		return nil
	}
	stored, err := d.stored(e)
	switch {
	case err != nil:
		return e.Refuse(err)
	case isNew:
		d.lines = slices.Insert(d.lines, i, line{stored: stored})
	default:
		d.lines[i].stored = stored
	}
	return nil
}

// stored returns an edit's line as this text keeps it.
func (d *document) stored(e doc.Edit) (string, error) {
	if from, ok := e.Node.(line); ok && (d.mark == "" || utf8.ValidString(from.stored)) {
		return from.stored, nil
	}
	if strings.ContainsAny(e.Value, "\r\n\x00") {
		return "", errors.New("a line cannot hold a line break or a NUL")
	}
	if d.isUTF8 {
		return e.Value, nil
	}
	stored, err := charmap.ISO8859_1.NewEncoder().String(e.Value)
	if err != nil {
		return "", errors.New("the text is not in UTF-8, so a line can only be given in Latin-1; replace the whole member")
	}
	return stored, nil
}
