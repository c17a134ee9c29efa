package mods

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/kdump/internal/base/ospath"
)

// A Map has the copies of each of the game's names. The zero Map is empty.
type Map struct {
	copies map[string][]*Entry // by folded name, the highest priority first
}

func (m *Map) add(e *Entry) {
	if m.copies == nil {
		m.copies = map[string][]*Entry{}
	}
	copies := m.copies[fold(e.GameName)]
	at := slices.IndexFunc(copies, func(other *Entry) bool { return other.Priority < e.Priority })
	if at < 0 {
		at = len(copies)
	}
	m.copies[fold(e.GameName)] = slices.Insert(copies, at, e)
}

// Len counts the names.
func (m *Map) Len() int { return len(m.copies) }

// Loaded returns the copy of a name that the game loads. There are several if
// nothing tells between them.
func (m *Map) Loaded(gameName string) []*Entry {
	copies := m.copies[fold(gameName)]
	n := 0
	for n < len(copies) && copies[n].Priority == copies[0].Priority {
		n++
	}
	return copies[:n:n]
}

// Entries returns what Loaded gives for every name, in the order of the names.
func (m *Map) Entries() (entries []*Entry) {
	for _, name := range slices.Sorted(maps.Keys(m.copies)) {
		entries = append(entries, m.Loaded(name)...)
	}
	return entries
}

// addPlain adds the files of dir, a folder without a manifest. A Sonic file goes by
// its path from raw, a package by its file name, and all else by its path in dir.
func (m *Map) addPlain(dir string, entries []*Entry) {
	// The folder may lie within an installed game's own.
	above := filepath.ToSlash(ospath.Absolute(dir)) + "/"
	if !sonicRoot.MatchString(above) {
		above = ""
		if name := folderName(dir) + "/"; cookedPath.MatchString(name) {
			above = name
		}
	}
	var others []*Entry
	for _, e := range entries {
		if name, tells := nameWithoutManifest(above + e.Name); tells {
			m.add(e.as(name, sonicPriority(e.Name)))
		} else {
			others = append(others, e)
		}
	}
	m.addByPath(others)
}

// addByPath adds files that no loader looks for. None hides one that a loader does.
func (m *Map) addByPath(entries []*Entry) {
	var named []*Entry
	for _, e := range entries {
		name := e.Name
		if len(m.Loaded(name)) > 0 {
			name = "./" + name
		}
		named = append(named, e.as(name, 0))
	}
	for _, e := range named {
		m.add(e)
	}
}

// An AmbiguousError says that nothing tells which copy of a file the game loads.
type AmbiguousError struct{ Copies []*Entry }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%s and %s: are both the game's %s, and nothing tells which of them is loaded",
		e.Copies[0].Path, e.Copies[1].Path, e.Copies[0].GameName)
}
