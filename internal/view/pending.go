package view

import (
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/kdump/internal/job/edit"
	"example.com/kdump/internal/write/draft"
)

// pending is the changes to one file. It is replaced and never changed, and nil has none.
type pending struct {
	steps    []*edit.Step
	outcomes map[*edit.Step]*edit.Outcome
	ids      map[*edit.Step]int64
}

var lastStepID atomic.Int64

func (p *pending) list() []*edit.Step {
	if p == nil {
		return nil
	}
	return p.steps
}

// revisionOf returns the ids of the steps that change a member.
func (p *pending) revisionOf(member string) (ids []int64) {
	for _, step := range p.list() {
		if slices.ContainsFunc(p.outcomes[step].Changes, func(c edit.Change) bool { return c.Member == member }) {
			ids = append(ids, p.ids[step])
		}
	}
	return ids
}

// placesIn returns the keys and properties that are changed in a member.
func (p *pending) placesIn(member string) map[string]bool {
	places := map[string]bool{}
	for _, step := range p.list() {
		for _, c := range p.outcomes[step].Changes {
			places[c.Where] = places[c.Where] || c.Member == member
		}
	}
	return places
}

// withDraft lends out the file with its pending changes.
func (r *request) withDraft(use func(*draft.Draft) error) error {
	r.draftLock.Lock()
	defer r.draftLock.Unlock()
	if p := r.pending.Load(); r.draft == nil || r.draftOf != p {
		d, _, err := edit.Replay(r.ctx, r.input, r.archive, r.game, p.list())
		if err != nil {
			return fmt.Errorf("a pending change no longer fits the file; undo it: %w", err)
		}
		r.draft, r.draftOf = d, p
	}
	return use(r.draft)
}

// revise makes other steps the pending ones, unless one of them is refused. It drops those that do nothing.
func (r *request) revise(change func([]*edit.Step) []*edit.Step) (map[*edit.Step]*edit.Outcome, error) {
	r.editing.Lock()
	defer r.editing.Unlock()
	old := r.pending.Load()
	steps := change(old.list())
	d, outcomes, err := edit.Replay(r.ctx, r.input, r.archive, r.game, steps)
	if err != nil {
		return nil, err
	}
	var next *pending
	for _, step := range steps {
		if len(outcomes[step].Changes) == 0 {
			continue
		}
		if next == nil {
			next = &pending{outcomes: outcomes, ids: map[*edit.Step]int64{}}
		}
		next.steps, next.ids[step] = append(next.steps, step), lastStepID.Add(1)
		if slices.Contains(old.list(), step) {
			next.ids[step] = old.ids[step]
		}
	}
	r.draftLock.Lock()
	defer r.draftLock.Unlock()
	r.pending.Store(next)
	r.draft, r.draftOf = d, next
	return outcomes, nil
}
