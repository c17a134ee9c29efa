package inputs

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
)

// Globs is the value of a repeated flag that selects members. A glob ignores
// case, and one without a slash matches base names at any depth.
type Globs []string

// Set adds a glob.
func (g *Globs) Set(pattern string) error {
	if !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("%q is not a valid glob", pattern)
	}
	*g = append(*g, pattern)
	return nil
}

func (g *Globs) String() string { return strings.Join(*g, " ") }

// Type names the flag's value in help.
func (g *Globs) Type() string { return "GLOB" }

// Select returns the members that any glob matches, or all if there is no glob.
func (g Globs) Select(members []*decompress.Member) []*decompress.Member {
	if len(g) == 0 {
		return members
	}
	patterns := make([]string, len(g))
	for i, pattern := range g {
		patterns[i] = fold(pattern)
	}
	var selected []*decompress.Member
	for _, m := range members {
		name := fold(m.Name)
		for _, pattern := range patterns {
			subject := name
			if !strings.Contains(pattern, "/") {
				subject = path.Base(name)
			}
			// A name with brackets or braces still matches itself.
			if pattern == subject || doublestar.MatchUnvalidated(pattern, subject) {
				selected = append(selected, m)
				break
			}
		}
	}
	return selected
}

// fold composes its result, so that "?" matches a letter with its accent.
func fold(s string) string { return norm.NFC.String(membername.Fold(s)) }
