package exportdata

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
)

// A tableEditor changes a document's table in place.
type tableEditor struct {
	*document
	*table                     // the document's
	rowOf   map[string]*row    // by its key in lower case
	kindsIn map[string]kindSet // by column, before the edits
}

func (d *document) editTable(ctx context.Context, edits []doc.Edit) error {
	ed := &tableEditor{d, d.table, map[string]*row{}, map[string]kindSet{}}
	for _, r := range ed.rows {
		ed.rowOf[strings.ToLower(r.key)] = r
		for key, c := range r.cells {
			kinds := ed.kindsIn[key]
			kinds[c.kind] = true
			ed.kindsIn[key] = kinds
		}
	}
	oldLabels := ed.labels()
	oldData, _ := ed.encode()
	var refusals []error
	for _, e := range edits {
		refusals = append(refusals, e.Refuse(ed.edit(ctx, e)))
	}
	data, err := ed.encode()
	if err := errors.Join(append(refusals, err)...); err != nil {
		return err
	}
	if slices.Equal(data, oldData) {
		data = d.binary()
	}
	data = slices.Concat(d.Data[:d.start], data)
	labels := ed.labels()
	if slices.Equal(labels, oldLabels) {
		d.part.Store(data)
		return nil
	}
	array := &props.Array{Count: len(labels), ElementType: "NameProperty", Elements: labels}
	if ed.isNumbered {
		array.ElementType = "IntProperty"
	}
	return props.Put(ctx, d.part.With(data), []props.Property{{Name: props.Name{Text: ed.labelProperty()}, Type: "ArrayProperty", Value: array}})
}

func (t *table) labels() []any {
	labels := make([]any, len(t.rows))
	for i, r := range t.rows {
		labels[i] = r.stored
	}
	return labels
}

func (ed *tableEditor) edit(ctx context.Context, e doc.Edit) error {
	path, _ := e.Path.Cut(Step)
	steps, err := path.Steps()
	if err != nil || len(steps) < 2 {
		return errors.New("a 2DA takes #data.rows.LABEL.COLUMN, and #data.columns[N] for the name of a column")
	}
	index, isIndex := steps[1].Index()
	label, isLabel := steps[1].Name()
	switch _, isColumn := path.Cut(columnsStep); {
	case isColumn && isIndex && len(steps) == 2:
		return ed.editColumn(e, index)
	case !strings.EqualFold(string(steps[0]), string(rowsStep)) || !isLabel || len(steps) > 3:
		return e.RefuseUnknown()
	case len(steps) == 2:
		return ed.editRow(ctx, e, label)
	}
	column, _ := steps[2].Name()
	return ed.editCell(e, label, column)
}

func (t *table) column(key string) *heading {
	if i := slices.IndexFunc(t.columns, func(h *heading) bool { return strings.EqualFold(h.key, key) }); i >= 0 {
		return t.columns[i]
	}
	return nil
}

// repeatMark ends the key of a heading whose text another has.
var repeatMark = regexp.MustCompile(`#\d+$`)

// editColumn leaves the cells of a merge under their keys, since a mod may only have moved their column.
func (ed *tableEditor) editColumn(e doc.Edit, i int) error {
	isByUser := e.Node == nil
	isOld := i < len(ed.columns) && e.Op != doc.OpInsert
	switch {
	case e.Op == doc.OpCopy:
		return e.RefuseOp()
	case i > len(ed.columns) || e.Op == doc.OpUnset && !isOld:
		return e.RefuseUnknown()
	case isOld && e.Op == doc.OpSet && ed.columns[i].key == e.Value:
		return nil
	case isByUser && i < len(ed.columns):
		if err := ed.Risk("the game finds the column %s by its name or its place", ed.columns[i].key); err != nil {
			return err
		}
	}
	var added []*heading
	if e.Op != doc.OpUnset {
		text := repeatMark.ReplaceAllString(e.Value, "")
		if other := ed.column(e.Value); isByUser && other != nil {
			return fmt.Errorf("the table already has the column %s", other.key)
		}
		stored, err := ed.encodeName(text)
		if err != nil {
			return err
		}
		added = []*heading{{text, e.Value, stored}}
	}
	if !isOld {
		ed.columns = slices.Insert(ed.columns, i, added...)
		return nil
	}
	for _, r := range ed.rows {
		if c, has := r.cells[ed.columns[i].key]; has && isByUser {
			if delete(r.cells, ed.columns[i].key); added != nil {
				r.cells[e.Value] = c
			}
		}
	}
	ed.columns = slices.Replace(ed.columns, i, i+1, added...)
	return nil
}

func (ed *tableEditor) editRow(ctx context.Context, e doc.Edit, label string) error {
	old := ed.rowOf[strings.ToLower(label)]
	switch {
	case e.Op == doc.OpUnset && old == nil:
		return e.RefuseUnknown()
	case e.Op == doc.OpUnset:
		ed.rows = slices.DeleteFunc(ed.rows, func(r *row) bool { return r == old })
		delete(ed.rowOf, strings.ToLower(label))
		return nil
	case e.Op == doc.OpCopy:
		from, err := open(ctx, e.From)
		if err != nil {
			return err
		}
		if e.Node = doc.Find(from.Root(), e.Path); e.Node == nil {
			return e.RefuseUnknown()
		}
		if label = cmp.Or(e.Value, label); ed.rowOf[strings.ToLower(label)] != nil {
			return fmt.Errorf("the table already has the row %s; give the copy another label, as in =9001", label)
		}
	case e.Node == nil && e.Value != "{}" && e.Value != "":
		return errors.New("is a row; set its cells, as in #data.rows.LABEL.COLUMN")
	}
	r, err := ed.row(label)
	if err != nil || e.Node == nil {
		return err
	}
	clear(r.cells)
	for part := range e.Node.Parts() {
		column, _ := part.Step().Name()
		if err := ed.editCell(doc.Edit{Op: doc.OpSet, Node: part, Type: part.Type(), Value: part.Text()}, label, column); err != nil {
			return err
		}
	}
	return nil
}

// row returns the one with a label, and appends it if there is none.
func (ed *tableEditor) row(label string) (*row, error) {
	text := repeatMark.ReplaceAllString(label, "")
	var stored any
	if ed.isNumbered {
		number, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("%.40q is no whole number, and the rows of this table are numbered", label)
		}
		label, stored = strconv.FormatInt(number, 10)+label[len(text):], number
	}
	if r := ed.rowOf[strings.ToLower(label)]; r != nil {
		return r, nil
	}
	if !ed.isNumbered {
		if _, err := ed.encodeName(text); err != nil {
			return nil, err
		}
		name := ed.Name(text)
		bare, _ := ed.objects.Name(name.Index, 0)
		stored = props.Name{Text: bare, Number: name.Number}
	}
	r := &row{heading{text, label, stored}, map[string]cell{}}
	ed.rows, ed.rowOf[strings.ToLower(label)] = append(ed.rows, r), r
	return r, nil
}
