package safe

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/format/toc"
)

// Options say what a Dir may replace.
type Options struct {
	// Force lets a file replace the one of its name.
	Force bool
	// Keep lists files that are not replaced even so.
	Keep []fs.FileInfo
}

// A Dir is an output folder, whose files have nothing to do with each other.
// Nothing lands outside it, whatever the names and whatever symbolic links are
// there. It is safe for concurrent use.
type Dir struct {
	root  *os.Root
	force bool
	keep  map[int64][]fs.FileInfo // by size, since there may be thousands
	made  sync.Map                // of the subfolders that exist
	// listed has the paths of the files written that a table of contents may list.
	listed  sync.Map
	speller ospath.Speller
}

// Open opens the folder, and makes it if need be.
func Open(folder string, options Options) (*Dir, error) {
	folder = ospath.Folder(folder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	sweepOnce(folder)
	d := &Dir{root: root, force: options.Force, keep: map[int64][]fs.FileInfo{}}
	for _, kept := range options.Keep {
		d.keep[kept.Size()] = append(d.keep[kept.Size()], kept)
	}
	return d, nil
}

// Lazy is Open for a folder that is made only once there is something to put in it.
// Files that a table of contents may list go into a Sub of it, whose Close can fail.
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

// Sub is Open for a slash-separated path within d, which matches whatever its case.
func (d *Dir) Sub(name string) (*Dir, error) {
	name = d.speller.Spell(d.root.Name(), name)
	if err := d.root.MkdirAll(name, 0o777); err != nil {
		return nil, err
	}
	root, err := d.root.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, force: d.force, keep: d.keep}, nil
}

// Close closes the folder, and keeps the tables of contents around its new files
// right. A table that was itself written here stays as it was given.
func (d *Dir) Close() error {
	var paths []string
	var tables []fs.FileInfo
	for key := range d.listed.Range {
		path := key.(string)
		paths = append(paths, path)
		if strings.EqualFold(filepath.Base(path), toc.Name) {
			info, _ := os.Stat(path)
			tables = append(tables, info)
		}
	}
	d.listed.Clear()
	slices.Sort(paths)
	update := tableUpdate{anyway: true, skips: func(table string) bool {
		return slices.ContainsFunc(tables, func(own fs.FileInfo) bool { return ospath.LeadsTo(table, own) })
	}}
	return errors.Join(update.apply(asFound(paths, true)), d.root.Close())
}

// Path returns where a file of d is, for messages.
func (d *Dir) Path(name string) string { return filepath.Join(d.root.Name(), filepath.FromSlash(name)) }

// prepare makes a slash-separated subfolder, or clears it of what ended runs left.
func (d *Dir) prepare(folder string) error {
	if _, made := d.made.Load(folder); made {
		return nil
	}
	if err := d.root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	sweepOnce(d.Path(folder))
	d.made.Store(folder, true)
	return nil
}

// mayTake says why a file cannot have a name, if it cannot.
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
	case !ospath.IsFile(existing.Mode()) && existing.Mode()&fs.ModeSymlink == 0:
		return errors.New("a pipe or a device has its name")
	case !d.force:
		return ErrExists
	}
	return nil
}
