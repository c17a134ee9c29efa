package view

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/view/pending"
)

// checkOutput refuses a folder that has not been chosen, or that a link has since taken the place of.
func checkOutput(folder, way string) error {
	switch {
	case folder == "":
		return fault.WithOption(errors.New("no folder has been chosen for the mod"), way, "")
	case resolve(folder) != folder:
		return fault.WithOption(fmt.Errorf("a link now leads %s elsewhere than when it was chosen", filepath.Base(folder)), way, "")
	}
	return nil
}

// resolve follows the links in as much of a path as exists. A link to nothing makes it empty.
func resolve(path string) string {
	const mostJunctions = 16
	for range mostJunctions {
		if path = followLinks(path); path == "" || throughJunction(path) == "" {
			return path
		}
		path = throughJunction(path)
	}
	return ""
}

// throughJunction returns where a path leads by a junction of Windows, which EvalSymlinks leaves, or "".
func throughJunction(path string) string {
	for part := path; runtime.GOOS == "windows" && part != filepath.Dir(part); part = filepath.Dir(part) {
		if target, err := os.Readlink(part); err == nil && filepath.IsAbs(target) {
			return filepath.Join(target, path[len(part):])
		}
	}
	return ""
}

func followLinks(path string) string {
	path = ospath.Absolute(path)
	if followed, err := filepath.EvalSymlinks(path); err == nil {
		return followed
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return ""
	}
	if path == filepath.Dir(path) {
		return path
	}
	if above := followLinks(filepath.Dir(path)); above != "" {
		return filepath.Join(above, filepath.Base(path))
	}
	return ""
}

// reach returns all that the page may be told the content of.
func (s *Server) reach() []string {
	chosen := []string{s.scratch.path(), filepath.Join(s.home, pending.Folder), s.settings.Game, s.settings.mod(), s.settings.merged()}
	return slices.DeleteFunc(slices.Concat(chosen, s.settings.Opened, s.given), func(path string) bool { return path == "" })
}

// mayRead refuses a path that a link leads out of reach, or out of the further folders.
func (s *Server) mayRead(path string, further ...string) error {
	followed := resolve(path)
	if path == inputs.Stdin || followed != "" && slices.ContainsFunc(append(s.reach(), further...), func(root string) bool { return ospath.IsWithin(followed, root) }) {
		return nil
	}
	return fault.WithOption(fmt.Errorf("%s: a link leads it out of the folders that were opened", path), wayOpen, "")
}

// mayReadAll is mayRead for a folder and all in it, before a job that would follow links.
func (s *Server) mayReadAll(folder string, further ...string) error {
	if err := s.mayRead(folder, further...); err != nil {
		return err
	}
	return filepath.WalkDir(resolve(folder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return s.mayRead(path, further...)
		}
		return nil // the job reports what cannot be read
	})
}

// readable returns the files that mayRead lets through. It follows the links of each folder only once.
func (s *Server) readable(files []*file) []*file {
	isAllowed := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool {
		folder := filepath.Dir(f.input.Path)
		if _, isKnown := isAllowed[folder]; !isKnown {
			isAllowed[folder] = s.mayRead(folder) == nil
		}
		if info, err := os.Lstat(f.input.Path); isAllowed[folder] && (err != nil || info.Mode().IsRegular()) {
			return false
		}
		return s.mayRead(f.input.Path) != nil
	})
}
