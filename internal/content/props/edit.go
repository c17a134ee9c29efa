package props

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
)

// Apply decodes the list once, makes the edits in it, and encodes it once.
func (d *Document) Apply(ctx context.Context, edits []doc.Edit) error {
	return rewrite(ctx, d.part, d.export.Data, func(b *builder) (_ []Property, binary []byte, err error) {
		list := b.export.Properties
		b.checkLine = func(id int32, text string) error { return d.checkLine(ctx, id, text) }
		var refusals []error
		for _, e := range edits {
			if ctx.Err() != nil {
				return nil, nil, ctx.Err()
			}
			if changed, err := b.edit(e, list); err != nil {
				refusals = append(refusals, e.Refuse(err))
			} else {
				list = changed
			}
		}
		// A mod's own values go with that mod's own data, which another kind carries.
		if refusals != nil || !slices.ContainsFunc(edits, isByUser) {
			return list, b.export.Data[b.export.End:], errors.Join(refusals...)
		}
		binary, err = b.binaryDataFor(d.Export, list)
		return list, binary, err
	})
}

// checkLine keeps an edit of the "text" beside a string id from being lost. Any language
// will do, since the JSON does not say in which it was printed.
func (d *Document) checkLine(ctx context.Context, id int32, text string) error {
	if d.translations == nil {
		return nil
	}
	f, isKnown := d.part.File, false
	for line := range d.translations(ctx, f, id) {
		if isKnown = true; line == text {
			return nil
		}
	}
	const stored = `the "text" beside a string id is kept in a talk table, and is not changed from here`
	if !isKnown {
		f.Warn(errors.New(stored + "; no table at hand tells whether it was edited"))
		return nil
	}
	err := fmt.Errorf("%s, but that of %d is not the table's", stored, id)
	return f.Risk("%w", fault.WithOption(err, "text FILE", "changes lines in their table"))
}

func isByUser(e doc.Edit) bool {
	_, isList := e.Node.(*list)
	return e.Node == nil || isList
}

// Put sets and removes properties at the top of an export's list, unchecked, for callers
// that know their types and keep the binary data in step. Values are as
// in [Property].
func Put(ctx context.Context, part doc.Part, set []Property, remove ...string) error {
	data, err := part.Bytes(ctx)
	if err != nil {
		return part.Locate(err)
	}
	return part.Locate(rewrite(ctx, part, data, func(b *builder) ([]Property, []byte, error) {
		list := slices.DeleteFunc(b.export.Properties, func(p Property) bool {
			return slices.ContainsFunc(remove, func(name string) bool { return strings.EqualFold(name, p.Name.String()) })
		})
		for _, p := range set {
			places := placesOf(list)[placeOf(p.Name.String(), p.ArrayIndex)]
			if places == nil {
				list = append(list, p)
			}
			for _, i := range places {
				if list[i].Type == p.Type && p.Of.Text == "" {
					p.Of = list[i].Of
				}
				if list[i].Type != p.Type || !b.reader.objects.sameValue(p.Value, b.reader.objects, list[i].Value) {
					list[i] = p
				}
			}
		}
		return list, data[b.export.End:], nil
	}))
}

// rewrite gives an export the properties and the binary data that change returns.
// change has a decoding of its own, which it may alter. An error leaves the draft as it was.
func rewrite(ctx context.Context, part doc.Part, data []byte, change func(*builder) ([]Property, []byte, error)) error {
	r := ReaderOf(part.File)
	defer func() { r.keepsBytes = false }()
	r.keepsBytes = true
	old := r.decode(part.Member, data)
	if old.End < 0 {
		return old.Err
	}
	b := r.newBuilder(old)
	b.inherited = func() (any, bool) { return inherited(ctx, part, b.where()) }
	rewind := r.draft.MarkTables()
	textLeft, spent := r.textLeft, r.textSpent[old.Index]
	list, binary, err := change(b)
	r.textLeft, r.textSpent[old.Index] = textLeft, spent // or the limit would be one on the number of edits
	if err == nil {
		data, err = b.encode(list, binary)
	}
	if err != nil || bytes.Equal(data, old.Data) {
		rewind()
		return err
	}
	part.Store(data)
	return nil
}

var errNoList = errors.New("it has no properties; those of a class are in the export whose name starts with Default__")

// encode returns all the bytes of the export, once it has read them back.
func (b *builder) encode(list []Property, binary []byte) ([]byte, error) {
	old := b.export
	if old.End == old.Start && len(list) > 0 {
		return nil, errNoList
	}
	data := slices.Clone(old.Data[:old.Start])
	for i := range list {
		data = b.encoder.tag(data, &list[i])
	}
	data = slices.Concat(data, old.Data[max(old.End-nameSize, old.Start):old.End], binary) // with the None that it had
	if bytes.Equal(data, old.Data) {
		return data, nil
	}
	b.reader.keepsBytes = false
	switch e := b.reader.decode(old.Member, data); {
	case e.End < 0 || e.Err != nil && old.Err == nil:
		return nil, e.Err
	case e.Start != old.Start:
		return nil, errors.New("its new properties could not be told from what comes before them")
	}
	return data, nil
}

// edit returns the list after one edit. It may alter the arrays of the old one, unless it is refused.
func (b *builder) edit(e doc.Edit, old []Property) ([]Property, error) {
	b.asked, b.from, b.mayBeForeign, b.valuesLeft = e.Path, nil, false, b.reader.limits.Count
	g, err := b.givenBy(e)
	if err != nil {
		return nil, err
	}
	list, _, err := b.list(g, old, owner{Type: b.reader.classOf(b.export.Member)}, nil)
	if err != nil && b.export.End == b.export.Start {
		return nil, errNoList
	}
	return list, err
}

// givenBy turns an edit into a change to the whole list.
func (b *builder) givenBy(e doc.Edit) (*given, error) {
	if l, ok := e.Node.(*list); ok {
		b.mayBeForeign = l.Index == 0
		return l.parse()
	}
	steps, err := parsePath(e.Path)
	if err != nil {
		return nil, err
	}
	last := &steps[len(steps)-1]
	node, hasNode := e.Node.(*Node)
	switch {
	case e.Op == doc.OpUnset:
		last.form = formRemoved
	case e.Op != doc.OpSet && (e.Op != doc.OpInsert || !last.hasIndex):
		return nil, e.RefuseOp()
	case hasNode:
		b.from = node.export.Objects
		node.give(steps)
	default:
		last.text, last.typeHint = e.Value, e.Type
	}
	last.isInserted = e.Op == doc.OpInsert
	return patchOf(steps), nil
}

// give puts the node's value into the last step of a path, and the types on its way into
// all of them, so that what a mod has added needs no declaration.
func (n *Node) give(steps []given) {
	last := &steps[len(steps)-1]
	last.form, last.carried = formCarried, n.Value
	for i := len(steps) - 1; i >= 0 && n.parent != nil; i, n = i-1, n.parent {
		if n.field == nil { // an element shares a step with its array
			n = n.parent
		}
		steps[i].valueType, steps[i].of = n.field.Type, n.field.Of.String()
		if a, isArray := n.Value.(*Array); isArray {
			steps[i].elementType, steps[i].of = a.ElementType, a.Of.String()
		}
	}
}
