package extract

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/files/inputs"
)

// Folders returns a distinct slash-separated folder within parent for each
// input, which mirrors its relative path. The extension is dropped if asked for,
// or if a file has that name, as the archive itself may.
func Folders(parent string, found []inputs.Input, dropExtension bool) []string {
	isFile := func(name string) bool {
		info, err := os.Stat(filepath.Join(parent, filepath.FromSlash(name)))
		return err == nil && !info.IsDir()
	}
	stored := make([]membername.Stored, len(found))
	for i, in := range found {
		name := in.Relative
		if extension := path.Ext(name); (dropExtension || isFile(name)) && extension != path.Base(name) {
			name = strings.TrimSuffix(name, extension)
		}
		if isFile(name) {
			name += "_extracted"
		}
		stored[i] = membername.Split(name)
	}
	return membername.Assign(stored)
}
