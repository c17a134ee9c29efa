package pack

import (
	"fmt"
	"strings"
	"unicode"

	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/output"
)

// chooseParents takes the list from the options, or else from file, which may be
// nil, or else leaves the original's. It returns where the list comes from.
func (j *job) chooseParents(file *folder.File) (source string, err error) {
	source, lines := "the parents given", j.Parents
	switch {
	case file != nil && lines != nil:
		j.warn("%s: not used, since other parents are given", file.Path)
	case file != nil:
		if lines, err = folder.ReadParents(file); err != nil {
			return "", err
		}
		source = file.Path
	}
	parents := []string{}
	for _, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return r == unicode.ReplacementChar || r != '\t' && unicode.IsControl(r) }) {
			return "", fmt.Errorf("%s: %+.60q is no path of an archive; the text must be UTF-8, or UTF-16 with a byte order mark", source, line)
		}
		if parent := folder.StoredParent(line); parent != "" {
			parents = append(parents, parent)
		}
	}
	if len(parents) > 0 && j.original != nil && j.original.IsPackage() {
		return "", fmt.Errorf("%s: %w", source, &output.NoParentsError{Format: "package"})
	}
	if lines != nil {
		j.draft.Parents = parents
	}
	return source, nil
}
