package view

import (
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/view/outline"
	"example.com/kdump/internal/view/pending"
)

// The shelf keeps the last file open whatever its size, and those before it within these bounds.
const (
	keptFiles   = 4
	keptMembers = 50_000
)

// An opened is a file with what has been read of it.
type opened struct {
	*file
	stat  fs.FileInfo // nil for what is not a file on disk
	users int         // under the shelf's lock
	load  func() error

	handle     *decompress.File
	archive    *decompress.Archive // nil if the tables are unreadable
	unreadable error
	game       *game.Game
	// stored is the file without changes. It only tells which kinds hold a part, so requests share it.
	stored   *doc.File
	fileTree *tree.Tree

	// read is of the file that was opened: the listed one, or the mod's copy of it.
	read  fs.FileInfo
	stamp func() (string, error)

	memberTree  memo[*decompress.Member, *tree.Tree]
	selection   memo[selector, []*decompress.Member]
	topRows     memo[filterKey, outline.Level]
	revisionsOf memo[*pending.History, map[string]int64]

	// These are under the file's lock.
	draft      *pending.Draft
	draftOf    *pending.History
	warnings   map[string][]error // by member
	snapshot   *file
	snapshotAt *pending.History
}

// A shelf has the files that are open, the latest first.
type shelf struct {
	mu   sync.Mutex
	open []*opened
}

// open returns a file, to be released. One that was rewritten meanwhile is opened anew.
func (s *Server) open(f *file) (*opened, error) {
	fresh := &opened{file: f, stat: f.statNow(), warnings: map[string][]error{}}
	fresh.stamp = sync.OnceValues(func() (string, error) { return pending.Stamp(fresh.handle) })
	fresh.load = sync.OnceValue(func() error { return s.read(fresh) })
	o := s.shelf.take(fresh)
	if err := o.load(); err != nil {
		s.shelf.release(o)
		return nil, err
	}
	return o, nil
}

// read is not held to a request's context, since others may wait for it too.
func (s *Server) read(o *opened) (err error) {
	if err := s.mayRead(o.input.Path); err != nil {
		return err
	}
	o.inMod.Store(nil)
	o.read = o.statNow()
	if len(s.supplies) > 0 && o.input.IsOnDisk() {
		reading := s.options.Reading
		reading.Name, reading.Folder = o.input.Path, splitFolders(append([]string{filepath.Dir(o.input.Path)}, s.supplies...))
		o.handle, err = reading.OpenFile(o.input.Path)
	} else {
		o.handle, err = o.input.OpenFile(s.ctx, s.options.Reading)
	}
	if err != nil {
		return err
	}
	if o.archive, o.unreadable = o.handle.ReadTables(); o.archive != nil {
		if err := s.layModOver(o); err != nil {
			o.handle.Close()
			o.handle = nil
			return err
		}
		o.stored = kinds.Open(o.archive, s.opener.Options(o.home, nil))
	}
	o.game = s.opener.Finder.Around(o.home)
	o.fileTree = tree.New(s.ctx, o.handle, o.game)
	return nil
}

// layModOver gives a file of the game what the chosen mod has changed in it, so that further changes add to those.
func (s *Server) layModOver(o *opened) error {
	if s.settings.mod() == "" || o.isSnapshot {
		return nil
	}
	mod, f := s.overlay(), asmod.FileOf(o.home, o.archive)
	if mod == nil || !mod.isLoaded[resolve(o.home)] && o.history.Load().SavedIn != s.settings.mod() {
		return nil
	}
	own := mod.Copy(f)
	if own == "" && !f.IsLayer {
		return nil
	}
	if err := checkOutput(s.settings.mod(), wayMod); err != nil {
		return err
	}
	archive, read, err := mod.Open(s.ctx, o.input, s.options.Reading)
	if err != nil {
		return err
	}
	if own != "" {
		o.inMod.Store(&own)
	}
	o.handle.Close()
	o.handle, o.archive, o.read = archive.File, archive, read
	return nil
}

// take returns the shelf's own opening of fresh's file, or else fresh.
func (sh *shelf) take(fresh *opened) *opened {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	o := fresh
	if i := slices.IndexFunc(sh.open, fresh.isSame); i >= 0 {
		o = sh.open[i]
		sh.open = slices.Delete(sh.open, i, i+1)
	}
	o.users++
	sh.open = slices.Insert(sh.open, 0, o)
	sh.trim()
	return o
}

func (o *opened) isSame(other *opened) bool {
	if o.stat == nil || other.stat == nil {
		return o.file == other.file && o.stat == other.stat
	}
	return o.file == other.file && safe.Unchanged(other.stat, o.stat)
}

func (sh *shelf) release(o *opened) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	o.users--
	sh.trim()
}

// trim closes what nobody uses and is beyond the bounds, and forgets what could not be opened.
func (sh *shelf) trim() {
	files, members := 0, 0
	sh.open = slices.DeleteFunc(sh.open, func(o *opened) bool {
		files++
		switch {
		case o.users > 0:
			return false
		case o.handle == nil:
			return true
		case files == 1:
			return false
		case o.archive != nil:
			members += o.archive.NumMembers
		}
		if files <= keptFiles && members <= keptMembers {
			return false
		}
		o.handle.Close()
		return true
	})
}

// closeAll is for when no request uses the shelf.
func (sh *shelf) closeAll() {
	for _, o := range sh.open {
		if o.handle != nil {
			o.handle.Close()
		}
	}
	sh.open = nil
}

// withMembers lends out the file's members, with those that are added and removed.
func (r *request) withMembers(use func(*doc.File) error) error {
	if len(r.steps()) == 0 {
		return use(r.stored)
	}
	return r.withDraft(func(d *pending.Draft) error { return use(d.File) })
}

func (r *request) findMember(name string) (found *decompress.Member, _ error) {
	if r.archive == nil {
		return nil, r.unreadable
	}
	err := r.withMembers(func(f *doc.File) (err error) {
		for _, found = range f.Members() {
			if found.Name == name { // spares Find's index of all names
				return nil
			}
		}
		found, err = f.Find(name)
		return err
	})
	return found, err
}
