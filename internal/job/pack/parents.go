package pack

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/output"
)

// maxParentsFile is far more than any list, and keeps a stray file out of memory.
const maxParentsFile = 1 << 20

// chooseParents takes the list from the options, or else from file, which may be
// nil, or else leaves the original's. It returns where the list comes from.
func (j *job) chooseParents(file *folder.File) (source string, err error) {
	source, lines := "--parent", j.Parents
	switch {
	case file != nil && lines != nil:
		j.warn("%s: not used, since --parent is given", file.Path)
	case file != nil:
		if lines, err = readLines(file); err != nil {
			return "", err
		}
		source = file.Path
	}
	parents := []string{}
	for _, line := range lines {
		if strings.ContainsFunc(line, func(r rune) bool { return r == unicode.ReplacementChar || r != '\t' && unicode.IsControl(r) }) {
			return "", fmt.Errorf("%s: %+.60q is no path of an archive; the text must be UTF-8, or UTF-16 with a byte order mark", source, line)
		}
		if parent := storedParent(line); parent != "" {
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

// readLines returns at least one line.
func readLines(file *folder.File) ([]string, error) {
	if file.Size > maxParentsFile {
		return nil, fmt.Errorf("%s: has %d bytes, too many for a list of parents", file.Path, file.Size)
	}
	decoder := textunicode.BOMOverride(textunicode.UTF8.NewDecoder())
	text, err := io.ReadAll(transform.NewReader(io.NewSectionReader(file, 0, file.Size), decoder))
	return strings.Split(strings.ReplaceAll(string(text), "\r", "\n"), "\n"), err
}

// storedParent spells a path as the games do: with backslashes, and without ".pac".
func storedParent(path string) string {
	path = strings.ReplaceAll(strings.TrimSpace(path), "/", `\`)
	if stem := len(path) - len(".pac"); stem > 0 && strings.EqualFold(path[stem:], ".pac") {
		return path[:stem]
	}
	return path
}
