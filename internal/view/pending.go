package view

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write/draft"
)

var errStale = fault.WithOption(errors.New("the file has changed since its pending changes were made, so they are set aside"), wayChanges, "")

// isStale reports whether the file is no longer the one that a history's steps were made on.
func (o *opened) isStale(h *pending.History) bool {
	if len(h.Steps) == 0 {
		return false
	}
	stamp, _ := o.stamp()
	return stamp != h.Base
}

// steps returns the pending changes that are in force.
func (o *opened) steps() []*pending.Step {
	if h := o.history.Load(); !o.isStale(h) {
		return h.Steps
	}
	return nil
}

// revisions is [pending.Revisions] of the steps.
func (o *opened) revisions() map[string]int64 {
	revisions, _ := o.revisionsOf.get(o.history.Load(), func() (map[string]int64, error) { return pending.Revisions(o.steps()), nil })
	return revisions
}

// replay makes steps on the file as it is stored.
func (r *request) replay(steps []*pending.Step) (*pending.Draft, error) {
	s, options := r.server, r.stored.Options
	options.Struct = cmp.Or(r.history.Load().Struct, options.Struct)
	d := &pending.Draft{File: kinds.Open(r.archive, options), Journal: r.journal}
	d.Donor = func(e pending.Edit, content draft.Content) (*doc.File, error) {
		reading := s.options.Reading
		if reading.Name = e.Origin.File; e.IsFromMember {
			reading.Name = path.Base(e.Member)
			reading.IsLoose = func(string, []byte) bool { return true }
		}
		archive, err := reading.NewReader(content, content.Size())
		if err != nil {
			return nil, err
		}
		return s.opener.Open(archive, nil), nil
	}
	return d, d.Replay(s.ctx, steps)
}

// withDraft lends out the file with its pending changes.
func (r *request) withDraft(use func(*pending.Draft) error) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	d, err := r.currentDraft()
	if err != nil {
		return err
	}
	return use(d)
}

// currentDraft is called with the file's lock held.
func (r *request) currentDraft() (*pending.Draft, error) {
	if h := r.history.Load(); r.draft == nil || r.draftOf != h {
		d, err := r.replay(r.steps())
		if err != nil {
			return nil, fault.WithOption(fmt.Errorf("a pending change can no longer be made: %w", err), wayChanges, "")
		}
		r.draft, r.draftOf = d, h
	}
	return r.draft, nil
}

// push adds a step after the others, unless it is refused or does nothing.
func (r *request) push(next *pending.Step) (isChange bool, warnings []error, err error) {
	r.editing.Lock()
	defer r.editing.Unlock()
	h := r.latest()
	if r.isStale(h) {
		return false, nil, errStale
	}
	d, err := r.currentDraft()
	if err != nil {
		return false, nil, err
	}
	r.draft = nil // a step that fails may leave it half changed
	d.Warnings = func(err error) { warnings = append(warnings, err) }
	d.Notes = func(note string) { next.Notes = append(next.Notes, r.server.hide(note)) }
	isChange, err = d.Add(r.server.ctx, next)
	d.Warnings, d.Notes = nil, nil
	if err != nil || !isChange {
		return false, warnings, err
	}
	next.Warnings = append(next.Warnings, r.explainAll(warnings)...)
	if err := r.keepDropped(); err != nil {
		return false, nil, err
	}
	r.server.redoable.forget(r.file)
	return true, warnings, r.keep(h.With(append(slices.Clip(h.Steps), next)), d)
}

// keepDropped lets a dropped file last as long as its changes.
func (r *request) keepDropped() error {
	if r.server.options.Settings == "" || !r.input.IsOnDisk() || !strings.HasPrefix(r.input.Path, r.server.scratch.path()) {
		return nil
	}
	errs := []error{r.journal.KeepFile(r.input.Path, r.input.Relative)}
	for _, split := range folder.SplitFiles(r.input.Path) {
		errs = append(errs, r.journal.KeepFile(split, path.Join(path.Dir(r.input.Relative), filepath.Base(split))))
	}
	return errors.Join(errs...)
}

// rewrite gives the file other steps, if they can all be made. It returns those that it had.
func (r *request) rewrite(change func(*pending.History) ([]*pending.Step, error)) (before *pending.History, _ error) {
	r.editing.Lock()
	defer r.editing.Unlock()
	before = r.latest()
	steps, err := change(before)
	if err != nil {
		return nil, err
	}
	d, err := r.replay(steps)
	if err != nil {
		return nil, err
	}
	return before, r.keep(before.With(steps), d)
}

// keep makes a new history the file's, along with its draft.
func (r *request) keep(h *pending.History, d *pending.Draft) (err error) {
	if h.Base, err = r.stamp(); err == nil {
		err = r.store(h)
	}
	if err == nil {
		r.draft, r.draftOf = d, h
	}
	return err
}

// latest returns the history with what another run of the viewer has done to it. The file's lock is held.
func (f *file) latest() *pending.History {
	if !f.journal.IsCurrent() {
		if h, err := f.journal.Load(); err == nil {
			f.history.Store(h)
		}
	}
	return f.history.Load()
}

// store is called with the file's lock held.
func (f *file) store(h *pending.History) error {
	err := f.journal.Store(h)
	if err == nil {
		f.history.Store(h)
	}
	return err
}

// amend changes what a history says besides its steps, or drops them all.
func (f *file) amend(change func(*pending.History)) error {
	f.editing.Lock()
	defer f.editing.Unlock()
	h := *f.latest()
	change(&h)
	return f.store(&h)
}
