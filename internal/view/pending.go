package view

import (
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/kdump/internal/content/doc"
)

// A step is what the user did at once: an edit, or the many of an import.
type step struct {
	id    int64
	edits []doc.Edit
	// changes are what it did when it was taken.
	changes  []doc.Change
	warnings []error
}

// pending is the changes to one file, in their order. It is replaced and never changed, and nil has none.
type pending struct{ steps []*step }

var lastStepID atomic.Int64

func (p *pending) list() []*step {
	if p == nil {
		return nil
	}
	return p.steps
}

// revisionOf returns the ids of the steps that change a member.
func (p *pending) revisionOf(member string) (ids []int64) {
	for _, s := range p.list() {
		if slices.ContainsFunc(s.changes, func(c doc.Change) bool { return c.Member == member }) {
			ids = append(ids, s.id)
		}
	}
	return ids
}

// placesIn returns the paths that are changed in a member.
func (p *pending) placesIn(member string) map[doc.Path]bool {
	places := map[doc.Path]bool{}
	for _, s := range p.list() {
		for _, c := range s.changes {
			places[c.Path] = places[c.Path] || c.Member == member
		}
	}
	return places
}

// replay makes steps on the file as it is stored.
func (r *request) replay(steps []*step, warn func(error)) (*doc.File, error) {
	var edits []doc.Edit
	for _, s := range steps {
		edits = append(edits, s.edits...)
	}
	f := r.server.options.Open(r.archive, warn)
	err := f.Apply(r.ctx, edits)
	f.Warnings = nil
	return f, err
}

// withDraft lends out the file with its pending changes.
func (r *request) withDraft(use func(*doc.File) error) error {
	r.draftLock.Lock()
	defer r.draftLock.Unlock()
	if p := r.pending.Load(); r.draft == nil || r.draftOf != p {
		f, err := r.replay(p.list(), nil)
		if err != nil {
			return fmt.Errorf("a pending change no longer fits the file; undo it: %w", err)
		}
		r.draft, r.draftOf = f, p
	}
	return use(r.draft)
}

// push adds a step after the others, unless it is refused or does nothing.
func (r *request) push(next *step) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	steps := append(slices.Clip(r.pending.Load().list()), next)
	after, err := r.replay(steps, func(err error) { next.warnings = append(next.warnings, err) })
	if err != nil {
		return err
	}
	err = r.withDraft(func(before *doc.File) (err error) {
		next.changes, err = after.ChangesSince(r.ctx, before)
		return err
	})
	if err == nil && len(next.changes) > 0 {
		next.id = lastStepID.Add(1)
		r.keep(steps, after)
	}
	return err
}

// remove takes back the step with an id, unless a later one needs it.
func (r *request) remove(id int64) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	steps := slices.DeleteFunc(slices.Clone(r.pending.Load().list()), func(s *step) bool { return s.id == id })
	f, err := r.replay(steps, nil)
	if err == nil {
		r.keep(steps, f)
	}
	return err
}

func (r *request) keep(steps []*step, f *doc.File) {
	var next *pending
	if len(steps) > 0 {
		next = &pending{steps}
	}
	r.draftLock.Lock()
	defer r.draftLock.Unlock()
	r.pending.Store(next)
	r.draft, r.draftOf = f, next
}
