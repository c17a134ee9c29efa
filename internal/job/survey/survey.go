// Package survey finds the games and mods among a command's paths, and tells what
// they are and what would keep them from loading.
package survey

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/mods"
)

// A Subject is a game or a mod.
type Subject struct {
	// Argument is the path that it was found by.
	Argument string
	// Mod is nil for a game. Game may be nil for a mod.
	Mod  *mods.Mod
	Game *mods.Game
	// Others are the game's installed mods, and for a mod also those named with it.
	Others []*mods.Mod
	// Err is set if the game, or its list of mods, cannot be read.
	Err error
}

// Find returns the subjects of the paths that are a game, a mod or a folder of mods.
// A mod's game is the one that it lies in, or else the first installed one of games.
func Find(ctx context.Context, paths, games []string, reading decompress.Options) (subjects []Subject) {
	o := mods.Options{Reading: reading}
	var roots []string
	byRoot := map[string][]Subject{}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			continue
		}
		if mods.FamilyAt(path) != "" {
			subjects = append(subjects, gameAt(ctx, path, o))
			continue
		}
		for _, dir := range modsAt(path) {
			root := rootFor(dir, games)
			if byRoot[root] == nil {
				roots = append(roots, root)
			}
			byRoot[root] = append(byRoot[root], Subject{Argument: path, Mod: &mods.Mod{Path: dir}})
		}
	}
	for _, root := range roots {
		subjects = append(subjects, readMods(ctx, root, byRoot[root], o)...)
	}
	return subjects
}

func gameAt(ctx context.Context, root string, o mods.Options) Subject {
	s := Subject{Argument: root}
	if s.Game, s.Err = mods.ReadGame(ctx, root, o); s.Err == nil {
		s.Others, s.Err = s.Game.Mods(ctx, o)
	}
	return s
}

// modsAt returns dir if it is a mod, or else the mods in it. BioWare's own DLC is none.
func modsAt(dir string) (found []string) {
	isMod := func(dir string) bool {
		return mods.IsMod(dir) && !mods.IsOfficial("", filepath.Base(ospath.Absolute(dir)))
	}
	if filepath.Base(dir) != "DLC" && isMod(dir) {
		return []string{dir}
	}
	entries, _ := os.ReadDir(dir) // the walk for files reports that
	for _, entry := range entries {
		if inner := filepath.Join(dir, entry.Name()); entry.IsDir() && isMod(inner) {
			found = append(found, inner)
		}
	}
	return found
}

func rootFor(mod string, games []string) string {
	if root := mods.RootAround(mod); root != "" {
		return root
	}
	family := mods.MassEffect
	if _, isSonic := mods.Find(mod, mods.SonicManifest); isSonic {
		family = mods.Sonic
	}
	if i := slices.IndexFunc(games, func(game string) bool { return mods.FamilyAt(game) == family }); i >= 0 {
		return games[i]
	}
	return ""
}

// readMods fills in subjects that have only the paths of their mods.
func readMods(ctx context.Context, root string, subjects []Subject, o mods.Options) []Subject {
	var game Subject
	if root != "" {
		game = gameAt(ctx, root, o) // a mod is still worth a look if its game is broken
	}
	var dirs []string
	for _, s := range subjects {
		dirs = append(dirs, s.Mod.Path)
	}
	read, _ := mods.ReadMods(ctx, game.Game, dirs, o) // each has its own error
	others := slices.Clone(read)
	for _, installed := range game.Others {
		if !slices.ContainsFunc(dirs, func(dir string) bool { return ospath.Absolute(dir) == ospath.Absolute(installed.Path) }) {
			others = append(others, installed)
		}
	}
	for i := range subjects {
		subjects[i].Mod, subjects[i].Game, subjects[i].Others = read[i], game.Game, others
	}
	return subjects
}

// A Verdict is what would keep a mod from loading, or a game from loading its mods.
type Verdict struct {
	Path     string
	Problems decompress.Report
}

// Check returns the verdict on a mod, or those on a game and each of its enabled mods.
func (s Subject) Check() []Verdict {
	switch {
	case s.Mod != nil:
		return []Verdict{{s.Mod.Path, mods.Check(s.Game, s.Mod, s.Others)}}
	case s.Err != nil:
		return []Verdict{{s.Argument, decompress.Report{{Err: s.Err}}}}
	}
	var verdicts []Verdict
	if len(s.Game.Problems) > 0 {
		verdicts = append(verdicts, Verdict{s.Argument, s.Game.Problems})
	}
	for _, m := range s.Others {
		if m.IsDisabled {
			continue
		}
		problems := mods.Check(s.Game, m, s.Others)
		// Without a mount file, the folder may be what is left of a mod that was removed.
		for i := 0; m.Manifest == "" && i < len(problems); i++ {
			problems[i].Warning = true
		}
		verdicts = append(verdicts, Verdict{m.Path, problems})
	}
	return verdicts
}
