package ospath

import (
	"errors"
	"path/filepath"
)

// IsWithin reports whether path is folder or lies below it, going by their names alone.
func IsWithin(path, folder string) bool {
	path, pathErr := filepath.Abs(path)
	folder, folderErr := filepath.Abs(folder)
	relative, err := filepath.Rel(folder, path)
	return errors.Join(pathErr, folderErr, err) == nil && filepath.IsLocal(relative)
}

// LeadsWithin is IsWithin after following the links in both, which must exist.
func LeadsWithin(path, folder string) bool {
	path, pathErr := filepath.EvalSymlinks(path)
	folder, folderErr := filepath.EvalSymlinks(folder)
	return errors.Join(pathErr, folderErr) == nil && IsWithin(path, folder)
}
