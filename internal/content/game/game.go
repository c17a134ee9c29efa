// Package game finds the files that give another its meaning: class packages,
// talk tables, texture caches and streaming packages.
//
// A name from a file is only ever compared with the names in a listing, so it
// cannot act as a path.
package game

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/mods"
)

// A Finder lists each folder and opens each file once. It is safe for
// concurrent use, and a nil Finder finds nothing.
type Finder struct {
	// Warn, if set, is told of each file or folder that was wanted but cannot be read.
	Warn func(error)
	// Within, unless it is nil, holds the search to these files and folders and
	// to those of the games. A link that leads elsewhere is not followed.
	Within []string

	ctx       context.Context
	folders   []string
	options   decompress.Options
	standings *mods.Standings
	made      sync.Map // what once has made, by key
	inside    sync.Map // the members of archives such as an SFAR, by path

	mu      sync.Mutex
	closers []io.Closer
}

// NewFinder returns the finder of one run. folders are the games that the user named.
func NewFinder(ctx context.Context, folders []string, options decompress.Options) *Finder {
	options.Progress = nil
	return &Finder{ctx: ctx, folders: folders, options: options, standings: &mods.Standings{Reading: options}}
}

// Close closes all that was opened. It may be called again.
func (f *Finder) Close() {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range f.closers {
		c.Close()
	}
	f.closers = nil
}

// Release makes way for a file that is about to be replaced, which Windows refuses
// while it is open. If the finder has it open, it closes and forgets everything,
// so no Game or archive that it gave may be in use.
func (f *Finder) Release(path string) {
	if f == nil {
		return
	}
	target, err := os.Stat(path)
	f.mu.Lock()
	isOpen := err == nil && slices.ContainsFunc(f.closers, func(c io.Closer) bool {
		file, ok := c.(*os.File)
		if !ok {
			return false
		}
		info, err := file.Stat()
		return err == nil && os.SameFile(info, target)
	})
	f.mu.Unlock()
	if isOpen {
		f.Close()
		f.made.Clear()
		f.inside.Clear()
	}
}

func (f *Finder) closeLater(c io.Closer) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closers = append(f.closers, c)
}

func (f *Finder) warn(err error) {
	if f.Warn != nil && f.ctx.Err() == nil {
		f.Warn(err)
	}
}

// A Game is what can be found from one folder: the named games, then the folder
// itself, then the installed game around it. A nil Game finds nothing.
type Game struct {
	finder *Finder
	folder string
	// listings are made on first use, since most runs need none.
	listings func() []*listing
}

// Around returns the game of the file at path.
func (f *Finder) Around(path string) *Game {
	if f == nil {
		return nil
	}
	type key string
	folder := filepath.Dir(path)
	return once(f, key(folder), func() *Game {
		return &Game{finder: f, folder: folder, listings: sync.OnceValue(func() []*listing { return f.listingsFor(folder) })}
	})
}

// Once returns what build returned when the run first asked for key. As with
// the keys of a context, each caller should use a type of its own.
func Once[T any](g *Game, key any, build func() T) T {
	if g == nil {
		return build()
	}
	return once(g.finder, key, build)
}

func once[T any](f *Finder, key any, build func() T) T {
	get, known := f.made.Load(key)
	if !known {
		get, _ = f.made.LoadOrStore(key, sync.OnceValue(build))
	}
	return get.(func() T)()
}

// Files returns the paths of the files with the given name, whatever its case, the best first.
func (g *Game) Files(name string) (paths []string) {
	if g == nil {
		return nil
	}
	name = membername.Fold(name)
	listings := g.listings()
	if strings.HasSuffix(name, ".ntsp") {
		listings = slices.Concat(listings, g.finder.subfolders(g.folder))
	}
	for _, l := range listings {
		paths = append(paths, g.finder.byStanding(l.byName[name], falling)...)
	}
	return distinct(paths)
}

// The orders of byStanding.
const rising, falling = 1, -1

// byStanding sorts paths as the game ranks them. What it never loads is the lowest.
func (f *Finder) byStanding(paths []string, order int) []string {
	if len(paths) < 2 {
		return paths
	}
	ranks := map[string]int{}
	for _, path := range paths {
		standing := f.standings.Of(path)
		if ranks[path] = standing.Priority; standing.IsIgnored {
			ranks[path] = -1
		}
	}
	return slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return order * cmp.Compare(ranks[a], ranks[b]) })
}

// NamedFolders returns the games that the user named.
func (g *Game) NamedFolders() []string {
	if g == nil {
		return nil
	}
	return g.finder.Folders()
}

// Folders returns the games that the user named.
func (f *Finder) Folders() []string {
	if f == nil {
		return nil
	}
	return f.folders
}

// distinct drops the paths that an earlier listing has given already.
func distinct(paths []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		full := ospath.Absolute(path)
		repeated := seen[full]
		seen[full] = true
		return repeated
	})
}
