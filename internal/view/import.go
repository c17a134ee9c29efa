package view

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/imports"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/view/pending"
)

// An importing is the rows of a user's file on their way into one step.
type importing struct {
	*request
	batches []doc.Batch
	// notes tell of the rows that are left out.
	notes []error
}

// importValues takes a file of rows or of a kind's own form. If a member is named, only that changes.
func (s *Server) importValues(r *request) (any, error) {
	data, err := r.body()
	if err != nil {
		return nil, err
	}
	in, step := &importing{request: r}, &pending.Step{Import: r.Get("name")}
	in.batches, err = imports.Read(r.ctx, step.Import, bytes.NewReader(data), r.stored.Limits(), isDialogue(r.stored.Part(r.member)))
	if err == nil {
		err = in.keepOwnFile()
	}
	if err == nil {
		err = r.withDraft(func(d *pending.Draft) error {
			d.Anyway = r.Has(wayAnyway) // reading the rows may refuse a risk too
			defer func() { d.Anyway = false }()
			edits, err := in.edits(d.File)
			if err == nil {
				step.Edits, err = in.storable(edits)
			}
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	if in.notes != nil {
		step.Import, step.Warnings = "", r.explainAll(in.notes) // the file would do more than the step
	}
	record, err := r.takeStep(step)
	record.Notes, record.To = append(r.problems(in.notes), record.Notes...), nil
	return record, err
}

// storable turns the edits into those of a step. A node cannot be stored, so the bytes of
// its member are kept as they are once all nodes are in.
func (in *importing) storable(edits []doc.Edit) (stored []pending.Edit, _ error) {
	withNodes := 0
	for i, e := range edits {
		stored = append(stored, pending.Edit{Op: e.Op, Address: e.Address, Value: e.Value, Type: e.Type, Seed: e.Seed, Origin: e.Origin})
		if stored[i].IsNode = e.Node != nil; stored[i].IsNode {
			withNodes = i + 1
		}
	}
	if withNodes == 0 {
		return stored, nil
	}
	d, err := in.replay(in.steps())
	if err != nil {
		return nil, err
	}
	d.Anyway = in.Has(wayAnyway)
	if err := d.Apply(in.ctx, edits[:withNodes]); err != nil {
		return nil, err
	}
	kept := map[string]string{}
	for i, e := range stored {
		if e.IsNode && kept[e.Member] == "" {
			part, _ := d.FindPart(e.Member) // Apply has found it
			data, err := part.Bytes(in.ctx)
			if err != nil {
				return nil, err
			}
			if kept[e.Member], err = in.journal.Keep(bytes.NewReader(data), int64(len(data))); err != nil {
				return nil, err
			}
		}
		if e.IsNode {
			stored[i].Content = kept[e.Member]
		}
	}
	return stored, nil
}

// keepOwnFile leaves out the rows that name another file, and asks if they all do.
func (in *importing) keepOwnFile() error {
	var named []string
	for _, b := range in.batches {
		named = append(named, b.File)
	}
	// A name that no row has keeps Match from taking the rows of a single other file.
	pathOf, _ := mods.Match(append(named, "\x00"), "", []string{in.home})
	others := map[string]bool{}
	own := slices.DeleteFunc(slices.Clone(in.batches), func(b doc.Batch) bool {
		isOwn := b.File == "" || pathOf[b.File] != "" || in.archive.IsLoose() && len(in.batches) == 1
		if !isOwn {
			others[path.Base(b.File)] = true
		}
		return !isOwn
	})
	names := plural.Some(slices.Sorted(maps.Keys(others)))
	switch {
	case len(others) == 0:
	case len(own) > 0:
		in.batches, in.notes = own, append(in.notes, fmt.Errorf("the rows for %s were left out", names))
	case len(others) > 1:
		return fmt.Errorf("the rows are for %s, and none is for this file", names)
	case !in.Has(wayHere):
		return fault.WithOption(fmt.Errorf("the rows are for %s, and not for this file", names), wayHere, "")
	}
	return nil
}

func (in *importing) editsIn(f *doc.File) (edits []doc.Edit, _ error) {
	var refusals []error
	for _, b := range in.batches {
		found, err := b.Edits(in.ctx, f)
		edits, refusals = append(edits, found...), append(refusals, err)
	}
	return edits, imports.FirstRefusals(refusals...)
}

func (in *importing) edits(f *doc.File) (edits []doc.Edit, err error) {
	if in.member == nil {
		return in.editsIn(f)
	}
	// Rows that name no table are for the open one, so the others are hidden for a moment.
	_ = f.Atomically(func() error {
		for _, p := range f.Parts() {
			if p.Member != in.member && !f.IsAdded(p.Member) && isDialogue(p) {
				f.Remove(p.Member)
			}
		}
		edits, err = in.editsIn(f)
		return errors.New("brings them back")
	})
	namesOthers := err != nil
	if namesOthers {
		var errAll error
		if edits, errAll = in.editsIn(f); errAll != nil {
			return nil, cmp.Or(errAll, err)
		}
	}
	isOwn := map[string]bool{}
	own := slices.DeleteFunc(slices.Clone(edits), func(e doc.Edit) bool {
		if _, isKnown := isOwn[e.Member]; !isKnown {
			part, _ := f.FindPart(e.Member)
			isOwn[e.Member] = part.Member == in.member
		}
		return !isOwn[e.Member]
	})
	switch {
	case len(own) == len(edits) && (len(own) > 0 || !namesOthers):
		return own, nil
	case len(own) > 0:
		in.notes = append(in.notes, fmt.Errorf("%s for other members were left out", plural.Count(len(edits)-len(own), "row")))
		return own, nil
	}
	err = fmt.Errorf("the rows change nothing in %s, and name another member", path.Base(in.member.Name))
	if f.Original.IsPackage() {
		return nil, err
	} else if !in.Has(wayHere) {
		return nil, fault.WithOption(err, wayHere, "")
	}
	return in.editsAsLoose(f)
}

// editsAsLoose takes the rows of another member for the open one, as a loose file takes any.
func (in *importing) editsAsLoose(f *doc.File) ([]doc.Edit, error) {
	content, err := f.Open(in.member)
	if err != nil {
		return nil, err
	}
	loose, err := kinds.Loose(path.Base(in.member.Name), content, in.server.options.Reading)
	if err != nil {
		return nil, err
	}
	edits, err := in.editsIn(kinds.Open(loose, f.Options))
	for i := range edits {
		edits[i].Member = in.member.Name
	}
	in.notes = append(in.notes, errors.New("the rows named another member"))
	return edits, err
}
