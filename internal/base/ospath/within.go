package ospath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Absolute is filepath.Abs, but returns path as it is if the working folder is unknown.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// LeadsTo reports whether path, with its links followed, is the given file.
func LeadsTo(path string, file fs.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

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
