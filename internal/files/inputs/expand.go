package inputs

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// isPattern tells an argument that a shell would have expanded, as those of Windows do not.
func isPattern(argument string) bool {
	// The volume of \\?\C:\x has a question mark of its own.
	if !strings.ContainsAny(argument[len(filepath.VolumeName(argument)):], "*?") {
		return false
	}
	_, err := os.Lstat(argument)
	return err != nil
}

// Expand returns the paths that an argument stands for: itself or, for a pattern,
// those that it matches whatever their case.
func Expand(ctx context.Context, pattern string) []string {
	if !isPattern(pattern) || Named(pattern).holder != nil { // one that leads into an archive is matched there
		return []string{pattern}
	}
	start := len(filepath.VolumeName(pattern))
	for start < len(pattern) && os.IsPathSeparator(pattern[start]) {
		start++
	}
	return matchBelow(ctx, pattern[:start], strings.Split(filepath.ToSlash(pattern[start:]), "/"))
}

// matchBelow matches the parts of a pattern in turn. prefix is a folder, spelled
// so that a name can be appended.
func matchBelow(ctx context.Context, prefix string, parts []string) (paths []string) {
	if len(parts) == 0 {
		return []string{filepath.Clean(prefix)}
	}
	const separator = string(filepath.Separator)
	part, rest := parts[0], parts[1:]
	// A name that exists means itself, though it has brackets: "Mods [v2]".
	if _, err := os.Lstat(prefix + part); err == nil {
		return matchBelow(ctx, prefix+part+separator, rest)
	}
	if part == "**" {
		paths = matchBelow(ctx, prefix, rest)
		if len(rest) == 0 {
			return paths // the folder, which is then walked
		}
	}
	entries, _ := os.ReadDir(filepath.Clean(prefix)) // a file, or nothing, holds no match
	part = fold(part)
	for _, entry := range entries {
		below := prefix + entry.Name() + separator
		switch {
		case ctx.Err() != nil:
			return nil
		case part == "**" && entry.IsDir():
			paths = append(paths, matchBelow(ctx, below, parts)...)
		case part != "**" && matchesName(part, fold(entry.Name())):
			paths = append(paths, matchBelow(ctx, below, rest)...)
		}
	}
	return paths
}

var bracketEscaper = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// matchesName takes brackets and braces both ways: as a glob's, and as part of a name.
func matchesName(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(bracketEscaper.Replace(pattern), name)
}
