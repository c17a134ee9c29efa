package exportdata

import (
	"context"
	"errors"
	"slices"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/objects"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

func (d *document) Apply(ctx context.Context, edits []doc.Edit) error {
	rewind := d.MarkTables()
	err := d.apply(ctx, edits)
	if err != nil {
		rewind()
	}
	return err
}

// leavesAsItIs reports whether an edit gives a value that is only shown the text that it has.
func leavesAsItIs(root doc.Node, e doc.Edit) bool {
	if e.Op != doc.OpSet || e.Node != nil {
		return false
	}
	n := doc.Find(root, e.Path)
	return n != nil && doc.IsValue(n) && doc.AboutOf(n).IsReadOnly && n.Text() == e.Value
}

func (d *document) apply(ctx context.Context, edits []doc.Edit) error {
	if d.table == nil {
		root := d.Root()
		if edits = slices.DeleteFunc(slices.Clone(edits), func(e doc.Edit) bool { return leavesAsItIs(root, e) }); len(edits) == 0 {
			return nil
		}
	}
	if rest, _ := edits[0].Path.Cut(Step); rest == "" && len(edits) == 1 && edits[0].Node != nil {
		return edits[0].Refuse(d.takeWhole(ctx, edits[0]))
	}
	switch {
	case d.table != nil:
		return d.editTable(ctx, edits)
	case d.unlaid != nil:
		return edits[0].Refuse(d.unlaid)
	case d.values == nil:
		return edits[0].Refusef("the export has no binary data")
	}
	var inner []doc.Edit
	var refusals []error
	for _, e := range edits {
		more, err := d.translate(ctx, e)
		inner, refusals = append(inner, more...), append(refusals, e.Refuse(err))
	}
	if err := errors.Join(refusals...); err != nil {
		return err
	}
	if err := d.values.Apply(ctx, inner); err != nil {
		return underData(err)
	}
	if err := d.checkMatrices(ctx, d.values.Bytes()); err != nil {
		return edits[0].Refuse(err)
	}
	d.part.Store(d.values.Bytes())
	return nil
}

// translate returns the edits of the spec's own document that an edit comes to.
func (d *document) translate(ctx context.Context, e doc.Edit) ([]doc.Edit, error) {
	e.Path, _ = e.Path.Cut(Step)
	switch source, isSourced := e.Node.(specdoc.Sourced); {
	case e.Path == "":
		return nil, errors.New("is no single value; set the values within it")
	case e.Op == doc.OpCopy:
		return d.copyItem(ctx, e)
	case e.Node == nil:
		if _, isBulk := doc.Find(d.values.Root(), e.Path).(bulk); isBulk && e.Op == doc.OpSet {
			return nil, errors.New("is bulk data, which cannot be set; take the whole export from a package that has the new data")
		}
		return append([]doc.Edit{e}, d.repeats(e)...), d.checkEdit(e)
	case isSourced && e.Op == doc.OpSet:
		// An object goes by its place in the merged package, where it may have another path.
		if from, v := source.Source(); isObject(v) {
			ref, err := d.carrier(ctx)(from, v)
			if err != nil {
				return nil, err
			}
			e.Value = d.settle(int32(le.Uint32(ref)))
		}
	}
	return []doc.Edit{e}, nil
}

// underData gives refusals the addresses that the user knows.
func underData(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			underData(each)
		}
	} else if refusal, ok := errors.AsType[*doc.Refusal](err); ok {
		refusal.Edit.Path = doc.Path(Step) + "." + refusal.Edit.Path
	}
	return err
}

// carrier returns what renumbers the names and objects in a value of another export.
func (d *document) carrier(ctx context.Context) func(*specdoc.Doc, parsed.Value) ([]byte, error) {
	return func(from *specdoc.Doc, v parsed.Value) ([]byte, error) {
		return objects.CarryRange(ctx, from.Owner().(*document).source(), v.Range, d.part)
	}
}

// source is the export as it was when the document was opened.
func (d *document) source() doc.Part { return d.part.With(d.Data) }

// takeWhole gives the export all the binary data of its counterpart in a mod, which may have none.
func (d *document) takeWhole(ctx context.Context, e doc.Edit) error {
	head := d.Data[:d.start:d.start]
	if e.Op == doc.OpUnset {
		d.part.Store(head)
		return nil
	}
	taken, ok := e.Node.(interface{ document() *document })
	if !ok {
		return e.RefuseOp()
	}
	from := taken.document()
	data, err := objects.CarryRange(ctx, from.source(), schema.Range{Start: from.start, End: int64(len(from.Data))}, d.part)
	if err != nil {
		return err
	}
	offsets, err := from.layouts.Offsets(from.Export)
	for _, link := range offsets {
		le.PutUint32(data[link.At-from.start:], uint32(d.Origin+d.start+link.Value-from.start))
	}
	if err == nil {
		d.part.Store(slices.Concat(head, data))
	}
	return err
}

// copyItem appends a copy of an item, such as a plot event, to its list. The edit's Value is its new key.
func (d *document) copyItem(ctx context.Context, e doc.Edit) ([]doc.Edit, error) {
	from, err := open(ctx, e.From)
	if err != nil {
		return nil, err
	}
	item, ok := doc.Find(from.Root(), doc.Path(Step)+"."+e.Path).(specdoc.Sourced)
	if !ok {
		return nil, e.RefuseUnknown()
	}
	_, value := item.Source()
	listPath := outerPath(e.Path)
	list, isList := doc.Find(d.values.Root(), listPath).(doc.Indexed)
	if value.Index < 0 || !isList {
		return nil, errors.New("is no item of a list that this export has, so it cannot be copied")
	}
	key, newKey := value.Field.List.Key, e.Value
	if newKey == "" && value.Get(key).Exists() {
		newKey, _ = item.(doc.Node).Step().Name()
	}
	switch {
	case newKey != "" && !value.Get(key).Exists():
		return nil, errors.New("the items of this list have no names; leave that out")
	case newKey != "" && doc.Find(d.values.Root(), listPath.Join(doc.Name(newKey))) != nil:
		return nil, errors.New("the list already has the key " + newKey + "; give the copy another, as in =9001")
	}
	e.Op, e.Path, e.Value = doc.OpSet, listPath.Join(doc.Index(list.Len())), ""
	if err := d.checkEdit(e); err != nil {
		return nil, err
	}
	rename := e
	e.Node, e.Value = item.(doc.Node), item.(doc.Node).Text()
	if rename.Path, rename.Value = e.Path.Join(doc.Name(key)), newKey; newKey == "" {
		return []doc.Edit{e}, nil
	}
	return []doc.Edit{e, rename}, nil
}

// outerPath returns a path less its last step.
func outerPath(path doc.Path) (outer doc.Path) {
	steps, _ := path.Steps() // one that is malformed leads nowhere
	for _, step := range steps[:max(len(steps)-1, 0)] {
		outer = outer.Join(step)
	}
	return outer
}
