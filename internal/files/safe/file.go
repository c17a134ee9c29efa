package safe

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"example.com/kdump/internal/base/mishap"
	"example.com/kdump/internal/format/toc"
)

// A File of a Dir is being written. Its errors give only the cause, since the
// caller knows the name and may want to group files by cause.
type File struct {
	dir     *Dir
	name    string
	size    int64
	handle  *os.File
	writing string // the name that handle has
	err     error  // of the first write that failed
}

// Create begins the file with the given slash-separated name, and makes its
// folders. size is its length, or -1 if that is not known.
func (d *Dir) Create(name string, size int64) *File { return &File{dir: d, name: name, size: size} }

func (f *File) Write(p []byte) (int, error) {
	if f.err == nil {
		f.err = cause(f.write(p))
	}
	if f.err != nil {
		return 0, f.err
	}
	return len(p), nil
}

func (f *File) write(p []byte) error {
	if f.handle == nil {
		renaming.RLock()
		defer renaming.RUnlock()
		if err := f.open(int64(len(p)) == f.size); err != nil {
			return err
		}
	}
	err := mishap.Before(mishap.Write)
	if err == nil {
		_, err = f.handle.Write(p)
	}
	if err != nil {
		f.discard()
	}
	return err
}

// open creates the file under a temporary name. If all its bytes are at hand and
// its own name is free it takes that. Renaming every member would make an
// extraction of small members take about a third more CPU time.
func (f *File) open(atHand bool) (err error) {
	d, folder := f.dir, path.Dir(f.name)
	if err := attempt(mishap.Create, func() error { return d.prepare(folder) }); err != nil {
		return err
	}
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	if atHand {
		f.writing = f.name
		f.handle, err = d.root.OpenFile(f.name, flags, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := d.mayTake(f.name); err != nil {
		return err
	}
	f.writing = path.Join(folder, tempName())
	f.handle, err = d.root.OpenFile(f.writing, flags, 0o666)
	if err == nil {
		unfinished.Store(f, nil)
	}
	return err
}

// Finish gives the file its name. If failed is not nil, or a write has failed,
// it removes the file instead.
func (f *File) Finish(failed error) error {
	if failed == nil && f.handle == nil {
		f.size = 0
		_, failed = f.Write(nil)
	}
	if failed == nil {
		failed = f.err
	}
	if failed == nil {
		failed = attempt(mishap.Close, f.handle.Close)
	}
	if failed == nil && f.writing != f.name {
		// The name may have been taken while the file was being written.
		failed = f.dir.mayTake(f.name)
		if failed == nil {
			failed = rename(f.dir.root.Rename, f.writing, f.name)
		}
		unfinished.Delete(f)
	}
	if failed != nil && f.handle != nil && f.err == nil {
		f.discard()
	}
	if failed == nil && toc.IsListedKind(f.name) {
		f.dir.listed.Store(f.dir.Path(f.name), nil)
	}
	return cause(failed)
}

// discard is for tidying up, when an earlier error is the one to report.
func (f *File) discard() {
	_ = f.handle.Close()
	_ = attempt(mishap.Remove, func() error { return f.dir.root.Remove(f.writing) })
	unfinished.Delete(f)
}
