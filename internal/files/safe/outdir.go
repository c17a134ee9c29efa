// Package safe writes files into a folder and never outside it, whatever
// their names and whatever symbolic links are there. A file appears whole or
// not at all.
package safe

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
)

// Why a file was not written.
var (
	ErrExists  = errors.New("already exists; --force replaces it")
	ErrIsInput = errors.New("is one of the inputs, and is never replaced")
)

// Options say what a Dir may replace.
type Options struct {
	// Force lets a file replace the one of its name.
	Force bool
	// Keep lists files that are not replaced even so.
	Keep []fs.FileInfo
}

// A Dir is an output folder. It is safe for concurrent use.
type Dir struct {
	root  *os.Root
	force bool
	keep  map[int64][]fs.FileInfo // by size, since there may be thousands
	made  sync.Map                // of the subfolders that exist
}

// Open opens the folder, and makes it if need be.
func Open(folder string, options Options) (*Dir, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	d := &Dir{root: root, force: options.Force, keep: map[int64][]fs.FileInfo{}}
	for _, kept := range options.Keep {
		d.keep[kept.Size()] = append(d.keep[kept.Size()], kept)
	}
	return d, nil
}

// Lazy is Open for a folder that is made only once there is something to put in it.
func Lazy(folder string, options Options) (open func() (*Dir, error), closeDir func()) {
	var dir *Dir
	open = sync.OnceValues(func() (_ *Dir, err error) {
		dir, err = Open(folder, options)
		return dir, err
	})
	return open, func() {
		if dir != nil {
			dir.Close()
		}
	}
}

// Sub is Open for a slash-separated path within d.
func (d *Dir) Sub(name string) (*Dir, error) {
	if err := d.root.MkdirAll(name, 0o777); err != nil {
		return nil, err
	}
	root, err := d.root.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, force: d.force, keep: d.keep}, nil
}

// Close closes the folder.
func (d *Dir) Close() error { return d.root.Close() }

// Path returns where a file of d is, for messages.
func (d *Dir) Path(name string) string { return filepath.Join(d.root.Name(), filepath.FromSlash(name)) }

// Create begins the file with the given slash-separated name, and makes its
// folders. size is its length, or -1 if that is not known.
func (d *Dir) Create(name string, size int64) *File { return &File{dir: d, name: name, size: size} }

// A File is being written. Its errors give only the cause, since the caller
// knows the name and may want to group files by cause.
type File struct {
	dir     *Dir
	name    string
	size    int64
	handle  *os.File
	writing string // the name that handle has
}

func (f *File) Write(p []byte) (int, error) {
	if f.handle == nil {
		if err := f.open(int64(len(p)) == f.size); err != nil {
			return 0, cause(err)
		}
	}
	n, err := f.handle.Write(p)
	return n, cause(err)
}

// open creates the file under a temporary name. If all its bytes are at hand and
// its own name is free it takes that, which saves a rename for most members.
func (f *File) open(atHand bool) (err error) {
	d, folder := f.dir, path.Dir(f.name)
	if _, made := d.made.Load(folder); !made {
		if err := d.root.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		d.made.Store(folder, true)
	}
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	if atHand {
		f.writing = f.name
		if f.handle, err = d.root.OpenFile(f.name, flags, 0o666); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := d.mayTake(f.name); err != nil {
		return err
	}
	f.writing = path.Join(folder, ".kdump-"+rand.Text()+".tmp")
	f.handle, err = d.root.OpenFile(f.writing, flags, 0o666)
	return err
}

func (d *Dir) mayTake(name string) error {
	existing, err := d.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, kept := range d.keep[existing.Size()] {
		if os.SameFile(existing, kept) {
			return ErrIsInput
		}
	}
	switch {
	case existing.IsDir():
		return errors.New("a folder has its name")
	case !d.force:
		return ErrExists
	}
	return nil
}

// Finish gives the file its name or, if failed is not nil, removes it.
func (f *File) Finish(failed error) error {
	if f.handle == nil && failed == nil {
		failed = f.open(true)
	}
	if f.handle == nil {
		return cause(failed)
	}
	if err := f.handle.Close(); failed == nil {
		failed = err
	}
	if failed == nil && f.writing != f.name {
		failed = f.dir.root.Rename(f.writing, f.name)
	}
	if failed != nil {
		_ = f.dir.root.Remove(f.writing) // the first error is the one to report
	}
	return cause(failed)
}

// cause strips the path, which may be a temporary one, from an error of package os.
func cause(err error) error {
	switch err := err.(type) {
	case *fs.PathError:
		return cause(err.Err)
	case *os.LinkError:
		return err.Err
	}
	return err
}
