package view

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/view/pending"
	"example.com/kdump/internal/write"
)

type savedRecord struct {
	Title string `json:"title"`
	Files int    `json:"files"`
	// Install says what is left to do in the mod manager.
	Install string    `json:"install"`
	Notes   []problem `json:"notes"`
}

// A notebook gathers the warnings of a job that has several goroutines.
type notebook struct {
	mu    sync.Mutex
	notes []error
}

func (n *notebook) add(err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.notes = append(n.notes, err)
}

// saveMod writes every file that has pending changes into the chosen mod. It goes on
// if the page is closed meanwhile.
func (s *Server) saveMod(r *request) (any, error) {
	var record savedRecord
	var warnings notebook
	err := r.exclusively(func() error {
		s.shelf.closeAll() // Windows replaces no open file
		changed, err := s.openChanged(r)
		defer s.renew()
		if err != nil {
			return err
		}
		mod, err := s.openMod(s.settings.mod(), changed[0].home, asmod.Options{Anyway: r.Has(wayAnyway), Warn: warnings.add})
		if err != nil {
			return err
		}
		if record.Files, err = s.saveInto(mod, changed); record.Files == 0 {
			return err
		}
		summary, errFinish := mod.Finish(s.ctx) // what was written must be installable
		record.Title, record.Install = summary.Title, howToInstall(summary)
		return errors.Join(err, errFinish)
	})
	record.Notes = r.problems(warnings.notes)
	return record, err
}

// openChanged returns a request for each file that has pending changes. They stay open until the shelf is cleared.
func (s *Server) openChanged(r *request) (changed []*request, _ error) {
	files, _ := s.catalog.all()
	for _, f := range files {
		if len(f.history.Load().Steps) == 0 {
			continue
		}
		own := *r
		var err error
		if own.opened, err = s.open(f); err != nil {
			return nil, err
		}
		if err = own.unreadable; err == nil && own.isStale(f.history.Load()) {
			err = errStale
		}
		if err == nil {
			_, err = own.currentDraft()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		changed = append(changed, &own)
	}
	if len(changed) == 0 {
		return nil, errors.New("there are no changes to save")
	}
	return changed, nil
}

func (s *Server) saveInto(mod *asmod.Mod, changed []*request) (saved int, _ error) {
	files := make([]asmod.File, len(changed))
	for i, r := range changed {
		files[i] = asmod.FileOf(r.home, r.archive)
		if own := mod.Copy(files[i]); own != "" && own != r.archive.Options().Name && !r.Has(wayAnyway) {
			return 0, fault.With(fmt.Errorf("%s: the mod has its own copy of this file, whose changes would be lost", r.name), fault.Anyway)
		}
	}
	chosen, err := mod.Choose(files)
	if err != nil && s.settings.Game == "" {
		err = fault.WithOption(err, wayGame, "")
	}
	if err != nil {
		return 0, err
	}
	var failures []error
	for _, i := range chosen {
		r := changed[i]
		release := func(path string) {
			r.handle.Close()
			s.opener.Finder.Release(path)
		}
		_, err := mod.Save(s.ctx, r.draft.Draft, r.home, write.Options{Force: r.Has(wayAnyway), Read: r.read, Warn: mod.Warn}, release)
		if err == nil {
			saved++
			s.redoable.forget(r.file)
			err = r.amend(func(h *pending.History) { *h = *h.SavedTo(mod.Folder.Dir) })
		}
		failures = append(failures, err)
	}
	return saved, errors.Join(failures...)
}

func howToInstall(s asmod.Summary) string {
	how := "Enable it in HedgeModManager, at the top of the list"
	switch {
	case s.GoesLast:
		how = "Enable it in HedgeModManager, at the bottom of the list"
	case s.Family == mods.MassEffect:
		how = "Import its folder into ME3Tweaks Mod Manager, and apply it"
	}
	if root := mods.RootAround(s.Dir); s.Family == mods.Sonic && (root == "" || !mods.IsAmongSonicMods(root, s.Dir)) {
		how += ", once its folder is among the manager's mods"
	}
	if s.ReplacesGameFiles {
		how += " after the other mods, since it replaces files of the game itself"
	}
	return fmt.Sprintf("It is a mod for %s. %s.", cmp.Or(s.Game, string(s.Family)), how)
}
