package specdoc

import (
	"context"
	"errors"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// Kind holds each member that a spec in ksy/ recognises. It comes last in the
// table, so that a kind with code of its own wins.
var Kind = &doc.Kind{
	Name:  "spec",
	Holds: func(p doc.Part) bool { return specOf(p) != nil },
	Open:  openPart,
}

func specOf(p doc.Part) *schema.Type {
	if p.IsExport() || p.Member == nil && !p.IsLoose() {
		return nil
	}
	spec := schema.ForMember(p.FileName(), p.Head(schema.HeadSize()))
	if spec == nil || spec.IsFrame() { // a frame alone has no values
		return nil
	}
	return spec
}

func openPart(ctx context.Context, p doc.Part) (doc.Doc, error) {
	data, err := p.Bytes(ctx)
	if err != nil {
		return nil, err
	}
	spec := specOf(p.With(data))
	if spec == nil {
		return nil, fault.New(fault.ErrUnknownFormat, "no spec describes it")
	}
	limits := p.File.Limits()
	in := parsed.Input{Spec: spec.ID, Data: data, Options: stream.Bounded(int64(len(data)), limits.Tables, limits.Count)}
	in.Options.MaxDepth = limits.Depth
	d, err := Open(in, Options{Store: func(changed []byte) error {
		if err := checkFrame(spec.Member.Frame, in, changed); err != nil {
			return err
		}
		p.Store(changed)
		return nil
	}})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// checkFrame refuses a change to any number that the frame has, such as a pointer that it lists.
func checkFrame(frame string, in parsed.Input, changed []byte) error {
	if in.Spec = frame; frame == "" {
		return nil
	}
	before, err := parsed.Read(in)
	if err != nil {
		return err
	}
	in.Data = changed
	after, err := parsed.Read(in)
	isSame := func(a, b parsed.Value) bool { return spotOf(a) == spotOf(b) && a.Int() == b.Int() }
	if err != nil || !slices.EqualFunc(layoutOf(before), layoutOf(after), isSame) {
		return errors.New("that would change a pointer or a size of its frame, " + frame)
	}
	return nil
}
