package pack

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/safe"
)

// OriginalBeside returns the archive that a folder was extracted from: DIR.pac or
// DIR.pak, in any case, or else an archive of that name with another extension.
// It returns "" if there is none.
func OriginalBeside(ctx context.Context, dir string) (string, error) {
	dir = filepath.Clean(dir)
	if name := filepath.Base(dir); name == "." || name == ".." {
		dir, _ = filepath.Abs(dir) // if that fails, nothing is found
	}
	// A killed run may have left it under another name.
	if _, err := safe.Recover(ctx, dir+".pac"); err != nil {
		return "", err
	}
	parent, stem := filepath.Split(dir)
	entries, _ := os.ReadDir(ospath.Folder(cmp.Or(parent, "."))) // a folder that cannot be listed shows none
	var usual, others []string
	for _, entry := range entries {
		extension := filepath.Ext(entry.Name())
		switch path := parent + entry.Name(); {
		case entry.IsDir() || !strings.EqualFold(entry.Name(), stem+extension):
		case strings.EqualFold(extension, ".pac") || strings.EqualFold(extension, ".pak"):
			usual = append(usual, path)
		case hasMembers(path):
			others = append(others, path)
		}
	}
	found := usual
	if found == nil {
		found = others
	}
	if len(found) > 1 {
		return "", fault.WithOption(fmt.Errorf("%s: each of %s could be its original", dir, plural.Some(found)), "like", "names one, and needs an output")
	}
	return cmp.Or(found...), nil
}

func hasMembers(path string) bool {
	file, err := decompress.Options{}.OpenFile(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return file.HasMembers() && !file.IsSplitFile()
}
