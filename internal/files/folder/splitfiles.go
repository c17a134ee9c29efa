package folder

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
)

// SplitFiles returns the Sonic Forces split files that are named after the
// archive at path, which need not exist.
func SplitFiles(path string) (found []string) {
	dir, base := filepath.Split(path)
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // a folder that cannot be listed shows none
	for _, entry := range entries {
		number, ok := strings.CutPrefix(entry.Name(), base+".")
		if ok && len(number) == 3 && strings.Trim(number, "0123456789") == "" && IsSplitFile(dir+entry.Name()) {
			found = append(found, dir+entry.Name())
		}
	}
	return found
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
