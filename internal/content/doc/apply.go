package doc

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
)

// Apply makes edits in the order given. It goes on after a refusal, so that the
// user hears of all at once; the draft must then not be saved.
func (f *File) Apply(ctx context.Context, edits []Edit) error {
	a := applying{File: f, pending: map[*decompress.Member]*batch{}, found: map[string]Part{}}
	for _, e := range edits {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		a.refusals = append(a.refusals, e.Refuse(a.take(ctx, e)))
	}
	a.flush(ctx)
	a.flushRun(ctx)
	return cmp.Or(ctx.Err(), errors.Join(a.refusals...))
}

// applying gathers edits into batches, so that a part is read and written once
// however many it gets. Edits to different members do not depend on each other,
// unless they add, remove or rename one.
type applying struct {
	*File
	batches []*batch
	pending map[*decompress.Member]*batch
	found   map[string]Part
	// run has the edits that wait for the container's ApplyRun.
	run      []Edit
	refusals []error
}

type batch struct {
	part  Part
	kind  *Kind
	edits []Edit
}

func (a *applying) take(ctx context.Context, e Edit) error {
	// A clone may be what the next edit names, and so waits for none.
	if last := len(a.run) - 1; last >= 0 && (e.Op != a.run[last].Op || e.Path != "" || e.From.File != a.run[last].From.File || e.Op != OpRemove && e.From.File == a.File) {
		a.flushRun(ctx)
	}
	if e.Op == OpCopy {
		return a.copy(ctx, e)
	}
	if e.Op == OpReplace || e.Op == OpRemove || e.Op == OpNew {
		return a.changeMembers(ctx, e)
	}
	part, ok := a.found[e.Member]
	if !ok {
		var err error
		if part, err = a.FindPart(e.Member); err != nil {
			return fault.WithCommand(withoutFile(err), "ls", "lists the members")
		}
		a.found[e.Member] = part
	}
	return a.queue(ctx, part, e)
}

func (a *applying) queue(ctx context.Context, part Part, e Edit) error {
	kind := kindFor(part, e)
	switch {
	case kind == nil && e.Op == OpPaint:
		return e.RefuseOp()
	case kind == nil:
		return errors.New("kdump knows no values in it")
	case kind.Region == Header: // it may rename the member
		a.flush(ctx)
		defer a.flush(ctx)
	}
	b := a.pending[part.Member]
	if b == nil || b.kind != kind {
		b = &batch{part: part, kind: kind}
		a.batches, a.pending[part.Member] = append(a.batches, b), b
	}
	b.edits = append(b.edits, e)
	return nil
}

func kindFor(part Part, e Edit) *Kind {
	kinds := part.Kinds()
	if len(kinds) == 0 {
		return nil
	}
	if e.Op == OpPaint {
		return kinds[len(kinds)-1]
	}
	i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Owns != nil && k.Owns(e.Path) })
	if i < 0 {
		i = slices.IndexFunc(kinds, func(k *Kind) bool { return k.Owns == nil })
	}
	return kinds[max(i, 0)]
}

func (a *applying) flush(ctx context.Context) {
	for _, b := range a.batches {
		opened, err := b.kind.Open(ctx, b.part)
		if err != nil {
			err = b.part.Locate(err)
		} else if err = opened.Apply(ctx, b.edits); len(b.edits) == 1 {
			err = b.edits[0].Refuse(err)
		} else if _, isRefusal := errors.AsType[*Refusal](err); !isRefusal {
			err = b.part.Locate(err)
		}
		a.refusals = append(a.refusals, err)
	}
	a.batches = nil
	clear(a.pending)
	clear(a.found)
}

func (a *applying) flushRun(ctx context.Context) {
	if len(a.run) > 0 {
		a.refusals = append(a.refusals, a.Container().ApplyRun(ctx, a.File, a.run))
		a.run = nil
	}
}

func (a *applying) changeMembers(ctx context.Context, e Edit) error {
	a.flush(ctx)
	container := a.Container()
	if container == nil {
		return e.RefuseOp()
	}
	if container.ApplyRun != nil {
		a.run = append(a.run, e)
		return nil
	}
	part, err := a.FindPart(e.Member)
	mayBeAbsent := e.Op != OpRemove && (e.Op != OpCopy || e.From.File != a.File)
	if err != nil && !(mayBeAbsent && errors.Is(err, fs.ErrNotExist)) {
		return withoutFile(err)
	}
	if e.Op == OpReplace && e.Content != nil && part.Member != nil {
		if err := part.Accepts(ctx, e.Content); err != nil {
			return err
		}
	}
	if err := container.Apply(ctx, a.File, part.Member, e); err != nil || e.Op != OpReplace || part.Member != nil {
		return err
	}
	added := a.Added[len(a.Added)-1].Member
	if err = a.Part(added).admit(ctx); err != nil {
		a.Remove(added)
	}
	return err
}

// admit refuses a new member that starts as one of its kind but is broken, or that a kind objects to.
func (p Part) admit(ctx context.Context) error {
	const headSize = 8 << 10
	if kinds := p.Kinds(); len(kinds) > 0 && p.File.table.IsLoose("", p.Head(headSize)) {
		if _, err := p.OpenAs(ctx, kinds); err != nil && !p.File.Anyway {
			return p.File.Risk("the new content is no sound %s: %v", kinds[len(kinds)-1].Name, fault.From(err).Err)
		}
	}
	for _, k := range p.File.table.Kinds {
		if k.Admits != nil {
			if err := k.Admits(ctx, p); err != nil {
				return err
			}
		}
	}
	return nil
}

// Accepts refuses content that the part's kinds cannot read, unless they cannot read the part either.
func (p Part) Accepts(ctx context.Context, content draft.Content) error {
	kinds := p.Kinds()
	if len(kinds) == 0 || content.Size() > p.File.Limits().Tables {
		return nil
	}
	data := make([]byte, content.Size())
	if err := feed.ReadAt(content, data, 0); err != nil {
		return err
	}
	if _, err := p.With(data).OpenAs(ctx, kinds); err != nil {
		if _, errOld := p.OpenAs(ctx, kinds); errOld == nil {
			return p.File.Risk("the new content is no sound %s: %v", kinds[len(kinds)-1].Name, fault.From(err).Err)
		}
		return nil
	}
	for _, k := range kinds {
		if k.Accepts != nil {
			if err := k.Accepts(ctx, p, p.With(data)); err != nil {
				return err
			}
		}
	}
	if err := p.LosesLayout(ctx, p.With(data)); err != nil {
		return p.File.Risk("the new content is probably damaged: %v", fault.From(err).Err)
	}
	return nil
}

// Container returns that of the file's family, or nil.
func (f *File) Container() *Container {
	for _, c := range f.table.Containers {
		if c.Holds(f.Original) {
			return c
		}
	}
	return nil
}

// copy fills in the edit's From, with this file if there is no other.
func (a *applying) copy(ctx context.Context, e Edit) (err error) {
	a.flush(ctx)
	if e.From.Member == nil {
		if e.From, err = cmp.Or(e.From.File, a.File).FindPart(e.Member); err != nil {
			return err
		}
	}
	if e.Path == "" {
		return a.changeMembers(ctx, e)
	}
	target := e.From
	if member, name, ok := strings.Cut(e.Value, ":"); ok && a.Original.HasMembers() {
		target, err = a.FindPart(member)
		e.Value = name
	} else if e.From.File != a.File {
		target, err = a.likeness(e.From)
	}
	if err != nil {
		return withoutFile(err)
	}
	return a.queue(ctx, target, e)
}

// likeness returns the part with the name of one in another file, or else the only one of its kind.
func (f *File) likeness(other Part) (Part, error) {
	if same, err := f.FindPart(cmp.Or(other.Name(), other.FileName())); err == nil {
		return same, nil
	}
	kinds := other.Kinds()
	alike := slices.DeleteFunc(f.Parts(), func(p Part) bool { return !slices.Equal(p.Kinds(), kinds) })
	if len(alike) != 1 {
		return Part{}, errors.New("it is not clear which member is to take the copy; give the new name as MEMBER:NAME")
	}
	return alike[0], nil
}

// withoutFile is for an error that a refusal will locate.
func withoutFile(err error) error {
	e := fault.From(err)
	e.File = ""
	return e
}
