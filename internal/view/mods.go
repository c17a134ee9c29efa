package view

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/wtf8"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/merge"
	"example.com/kdump/internal/job/runner"
)

type modRecord struct {
	// Key is the name of its folder.
	Key     string `json:"key"`
	Title   string `json:"title"`
	Version string `json:"version"`
	Author  string `json:"author"`
	// Place counts from 1 for the mod that wins over all. It is 0 for one that is not enabled.
	Place    int      `json:"place"`
	Files    []string `json:"files"`
	IsMerged bool     `json:"isMerged"`
	IsOwn    bool     `json:"isOwn"`
	Notes    []string `json:"notes"`
}

// installedMods returns the game's mods in their order, and then the chosen one if it is not among them.
func (s *Server) installedMods(r *request) (*mods.Game, []*mods.Mod, error) {
	game, err := s.installedGame(r)
	if err != nil {
		return nil, nil, err
	}
	options := mods.Options{Reading: s.options.Reading}
	if game, err = mods.ReadGame(r.ctx, game.Root, options); err != nil { // a manager may have changed the list
		return nil, nil, err
	}
	installed, err := game.Mods(r.ctx, options)
	for _, m := range installed {
		if err := s.mayReadAll(m.Path, resolve(game.ModFolder)); err != nil {
			*m = mods.Mod{Path: m.Path, Title: filepath.Base(m.Path), IsDisabled: m.IsDisabled, Err: err}
		}
	}
	if own := s.settings.mod(); mods.HasManifest(own) && own != "" && s.mayReadAll(own) == nil && !slices.ContainsFunc(installed, s.isOwn) {
		read, _ := mods.ReadMods(r.ctx, game, []string{own}, options) // it has its own Err
		read[0].IsDisabled, installed = true, append(installed, read[0])
	}
	return game, installed, err
}

func (s *Server) isOwn(m *mods.Mod) bool { return ospath.Absolute(m.Path) == s.settings.mod() }

func (s *Server) mods(r *request) (any, error) {
	_, installed, err := s.installedMods(r)
	records, enabled := []modRecord{}, 0
	for _, m := range installed {
		record := modRecord{
			Key: filepath.Base(m.Path), Title: m.Title, Version: m.Version, Author: m.Author, IsMerged: m.IsMerged, IsOwn: s.isOwn(m),
			Notes: r.explainAll(append([]error{m.Err}, m.Notes()...)),
		}
		if !m.IsDisabled {
			enabled++
			record.Place = enabled
		}
		for _, e := range m.Files.Entries() {
			record.Files = append(record.Files, e.GameName)
		}
		records = append(records, record)
	}
	return records, err
}

type mergeRecord struct {
	// Shared are the files that several mods have.
	Shared    []sharedRecord   `json:"shared"`
	Conflicts []conflictRecord `json:"conflicts"`
	Notes     []problem        `json:"notes"`
	// Saved is set if the merged mod was written.
	Saved *savedRecord `json:"saved"`
}

type sharedRecord struct {
	Name string `json:"name"`
	// Mods change it, and the game loads the copy of Loaded.
	Mods   []string `json:"mods"`
	Loaded string   `json:"loaded"`
}

type conflictRecord struct {
	Key    string   `json:"key"`
	Name   string   `json:"name"`
	Where  string   `json:"where"`
	Why    string   `json:"why"`
	Mods   []string `json:"mods"`
	Values []string `json:"values"`
}

func keyOfConflict(c merge.Conflict) string {
	return fmt.Sprintf("%.10x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", c.Name, c.Where, c.Mods, c.Values)))
}

func modKeys(paths ...string) (keys []string) {
	for _, path := range paths {
		keys = append(keys, strings.TrimSuffix(filepath.Base(path), "."))
	}
	return keys
}

// conflicts tries the merge of the enabled mods, and writes nothing.
func (s *Server) conflicts(r *request) (any, error) {
	return s.runMerge(r, &merge.Job{DryRun: true})
}

// saveMerge writes the merged mod. The body has the winning mod of each conflict, by their keys.
func (s *Server) saveMerge(r *request) (reply any, _ error) {
	var winners map[string]string
	body, err := r.body()
	if err = cmp.Or(err, json.Unmarshal(body, &winners)); err != nil {
		return nil, err
	}
	job := &merge.Job{Force: r.Has(wayAnyway), Anyway: r.Has(wayAnyway), Pick: func(c merge.Conflict) string {
		if i := slices.Index(modKeys(c.Mods...), winners[keyOfConflict(c)]); i >= 0 {
			return c.Mods[i]
		}
		return ""
	}}
	err = r.exclusively(func() (err error) {
		job.Output = s.settings.merged()
		if err := checkOutput(job.Output, wayMerged); err != nil {
			return err
		}
		s.shelf.closeAll() // Windows replaces no open file
		defer s.renew()
		reply, err = s.runMerge(r, job)
		return err
	})
	return reply, err
}

func (s *Server) runMerge(r *request, job *merge.Job) (any, error) {
	game, installed, err := s.installedMods(r)
	if err != nil {
		return nil, err
	}
	record := new(mergeRecord)
	installed = slices.DeleteFunc(installed, func(m *mods.Mod) bool { return m.IsDisabled || m.IsMerged })
	for _, m := range installed {
		if m.Err != nil {
			return nil, m.Err
		}
	}
	if len(installed) < 2 && job.DryRun {
		return record, nil
	}
	if err := s.mayReadAll(game.Root, resolve(game.ModFolder), game.Root); err != nil {
		return nil, err
	}
	var notes notebook
	job.Base, job.Opener = game.Root, s.opener
	job.Runner = runner.Runner{Options: s.options.Reading, Report: func(p decompress.Problem) { notes.add(p.Err) }}
	job.Written = func(result merge.Result) {
		record.Shared = append(record.Shared, sharedRecord{s.hide(result.Output), modKeys(result.Mods...), modKeys(result.Loaded)[0]})
	}
	job.Conflicting = func(c merge.Conflict) {
		conflict := conflictRecord{Key: keyOfConflict(c), Name: c.Name, Where: wtf8.Valid(c.Where), Why: s.hide(c.Why), Mods: modKeys(c.Mods...)}
		for _, value := range c.Values {
			conflict.Values = append(conflict.Values, *excerpt(&value))
		}
		record.Conflicts = append(record.Conflicts, conflict)
	}
	summary, err := job.Run(r.ctx)
	if err == nil && summary.Failed > 0 && !job.DryRun {
		err = errors.Join(append([]error{errors.New("the merged mod is not complete")}, notes.notes...)...)
	}
	if record.Notes = r.problems(notes.notes); summary.Mod != nil {
		record.Saved = &savedRecord{Title: summary.Mod.Title, Files: summary.Written, Install: howToInstall(*summary.Mod)}
	}
	return record, err
}
