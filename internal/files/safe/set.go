package safe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/kdump/internal/base/ospath"
)

// A Set is a main file and those that must change with it, such as a root and
// its splits. Either all get their new content, or none. While a Set is open,
// any other of the same main file waits. It is for one goroutine at a time.
type Set struct {
	// Recovered is set if Begin found the work of a killed run, and undid or finished it.
	Recovered bool

	// Anyway lets the files be written although a table of contents around them cannot be read.
	Anyway bool
	// Warn, if set, is told of what does not stop the write.
	Warn func(error)
	// Tables are the paths of the tables that Commit has changed.
	Tables []string

	files []*Staged // the main one first
	held  *lock
	made  []string // the folders that were missing, the deepest first
}

// Begin starts a set whose main file is at path or, if that is a symbolic link,
// where it leads. It makes missing folders. The caller must call Discard.
func Begin(ctx context.Context, path string) (*Set, error) {
	if path == "" || os.IsPathSeparator(path[len(path)-1]) {
		return nil, errIsFolder(path)
	}
	s := new(Set)
	if err := s.begin(ctx, path); err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}

func (s *Set) begin(ctx context.Context, path string) error {
	path, err := Follow(path)
	if err != nil {
		return err
	}
	err = s.lockInNewFolder(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		// Another set made the folder, and took it away again when it was discarded.
		err = s.lockInNewFolder(ctx, path)
	}
	if err != nil {
		return err
	}
	if s.Recovered, err = recoverSet(path); err != nil {
		return err
	}
	_, err = s.add(path)
	return err
}

func (s *Set) lockInNewFolder(ctx context.Context, path string) (err error) {
	folder := folderOf(path)
	for missing := filepath.Clean(folder); missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		if _, err := os.Lstat(missing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		s.made = append(s.made, missing)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return cannotWrite(path, err)
	}
	sweepOnce(folder)
	s.held, err = lockOutput(ctx, path)
	return err
}

func folderOf(path string) string {
	folder, _ := filepath.Split(path)
	return ospath.Folder(cmp.Or(folder, "."))
}

// Follow returns where the symbolic link at path leads, even if no file is
// there. Any other path is returned as it is.
func Follow(path string) (string, error) {
	const mostLinks = 40 // as Linux has it
	next := path
	for range mostLinks {
		if info, err := os.Lstat(next); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return next, nil
		}
		target, err := os.Readlink(next)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(next)
			target = folder + target
		}
		next = target
		if folder, err := filepath.EvalSymlinks(folderOf(target)); err == nil {
			next = filepath.Join(folder, filepath.Base(target))
		}
	}
	return "", fmt.Errorf("%s: its symbolic links form a loop", path)
}

// Main returns the file that the set was begun with.
func (s *Set) Main() *Staged { return s.files[0] }

// Files returns the main file, then the others in the order of their adding.
func (s *Set) Files() []*Staged { return s.files }

// Beside adds a file of the main file's folder. A link of that name is replaced,
// not followed, so that the set stays in one place.
func (s *Set) Beside(name string) (*Staged, error) {
	folder, _ := filepath.Split(s.Main().Path)
	return s.add(folder + name)
}

func (s *Set) add(path string) (*Staged, error) {
	f, err := stage(path)
	if err == nil {
		s.files = append(s.files, f)
	}
	return f, err
}

// Folder returns the main file's folder as it will be, for reading the set back.
func (s *Set) Folder() fs.FS { return futureFolder{s} }

type futureFolder struct{ set *Set }

func (f futureFolder) Open(name string) (fs.File, error) {
	folder, _ := filepath.Split(f.set.Main().Path)
	for _, file := range f.set.files {
		if file.Path == folder+name {
			return os.Open(file.handle.Name())
		}
	}
	return os.DirFS(folderOf(f.set.Main().Path)).Open(name)
}

// Commit gives the files their names, and keeps the tables of contents around them
// right. On Windows, none of the old files may be open.
func (s *Set) Commit(ctx context.Context) error {
	err := s.commit(ctx)
	if err == nil {
		// The folders are in use now. On Windows, even a failed try at removing one keeps others from opening it.
		s.made = nil
	}
	return err
}

func (s *Set) commit(ctx context.Context) error {
	var listed []listedFile
	for _, f := range s.files {
		size, err := f.Size()
		if err != nil {
			return err
		}
		listed = append(listed, listedFile{f.Path, size, true})
	}
	replaces := slices.ContainsFunc(s.files, func(f *Staged) bool { return f.Old != nil })
	for _, f := range s.files {
		if err := cmp.Or(ctx.Err(), cannotWrite(f.Path, f.close(replaces))); err != nil {
			return err
		}
	}
	tables := &tableUpdate{adds: true, warn: s.Warn, anyway: s.Anyway}
	defer tables.discard()
	if err := tables.stage(ctx, listed); err != nil {
		return err
	}
	for _, f := range slices.Concat(s.files, tables.staged) {
		if now, err := look(f.Path); err != nil {
			return cannotWrite(f.Path, err)
		} else if !Unchanged(f.Old, now) {
			return fmt.Errorf("%s: %w", f.Path, ErrChanged)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if main := s.Main(); len(s.files) == 1 && tables.staged == nil {
		renaming.RLock()
		defer renaming.RUnlock()
		return cannotWrite(main.Path, rename(os.Rename, main.handle.Name(), main.Path))
	}
	for _, table := range tables.staged {
		s.Tables = append(s.Tables, table.Path)
	}
	return swap(s.files, tables)
}

// Remove removes files that go with the main one, or that one too. The tables of
// contents around them lose their entries.
func (s *Set) Remove(paths []string) error {
	for _, path := range paths {
		if err := remove(path); err != nil {
			return fmt.Errorf("cannot remove %s: %w", path, cause(err))
		}
	}
	return new(tableUpdate).apply(asFound(paths, false))
}

// Discard undoes all that was not committed, and lets other runs at the files.
func (s *Set) Discard() {
	for _, f := range s.files {
		f.discard()
	}
	if s.held != nil {
		s.held.release()
	}
	for _, folder := range s.made {
		_ = os.Remove(folder) // one that has gained a file stays
	}
	s.files, s.held, s.made = nil, nil, nil
}
