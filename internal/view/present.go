package view

import (
	"os"
	"path"
	"path/filepath"

	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write"
)

// withPresent is for work on bytes, which no draft has. It is used within withFile. If the
// file has pending changes, the request goes on with a temporary copy that has them.
func (s *Server) withPresent(answer answerer) answerer {
	return func(r *request) (any, error) {
		if r.archive == nil || len(r.steps()) == 0 {
			return answer(r)
		}
		snapshot, err := r.snapshotNow()
		if err != nil {
			return nil, err
		}
		o, err := s.open(snapshot)
		if err != nil {
			return nil, err
		}
		defer s.shelf.release(o)
		present := *r
		if present.opened = o; r.member != nil {
			if present.member, err = present.findMember(r.member.Name); err != nil {
				return nil, err
			}
		}
		return answer(&present)
	}
}

// snapshotNow writes the file with its pending changes, unless that has been done.
func (r *request) snapshotNow() (*file, error) {
	var snapshot *file
	err := r.withDraft(func(d *pending.Draft) error {
		if snapshot = r.snapshot; snapshot != nil && r.snapshotAt == r.draftOf {
			return nil
		}
		folder, err := r.server.scratch.folder("Changed")
		if err != nil {
			return err
		}
		output := filepath.Join(folder, path.Base(r.input.Relative))
		if _, err := write.Save(r.ctx, d.Draft, output, write.Options{}); err != nil {
			return err
		}
		if r.snapshot != nil {
			os.RemoveAll(filepath.Dir(r.snapshot.input.Path)) // if it is still open on Windows, it goes at the end
		}
		snapshot = &file{name: r.name, input: inputs.Named(output), home: r.home, isSnapshot: true}
		snapshot.input.Relative = r.input.Relative
		snapshot.history.Store(&pending.History{Struct: r.draftOf.Struct})
		r.snapshot, r.snapshotAt = snapshot, r.draftOf
		return nil
	})
	return snapshot, err
}

// shownInput is the file as the page shows it, for a job that opens it itself: the mod's copy, if there is one.
func (r *request) shownInput() inputs.Input {
	in := r.input
	if own := r.inMod.Load(); own != nil {
		in = inputs.Named(*own)
		in.Relative = r.input.Relative
	}
	return in
}
