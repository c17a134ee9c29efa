package mods

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
)

// A Game is an installed game, or a plain folder that stands in for one.
type Game struct {
	Root string
	// Family is empty for a plain folder. Name may be empty for any.
	Family Family
	Name   string
	// Originals has the files that the game loads without mods.
	Originals Map
	// Official are BioWare's DLC folders.
	Official []*DLC
	// ModFolder is where mods are installed.
	ModFolder string
	// LastWins is set if the last of a Sonic manager's list wins, and not the first.
	LastWins bool
	// Problems tell of what is installed and not loaded.
	Problems decompress.Report
	// Listing has the files outside the ModFolder.
	Listing

	modsList  string
	active    []string // the folders of the enabled Sonic mods, the winning one first
	activeErr error
	// byFileName has the loaded Originals, once they are needed.
	byFileName func() map[string][]*Entry
}

// IsInstalled tells a game from a plain folder.
func (g *Game) IsInstalled() bool { return g.Family != "" }

func (g *Game) fail(err error) { g.Problems = append(g.Problems, decompress.Problem{Err: err}) }

func (g *Game) warn(err error) {
	g.Problems = append(g.Problems, decompress.Problem{Err: err, Warning: true})
}

// FamilyAt returns the family of the game whose root is dir, or "". It reads no file.
func FamilyAt(dir string) Family {
	switch {
	case HasManifest(dir):
		return ""
	case slices.ContainsFunc([]string{"CookedPCConsole", "CookedPC", "DLC"}, func(name string) bool { return has(dir, bioGame+"/"+name) }):
		return MassEffect
	case sonicGameAt(dir) != "":
		return Sonic
	}
	return ""
}

// RootAround returns the root of the installed game that a file or folder lies in, or "".
func RootAround(file string) string {
	for dir := file; ; dir = filepath.Join(dir, "..") {
		full := ospath.Absolute(dir)
		if FamilyAt(dir) != "" && (dir == file || isPartOfGame(full, ospath.Absolute(file))) {
			return dir
		}
		if full == filepath.Dir(full) {
			return ""
		}
	}
}

// isPartOfGame tells a game's own folders from those that a user keeps beside them.
func isPartOfGame(root, file string) bool {
	relative, _ := filepath.Rel(root, file)
	top, _, _ := strings.Cut(filepath.ToSlash(relative), "/")
	return slices.Contains([]string{"biogame", "dlc", "image", "build", "mods", "mods_shadow"}, fold(top))
}

// ReadGame lists a game's own files. It opens only manifests, and one package.
func ReadGame(ctx context.Context, dir string, o Options) (*Game, error) {
	g := &Game{Root: dir, Family: FamilyAt(dir)}
	g.byFileName = sync.OnceValue(g.indexFileNames)
	switch parent := filepath.Join(dir, ".."); {
	case g.Family == Sonic:
		g.Name = sonicGameAt(dir)
		return g, g.readSonic(ctx, o)
	case g.Family == MassEffect:
		return g, g.readMassEffect(ctx, "", o)
	case fold(folderName(dir)) == fold(bioGame) && FamilyAt(parent) == MassEffect:
		g.Root, g.Family = parent, MassEffect
		return g, g.readMassEffect(ctx, folderName(dir), o)
	}
	if games := trilogyAt(dir); len(games) > 0 {
		return nil, fmt.Errorf("%s: holds several games; name one of %s", dir, plural.Some(games))
	}
	skip := o.skipIn(dir)
	listing, err := scan(ctx, dir, "", skip)
	if err != nil {
		return nil, err
	}
	g.Listing = *listing
	g.Originals.addPlain(dir, withoutMods(g.Entries))
	return g, nil
}

// trilogyAt returns the games in the Legendary Edition's folder.
func trilogyAt(dir string) (roots []string) {
	for _, name := range []string{"Game/ME1", "Game/ME2", "Game/ME3", "ME1", "ME2", "ME3"} {
		if root, exists := locate(dir, name); exists && FamilyAt(root) == MassEffect {
			roots = append(roots, root)
		}
	}
	return roots
}

// withoutMods leaves out the subfolders that have a mod's manifest.
func withoutMods(entries []*Entry) []*Entry {
	var folders []string
	for _, e := range entries {
		if name := fold(path.Base(e.Name)); (name == SonicManifest || name == MassEffectManifest) && path.Dir(e.Name) != "." {
			folders = append(folders, path.Dir(e.Name)+"/")
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(e.Name, folder) })
	})
}

// Mods returns the installed mods: the enabled ones, from the one that wins over
// all down, and then the others. A mod that cannot be read has its Err.
func (g *Game) Mods(ctx context.Context, o Options) ([]*Mod, error) {
	switch g.Family {
	case Sonic:
		return g.sonicMods(ctx, o)
	case MassEffect:
		return g.massEffectMods(ctx, o)
	}
	return nil, nil
}

// Place returns a mod's place among the enabled ones of a Sonic game, from 1 for the one that wins, or 0.
func (g *Game) Place(m *Mod) int {
	return slices.IndexFunc(g.active, func(folder string) bool { return isSameFolder(folder, m.Path) }) + 1
}
