package folder

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"example.com/kdump/internal/base/mishap"
)

// A File is as Scan found it. It holds no descriptor between reads, so any number
// may be in use.
type File struct {
	// Name is the slash-separated path within the folder.
	Name string
	Path string
	Size int64

	modified time.Time
}

// FileAt returns the File of a path that os.Stat has described.
func FileAt(path string, info fs.FileInfo) *File {
	return &File{Name: info.Name(), Path: path, Size: info.Size(), modified: info.ModTime()}
}

// Content returns a reader of all the file.
func (f *File) Content() *io.SectionReader { return io.NewSectionReader(f, 0, f.Size) }

// IsUnchanged reports whether the file is still as it was found.
func (f *File) IsUnchanged() bool {
	info, err := os.Stat(f.Path)
	return err == nil && f.matches(info)
}

func (f *File) matches(info fs.FileInfo) bool {
	return info.Size() == f.Size && info.ModTime().Equal(f.modified)
}

// ReadAt fails if the file is no longer as it was found.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	// Without O_NONBLOCK, a pipe that has taken the file's place would block.
	handle, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return 0, err
	}
	defer handle.Close()
	n, readErr := mishap.Reader(handle).ReadAt(p, offset)
	info, err := handle.Stat()
	if err != nil {
		return 0, err
	}
	if !f.matches(info) || readErr == io.EOF && offset+int64(n) < f.Size {
		return 0, fmt.Errorf("%s: changed while it was being read; try again once nothing writes to it", f.Path)
	}
	return n, readErr
}
