package mods

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
)

// The games run on Windows, so every path here matches whatever its case.

func fold(name string) string { return membername.Fold(name) }

func join(dir, name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }

// clean turns a path from a manifest into a slash-separated one. The folder itself is ".".
func clean(name string) string {
	return path.Clean(strings.TrimLeft(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), "/"))
}

// leadsOut reports whether a cleaned path leaves the folder that it starts from.
func leadsOut(name string) bool {
	return name == ".." || strings.HasPrefix(name, "../") || strings.Contains(name, ":")
}

// below returns the part of name within folder.
func below(name, folder string) (rest string, isBelow bool) {
	if folder == "." {
		return name, true
	}
	parts := strings.SplitAfterN(name, "/", strings.Count(folder, "/")+2)
	rest = parts[len(parts)-1]
	return rest, fold(name[:len(name)-len(rest)]) == fold(folder)+"/"
}

// Find returns a slash-separated path within dir as it is spelled on disk, and whether it exists.
func Find(dir, name string) (spelled string, exists bool) {
	spelled = "."
	for part := range strings.SplitSeq(name, "/") {
		if _, err := os.Lstat(join(dir, path.Join(spelled, part))); err != nil {
			entries, _ := os.ReadDir(join(dir, spelled))
			i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return fold(e.Name()) == fold(part) })
			if i < 0 {
				return name, false
			}
			part = entries[i].Name()
		}
		spelled = path.Join(spelled, part)
	}
	return spelled, true
}

func has(dir, name string) bool {
	_, exists := Find(dir, name)
	return exists
}

// locate is Find, but returns the whole path.
func locate(dir, name string) (path string, exists bool) {
	spelled, exists := Find(dir, name)
	return join(dir, spelled), exists
}

// subfolders returns the names of the folders in dir, and of the links to folders.
func subfolders(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func folderName(dir string) string { return filepath.Base(ospath.Absolute(dir)) }

func isSameFolder(a, b string) bool {
	info, err := os.Stat(a)
	return err == nil && ospath.LeadsTo(b, info)
}
