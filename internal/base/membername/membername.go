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
	names := make([]string, len(stored))
	folders := foldersOf(stored)
	for at, f := range folders {
		taken := register{folder: f.folded, later: folders[at+1:], files: make(map[string]struct{}, len(f.members))}
		for _, i := range f.members {
			names[i] = stored[i].Folder.prefix + taken.assign(stored[i], i+1)
		}
	}
	return names
}

// A filledFolder is one that has members of its own. Those above it get no entry,
// so the work grows with the length of a name, however deep that is.
type filledFolder struct {
	folded  string
	members []int // in their order
}

// foldersOf returns them sorted, and each once however it is spelled.
func foldersOf(stored []Stored) (folders []filledFolder) {
	index, at := map[string]int{}, 0
	for i, s := range stored {
		if i == 0 || s.Folder.prefix != stored[i-1].Folder.prefix {
			folded, isKnown := Fold(s.Folder.prefix), false
			if at, isKnown = index[folded]; !isKnown {
				at, index[folded], folders = len(folders), len(folders), append(folders, filledFolder{folded: folded})
			}
		}
		folders[at].members = append(folders[at].members, i)
	}
	slices.SortFunc(folders, func(a, b filledFolder) int { return strings.Compare(a.folded, b.folded) })
	return folders
}

// A register knows which names are taken in one folder.
type register struct {
	folder string
	later  []filledFolder
	files  map[string]struct{} // folded
}

// assign returns the base name of the member at a position.
func (r *register) assign(s Stored, position int) string {
	base := Escape(s.Stem + s.Extension)
	isFree := base != "" && len(base) <= maxSegment && !s.Folder.cut && r.take(base)
	// The numbered name may itself be that of an earlier member.
	for attempt := 1; !isFree; attempt++ {
		suffix := "~" + strconv.Itoa(position)
		if attempt > 1 {
			suffix += "~" + strconv.Itoa(attempt)
		}
		base = s.numbered(suffix)
		isFree = r.take(base)
	}
	return base
}

// take reports whether a name was free, and is now taken.
func (r *register) take(base string) bool {
	name := Fold(base)
	if r.isFolder(name) {
		return false
	}
	before := len(r.files)
	r.files[name] = struct{}{}
	return len(r.files) > before
}

func (r *register) isFolder(name string) bool {
	// The folders within one follow it directly, and most have none.
	if len(r.later) == 0 || !strings.HasPrefix(r.later[0].folded, r.folder) {
		return false
	}
	prefix := r.folder + name + "/"
	i, _ := slices.BinarySearchFunc(r.later, prefix, func(f filledFolder, prefix string) int { return strings.Compare(f.folded, prefix) })
	return i < len(r.later) && strings.HasPrefix(r.later[i].folded, prefix)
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
