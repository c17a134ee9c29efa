// Package membername turns stored names into member names: valid fs.FS paths
// that are legal on Linux, macOS and Windows, and unique in their archive even
// where case is ignored. An ordinary name stays as it is.
package membername

import (
	"path"
	"slices"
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
	segment, cut := folderSegment(stored)
	return Folder{f.prefix + segment + "/", f.cut || cut}
}

func folderSegment(stored string) (segment string, cut bool) {
	segment = Escape(stored)
	if len(segment) <= maxSegment {
		return segment, false
	}
	// Leaves room to escape a dot or a space that the cut lays bare.
	return escapeEnds(shorten(segment, maxSegment-2)), true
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
	var prefix strings.Builder
	for next := range strings.FieldsFuncSeq(stored, func(r rune) bool { return r == '/' || r == '\\' }) {
		if name.Stem != "" {
			segment, cut := folderSegment(name.Stem)
			prefix.Grow(max(len(stored)-prefix.Len(), 0))
			prefix.WriteString(segment)
			prefix.WriteByte('/')
			name.Folder.cut = name.Folder.cut || cut
		}
		name.Stem = next
	}
	name.Folder.prefix = prefix.String()
	name.Extension = path.Ext(name.Stem)
	name.Stem = strings.TrimSuffix(name.Stem, name.Extension)
	return name
}

// Assign names the members of one archive. A name that is empty, was cut to
// fit, or is taken by an earlier member or by a folder gets "~N" before its
// extension, N being the member's position from 1.
func Assign(stored []Stored) []string {
	taken := newRegister(stored)
	names := make([]string, len(stored))
	for i, s := range stored {
		base := Escape(s.Stem + s.Extension)
		isFree := base != "" && len(base) <= maxSegment && !s.Folder.cut && taken.take(s.Folder, base)
		// The numbered name may itself be that of an earlier member.
		for attempt := 1; !isFree; attempt++ {
			suffix := "~" + strconv.Itoa(i+1)
			if attempt > 1 {
				suffix += "~" + strconv.Itoa(attempt)
			}
			base = s.numbered(suffix)
			isFree = taken.take(s.Folder, base)
		}
		names[i] = s.Folder.prefix + base
	}
	return names
}

// A register knows which names are taken. It keeps no entry for the folders above a
// member's own, so its work grows with the length of a name, however deep that is.
type register struct {
	folders []string       // the members' folded prefixes, sorted and each once
	index   map[string]int // of each prefix, as it is spelled, in folders
	files   map[file]struct{}
}

type file struct {
	folder int
	base   string // folded
}

func newRegister(stored []Stored) *register {
	r := &register{index: map[string]int{}, files: make(map[file]struct{}, len(stored))}
	type prefix struct{ spelled, folded string }
	var prefixes []prefix
	for _, s := range stored {
		if _, seen := r.index[s.Folder.prefix]; !seen {
			r.index[s.Folder.prefix] = 0
			prefixes = append(prefixes, prefix{s.Folder.prefix, Fold(s.Folder.prefix)})
		}
	}
	slices.SortFunc(prefixes, func(a, b prefix) int { return strings.Compare(a.folded, b.folded) })
	for i, p := range prefixes {
		if i == 0 || p.folded != prefixes[i-1].folded {
			r.folders = append(r.folders, p.folded)
		}
		r.index[p.spelled] = len(r.folders) - 1
	}
	return r
}

// take reports whether a name was free, and is now taken.
func (r *register) take(folder Folder, base string) bool {
	name := file{r.index[folder.prefix], Fold(base)}
	if r.isFolder(name) {
		return false
	}
	before := len(r.files)
	r.files[name] = struct{}{}
	return len(r.files) > before
}

func (r *register) isFolder(name file) bool {
	// The folders within one follow it directly, and most have none.
	parent, later := r.folders[name.folder], r.folders[name.folder+1:]
	if len(later) == 0 || !strings.HasPrefix(later[0], parent) {
		return false
	}
	prefix := parent + name.base + "/"
	i, _ := slices.BinarySearch(later, prefix)
	return i < len(later) && strings.HasPrefix(later[i], prefix)
}

// numbered returns the member's base name with a suffix before its extension.
func (s Stored) numbered(suffix string) string {
	stem, extension := escapeBytes(s.Stem), shorten(escapeBytes(s.Extension), maxSegment/2)
	for room := maxSegment - len(suffix) - len(extension); ; room-- {
		if base := escapeEnds(shorten(stem, room) + suffix + extension); len(base) <= maxSegment {
			return base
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
