// Package membername turns stored names into member names: valid fs.FS paths
// that are legal on Linux, macOS and Windows, and unique in their archive even
// where case is ignored. An ordinary name stays as it is.
package membername

import (
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const maxSegment = 255

// A Folder is an escaped folder path. The zero value is the top.
type Folder struct {
	prefix string // empty, or ends in a slash
	cut    bool
}

// Sub returns the folder within f that has the given stored name.
func (f Folder) Sub(stored string) Folder {
	if stored == "" {
		return f
	}
	segment := Escape(stored)
	if len(segment) > maxSegment {
		// Leaves room to escape a dot or a space that the cut lays bare.
		segment, f.cut = escapeEnds(shorten(segment, maxSegment-2)), true
	}
	f.prefix += segment + "/"
	return f
}

// Stored is a member's name as its archive has it.
type Stored struct {
	Folder    Folder
	Stem      string
	Extension string // with its dot, or empty
}

// Split cuts a stored path at slashes and backslashes.
func Split(stored string) Stored {
	var name Stored
	for segment := range strings.FieldsFuncSeq(stored, func(r rune) bool { return r == '/' || r == '\\' }) {
		name.Folder, name.Stem = name.Folder.Sub(name.Stem), segment
	}
	name.Extension = path.Ext(name.Stem)
	name.Stem = strings.TrimSuffix(name.Stem, name.Extension)
	return name
}

// Assign names the members of one archive. A name that is empty, was cut to
// fit, or is taken by an earlier member or by a folder gets "~N" before its
// extension, N being the member's position from 1.
func Assign(stored []Stored) []string {
	taken := make(map[string]struct{}, len(stored))
	for i := range stored {
		if prefix := stored[i].Folder.prefix; i == 0 || prefix != stored[i-1].Folder.prefix {
			takeFolders(taken, Fold(prefix))
		}
	}
	names := make([]string, len(stored))
	for i, s := range stored {
		base := Escape(s.Stem + s.Extension)
		names[i] = s.Folder.prefix + base
		if base != "" && len(base) <= maxSegment && !s.Folder.cut && take(taken, Fold(names[i])) {
			continue
		}
		// The numbered name may itself be that of an earlier member.
		number := "~" + strconv.Itoa(i+1)
		for attempt := 1; ; attempt++ {
			suffix := number
			if attempt > 1 {
				suffix += "~" + strconv.Itoa(attempt)
			}
			if names[i] = s.numbered(suffix); take(taken, Fold(names[i])) {
				break
			}
		}
	}
	return names
}

func take(taken map[string]struct{}, key string) bool {
	before := len(taken)
	taken[key] = struct{}{}
	return len(taken) > before
}

func takeFolders(taken map[string]struct{}, prefix string) {
	for {
		end := strings.LastIndexByte(prefix, '/')
		if end < 0 || !take(taken, prefix[:end]) {
			return
		}
		prefix = prefix[:end]
	}
}

func (s Stored) numbered(suffix string) string {
	stem, extension := escapeBytes(s.Stem), shorten(escapeBytes(s.Extension), maxSegment/2)
	for room := maxSegment - len(suffix) - len(extension); ; room-- {
		if base := escapeEnds(shorten(stem, room) + suffix + extension); len(base) <= maxSegment {
			return s.Folder.prefix + base
		}
	}
}

// shorten cuts s to at most n bytes, between characters.
func shorten(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Fold gives one key to all names that some file system takes for the same.
func Fold(name string) string {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			return norm.NFD.String(cases.Fold().String(strings.ToUpper(norm.NFD.String(name))))
		}
	}
	return strings.ToLower(name)
}
