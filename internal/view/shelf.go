package view

import (
	"io/fs"
	"slices"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/files/safe"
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

	memberTree memo[*decompress.Member, *tree.Tree]
	selection  memo[selector, []*decompress.Member]
	valueList  memo[valuesKey, valueList]

	draftLock sync.Mutex
	draft     *doc.File
	draftOf   *pending
}

// A shelf has the files that are open, the latest first.
type shelf struct {
	mu   sync.Mutex
	open []*opened
}

// open returns a file, to be released. One that was rewritten meanwhile is opened anew.
func (s *Server) open(f *file) (*opened, error) {
	fresh := &opened{file: f, stat: f.statNow()}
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
	if o.handle, err = o.input.OpenFile(s.ctx, s.options.Reading); err != nil {
		return err
	}
	o.game = s.options.Finder.Around(o.input.Path)
	o.fileTree = tree.New(s.ctx, o.handle, o.game)
	o.archive, o.unreadable = o.handle.ReadTables()
	if o.archive != nil {
		o.stored = s.options.Open(o.archive, nil)
	}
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

// closeAll is for when no request is left.
func (sh *shelf) closeAll() {
	for _, o := range sh.open {
		o.handle.Close()
	}
	sh.open = nil
}

func (o *opened) memberNamed(name string) (*decompress.Member, error) {
	if o.archive == nil {
		return nil, o.unreadable
	}
	for _, m := range o.archive.Members() {
		if m.Name == name { // spares Find's index of all names
			return m, nil
		}
	}
	return o.archive.Find(name)
}
