package write

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/safe"
)

// checkTarget refuses to replace the main file if that loses something.
func (s *saving) checkTarget() error {
	main := s.out.Main()
	if s.out.Recovered {
		s.warn("%s: %w", main.Path, safe.ErrRecovered)
	}
	if main.Old == nil {
		return nil
	}
	s.out.InPlace = s.draft.Original != nil && ospath.LeadsTo(s.draft.Original.Options().Name, main.Old)
	switch {
	case s.out.InPlace && s.Read != nil && !safe.Unchanged(s.Read, main.Old):
		return fmt.Errorf("%s: %w", main.Path, safe.ErrChanged)
	case !s.out.InPlace && os.SameFile(s.Read, main.Old): // as the SFAR is that holds the original
		return fmt.Errorf("%s: %w", main.Path, safe.ErrIsInput)
	case s.isOldSplit(main.Old):
		return errPartOfOriginal(main.Path)
	case s.Force || main.Old.Size() == 0:
		return nil
	case s.MayReplace != nil:
		return s.MayReplace(main.Path, s.out.InPlace)
	case !s.out.InPlace:
		return fmt.Errorf("%s: %w", main.Path, safe.ErrExists)
	}
	return nil
}

// checkSplitFile lets a split file replace only one that the old output alone uses, or nobody.
func (s *saving) checkSplitFile(file *safe.Staged) error {
	switch {
	case file.Old == nil:
		return nil
	case s.draft.Original != nil && ospath.LeadsTo(s.draft.Original.Options().Name, file.Old):
		return fmt.Errorf("%s: %w", file.Path, safe.ErrIsInput)
	case s.isOldSplit(file.Old) && !s.out.InPlace:
		return errPartOfOriginal(file.Path)
	case s.Force || file.Old.Size() == 0:
		return nil
	case !folder.IsSplitFile(file.Path) && !s.isOldSplit(file.Old):
		return fmt.Errorf("%s: exists, and is not a split file; --force replaces it", file.Path)
	}
	if users := s.Neighbours.usersOf(file.Path, s.out.Main().Path); len(users) > 0 {
		return fmt.Errorf("%s: is a part of %s; give that a copy under its own name, such as %s, or --force replaces it",
			file.Path, plural.Some(users), filepath.Base(users[0])+filepath.Ext(file.Path))
	}
	return nil
}

func errPartOfOriginal(path string) error {
	return fmt.Errorf("%s: is a part of the original, and is never replaced; give the output another name or folder", path)
}

func (s *saving) isOldSplit(info fs.FileInfo) bool {
	return slices.ContainsFunc(s.oldSplits, func(path string) bool { return ospath.LeadsTo(path, info) })
}

// warnOfStaleSplits leaves them be, since a renamed root may still use them.
func (s *saving) warnOfStaleSplits() {
	main := s.out.Main().Path
	for _, path := range folder.SplitFiles(main) {
		if !slices.Contains(s.out.SplitFiles, path) {
			s.warn("%s: a stale split file, which %s does not use; do not ship it", path, main)
		}
	}
}
