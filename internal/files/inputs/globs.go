package inputs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
)

// Globs is the value of a repeated flag that selects members. A glob ignores
// case, takes a backslash for a slash, and without either matches base names at any depth.
type Globs []string

// Set adds a glob.
func (g *Globs) Set(pattern string) error {
	if !doublestar.ValidatePattern(pattern) && !doublestar.ValidatePattern(withSlashes(pattern)) {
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
	matches := g.Matcher()
	var selected []*decompress.Member
	for _, m := range members {
		if matches(m.Name) {
			selected = append(selected, m)
		}
	}
	return selected
}

// Matcher returns the test of whether any glob matches a slash-separated name.
func (g Globs) Matcher() func(name string) bool {
	var patterns []string
	for _, pattern := range g {
		// A backslash may also escape, as in "\[old\]*", so both readings count.
		patterns = append(patterns, fold(pattern), fold(withSlashes(pattern)))
	}
	patterns = slices.Compact(patterns)
	return func(name string) bool {
		name = fold(name)
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			subject := name
			if !strings.Contains(pattern, "/") {
				subject = path.Base(name)
			}
			// A name with brackets or braces still matches itself.
			return pattern == subject || doublestar.MatchUnvalidated(pattern, subject)
		})
	}
}

func withSlashes(pattern string) string { return strings.ReplaceAll(pattern, `\`, "/") }

// fold composes its result, so that "?" matches a letter with its accent.
func fold(s string) string { return norm.NFC.String(membername.Fold(s)) }
