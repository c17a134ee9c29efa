package draft

import (
	"path"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
)

// Folders knows how an archive stores the names of its folders, so that a member
// added to one lands beside the others. Keys and values end in their separator.
type Folders struct{ exact, folded map[string]string }

// FoldersOf returns those that hold the members.
func FoldersOf(members []*decompress.Member) Folders {
	f := Folders{map[string]string{}, map[string]string{}}
	for _, m := range members {
		// Of several stored spellings, the one that is also shown wins.
		if dir, _ := path.Split(m.Name); dir != "" && f.exact[dir] != dir {
			stored := m.StoredName[:strings.LastIndexAny(strings.TrimRight(m.StoredName, `/\`), `/\`)+1]
			f.exact[dir], f.folded[membername.Fold(dir)] = stored, stored
		}
	}
	return f
}

// Split returns the stored spelling of a new member's folder, in whatever case that
// is given, and the rest of its name. If the folder is new, the rest is all of it.
func (f Folders) Split(name string) (stored, rest string) {
	dir, own := path.Split(name)
	stored, isKnown := f.exact[dir]
	if !isKnown {
		stored, isKnown = f.folded[membername.Fold(dir)]
	}
	if !isKnown {
		return "", name
	}
	return stored, own
}
