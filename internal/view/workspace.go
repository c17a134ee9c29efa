package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/view/pending"
)

const settingsName = "viewer.json"

// settings are the folders that the user has chosen. Their paths have no links in
// them, so one that is made later can be told.
type settings struct {
	Game  string `json:"game"`
	Types string `json:"types"`
	// Opened are further folders whose files are listed.
	Opened []string `json:"opened"`
	// Mods has the mod that is worked on, and Merged the one that a merge writes, by their game.
	Mods   map[string]string `json:"mods"`
	Merged map[string]string `json:"merged"`
}

func (s settings) mod() string    { return s.Mods[s.Game] }
func (s settings) merged() string { return s.Merged[s.Game] }

// A workspace is what gives files their meaning and their place. It changes only
// while one request has the server to itself.
type workspace struct {
	settings settings
	// given are the paths of the command line, with their links followed.
	given []string
	// companions are the caches beside the files that were given alone.
	companions []string
	// supplies are the folders of dropped caches and split files.
	supplies []string

	// generation counts the changes, after which any file may show something else.
	generation int
	// overlay returns the chosen mod, or nil.
	overlay func() *overlay
}

// An overlay is the mod whose copies are shown in place of the game's files.
type overlay struct {
	*asmod.Mod
	isLoaded map[string]bool // the game's own files, by path
}

// begin reads the settings, and lists the given paths or else what the last run had open.
func (s *Server) begin() {
	s.settings = settings{Mods: map[string]string{}, Merged: map[string]string{}}
	if data, err := os.ReadFile(filepath.Join(s.home, settingsName)); err == nil {
		var stored settings
		if err := json.Unmarshal(data, &stored); err != nil {
			s.catalog.warnings = append(s.catalog.warnings, fmt.Errorf("the folders of the last run are forgotten: %w", err))
		} else if stored.Mods != nil && stored.Merged != nil {
			s.settings = stored
		}
	}
	isGone := func(folder string) bool { return !inputs.Named(folder).IsFolder() || resolve(folder) != folder }
	for _, folder := range []*string{&s.settings.Game, &s.settings.Types} {
		if isGone(*folder) {
			*folder = ""
		}
	}
	s.settings.Opened = slices.DeleteFunc(s.settings.Opened, isGone)
	for _, argument := range s.options.Paths {
		for _, path := range inputs.Expand(s.ctx, argument) {
			s.given = append(s.given, resolve(path))
			if !inputs.Named(path).IsFolder() {
				s.companions = append(append(s.companions, path), cachesBeside(path)...)
			}
		}
	}
	s.companions = slices.Compact(slices.Sorted(slices.Values(s.companions)))
	for _, folder := range slices.Concat(s.given, s.options.Finder.Folders()) {
		if mods.FamilyAt(folder) != "" {
			s.settings.Game = resolve(folder)
			break
		}
	}
	s.renew()
	if len(s.options.Paths) > 0 {
		s.list("", s.search().Find(s.ctx, s.options.Paths))
		return
	}
	for _, folder := range append([]string{s.settings.Game}, s.settings.Opened...) {
		if folder != "" {
			s.listFolder(s.ctx, folder)
		}
	}
	for _, folder := range pending.KeptFolders(s.home) {
		s.list("Dropped earlier/", s.search().Find(s.ctx, []string{folder}))
	}
}

// cachesBeside returns the texture caches in a file's folder, but for links.
func cachesBeside(path string) (caches []string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // opening the file will tell why
	for _, entry := range entries {
		if isCache(entry.Name()) && ospath.IsFile(entry.Type()) {
			caches = append(caches, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return caches
}

func isCache(name string) bool {
	return slices.Contains([]string{".tfc", ".ntsp"}, membername.Fold(filepath.Ext(name)))
}

// renew closes all files, so that they are opened with what the workspace now has.
func (s *Server) renew() {
	s.shelf.closeAll()
	s.opener.Finder.Close()
	s.generation++
	s.opener = s.options.Opener
	if s.settings.Types != "" {
		s.opener.Types = append(slices.Clip(s.opener.Types), s.settings.Types)
	}
	s.opener.Finder = game.NewFinder(s.ctx, slices.Concat(s.supplies, s.games()), s.options.Reading)
	s.opener.Finder.Within = slices.Concat(s.reach(), s.companions)
	s.overlay = sync.OnceValue(func() *overlay {
		mod, err := s.openMod(s.settings.mod(), "", asmod.Options{})
		if err != nil {
			return nil // saving tells why
		}
		o := &overlay{mod, map[string]bool{}}
		for _, e := range mod.Game.Originals.Entries() {
			o.isLoaded[ospath.Absolute(e.Path)] = true
		}
		return o
	})
}

// games returns the chosen one, and those of the command line.
func (s *Server) games() []string {
	games := s.options.Finder.Folders()
	if s.settings.Game != "" && !slices.ContainsFunc(games, func(game string) bool { return resolve(game) == s.settings.Game }) {
		games = slices.Insert(slices.Clip(games), 0, s.settings.Game)
	}
	return games
}

// openMod opens a mod for the chosen game or, without one, for that of a file.
func (s *Server) openMod(folder, file string, o asmod.Options) (_ *asmod.Mod, err error) {
	if err := checkOutput(folder, wayMod); err != nil {
		return nil, err
	}
	if len(s.given) > 0 {
		file = cmp.Or(file, s.given[0])
	}
	o.Reading = s.options.Reading
	if input := cmp.Or(s.settings.Game, file); input != "" {
		if o.Game, err = asmod.FindGame(s.ctx, input, s.games(), o.Reading); err != nil {
			return nil, err
		}
	}
	return asmod.Open(s.ctx, folder, o)
}

func (s *Server) storeSettings() error {
	data, err := json.MarshalIndent(s.settings, "", "  ")
	if err != nil {
		return err
	}
	return pending.WriteOwn(s.home, settingsName, bytes.NewReader(data), int64(len(data)))
}
