package folder

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/safe"
)

// SplitFiles returns the Sonic Forces split files that are named after the
// archive at path, which need not exist.
func SplitFiles(path string) (found []string) {
	for {
		next := fmt.Sprintf("%s.%03d", path, len(found))
		if !IsSplitFile(next) {
			return found
		}
		found = append(found, next)
	}
}

// IsSplitFile reports whether path is a split file of a Sonic Forces archive.
func IsSplitFile(path string) bool {
	file, err := decompress.Options{}.OpenFile(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.IsSplitFile()
}

// SplitFilesOf returns the path of each split file that an open root reads. That
// of a missing one is empty.
func SplitFilesOf(root *decompress.File) []string {
	dir, _ := filepath.Split(root.Options().Name)
	paths := root.SplitFiles()
	for i, name := range paths {
		if name != "" && !filepath.IsAbs(name) {
			paths[i] = dir + name
		}
	}
	return paths
}

// RootsOfSplitFiles finds the roots that lie beside path, but for path itself. It
// returns their paths by the Key of each split file that they read.
func RootsOfSplitFiles(path string) map[string][]string {
	dir, base := filepath.Split(path)
	entries, _ := os.ReadDir(ospath.Folder(cmp.Or(dir, "."))) // a folder that cannot be listed shows none
	self, _ := os.Stat(path)
	roots := map[string][]string{}
	for _, entry := range entries {
		if entry.Name() == base || entry.IsDir() || safe.IsOwn(entry.Name()) {
			continue
		}
		// A link to path, or its name in another case, will lead to the new root. A hard link will not.
		isAlias := entry.Type()&fs.ModeSymlink != 0 || strings.EqualFold(entry.Name(), base)
		if info, err := os.Stat(dir + entry.Name()); err != nil || isAlias && os.SameFile(info, self) {
			continue
		}
		file, err := decompress.Options{}.OpenFile(dir + entry.Name())
		if err != nil {
			continue
		}
		var splits []string
		// Only a bare image can be a root with split files, and to ask others would read their tables.
		if first, err := file.Layer("file"); err == nil && first.Spec == "pac_image" {
			splits = SplitFilesOf(file)
		}
		for _, split := range splits {
			if split != "" {
				roots[Key(split)] = append(roots[Key(split)], dir+entry.Name())
			}
		}
		file.Close()
	}
	return roots
}

// Key is the same for all spellings of the path of a split file in one folder.
func Key(split string) string { return strings.ToLower(filepath.Base(split)) }
