package game

import (
	"path/filepath"
	"sync"
)

// A Tour goes through files that may belong to any number of games and mods, and
// keeps open only what those in hand need. A Finder alone would end up holding the
// class packages of them all. It is safe for concurrent use.
type Tour struct {
	// Finder may be nil.
	Finder *Finder

	mu    sync.Mutex
	stops map[string]*stop // by the folder that holds all that they may open
}

type stop struct {
	finder   *Finder
	visitors int
}

// Visit is [Finder.Around] for a game that is used only until leave is called.
func (t *Tour) Visit(path string) (g *Game, leave func()) {
	f := t.Finder
	if f == nil || len(f.folders) > 0 { // the named games serve every file
		return f.Around(path), func() {}
	}
	type key string
	folder := filepath.Dir(path)
	home := once(f, key(folder), func() string {
		if roots := f.installedAround(folder); len(roots) > 0 {
			return roots[len(roots)-1]
		}
		return folder
	})
	s := t.arrive(home)
	return s.finder.Around(path), func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		s.visitors--
	}
}

// arrive closes the stops that have been left when it makes a new one, and no
// sooner: the next file is likely to need what the last did.
func (t *Tour) arrive(home string) *stop {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stops[home] == nil {
		t.closeIdle()
		finder := NewFinder(t.Finder.ctx, nil, t.Finder.options)
		finder.Warn, finder.Within = t.Finder.Warn, t.Finder.Within
		t.stops[home] = &stop{finder: finder}
	}
	t.stops[home].visitors++
	return t.stops[home]
}

// Close closes what the tour has opened, once every visit has ended. It leaves the Finder open.
func (t *Tour) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closeIdle()
}

func (t *Tour) closeIdle() {
	busy := map[string]*stop{}
	for home, s := range t.stops {
		if s.visitors > 0 {
			busy[home] = s
		} else {
			s.finder.Close()
		}
	}
	t.stops = busy
}
