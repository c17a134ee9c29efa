package safe

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/kdump/internal/base/mishap"
	"example.com/kdump/internal/base/ospath"
)

// A Staged file is one of a Set, under its temporary name. Its errors name its path.
type Staged struct {
	// Path is where it will be.
	Path string
	// Old is what it will replace, or nil.
	Old fs.FileInfo

	handle *os.File
}

func stage(path string) (*Staged, error) {
	old, err := look(path)
	switch {
	case err != nil:
		return nil, cannotWrite(path, err)
	case old == nil || old.Mode()&fs.ModeSymlink != 0:
	case old.IsDir():
		return nil, errIsFolder(path)
	case !ospath.IsFile(old.Mode()):
		return nil, fmt.Errorf("%s: is a pipe or a device; an archive can only be written to a file", path)
	}
	f := &Staged{Path: path, Old: old}
	os.SameFile(old, old) // Windows reads a file's identity only when it is first asked for
	folder, _ := filepath.Split(path)
	renaming.RLock()
	defer renaming.RUnlock()
	err = attempt(mishap.Create, func() (err error) {
		f.handle, err = os.OpenFile(folder+tempName(), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	unfinished.Store(f, nil)
	return f, nil
}

func errIsFolder(path string) error {
	return fmt.Errorf("%s: is a folder; name the file to write", path)
}

// ReadAt reads what has been written.
func (f *Staged) ReadAt(p []byte, offset int64) (int, error) {
	return mishap.Reader(f.handle).ReadAt(p, offset)
}

// WriteAt is safe for concurrent use.
func (f *Staged) WriteAt(p []byte, offset int64) (n int, err error) {
	err = mishap.Before(mishap.Write)
	if err == nil {
		n, err = f.handle.WriteAt(p, offset)
	}
	return n, cannotWrite(f.Path, err)
}

// Size returns the length of what has been written.
func (f *Staged) Size() (int64, error) {
	info, err := f.handle.Stat()
	if err != nil {
		return 0, cannotWrite(f.Path, err)
	}
	return info.Size(), nil
}

// close readies the file for its rename. A durable one is on the disk by then,
// or else a power cut could leave neither the old content nor the new.
func (f *Staged) close(durable bool) error {
	if f.Old != nil && ospath.IsFile(f.Old.Mode()) {
		_ = f.handle.Chmod(f.Old.Mode().Perm()) // not every file system has modes
	}
	if durable {
		if err := f.handle.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return attempt(mishap.Close, f.handle.Close)
}

// discard is for tidying up, when an earlier error is the one to report.
func (f *Staged) discard() {
	_ = f.handle.Close()
	_ = remove(f.handle.Name())
	unfinished.Delete(f)
}
