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
	path string
	list func() ([]fs.DirEntry, error)
}

func newFolder(path string) *folder {
	path = ospath.Folder(path)
	return &folder{os.DirFS(path), path, sync.OnceValues(func() ([]fs.DirEntry, error) { return os.ReadDir(path) })}
}

func (s *search) folderAt(path string) *folder {
	path = filepath.Clean(path)
	if s.folders[path] == nil {
		s.folders[path] = newFolder(path)
	}
	return s.folders[path]
}

// Stat keeps fs.Stat from opening the file, which for a named pipe would wait.
func (f *folder) Stat(name string) (fs.FileInfo, error) { return fs.Stat(f.FS, name) }

// ReadDir gives all callers the same slice, which they must not change.
func (f *folder) ReadDir(name string) ([]fs.DirEntry, error) {
	if name == "." {
		return f.list()
	}
	return fs.ReadDir(f.FS, name)
}
