package inputs

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"example.com/kdump/internal/base/ospath"
)

// A folder is where archives look for their split files. It is listed once,
// however many archives it holds.
type folder struct {
	fs.FS
	path     string
	confined bool
	list     func() ([]fs.DirEntry, error)
}

func newFolder(path string) *folder {
	path = ospath.Folder(path)
	return &folder{FS: os.DirFS(path), path: path, list: sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(path) })}
}

func (s *search) folderAt(path string) *folder {
	path = filepath.Clean(path)
	if s.folders[path] == nil {
		s.folders[path] = newFolder(path)
		s.folders[path].confined = s.Confined
	}
	return s.folders[path]
}

// Stat is what an archive asks before it opens a split file.
func (f *folder) Stat(name string) (fs.FileInfo, error) {
	if f.confined && !ospath.LeadsWithin(filepath.Join(f.path, name), f.path) {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return fs.Stat(f.FS, name)
}

// ReadDir gives all callers the same slice, which they must not change.
func (f *folder) ReadDir(name string) ([]fs.DirEntry, error) {
	if name == "." {
		return f.list()
	}
	return fs.ReadDir(f.FS, name)
}
