package inputs

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
)

// A folder is where archives look for their split files. It is listed once,
// however many archives it holds, and remembers the files that they opened.
type folder struct {
	path   string
	list   func() ([]fs.DirEntry, error)
	opened sync.Map // by folded name
}

func (s *search) folderAt(path string) *folder {
	path = ospath.Folder(filepath.Clean(path))
	if s.folders[path] == nil {
		s.folders[path] = &folder{path: path, list: sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(path) })}
	}
	return s.folders[path]
}

func (f *folder) Open(name string) (fs.File, error) {
	f.opened.Store(membername.Fold(name), true)
	return os.DirFS(f.path).Open(name)
}

func (f *folder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(os.DirFS(f.path), name) }

// ReadDir gives all callers the same slice, which they must not change.
func (f *folder) ReadDir(name string) ([]fs.DirEntry, error) {
	if name == "." {
		return f.list()
	}
	return fs.ReadDir(os.DirFS(f.path), name)
}

// WasClaimed reports whether an archive that was opened took in as one of its split files.
func (in Input) WasClaimed() bool {
	if in.folder == nil {
		return false
	}
	_, claimed := in.folder.opened.Load(membername.Fold(filepath.Base(in.Path)))
	return claimed
}
