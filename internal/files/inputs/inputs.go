// Package inputs finds the files that a command's PATH arguments stand for, and
// the members that its globs select.
package inputs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.com/kdump/decompress"
)

// An Input is a file to work on, or a path that could not be read.
type Input struct {
	Path string
	// Relative is the slash-separated path below the folder that all arguments share.
	Relative string
	// Format is set for a file that was found in a folder, rather than named.
	Format string
	Info   fs.FileInfo
	Err    error
}

// Find returns the named files, and the files of a known format in the named
// folders, in a fixed order. many reports whether there could be more than one.
func Find(arguments []string) (found []Input, many bool) {
	var bases []string
	for _, argument := range arguments {
		for _, path := range expand(argument) {
			info, err := os.Stat(path)
			if err == nil && info.IsDir() {
				found, many, bases = append(found, walk(path)...), true, append(bases, absolute(path))
			} else {
				found, bases = append(found, Input{Path: path, Info: info, Err: err}), append(bases, filepath.Dir(absolute(path)))
			}
		}
	}
	base := commonFolder(bases)
	for i := range found {
		path := absolute(found[i].Path)
		if relative, err := filepath.Rel(base, path); err == nil {
			path = relative
		}
		found[i].Relative = filepath.ToSlash(path)
	}
	return found, many || len(found) > 1
}

// expand does for a pattern what the shells of Windows do not.
func expand(argument string) []string {
	if _, err := os.Lstat(argument); err != nil && strings.ContainsAny(argument, "*?") {
		if matches, _ := doublestar.FilepathGlob(argument); len(matches) > 0 {
			return matches
		}
	}
	return []string{argument}
}

// walk does not follow links to other folders, which may form a loop.
func walk(folder string) (found []Input) {
	// The separator makes it follow folder itself, if that is a link.
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if in := (Input{Path: path, Err: err}); err != nil {
			found = append(found, in)
		} else if !entry.IsDir() && in.identify() {
			found = append(found, in)
		}
		return nil
	})
	return found
}

// identify reports whether a file in a folder is one to work on or to complain of.
func (in *Input) identify() bool {
	var err error
	if in.Info, err = os.Stat(in.Path); err != nil || !in.Info.Mode().IsRegular() {
		return false
	}
	file, err := decompress.Options{}.OpenFile(in.Path)
	if err != nil {
		in.Err = err
		return !errors.Is(err, decompress.ErrUnknownFormat)
	}
	defer file.Close()
	in.Format = file.Format
	return !file.IsSplitFile()
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

func commonFolder(folders []string) string {
	if len(folders) == 0 {
		return ""
	}
	common := folders[0]
	for _, folder := range folders[1:] {
		for common != filepath.Dir(common) {
			if relative, err := filepath.Rel(common, folder); err == nil && filepath.IsLocal(relative) {
				break
			}
			common = filepath.Dir(common)
		}
	}
	return common
}

// Files returns the inputs' FileInfos, so that no output replaces one.
func Files(found []Input) []fs.FileInfo {
	var files []fs.FileInfo
	for _, in := range found {
		if in.Info != nil {
			files = append(files, in.Info)
		}
	}
	return files
}
