package templates

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
)

// A Library is the templates of one run. It reads a file only when it may be of
// use, and only once. It is safe for concurrent use.
type Library struct {
	list func() ([]*file, error)
}

// NewLibrary returns the templates in the given files and folders, and below the folders of games.
func NewLibrary(paths, games []string) *Library {
	return &Library{list: sync.OnceValues(func() (files []*file, _ error) {
		for _, path := range paths {
			info, err := os.Stat(path)
			if err != nil {
				return nil, fmt.Errorf("cannot read the templates: %w", err)
			}
			found := []*file{newFile(path, named)}
			if info.IsDir() {
				if found, err = filesBelow(path, inFolder); err != nil {
					return nil, fmt.Errorf("cannot read the templates in %s: %w", path, err)
				}
			}
			if len(found) == 0 {
				return nil, fmt.Errorf("%s holds no template: expected .bt or .json files", path)
			}
			files = append(files, found...)
		}
		for _, folder := range games {
			found, _ := filesBelow(folder, inGame) // whoever lists the game reports what cannot be read
			files = append(files, found...)
		}
		return files, nil
	})}
}

func filesBelow(folder string, from source) (files []*file, first error) {
	_ = fs.WalkDir(os.DirFS(ospath.Folder(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case err != nil:
			first = errors.Join(first, err)
		case entry.IsDir() && name != "." && entry.Name()[0] == '.':
			return fs.SkipDir
		case extension == ".bt" || extension == ".json":
			path := filepath.Join(folder, name)
			if info, err := os.Stat(path); err != nil || ospath.IsFile(info.Mode()) {
				files = append(files, newFile(path, from))
			}
		}
		return nil
	})
	return files, first
}

// Roots returns the .bt files, less those whose root cannot have about the given
// size. For a size below 0 it returns all.
func (l *Library) Roots(size int, warn func(error)) ([]*Template, error) {
	return l.load(formatBT, warn, func(f *file) bool {
		if f.source == named || size < 0 {
			return true
		}
		lastField, full, ok := rootSizes(f.tail())
		return !ok || lastField <= int64(size) && int64(size) <= roundUp(full, 16)
	})
}

// Collections returns the JSON files in which any struct may be that of an .rfl.
func (l *Library) Collections(warn func(error)) ([]*Template, error) {
	return l.load(formatRFL, warn, nil)
}

// Stages returns the JSON files that describe placed objects.
func (l *Library) Stages(warn func(error)) ([]*Template, error) {
	return l.load(formatGedit, warn, nil)
}

// IsEmpty reports whether the user has named no templates.
func (l *Library) IsEmpty() bool {
	files, _ := l.list()
	return len(files) == 0 || files[0].source == inGame
}

func (l *Library) load(format string, warn func(error), isWanted func(*file) bool) (loaded []*Template, _ error) {
	files, err := l.list()
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if f.source != named && (format == formatBT) != strings.EqualFold(filepath.Ext(f.path), formatBT) {
			continue
		}
		own, err := f.format()
		if err == nil && own == format && (isWanted == nil || isWanted(f)) {
			var t *Template
			if t, err = f.template(); err == nil {
				loaded = append(loaded, t)
			}
		}
		switch {
		case err == nil, f.source == inGame && own != format:
		case f.source == named:
			return nil, fmt.Errorf("the template %s: %w", f.path, err)
		default:
			f.warned.Do(func() { warn(fault.InFile(fmt.Errorf("not used as a template: %w", err), f.path)) })
		}
	}
	return loaded, nil
}
