package pack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/write/feed"
)

// staging holds the output's files under temporary names until all are whole.
type staging struct {
	temps []*tempFile // the archive, then its split files
	made  []string    // the folders that were missing, the deepest first
}

func stage(output string, splitFiles []string) (*staging, error) {
	s := new(staging)
	if dir, _ := filepath.Split(output); dir != "" {
		for missing := filepath.Clean(dir); isMissing(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
			s.made = append(s.made, missing)
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			s.discard()
			return nil, cannotWrite(output, err)
		}
	}
	for _, path := range append([]string{output}, splitFiles...) {
		// A link stays a link, to the new file.
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			target = path
		}
		temp, err := createTemp(target, path)
		if err != nil {
			s.discard()
			return nil, err
		}
		s.temps = append(s.temps, temp)
	}
	return s, nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (s *staging) files() []feed.File {
	files := make([]feed.File, len(s.temps))
	for i, temp := range s.temps {
		files[i] = temp
	}
	return files
}

func (s *staging) size() (total int64, err error) {
	for _, temp := range s.temps {
		info, err := temp.handle.Stat()
		if err != nil {
			return 0, cannotWrite(temp.label, err)
		}
		total += info.Size()
	}
	return total, nil
}

// open reads the staged files as the archive that they will be.
func (s *staging) open(o decompress.Options) (*decompress.Archive, error) {
	root := s.temps[0]
	info, err := root.handle.Stat()
	if err != nil {
		return nil, err
	}
	o.Name, o.Folder = root.label, stagedFolder(s.temps)
	return o.NewReader(root.handle, info.Size())
}

// stagedFolder has the temporary files under their final names.
type stagedFolder []*tempFile

func (f stagedFolder) Open(name string) (fs.File, error) {
	for _, temp := range f {
		if filepath.Base(temp.label) == name {
			return os.Open(temp.handle.Name())
		}
	}
	return nil, fs.ErrNotExist
}

// commit gives the files their names, the archive last.
func (s *staging) commit(ctx context.Context) error {
	for _, temp := range s.temps {
		if err := temp.finish(); err != nil {
			return cannotWrite(temp.label, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, temp := range slices.Backward(s.temps) {
		if err := os.Rename(temp.handle.Name(), temp.target); err != nil {
			if err = cannotWrite(temp.label, err); i < len(s.temps)-1 {
				return fmt.Errorf("%w; some of its split files are already replaced, so pack it again", err)
			}
			return err
		}
	}
	s.temps, s.made = nil, nil
	return nil
}

// discard undoes all that was not committed.
func (s *staging) discard() {
	for _, temp := range s.temps {
		temp.remove()
	}
	for _, dir := range s.made {
		_ = os.Remove(dir) // one that has gained a file stays
	}
}

// A tempFile stands beside its target. Its errors name what the user asked for.
type tempFile struct {
	handle        *os.File
	target, label string
}

func createTemp(target, label string) (*tempFile, error) {
	dir, _ := filepath.Split(target)
	handle, err := os.OpenFile(dir+".kdump-"+rand.Text()+".tmp", os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, cannotWrite(label, err)
	}
	return &tempFile{handle, target, label}, nil
}

func (f *tempFile) ReadAt(p []byte, offset int64) (int, error) { return f.handle.ReadAt(p, offset) }

func (f *tempFile) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.handle.WriteAt(p, offset)
	return n, cannotWrite(f.label, err)
}

func (f *tempFile) finish() error {
	if old, err := os.Stat(f.target); err == nil {
		_ = f.handle.Chmod(old.Mode().Perm()) // not every file system has modes
		// Or else a crash could leave neither the old file nor the new.
		if err := f.handle.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return f.handle.Close()
}

// remove is for tidying up, when an earlier error is the one to report.
func (f *tempFile) remove() {
	_ = f.handle.Close()
	_ = os.Remove(f.handle.Name())
}

func cannotWrite(path string, err error) error {
	switch cause := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		err = cause.Err
	case *os.LinkError:
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
