// Package ospath holds what Windows does differently with paths and kinds of file.
package ospath

import (
	"io/fs"
	"path/filepath"
)

// IsFile is fs.FileMode.IsRegular, but also accepts what Go calls irregular.
// On Windows those are files with a reparse point that Go does not know, such
// as the placeholders of a cloud drive, which read like any other.
func IsFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// Folder spells the path of a folder so that a separator may be appended, as
// os.DirFS does. A bare drive, "D:", is that drive's current folder, and "D:\" its root.
func Folder(path string) string {
	if len(path) == len("D:") && filepath.VolumeName(path) == path {
		return path + "."
	}
	return path
}
