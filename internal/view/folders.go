package view

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/asmod"
)

type folderRecord struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

func folderAt(path string) *folderRecord {
	if path == "" {
		return nil
	}
	name := filepath.Base(path)
	if strings.EqualFold(filepath.Base(filepath.Dir(path)), "Game") && mods.FamilyAt(path) == mods.MassEffect { // one of a trilogy
		name = filepath.Base(filepath.Join(path, "..", "..")) + " · " + name
	}
	return &folderRecord{name, path}
}

type foldersRecord struct {
	// Above leads from the top of the disk to the folder itself.
	Above []folderRecord `json:"above"`
	// Folders are those in it, and Places those to start from.
	Folders []folderRecord `json:"folders"`
	Places  []folderRecord `json:"places"`
}

// folders tells the names of the folders in a "path", and nothing of any file. The path
// defaults to a likely one for a "role".
func (s *Server) folders(r *request) (any, error) {
	home, _ := os.UserHomeDir()
	path := strings.Trim(r.Get("path"), `" `) // Explorer copies a path in quotes
	if path == "" {
		path = cmp.Or(s.likelyFolder(r), home, string(filepath.Separator))
	}
	var entries []os.DirEntry
	err := fs.ErrNotExist
	if filepath.IsAbs(path) && inputs.Named(path).IsFolder() {
		entries, err = os.ReadDir(path)
	}
	if err != nil { // the same for a file as for nothing
		return nil, notFound("there is no such folder, or it cannot be read")
	}
	var record foldersRecord
	for _, entry := range entries {
		below := filepath.Join(path, entry.Name())
		if entry.IsDir() || !entry.Type().IsRegular() && inputs.Named(below).IsFolder() {
			record.Folders = append(record.Folders, folderRecord{entry.Name(), below})
		}
	}
	slices.SortFunc(record.Folders, func(a, b folderRecord) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		record.Above = append(record.Above, folderRecord{filepath.Base(path), path})
	}
	record.Above = append(record.Above, folderRecord{path, path})
	slices.Reverse(record.Above)
	if home != "" {
		record.Places = append(record.Places, folderRecord{"Home", home})
	}
	if game := folderAt(s.settings.Game); game != nil {
		record.Places = append(record.Places, *game)
	}
	for letter := 'C'; runtime.GOOS == "windows" && letter <= 'Z'; letter++ {
		if drive := string(letter) + `:\`; inputs.Named(drive).IsFolder() {
			record.Places = append(record.Places, folderRecord{drive[:2], drive})
		}
	}
	return record, nil
}

func (s *Server) likelyFolder(r *request) string {
	role := r.Get("role")
	candidates := []string{map[string]string{wayGame: s.settings.Game, wayTypes: s.settings.Types}[role]}
	if role == wayMod || role == wayMerged {
		if mod := s.settings.mod(); mod != "" {
			candidates = append(candidates, filepath.Dir(mod))
		}
		if game, err := s.installedGame(r); err == nil && game.Family == mods.Sonic {
			candidates = append(candidates, game.ModFolder)
		}
	}
	for _, folder := range candidates {
		if inputs.Named(folder).IsFolder() {
			return folder
		}
	}
	return ""
}

// steamGames lists the games that are installed in Steam's usual places.
func (s *Server) steamGames(*request) (any, error) {
	games := []*folderRecord{}
	for _, root := range mods.SteamGames(s.options.Steam) {
		games = append(games, folderAt(root))
	}
	return games, nil
}

// choose gives the folder at a "path" a "role", or without a path takes that away. A
// mod may be the new folder "name" in it, which is made when it is first saved.
func (s *Server) choose(r *request) (any, error) {
	role, path, name := r.Get("role"), r.Get("path"), strings.TrimSpace(r.Get("name"))
	if path != "" {
		if path = resolve(path); !filepath.IsAbs(r.Get("path")) || !inputs.Named(path).IsFolder() {
			return nil, notFound("there is no such folder, or it cannot be read")
		}
		if name != "" && (membername.Escape(name) != name || !filepath.IsLocal(name) || filepath.Base(name) != name) {
			return nil, fmt.Errorf("%q is not a name that a folder can have on every system", name)
		}
		if path = resolve(filepath.Join(path, name)); path == "" {
			return nil, fmt.Errorf("%s is a link that leads nowhere", name)
		}
	}
	var listed string
	err := r.exclusively(func() (err error) {
		before := s.settings
		s.settings.Mods, s.settings.Merged = maps.Clone(before.Mods), maps.Clone(before.Merged)
		switch role {
		case wayGame:
			err = s.chooseGame(r, path)
		case wayTypes:
			s.settings.Types = path
		case wayMod:
			s.settings.Mods[s.settings.Game], err = path, s.checkNewMod(path, before.merged())
		case wayMerged:
			s.settings.Merged[s.settings.Game], err = path, s.checkNewMod(path, before.mod())
		case wayOpen:
			if path != "" && !slices.Contains(before.Opened, path) {
				s.settings.Opened = append(slices.Clip(before.Opened), path)
			}
		default:
			err = errors.New("no such folder can be chosen")
		}
		if err == nil {
			err = s.storeSettings()
		}
		if err != nil {
			refusal := errors.New(r.explain(err)) // while the folder's path can still be cut from it
			for _, way := range waysOf(err) {
				refusal = fault.WithOption(refusal, way, "")
			}
			s.settings = before
			return refusal
		}
		s.renew()
		if path != "" && (role == wayGame || role == wayOpen) {
			listed = s.listFolder(r.ctx, path)
		}
		return nil
	})
	return map[string]string{"folder": listed}, err
}

func (s *Server) chooseGame(r *request, path string) error {
	before := s.settings.Game
	if s.settings.Game = path; path != "" {
		if _, err := asmod.FindGame(r.ctx, path, nil, s.options.Reading); err != nil {
			return err
		}
	}
	if before == "" && s.settings.mod() == "" { // the mod was chosen first
		s.settings.Mods[path] = s.settings.Mods[""]
	}
	if before != "" && before != path && !slices.Contains(s.settings.Opened, before) {
		return s.unlist(func(f *file) bool { return f.source == before }, false)
	}
	return nil
}

// checkNewMod keeps a mod's files out of a folder that has another use.
func (s *Server) checkNewMod(path, other string) error {
	if path == "" {
		return nil
	}
	if path == other {
		return errors.New("the merged mod needs another folder than the mod that you work on")
	}
	if entries, _ := os.ReadDir(path); len(entries) > 0 && !mods.HasManifest(path) {
		return fmt.Errorf("%s is no mod, and not empty; give the mod a name, and it gets a folder of its own", filepath.Base(path))
	}
	_, err := s.openMod(path, "", asmod.Options{})
	return err
}

// installedGame reads the chosen game.
func (s *Server) installedGame(r *request) (*mods.Game, error) {
	if s.settings.Game == "" {
		return nil, fault.WithOption(errors.New("no game has been chosen"), wayGame, "")
	}
	return s.game.get(s.generation, func() (*mods.Game, error) {
		game, err := asmod.FindGame(r.ctx, s.settings.Game, nil, s.options.Reading)
		if err == nil && (game == nil || !game.IsInstalled()) {
			err = fault.WithOption(fmt.Errorf("%s is no installed game, so it has no list of mods", filepath.Base(s.settings.Game)), wayGame, "")
		}
		return game, err
	})
}

type sessionRecord struct {
	// Title is the last part of the first path.
	Title string `json:"title"`
	Files int    `json:"files"`
	First string `json:"first"`
	// Generation differs whenever any file may show something else.
	Generation  int           `json:"generation"`
	Game        *folderRecord `json:"game"`
	Types       *folderRecord `json:"types"`
	Mod         *folderRecord `json:"mod"`
	Merged      *folderRecord `json:"merged"`
	UploadLimit int64         `json:"uploadLimit"`
	UploadRoom  int64         `json:"uploadRoom"`
}

func (s *Server) session(*request) (any, error) {
	files, _ := s.catalog.all()
	record := sessionRecord{
		Files: len(files), Generation: s.generation, UploadLimit: s.options.UploadLimit, UploadRoom: s.scratch.roomLeft(),
		Game: folderAt(s.settings.Game), Types: folderAt(s.settings.Types), Mod: folderAt(s.settings.mod()), Merged: folderAt(s.settings.merged()),
	}
	if len(files) > 0 {
		record.First = files[0].name
	}
	if len(s.options.Paths) > 0 {
		record.Title = filepath.Base(resolve(s.options.Paths[0]))
	}
	return record, nil
}
