package objects

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
)

// Container adds, copies, replaces and removes the exports of a package.
var Container = &doc.Container{Holds: (*decompress.Archive).IsPackage, ApplyRun: apply, Tables: tablesOf, SameEntries: sameEntries}

// apply takes edits of one Op. Those that port or remove are made together, since their exports may refer to each other.
func apply(ctx context.Context, f *doc.File, edits []doc.Edit) error {
	p, first := Of(f), edits[0]
	switch {
	case first.Op == doc.OpRemove:
		return p.whole(edits, func() error { return p.removeAll(ctx, edits) })
	case first.Op == doc.OpCopy && first.From.File != f:
		var refusals []error
		for len(edits) > 0 {
			run := untilRepeated(edits)
			refusals, edits = append(refusals, p.whole(run, func() error { return p.port(ctx, run) })), edits[len(run):]
		}
		return errors.Join(refusals...)
	}
	var refusals []error
	for i, e := range edits {
		refusals = append(refusals, p.whole(edits[i:i+1], func() error { return p.applyOne(ctx, e) }))
	}
	return errors.Join(refusals...)
}

// untilRepeated returns the first edits, up to one that asks for a second copy of an export.
func untilRepeated(edits []doc.Edit) []doc.Edit {
	seen := map[int]bool{}
	for i, e := range edits {
		if seen[e.From.Member.Index] {
			return edits[:i]
		}
		seen[e.From.Member.Index] = true
	}
	return edits
}

// whole makes a change or, if that is refused, leaves no trace of it, not even a note.
func (p *Package) whole(edits []doc.Edit, change func() error) error {
	var notes []string
	tell := p.Notes
	p.Notes = func(note string) { notes = append(notes, note) }
	err := p.Atomically(change)
	p.Notes = tell
	switch {
	case err == nil:
		for _, note := range notes {
			p.Note(note)
		}
	case len(edits) == 1:
		return edits[0].Refuse(err)
	}
	return err
}

func (p *Package) find(member string) (int32, error) {
	m, err := p.Find(member)
	if err != nil {
		return 0, withoutFile(err)
	}
	return int32(m.Index), nil
}

func (p *Package) removeAll(ctx context.Context, edits []doc.Edit) error {
	var roots []int32
	for _, e := range edits {
		ref, err := p.find(e.Member)
		if err != nil {
			return e.Refuse(err)
		}
		if !slices.Contains(roots, ref) {
			roots = append(roots, ref)
		}
	}
	return p.remove(ctx, roots)
}

func (p *Package) applyOne(ctx context.Context, e doc.Edit) error {
	switch e.Op {
	case doc.OpNew:
		return p.create(ctx, e.Member, e.Value)
	case doc.OpCopy:
		return p.clone(ctx, int32(e.From.Member.Index), e.Value, e.Seed)
	}
	target, err := p.find(e.Member)
	switch {
	case err != nil:
		return err
	case e.From.File == nil:
		return p.replaceBytes(ctx, target, e)
	}
	from, err := packageOf(e.From.File)
	if err != nil {
		return err
	}
	if e.From.Member != nil {
		return p.replace(ctx, target, from, int32(e.From.Member.Index))
	}
	source, err := from.counterpart(p, target)
	if err != nil {
		return err
	}
	return p.replace(ctx, target, from, source)
}

func packageOf(f *doc.File) (*Package, error) {
	if !f.Original.IsPackage() {
		return nil, fmt.Errorf("%s is no package, so it has no exports", filepath.Base(f.Path()))
	}
	return Of(f), nil
}

// withoutFile is for an error that a refusal will locate.
func withoutFile(err error) error {
	located := fault.From(err)
	located.File = ""
	return located
}
