package view

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"example.com/kdump/internal/files/inputs"
)

// A file is one that the page may ask about. A request names it, and never gives a path.
type file struct {
	name  string
	input inputs.Input

	pending atomic.Pointer[pending] // nil without changes
	editing sync.Mutex              // held while pending is remade
}

// statNow is nil for what is not a file on disk.
func (f *file) statNow() (stat fs.FileInfo) {
	if f.input.IsOnDisk() {
		stat, _ = os.Stat(f.input.Path) // opening it will tell why
	}
	return stat
}

// versionAt differs whenever the file's content may.
func (f *file) versionAt(stat fs.FileInfo) string {
	if stat == nil {
		return f.name
	}
	return fmt.Sprint(f.name, stat.Size(), stat.ModTime().UnixNano())
}

// A catalog is the files under the given paths, and those dropped on the page.
type catalog struct {
	listed chan struct{} // closed once the given paths are walked

	mu       sync.Mutex
	files    []*file
	byName   map[string]*file
	warnings []error
}

func search(o Options) inputs.Search {
	return inputs.Search{Options: o.Reading, Inside: true, Confined: true}
}

func (c *catalog) list(ctx context.Context, o Options) {
	defer close(c.listed)
	c.add("", search(o).Find(ctx, o.Paths))
}

// add names each input by its relative path, under a folder.
func (c *catalog) add(folder string, found inputs.Found) (added []*file) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byName == nil {
		c.byName = map[string]*file{}
	}
	for _, in := range found.Inputs {
		name := strings.ToValidUTF8(folder+in.Relative, "\uFFFD")
		f := &file{name: name, input: in}
		for n := 2; c.byName[f.name] != nil; n++ {
			f.name = fmt.Sprintf("%s (%d)", name, n)
		}
		c.byName[f.name], added = f, append(added, f)
	}
	c.files = slices.Concat(added, c.files) // what was just dropped comes first
	c.warnings = append(c.warnings, found.Warnings...)
	return added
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
	return nil, notFound("%q is not among the files that kdump view was given", name)
}

// confineFinder lets a file's game be looked for only in what was given or dropped.
func (s *Server) confineFinder() {
	within := []string{s.scratch.path()}
	for _, path := range s.options.Paths {
		matches, _ := filepath.Glob(path) // the path may be a plain one that looks like a bad pattern
		within = append(append(within, path), matches...)
	}
	s.options.Finder.Within = within
}

type sessionRecord struct {
	// Title is the last part of the first path.
	Title       string `json:"title"`
	Files       int    `json:"files"`
	First       string `json:"first"`
	UploadLimit int64  `json:"uploadLimit"`
	UploadRoom  int64  `json:"uploadRoom"`
}

func (s *Server) session(*request) (any, error) {
	files, _ := s.catalog.all()
	record := sessionRecord{Files: len(files), UploadLimit: s.options.UploadLimit, UploadRoom: s.scratch.roomLeft()}
	if len(files) > 0 {
		record.First = files[0].name
	}
	if len(s.options.Paths) > 0 {
		path, _ := filepath.Abs(s.options.Paths[0])
		record.Title = filepath.Base(cmp.Or(path, s.options.Paths[0]))
	}
	return record, nil
}

type fileRow struct {
	Key     string `json:"key"`
	Format  string `json:"format"`
	Size    int64  `json:"size"`
	Broken  bool   `json:"broken,omitempty"`
	Changed bool   `json:"changed,omitempty"`
}

func (s *Server) files(r *request) (any, error) {
	files, warnings := s.catalog.all()
	name := func(f *file) string { return f.name }
	list := rowsOf(r, filtered(r, files, name), name, func(f *file) fileRow {
		return fileRow{f.name, f.input.Format, f.input.Size, f.input.Err != nil, f.pending.Load() != nil}
	})
	list.Notes = r.explainAll(warnings)
	return list, nil
}
