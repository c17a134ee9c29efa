package folder

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxParentsFile is far more than any list, and keeps a stray file out of memory.
const maxParentsFile = 1 << 20

// ReadParents returns the lines of a ParentsFile, at least one.
func ReadParents(file *File) ([]string, error) {
	if file.Size > maxParentsFile {
		return nil, fmt.Errorf("%s: has %d bytes, too many for a list of parents", file.Path, file.Size)
	}
	text, err := io.ReadAll(transform.NewReader(file.Content(), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return strings.Split(strings.ReplaceAll(string(text), "\r", "\n"), "\n"), err
}

// StoredParent spells a line as the games do: with backslashes, and without ".pac".
// It is empty for a line that names nothing.
func StoredParent(path string) string {
	path = strings.ReplaceAll(strings.TrimSpace(path), "/", `\`)
	if stem := len(path) - len(".pac"); stem > 0 && strings.EqualFold(path[stem:], ".pac") {
		return path[:stem]
	}
	return path
}
