package specdoc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
)

// An editor patches a copy of a document's bytes. A patch moves nothing, so many
// can be made before the bytes are read again, which checks them.
type editor struct {
	*Doc
	data    []byte
	patches map[doc.Path]patch
}

type patch struct {
	parsed.Value
	text *string // that a string must read back as
}

// Apply makes the edits and hands the result to Options.Store. Only [Doc.Bytes] is of use afterwards.
func (d *Doc) Apply(ctx context.Context, edits []doc.Edit) error {
	if d.damage != nil {
		return d.damage
	}
	result, err := d.edited(ctx, edits, false)
	if _, isRefusal := errors.AsType[*doc.Refusal](err); err != nil && !isRefusal {
		result, err = d.edited(ctx, edits, true) // to learn which edit is at fault
	}
	if err == nil && d.options.Store != nil {
		err = d.options.Store(result.Bytes())
	}
	if err == nil {
		d.in = result.in
	}
	return err
}

func (d *Doc) edited(ctx context.Context, edits []doc.Edit, checksEach bool) (*Doc, error) {
	ed := &editor{Doc: d, data: bytes.Clone(d.in.Data), patches: map[doc.Path]patch{}}
	var refusals []error
	for _, e := range edits {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		err := ed.apply(e)
		if err == nil && checksEach {
			err = ed.settle()
		}
		if _, isUnsettled := errors.AsType[unsettled](err); isUnsettled && !checksEach {
			return nil, err
		}
		refusals = append(refusals, e.Refuse(err))
	}
	if err := errors.Join(refusals...); err != nil {
		return nil, err
	}
	err := ed.settle()
	return ed.Doc, err
}

func (ed *editor) apply(e doc.Edit) error {
	steps, err := e.Path.Steps()
	if err != nil {
		return err
	}
	n := ed.find(steps)
	if n == nil || e.Op != doc.OpSet { // an earlier edit may have changed a key
		if err := ed.settle(); err != nil {
			return err
		}
		n = ed.find(steps)
	}
	switch {
	case e.Op == doc.OpSet && n != nil:
		return ed.set(steps, e)
	case e.Op == doc.OpSet || e.Op == doc.OpInsert:
		return ed.add(steps, e)
	case e.Op != doc.OpUnset:
		return e.RefuseOp()
	case n == nil:
		return e.RefuseUnknown()
	case n.whole.Index < 0:
		return e.RefuseOp()
	}
	return ed.splice(n.whole.outer, n.whole.Range, nil, -1)
}

func (d *Doc) find(steps []doc.Step) *node {
	n := d.root
	for i := 0; n != nil && i < len(steps); i++ {
		n = n.child(steps[i])
	}
	return n
}

func (ed *editor) set(steps []doc.Step, e doc.Edit) error {
	n := ed.find(steps)
	if n == nil {
		return e.RefuseUnknown()
	}
	source, isSourced := e.Node.(Sourced)
	_, isBlob := e.Node.(blob)
	_, isPatched := ed.patches[pathOf(steps)]
	switch {
	case isSourced && e.Node.Shape() != doc.Leaf && !ed.options.MayResize:
		return ed.setEach(steps, e)
	case isSourced && (e.Node.Shape() != doc.Leaf || isBlob || n.leaf != nil && n.leaf.Encode == nil):
		return ed.replace(steps, source)
	case n.isLeaf() && !isPatched && n.Text() == e.Value:
		return nil
	}
	if err := n.checkWritable(e.Node != nil); err != nil {
		return err
	}
	if ed.isBlankChoice(n) {
		return ed.choose(n, e.Value)
	}
	return ed.setText(n, steps, e.Value)
}

func (ed *editor) setText(n *node, steps []doc.Step, text string) error {
	data, err := n.encode(text, ed.data[n.Start:n.End])
	if err != nil {
		return err
	}
	if int64(len(data)) != n.Size() {
		if n.Field.Role == schema.Shaping {
			return errShaping
		} else if !ed.options.MayResize {
			return fmt.Errorf("would take %s in place of %d, and only values of a fixed size can be changed", plural.Count(len(data), "byte"), n.Size())
		}
		return ed.splice(&n.place, n.Range, data, 0)
	}
	made := patch{Value: n.Value}
	if _, isString := n.Any.(string); isString && n.leaf == nil {
		made.text = &text
	}
	copy(ed.data[n.Start:], data)
	ed.patches[pathOf(steps)] = made
	return nil
}

// setEach gives a record or a list the values of another, one by one.
func (ed *editor) setEach(steps []doc.Step, e doc.Edit) error {
	n := ed.find(steps)
	if n.Type() != e.Node.Type() || n.Len() != len(slices.Collect(e.Node.Parts())) {
		return errFixed
	}
	for part := range e.Node.Parts() {
		if !doc.AboutOf(part).IsDerived {
			e.Node, e.Value = part, part.Text()
			if err := ed.set(append(slices.Clip(steps), part.Step()), e); err != nil {
				return err
			}
		}
	}
	return nil
}

func pathOf(steps []doc.Step) (path doc.Path) {
	for _, step := range steps {
		path = path.Join(step)
	}
	return path
}

// unsettled is the error of a check of all the patches so far.
type unsettled struct{ error }

func (u unsettled) Unwrap() error { return u.error }

// settle reads the patched bytes again. If that shows a fault, the patches are undone.
func (ed *editor) settle() error {
	if len(ed.patches) == 0 {
		return nil
	}
	defer clear(ed.patches)
	next, err := ed.reopen(ed.data)
	if err == nil {
		err = ed.checkPatches(next)
	}
	if err != nil {
		ed.data = bytes.Clone(ed.in.Data)
		return unsettled{err}
	}
	ed.Doc, ed.data = next, bytes.Clone(ed.data)
	return nil
}

func (d *Doc) reopen(data []byte) (*Doc, error) {
	in := d.in
	in.Data = data
	next, err := Open(in, d.options)
	if err == nil && next.damage != nil {
		// As text, since the file is not damaged.
		err = fmt.Errorf("the spec does not allow the result: %s", next.damage.Error())
	}
	return next, err
}

// checkPatches makes sure that nothing has moved, and that only what was asked for has changed.
func (ed *editor) checkPatches(next *Doc) error {
	before, after := layoutOf(ed.Top()), layoutOf(next.Top())
	if !slices.EqualFunc(before, after, func(a, b parsed.Value) bool { return spotOf(a) == spotOf(b) }) {
		return errShaping
	}
	asked, texts := map[spot]int{}, map[spot]*string{}
	for _, p := range ed.patches {
		asked[spotOf(p.Value)]++
		texts[spotOf(p.Value)] = p.text
	}
	for _, v := range after {
		at := spotOf(v)
		left, isPatched := asked[at]
		switch {
		case !isPatched:
			continue
		case left == 0:
			return errors.New("several pointers lead to this value, so changing it would change others")
		case texts[at] != nil && *texts[at] != v.Any:
			return fmt.Errorf("would be read back as %.40q", v.Any)
		}
		asked[at]--
	}
	return nil
}

// A spot is what a value is and where it lies, without the value.
type spot struct {
	field *schema.Field
	typ   *schema.Type
	schema.Range
	index int
}

func spotOf(v parsed.Value) spot { return spot{v.Field, v.Type, v.Range, v.Index} }
