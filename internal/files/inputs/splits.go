package inputs

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/kdump/internal/base/membername"
)

// sortSplits tells the split files that a root beside them reads from those that would go unread.
func (s *search) sortSplits(splits []Input) {
	roots := map[*folder][]Input{}
	found := map[string]bool{}
	for _, in := range s.Inputs {
		roots[in.folder] = append(roots[in.folder], in)
		found[membername.Fold(in.Path)] = true
	}
	used := map[*folder]map[string]bool{}
	for _, split := range splits {
		// Asking the roots costs a second reading of their tables. Only verify pays
		// that for a split that is named after one.
		isUsed := !s.Strict && found[membername.Fold(strings.TrimSuffix(split.Path, filepath.Ext(split.Path)))]
		if !isUsed {
			if used[split.folder] == nil {
				used[split.folder] = s.splitsOf(roots[split.folder])
			}
			isUsed = used[split.folder][membername.Fold(filepath.Base(split.Path))]
		}
		if isUsed {
			s.Splits = append(s.Splits, split)
		} else if s.ctx.Err() == nil {
			s.passOver(split.Path, fmt.Errorf("%s: a split file that no archive beside it uses; name it to open it alone", split.Path))
		}
	}
}

// splitsOf returns the folded names of the split files that the roots read.
func (s *search) splitsOf(roots []Input) map[string]bool {
	names := map[string]bool{}
	for _, root := range roots {
		if s.ctx.Err() != nil {
			break
		}
		file, err := root.OpenFile(s.ctx, s.Options)
		if err != nil {
			continue // its own turn reports that
		}
		for _, name := range file.SplitFiles() {
			names[membername.Fold(filepath.Base(name))] = true
		}
		file.Close()
	}
	return names
}

var splitName = regexp.MustCompile(`\.\d{2,3}$`)

// Files returns the FileInfos of the inputs and of the split files beside them,
// so that no output replaces one.
func Files(found []Input) (files []fs.FileInfo) {
	seen := map[string]bool{}
	for _, in := range found {
		if in.Info != nil {
			files = append(files, in.Info)
		}
		if path := filepath.Dir(in.Path); in.IsOnDisk() && !seen[path] {
			seen[path] = true
			files = append(files, splitsIn(cmp.Or(in.folder, newFolder(path)))...)
		}
	}
	return files
}

// splitsIn goes by the names, since a renamed root may read any of them.
func splitsIn(f *folder) (files []fs.FileInfo) {
	entries, _ := f.list() // what cannot be listed cannot be protected
	for _, entry := range entries {
		if !splitName.MatchString(entry.Name()) {
			continue
		}
		if info, err := os.Stat(filepath.Join(f.path, entry.Name())); err == nil {
			files = append(files, info)
		}
	}
	return files
}
