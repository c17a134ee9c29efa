package mods

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	case has(dir, SonicManifest) || has(dir, MassEffectManifest):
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

// A Copy is a mod's copy of one of the game's files.
type Copy struct {
	Mod *Mod
	*Entry
}

// Winner returns the copy that the game loads if their mods are all enabled. It
// is nil if nothing tells: the priorities are equal, or a Sonic mod is not in the game's list.
func (g *Game) Winner(copies []Copy) *Copy {
	ranks := make([]int, len(copies))
	for i, c := range copies {
		if ranks[i] = c.Priority; c.Mod.Family == Sonic {
			ranks[i] = -g.Place(c.Mod)
		}
		if c.Mod.Family == "" || c.Mod.Family == Sonic && ranks[i] == 0 {
			return nil
		}
	}
	best := slices.Index(ranks, slices.Max(ranks))
	if slices.Contains(ranks[best+1:], ranks[best]) {
		return nil
	}
	return &copies[best]
}

// Original returns the game's copy that a mod's file stands in for, or nil. Of
// several that nothing ranks, it takes the one at the same path, or any if they
// have the same bytes. Otherwise the error is an *AmbiguousError.
func (g *Game) Original(e *Entry) (*Entry, error) {
	copies := g.Originals.Loaded(e.GameName)
	if len(copies) == 0 {
		return nil, g.unreadableAt(e)
	}
	for _, spell := range []func(string) string{path.Clean, fold} {
		if i := slices.IndexFunc(copies, func(c *Entry) bool { return spell(c.Name) == spell(e.Name) }); i >= 0 {
			return copies[i], nil
		}
	}
	for _, other := range copies[1:] {
		if !haveSameBytes(copies[0], other) {
			return nil, &AmbiguousError{[]*Entry{copies[0], other}}
		}
	}
	return copies[0], nil
}

// unreadableAt returns the error of a part of the game that may hide the original of e.
func (g *Game) unreadableAt(e *Entry) error {
	for _, u := range g.Unreadable {
		name, _ := SonicName(u.Name + "/")
		_, isWithin := below(e.GameName+"/", path.Clean(cmp.Or(name, u.Name)))
		isRoot := strings.HasSuffix(fold(sonicRaw), fold(u.Name)) || strings.HasPrefix(fold(sonicRaw), fold(u.Name)+"/")
		if isWithin || isRoot || isKnownByFileName(e.GameName) && (path.Ext(u.Name) == "" || fold(path.Base(u.Name)) == fold(e.GameName)) {
			return u.Err
		}
	}
	return nil
}

func haveSameBytes(a, b *Entry) bool {
	if a.File == nil || b.File == nil || a.File.Size != b.File.Size {
		return false
	}
	sumA, errA := Sum(a.File.Content())
	sumB, errB := Sum(b.File.Content())
	return errA == nil && errB == nil && sumA == sumB
}

// Sum returns the SHA-256 of a file's content, in hex.
func Sum(content io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.CopyBuffer(hash, content, make([]byte, 256<<10))
	return hex.EncodeToString(hash.Sum(nil)), err
}
