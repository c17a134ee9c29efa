package write

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/safe"
)

// splitUsers knows which archives of a folder read which split files. The saves
// of one run share it, so that each folder is looked through once. The zero value
// is ready, and it is safe for concurrent use.
type splitUsers struct{ folders sync.Map }

// usersOf returns the archives beside main that would still need a split file
// once main has been replaced.
func (n *splitUsers) usersOf(split, main string) []string {
	dir, _ := filepath.Split(main)
	find, _ := n.folders.LoadOrStore(dir, sync.OnceValue(func() map[string][]string { return rootsBySplit(dir) }))
	roots := find.(func() map[string][]string)()[splitKey(split)]
	return slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return isAlias(root, main) })
}

// isAlias reports whether root will lead to the file that replaces main, as a
// symbolic link or another spelling does, and a hard link does not.
func isAlias(root, main string) bool {
	link, linkErr := os.Lstat(root)
	old, oldErr := os.Stat(main)
	return linkErr == nil && oldErr == nil && ospath.LeadsTo(root, old) && (link.Mode()&fs.ModeSymlink != 0 || strings.EqualFold(root, main))
}

// rootsBySplit returns the paths of a folder's roots, by the key of each split file that they read.
func rootsBySplit(dir string) map[string][]string {
	entries, _ := os.ReadDir(ospath.Folder(cmp.Or(dir, "."))) // a folder that cannot be listed shows none
	roots := map[string][]string{}
	for _, entry := range entries {
		if entry.IsDir() || safe.IsOwn(entry.Name()) {
			continue
		}
		path := dir + entry.Name()
		file, err := decompress.Options{}.OpenFile(path)
		if err != nil {
			continue
		}
		// Only a bare image can be a root with split files, and to ask others would read their tables.
		if first, _ := file.Layer("file"); first.Spec == "pac_image" {
			for _, split := range file.SplitFiles() {
				roots[splitKey(split)] = append(roots[splitKey(split)], path)
			}
		}
		file.Close()
	}
	return roots
}

// splitKey is the same for all spellings of the path of a split file in one folder.
func splitKey(split string) string { return strings.ToLower(filepath.Base(split)) }
