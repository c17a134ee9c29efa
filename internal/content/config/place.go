package config

import (
	"errors"
	"path"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/format/coalesced"
)

// A place is where a path leads. Its file, section or key need not exist.
type place struct {
	// depth is 1 for a file, 2 for a section and 3 for a key.
	depth              int
	file, section, key string
	// index is that of a value, or -1 for the whole key.
	index int

	files    []*coalesced.File
	sections []*coalesced.Section
}

var errPath = errors.New(`a path in a config is like "BIOGame.ini"."SFXGame.SFXPawn".Key[2], and the quotes may be left out`)

// find also takes a path whose names have dots without quotes, and a file without its extension.
func (d *document) find(p doc.Path) (at place, _ error) {
	steps, err := p.Steps()
	if err != nil || len(steps) == 0 {
		return at, errPath
	}
	at.index = -1
	if i, ok := steps[len(steps)-1].Index(); ok {
		at.index, steps = i, steps[:len(steps)-1]
	}
	names := make([]string, len(steps))
	for i, step := range steps {
		var ok bool
		if names[i], ok = step.Name(); !ok {
			return at, errPath
		}
	}
	if len(names) == 0 {
		return at, errPath
	}
	files := filesOf(d.config)
	at.file, names = names[0], names[1:]
	if len(names) > 0 && named(files, at.file).items == nil && named(files, at.file+"."+names[0]).items != nil {
		at.file, names = at.file+"."+names[0], names[1:]
	} else if path.Ext(at.file) == "" && named(files, at.file).items == nil {
		at.file += ".ini"
	}
	at.files, at.depth = named(files, at.file).items, min(1+len(names), 3)
	if len(names) > 0 {
		if at.sections = sectionsNamed(at.files, strings.Join(names, ".")); at.sections != nil && len(names) > 1 && !strings.Contains(string(p), `"`) {
			at.depth = 2
		} else if len(names) > 1 {
			at.key, names = names[len(names)-1], names[:len(names)-1]
		}
		at.section = strings.Join(names, ".")
		at.sections = sectionsNamed(at.files, at.section)
	}
	if at.index >= 0 && at.depth < 3 {
		return at, errPath
	}
	at.spellKey()
	return at, nil
}

// named prefers the exact name, and otherwise ignores case as the engine does.
func named[T any](groups []group[T], name string) group[T] {
	i := slices.IndexFunc(groups, func(g group[T]) bool { return g.name == name })
	if i < 0 {
		i = slices.IndexFunc(groups, func(g group[T]) bool { return strings.EqualFold(g.name, name) })
	}
	if i < 0 {
		return group[T]{}
	}
	return groups[i]
}

func sectionsNamed(files []*coalesced.File, name string) []*coalesced.Section {
	var exact, alike []*coalesced.Section
	for _, f := range files {
		for _, s := range f.Sections {
			if s.Name == name {
				exact = append(exact, s)
			} else if len(s.Name) == len(name) && strings.EqualFold(s.Name, name) && (alike == nil || alike[0].Name == s.Name) {
				alike = append(alike, s)
			}
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}

// spellKey gives the key the case that it is stored in. If it is stored with an index
// as part of its name, as in Slots[2], that is what the path means.
func (at *place) spellKey() {
	if at.depth < 3 {
		return
	}
	spelled := func(key string) (found string) {
		for _, e := range entriesOf(at.sections) {
			if e.Key == key {
				return key
			} else if found == "" && len(e.Key) == len(key) && strings.EqualFold(e.Key, key) {
				found = e.Key
			}
		}
		return found
	}
	if key := spelled(at.key); key != "" {
		at.key = key
	} else if key := spelled(at.key + string(doc.Index(max(at.index, 0)))); key != "" && at.index >= 0 {
		at.key, at.index = key, -1
	}
}

// A slot is where one value of a key is stored.
type slot struct {
	section *coalesced.Section
	i       int
}

func (s slot) entry() *coalesced.Entry { return &s.section.Entries[s.i] }

func (s slot) remove() { s.section.Entries = slices.Delete(s.section.Entries, s.i, s.i+1) }

func (at *place) slots() (slots []slot) {
	for _, s := range at.sections {
		for i, e := range s.Entries {
			if e.Key == at.key && e.Action != coalesced.Comment {
				slots = append(slots, slot{s, i})
			}
		}
	}
	return slots
}
