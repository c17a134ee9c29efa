package folder

import (
	"fmt"
	"path/filepath"

	"example.com/kdump/decompress"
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
