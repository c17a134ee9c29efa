package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
)

// checkTargets refuses to replace a file if that loses something of which
// neither the folder nor the original keeps a copy.
func (j *job) checkTargets() error {
	if os.IsPathSeparator(j.Output[len(j.Output)-1]) {
		return fmt.Errorf("%s: is a folder; -o takes the name of the archive to write", j.Output)
	}
	var originals []fs.FileInfo
	if j.original != nil {
		for _, path := range j.originalFiles() {
			if info, err := os.Stat(path); err == nil {
				originals = append(originals, info)
			}
		}
	}
	inPlace := false
	for i, path := range append([]string{j.Output}, j.result.SplitFiles...) {
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return cannotWrite(path, err)
		case info.IsDir():
			return fmt.Errorf("%s: is a folder; -o takes the name of the archive to write", path)
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s: is a pipe or a device; an archive can only be written to a file", path)
		case j.Force || info.Size() == 0:
			continue
		}
		var loss string
		switch which := slices.IndexFunc(originals, func(o fs.FileInfo) bool { return os.SameFile(o, info) }); {
		case i == 0 && which == 0:
			inPlace, loss = true, j.lossInPlace()
		case which >= 0 && (i == 0 || !inPlace):
			loss = "is a part of the original"
		case i == 0:
			loss = j.lossInOther()
		case !folder.IsSplitFile(path):
			loss = "exists, and is not a split file"
		}
		if loss != "" {
			return fmt.Errorf("%s: %s; --force replaces it", path, loss)
		}
	}
	return nil
}

func (j *job) lossInPlace() string {
	if len(j.removed) > 0 {
		return fmt.Sprintf("is the original, and would lose %s (--update keeps what the folder lacks)", someMembers(j.removed))
	}
	if j.original.Problems().Err() != nil {
		return "is the original, and is damaged, so not all that it holds is known"
	}
	return ""
}

// lossInOther lets an earlier build be replaced.
func (j *job) lossInOther() string {
	old, err := j.Reading.Open(j.Output)
	if err != nil {
		return "exists, and is not an archive that can be read"
	}
	defer old.Close()
	if old.Format != "pac" && old.Format != "pak" || old.IsSplitFile() {
		return "exists, and is not a PAC or PAK archive"
	}
	known := make(map[string]bool, len(j.entries))
	for _, e := range j.entries {
		known[e.stored] = true
	}
	for _, m := range j.removed {
		known[m.StoredName] = true
	}
	var lost []*decompress.Member
	for _, m := range old.Members() {
		if !known[m.StoredName] {
			lost = append(lost, m)
		}
	}
	if lost != nil {
		return "exists, and would lose " + someMembers(lost)
	}
	return ""
}

func someMembers(members []*decompress.Member) string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return plural.Some(names)
}

// reportStaleSplits leaves them be, since a renamed root may still use them.
func (j *job) reportStaleSplits() {
	for _, path := range folder.SplitFiles(j.Output) {
		if !slices.Contains(j.result.SplitFiles, path) {
			j.warn("%s: a stale split file, which %s does not use; do not ship it", path, j.Output)
		}
	}
}
