// Package asmod writes changed files as a mod that HedgeModManager or ME3Tweaks
// Mod Manager installs as it is. If the mod is there already, it adds to it.
package asmod

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/write"
)

// Options say how a mod is written.
type Options struct {
	Reading decompress.Options
	// Game, which may be nil, is what the mod is for.
	Game *mods.Game
	// IsMerge is set for a mod that combines files of the mods Merged. It outranks and requires them.
	IsMerge bool
	Merged  []*mods.Mod
	// Force lets a file of the mod be withdrawn unasked.
	Force bool
	// Anyway lets a copy that the game does not load into the mod.
	Anyway bool
	// Warn is told of what does not stop the write.
	Warn func(error)
}

// A Mod is a folder that is being written. Place or Save each file, and then call
// Finish. It is safe for concurrent use.
type Mod struct {
	Options
	// Folder is where the names that Place gives start.
	Folder *write.Folder

	title string
	// earlier is the mod as it was, or nil.
	earlier *mods.Mod
	// installed are the game's other mods.
	installed []*mods.Mod

	mu sync.Mutex
	// kind is empty until a file has been placed, unless the mod is there already.
	kind kind
	dlc  *dlc
	// inPlace are the files that replace the game's own, and are not yet in the manifest.
	inPlace      []inPlaceFile
	hasWithdrawn bool
}

// A kind is what a mod is for. The Sonic games that have a raw folder take the same mods.
type kind string

const (
	rawKind    kind = "Origins, Frontiers or Shadow Generations"
	forcesKind kind = mods.Forces
)

func (k kind) isSonic() bool { return k == rawKind || k == forcesKind }

// FindGame returns the game for a mod of a file or folder: the installed one around
// it, or else the first of the named ones, or else the folder itself. It may be nil.
func FindGame(ctx context.Context, input string, named []string, options decompress.Options) (*mods.Game, error) {
	o := mods.Options{Reading: options}
	if root := mods.RootAround(input); root != "" {
		return mods.ReadGame(ctx, root, o)
	}
	info, err := os.Stat(input)
	isFolder := err == nil && info.IsDir()
	for _, dir := range named {
		// A folder of several games serves for classes, but does not tell which is meant.
		if game, err := mods.ReadGame(ctx, dir, o); err == nil && (game.IsInstalled() || !isFolder) {
			return game, nil
		}
	}
	if isFolder {
		return mods.ReadGame(ctx, input, o)
	}
	return nil, ctx.Err()
}

// Open begins the mod in dir, whose name it gets. It writes nothing.
func Open(ctx context.Context, dir string, o Options) (*Mod, error) {
	o.Game = cmp.Or(o.Game, new(mods.Game))
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
	m := &Mod{Options: o, Folder: &write.Folder{Dir: dir, Force: o.Force, Warn: o.Warn}, title: titleOf(filepath.Base(ospath.Absolute(dir)))}
	if err := m.checkFolder(); err != nil {
		return nil, err
	}
	reading := mods.Options{Reading: o.Reading}
	if mods.HasManifest(dir) {
		read, err := mods.ReadMods(ctx, o.Game, []string{dir}, reading)
		if err != nil {
			return nil, err
		}
		m.earlier = read[0]
		if m.earlier.Family == mods.MassEffect || m.earlier.Game == mods.Forces {
			m.kind = kind(m.earlier.Game)
		} else if m.earlier.Files.Len() > 0 {
			m.kind = rawKind
		}
	}
	installed, err := o.Game.Mods(ctx, reading)
	if err != nil && ctx.Err() == nil {
		o.Warn(err)
	}
	for _, other := range installed {
		if !m.Is(other) {
			m.installed = append(m.installed, other)
		}
	}
	return m, ctx.Err()
}

func (m *Mod) checkFolder() error {
	dir := m.Folder.Dir
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: is a file, and a mod is a folder", dir)
	}
	root := mods.RootAround(dir)
	if root != "" && (mods.FamilyAt(root) == mods.MassEffect || !mods.IsAmongSonicMods(root, dir)) {
		return fmt.Errorf("%s: lies among the game's own files, where its mod manager takes no mod from; name a folder elsewhere", dir)
	}
	return nil
}

// Is reports whether a mod is this one, or the copy of it that is installed.
func (m *Mod) Is(other *mods.Mod) bool {
	if info, err := os.Stat(m.Folder.Dir); err == nil && ospath.LeadsTo(other.Path, info) {
		return true
	}
	return m.earlier != nil && len(m.earlier.DLC) > 0 && len(other.DLC) == 1 && m.earlier.DLC[0].Name == other.DLC[0].Name
}

// Earlier returns the mod as it was before this run, or nil.
func (m *Mod) Earlier() *mods.Mod { return m.earlier }

// A Summary describes a mod that was written.
type Summary struct {
	Dir, Title string
	Family     mods.Family
	// Game is empty for a Sonic mod that does not tell.
	Game string
	// Priority is that of a Mass Effect mod.
	Priority int
	// GoesLast is set if the mod must be last in HedgeModManager's list to win, and not first.
	GoesLast bool
	// ReplacesGameFiles is set if the manager copies files over the game's own, so
	// that the mod installed last wins.
	ReplacesGameFiles bool
}

// Finish writes what the mod still lacks to be installed. The manifest comes last,
// so that a run which is cut short is completed by the next.
func (m *Mod) Finish(ctx context.Context) (Summary, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	summary := Summary{Dir: m.Folder.Dir, Title: m.title, Family: mods.MassEffect, Game: string(m.kind)}
	if m.earlier != nil {
		summary.Title = m.earlier.Title
	}
	switch {
	case m.kind == "" && m.earlier == nil:
		return summary, errors.New("a mod needs a file")
	case m.kind == "":
		summary.Game = m.Game.Name
	case !m.kind.isSonic():
		return summary, m.finishMassEffect(ctx, &summary)
	case m.kind == rawKind:
		summary.Game = m.Game.Name
	}
	summary.Family, summary.GoesLast = mods.Sonic, m.Game.LastWins || m.kind == forcesKind && m.Game.Family != mods.Sonic
	return summary, m.WriteNew(ctx, mods.SonicManifest, m.sonicManifest())
}

// Write writes a small file of the mod's own, over any that has its name.
func (m *Mod) Write(ctx context.Context, name string, data []byte) (write.Result, error) {
	path, err := m.Folder.Path(name)
	if err != nil {
		return write.Result{}, err
	}
	staged, err := write.StageFile(ctx, bytes.NewReader(data), path, write.Options{Force: true, Warn: m.Warn})
	if err != nil {
		return write.Result{}, err
	}
	defer staged.Discard()
	return staged.Commit(ctx)
}

// WriteNew is Write, but leaves a file that is there.
func (m *Mod) WriteNew(ctx context.Context, name string, data []byte) (err error) {
	if _, exists := mods.Find(m.Folder.Dir, name); !exists {
		_, err = m.Write(ctx, name, data)
	}
	return err
}

// read returns the bytes of a file of the mod, or nil if there is none.
func (m *Mod) read(name string) ([]byte, error) {
	path, err := m.Folder.Path(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && (!ospath.IsFile(info.Mode()) || info.Size() > m.Reading.Limits.WithDefaults().Tables) {
		return nil, fmt.Errorf("%s: is no regular file, or far larger than a mod's own are", path)
	}
	return os.ReadFile(path)
}
