package mods

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
)

// The names of manifests.
const (
	SonicManifest      = "mod.ini"
	MassEffectManifest = "moddesc.ini"
	// MergeRecord marks a mod that merge wrote. It lies in a Sonic mod's folder, or
	// in the DLC folder, so that it is installed with the mod.
	MergeRecord = "kdump-merge.json"
)

// Options say how folders are read.
type Options struct {
	Reading decompress.Options
	// Skip, if set, returns the test of which files and subfolders of dir to leave out.
	Skip func(dir string) func(name string) bool
}

func (o Options) skipIn(dir string) func(string) bool {
	if o.Skip == nil {
		return func(string) bool { return false }
	}
	return o.Skip(dir)
}

// A Mod is a folder whose files are laid over a game's.
type Mod struct {
	// Path is the folder, and Manifest the path of what describes it. A plain
	// folder has no manifest and no family.
	Path, Manifest string
	Family         Family
	// Game is empty if the mod does not tell.
	Game                   string
	Title, Version, Author string
	// Files are those that the game would load, with the options that are chosen.
	Files Map
	// Includes are a Sonic mod's folders and their alternatives.
	Includes []Include
	// DLC are the folders that a Mass Effect mod installs, and Alternates its options.
	DLC        []*DLC
	Alternates []Alternate
	// Requires names the mods or DLC folders that it needs.
	Requires []string
	// Uncompared is what the mod does to a game beyond its Files.
	Uncompared []Uncompared
	// IsDisabled is set for an installed mod that the game does not load.
	IsDisabled bool
	// IsMerged is set for what merge wrote.
	IsMerged bool
	// Err is set if the mod cannot be understood. Its Files are then incomplete.
	Err error
	// Problems are those that reading came across. Check finds more.
	Problems decompress.Report
	// Missing is the one of them that tells of a DLC folder which the mod lacks, or nil.
	Missing error
	// Listing has all that the folder holds.
	Listing

	moddesc *INI
}

// Uncompared is a part of a mod that cannot be compared or merged.
type Uncompared struct {
	// What says what they are, such as "code".
	What  string
	Files []string
}

func (u Uncompared) String() string { return u.What + ": " + plural.Some(u.Files) }

// Priority is the highest of the mod's DLC folders, or 0.
func (m *Mod) Priority() (highest int) {
	for _, dlc := range m.DLC {
		highest = max(highest, dlc.Priority)
	}
	return highest
}

// Notes name what a comparison of the mod's Files leaves out: what the game would
// not load, and what is not in files.
func (m *Mod) Notes() (notes []error) {
	for _, p := range m.Problems {
		notes = append(notes, p.Err)
	}
	for _, u := range m.Uncompared {
		notes = append(notes, fmt.Errorf("%s: not compared: %s", m.Path, u))
	}
	return notes
}

func (m *Mod) fail(err error) { m.Problems = append(m.Problems, decompress.Problem{Err: err}) }

func (m *Mod) warn(err error) {
	m.Problems = append(m.Problems, decompress.Problem{Err: err, Warning: true})
}

func (m *Mod) leaveUncompared(what string, files ...string) {
	if len(files) > 0 {
		m.Uncompared = append(m.Uncompared, Uncompared{what, files})
	}
}

// under returns the entries within a folder of the mod, by their paths from there.
func (l *Listing) under(folder string) func(yield func(string, *Entry) bool) {
	return func(yield func(string, *Entry) bool) {
		for _, e := range l.Entries {
			if rest, isBelow := below(e.Name, folder); isBelow && !yield(rest, e) {
				return
			}
		}
	}
}

// at returns the entry with a path, or nil.
func (l *Listing) at(name string) *Entry {
	name = fold(name)
	if i := slices.IndexFunc(l.Entries, func(e *Entry) bool { return fold(e.Name) == name }); i >= 0 {
		return l.Entries[i]
	}
	return nil
}

// HasManifest reports whether a folder has what a mod manager installs a mod by.
func HasManifest(dir string) bool { return has(dir, SonicManifest) || has(dir, MassEffectManifest) }

// IsMod reports whether a folder has a manifest, or is or holds a DLC folder with its mount file.
func IsMod(dir string) bool { return HasManifest(dir) || len(dlcFoldersIn(dir)) > 0 }

// ReadMods reads folders as mods of a game, which may be nil. They are read together,
// since what one installs can depend on the others. It returns the mods even if some
// have an Err, and joins those.
func ReadMods(ctx context.Context, game *Game, dirs []string, o Options) (read []*Mod, _ error) {
	game = cmp.Or(game, new(Game))
	var errs []error
	for _, dir := range dirs {
		read = append(read, openMod(ctx, game, dir, o))
	}
	present := game.presentDLC()
	for _, m := range read {
		for _, name := range m.ownFolders() {
			present[fold(name)] = true
		}
	}
	for _, m := range read {
		if m.Err == nil && m.moddesc != nil {
			m.Err = m.install(game, present)
		}
		if m.Err == nil {
			m.Err = game.refuseStranger(m)
		}
		errs = append(errs, m.Err)
	}
	return read, cmp.Or(ctx.Err(), errors.Join(errs...))
}

// openMod reads all of a mod that does not depend on other mods.
func openMod(ctx context.Context, game *Game, dir string, o Options) *Mod {
	m := &Mod{Path: dir, Title: folderName(dir)}
	listing, err := scan(ctx, dir, "", o.skipIn(dir))
	if err != nil {
		m.Err = err
		return m
	}
	m.Listing = *listing
	switch sonic, moddesc, dlc := m.at(SonicManifest), m.at(MassEffectManifest), dlcFoldersIn(dir); {
	case sonic != nil:
		m.Family, m.Manifest = Sonic, sonic.Path
		m.Err = m.readSonic(game.Name)
	case moddesc != nil:
		m.Family, m.Manifest = MassEffect, moddesc.Path
		m.Err = m.readModdesc()
	case len(dlc) > 0:
		m.Family = MassEffect
		m.Err = m.readBareDLC(game, dlc)
	default:
		m.Files.addPlain(dir, m.Entries)
	}
	return m
}

// refuseStranger refuses a mod of another game.
func (g *Game) refuseStranger(m *Mod) error {
	isOtherFamily := g.Family != "" && m.Family != "" && g.Family != m.Family
	isOtherGame := g.Name != "" && m.Game != "" && g.Name != m.Game
	if isOtherFamily || isOtherGame {
		return fmt.Errorf("%s: is a mod of %s, and %s is %s", m.Path, cmp.Or(m.Game, string(m.Family)), g.Root, cmp.Or(g.Name, string(g.Family)))
	}
	return nil
}
