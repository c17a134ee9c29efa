package write

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write/output"
)

// Forceable gives a refusal to replace a file its way out.
func Forceable(format string, args ...any) error {
	return fault.With(fmt.Errorf(format, args...), safe.Force)
}

// checkTarget refuses to replace the main file if that loses something.
func (s *Staged) checkTarget() error {
	main, o := s.out.Main(), s.options
	if main.Old == nil {
		return nil
	}
	wasRead := os.SameFile(o.Read, main.Old)
	s.out.InPlace = ospath.LeadsTo(s.original, main.Old) || s.original == "" && wasRead
	switch {
	case s.out.InPlace && o.Read != nil && !safe.Unchanged(o.Read, main.Old):
		return fmt.Errorf("%s: %w", main.Path, safe.ErrChanged)
	case !s.out.InPlace && wasRead: // as the SFAR is that holds the original
		return fmt.Errorf("%s: %w", main.Path, safe.ErrIsInput)
	case s.isOldSplit(main.Old):
		return errPartOfOriginal(main.Path)
	case o.Force || main.Old.Size() == 0:
		return nil
	case o.MayReplace != nil:
		return o.MayReplace(main.Path, s.out.InPlace)
	case !s.out.InPlace:
		return fmt.Errorf("%s: %w", main.Path, safe.ErrExists)
	}
	return nil
}

// checkSplitFile lets a split file replace only one that the old output alone uses, or nobody.
func (s *Staged) checkSplitFile(file *safe.Staged) error {
	switch {
	case file.Old == nil:
		return nil
	case ospath.LeadsTo(s.original, file.Old):
		return fmt.Errorf("%s: %w", file.Path, safe.ErrIsInput)
	case s.isOldSplit(file.Old) && !s.out.InPlace:
		return errPartOfOriginal(file.Path)
	case s.options.Force || file.Old.Size() == 0:
		return nil
	case !folder.IsSplitFile(file.Path) && !s.isOldSplit(file.Old):
		return Forceable("%s: exists, and is not a split file", file.Path)
	}
	if users := s.neighbours.usersOf(file.Path, s.out.Main().Path); len(users) > 0 {
		return Forceable("%s: is a part of %s; give that a copy under its own name, such as %s",
			file.Path, plural.Some(users), filepath.Base(users[0])+filepath.Ext(file.Path))
	}
	return nil
}

func errPartOfOriginal(path string) error {
	return fmt.Errorf("%s: is a part of the original, and is never replaced; give the output another name or folder", path)
}

func (s *Staged) isOldSplit(info fs.FileInfo) bool {
	return slices.ContainsFunc(s.out.OldSplitFiles, func(path string) bool { return ospath.LeadsTo(path, info) })
}

// clearStaleSplits only names those that may be the user's, or that a renamed root still uses.
func (s *Staged) clearStaleSplits() {
	main := s.out.Main()
	for _, path := range folder.SplitFiles(main.Path) {
		if slices.Contains(s.out.SplitFiles, path) {
			continue
		}
		isOurs := s.removesStale && main.Old != nil && len(s.neighbours.usersOf(path, main.Path)) == 0
		if !isOurs || s.out.Remove([]string{path}) != nil {
			s.out.Warn(fmt.Errorf("%s: a stale split file, which %s does not use; do not ship it", path, main.Path))
		}
	}
}

// KeepOriginal has an output that replaces its original leave a copy of that beside
// it, unless an earlier one is there. The copy opens as it is, since its split
// files are named after it. It returns the path of a new copy.
func (s *Staged) KeepOriginal(ctx context.Context) (string, error) {
	main := s.out.Main().Path
	name := filepath.Base(main) + safe.BackupSuffix
	if _, err := os.Lstat(main + safe.BackupSuffix); err == nil || !s.out.InPlace {
		return "", nil
	}
	for i, path := range append([]string{main}, s.out.OldSplitFiles...) {
		if path == "" {
			continue // the original lacks that split file
		}
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		target := name
		if i > 0 {
			target = output.SplitName(name, i-1)
		}
		file, err := s.out.Beside(target)
		if err != nil {
			return "", err
		}
		if file.Old != nil && !s.options.Force {
			return "", fmt.Errorf("%s: %w", file.Path, safe.ErrExists)
		}
		if err := copyTo(ctx, file, folder.FileAt(path, info).Content()); err != nil {
			return "", err
		}
	}
	return main + safe.BackupSuffix, nil
}
