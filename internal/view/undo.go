package view

import (
	"errors"
	"slices"
	"sync"

	"example.com/kdump/internal/view/pending"
)

// An undone is a file's history as it was before an undo.
type undone struct {
	file   *file
	before *pending.History
}

// redoable has what was undone, the latest last.
type redoable struct {
	mu    sync.Mutex
	stack []undone
}

func (s *redoable) push(u undone) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stack = append(s.stack, u)
}

func (s *redoable) pop() (u undone) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.stack) - 1; last >= 0 {
		u, s.stack = s.stack[last], s.stack[:last]
	}
	return u
}

func (s *redoable) isEmpty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.stack) == 0
}

// forget is for a file that has got a new step, which a redo would drop.
func (s *redoable) forget(f *file) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stack = slices.DeleteFunc(s.stack, func(u undone) bool { return u.file == f })
}

// undo takes back the step of an "id" or one "row" of it or, without an id, all of a
// file's steps. That and the last step need no file that they still fit.
func (s *Server) undo(r *request) (any, error) {
	f, err := s.catalog.named(r.Get("file"))
	if err != nil {
		return nil, err
	}
	id, row := r.number("id"), pending.WholeStep
	if r.Has("row") {
		row = r.small("row")
	}
	before := f.history.Load()
	last := len(before.Steps) - 1
	if !r.Has("id") || row == pending.WholeStep && last >= 0 && before.Steps[last].ID == id {
		err = f.amend(func(h *pending.History) {
			*h = *h.With(slices.DeleteFunc(slices.Clone(h.Steps), func(s *pending.Step) bool { return s.ID == id || !r.Has("id") }))
		})
	} else {
		_, err = s.withArchive(func(r *request) (_ any, err error) {
			before, err = r.rewrite(func(h *pending.History) ([]*pending.Step, error) {
				if r.isStale(h) {
					return nil, errStale
				}
				return pending.Without(h.Steps, id, row)
			})
			return nil, err
		})(r)
	}
	if err == nil && last >= 0 {
		s.redoable.push(undone{f, before})
	}
	return struct{}{}, err
}

// redo reverses the last undo. If the file has changed meanwhile, its steps come back set aside.
func (s *Server) redo(*request) (any, error) {
	u := s.redoable.pop()
	if u.file == nil {
		return nil, errors.New("there is nothing to redo")
	}
	return place{File: u.file.name}, u.file.amend(func(h *pending.History) { *h = *u.before })
}

// reapply makes the steps that were set aside on the file as it now is.
func (s *Server) reapply(r *request) (any, error) {
	_, err := r.rewrite(func(h *pending.History) ([]*pending.Step, error) { return h.Steps, nil })
	return struct{}{}, err
}
