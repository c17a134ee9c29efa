package view

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/view/pending"
)

// A file is one that the page may ask about. A request names it, and never gives a path.
type file struct {
	name  string
	input inputs.Input
	// home is the path that tells its game and its place in a mod. A snapshot has that of its file.
	home       string
	isSnapshot bool
	// source is the chosen folder that it was listed with, if there is one.
	source string
	// inMod is the path of the mod's copy, if that is shown in its place.
	inMod atomic.Pointer[string]

	history atomic.Pointer[pending.History]
	// editing is held while the journal or a draft is in use.
	editing sync.Mutex
	journal *pending.Journal
	stamped memo[string, string]
}

// statNow is nil for what is not a file on disk.
func (f *file) statNow() (stat fs.FileInfo) {
	if own := f.inMod.Load(); own != nil {
		stat, _ = os.Stat(*own)
	} else if f.input.IsOnDisk() {
		stat, _ = os.Stat(f.input.Path) // opening it will tell why
	}
	return stat
}

// versionOf differs whenever the file may show something else, its pending changes aside.
func (s *Server) versionOf(f *file) string {
	if stat := f.statNow(); stat != nil {
		return fmt.Sprint(f.name, " ", s.generation, stat.Size(), stat.ModTime().UnixNano())
	}
	return fmt.Sprint(f.name, " ", s.generation)
}

// A catalog is the files under the given paths and the chosen folders, and those dropped on the page.
type catalog struct {
	listed chan struct{} // closed once the given paths are walked

	mu       sync.Mutex
	files    []*file
	byName   map[string]*file
	byKey    map[string]*file // by the name of their journals
	warnings []error
	tree     *fileNode // nil until it is needed
}

func (s *Server) search() inputs.Search {
	return inputs.Search{Options: s.options.Reading, Inside: true, Confined: true, OnDemand: true}
}

// listFolder adds the files of a folder under its name, which it returns.
func (s *Server) listFolder(ctx context.Context, path string) string {
	found := s.search().Find(ctx, []string{path})
	files, _ := s.catalog.all()
	name := filepath.Base(path)
	for n := 2; slices.ContainsFunc(files, func(f *file) bool { return f.source != path && strings.HasPrefix(f.name, name+"/") }); n++ {
		name = fmt.Sprintf("%s (%d)", filepath.Base(path), n)
	}
	listed := s.list(name+"/", found)
	for _, f := range listed {
		if strings.HasPrefix(f.name, name+"/") {
			f.source = path
		}
	}
	if len(listed) == 0 {
		return ""
	}
	// It may have been listed before, as part of another.
	return strings.TrimSuffix(listed[0].name, found.Inputs[0].Relative)
}

// list names each input by its relative path, under a folder, and reads its journal. A file
// that is listed already keeps its name.
func (s *Server) list(folder string, found inputs.Found) (listed []*file) {
	hasJournal := map[string]bool{}
	entries, _ := os.ReadDir(filepath.Join(s.home, pending.Folder)) // there is none before the first change
	for _, entry := range entries {
		hasJournal[entry.Name()] = true
	}
	c := &s.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	var added []*file
	for _, in := range found.Inputs {
		name := strings.ToValidUTF8(folder+in.Relative, "\uFFFD")
		f := &file{name: name, input: in, home: in.Path, journal: pending.NewJournal(s.home, s.keyOf(in))}
		if known := c.byKey[f.journal.Name()]; known != nil && !s.isDropped(in) {
			listed = append(listed, known)
			continue
		} else if known != nil { // a second copy has changes of its own
			f.journal = pending.NewJournal(s.home, in.Path)
		}
		if kept, ok := pending.JournalAround(s.home, in.Path); ok && c.byKey[kept.Name()] == nil {
			f.journal = kept
		}
		for n := 2; c.byName[f.name] != nil; n++ {
			f.name = fmt.Sprintf("%s (%d)", name, n)
		}
		h, err := new(pending.History), error(nil)
		if hasJournal[f.journal.Name()] {
			if h, err = f.journal.Load(); err != nil {
				c.warnings = append(c.warnings, fmt.Errorf("%s: %w", f.name, err))
			}
		}
		f.history.Store(h)
		c.byName[f.name], c.byKey[f.journal.Name()], added, listed = f, f, append(added, f), append(listed, f)
	}
	c.files, c.tree = slices.Concat(added, c.files), nil // what was just opened comes first
	c.warnings = append(c.warnings, found.Warnings...)
	return listed
}

func (s *Server) isDropped(in inputs.Input) bool {
	return strings.HasPrefix(in.Path, s.scratch.path()) || strings.HasPrefix(in.Path, filepath.Join(s.home, pending.Folder))
}

// keyOf is what a later run knows a file by. A dropped one has no path that lasts,
// so it goes by its name, its size and its start.
func (s *Server) keyOf(in inputs.Input) string {
	if !s.isDropped(in) {
		return ospath.Absolute(in.Path)
	}
	sum := sha256.New()
	if file, err := os.Open(in.Path); err == nil {
		io.CopyN(sum, file, 1<<20) // a shorter file is summed whole
		file.Close()
	}
	return fmt.Sprintf("%s %d %x", filepath.Base(in.Path), in.Size, sum.Sum(nil))
}

// unlist closes files. Their pending changes are there again when they are next opened,
// but no mod gets them until then, so it asks first.
func (s *Server) unlist(closes func(*file) bool, anyway bool) error {
	c := &s.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.files {
		if h := f.history.Load(); closes(f) && len(h.Steps) > 0 && !h.IsDownloaded && !anyway {
			return fault.WithOption(fmt.Errorf("%s has changes that are not saved", f.name), wayChanges, "")
		}
	}
	c.tree, c.files = nil, slices.DeleteFunc(slices.Clone(c.files), func(f *file) bool {
		if closes(f) {
			delete(c.byName, f.name)
			delete(c.byKey, f.journal.Name())
			s.redoable.forget(f)
		}
		return closes(f)
	})
	return nil
}

// closeFile takes a "file" off the list, or a folder, whose name ends in a slash.
func (s *Server) closeFile(r *request) (any, error) {
	name := r.Get("file")
	return struct{}{}, r.exclusively(func() error {
		s.shelf.closeAll()
		var closed string // the chosen folder that the files were of
		err := s.unlist(func(f *file) bool {
			closes := f.name == name || strings.HasPrefix(f.name, strings.TrimSuffix(name, "/")+"/")
			if closes {
				closed = f.source
			}
			return closes
		}, r.Has(wayAnyway))
		if err != nil {
			return fault.With(err, fault.Anyway)
		}
		files, _ := s.catalog.all()
		before := len(s.settings.Opened)
		s.settings.Opened = slices.DeleteFunc(s.settings.Opened, func(folder string) bool {
			return folder == closed && !slices.ContainsFunc(files, func(f *file) bool { return f.source == folder })
		})
		if len(s.settings.Opened) == before {
			return nil
		}
		return s.storeSettings()
	})
}

func (c *catalog) all() (files []*file, warnings []error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.files, c.warnings
}

func (c *catalog) named(name string) (*file, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f := c.byName[name]; f != nil {
		return f, nil
	}
	return nil, notFound("%q is not among the files that are open", name)
}

// folderNamed returns the path of a folder of the list, whose name ends in a slash.
func (c *catalog) folderNamed(name string) (string, error) {
	files, _ := c.all()
	for _, f := range files {
		if rest, isBelow := strings.CutPrefix(f.name, name); isBelow && name != "" {
			if path, ok := strings.CutSuffix(f.input.Path, filepath.FromSlash(rest)); ok {
				return filepath.Clean(cmp.Or(path, ".")), nil
			}
		}
	}
	return "", notFound("%q is not among the folders that are open", name)
}
