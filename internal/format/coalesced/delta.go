package coalesced

import (
	"maps"
	"slices"
	"strings"
)

// A place is a key as the engine knows it: in lower case, and in a file of any folder.
type place struct{ file, section, key string }

func placeOf(file, section, key string) place {
	return place{strings.ToLower(file), strings.ToLower(section), strings.ToLower(key)}
}

// A setting is all the values of one key, with the spelling that it first had.
type setting struct {
	file    *File
	section string
	key     string
	values  []string
	order   int
}

// settings returns what a config comes to once its actions are carried out.
func (c *Config) settings() map[place]*setting {
	all := map[place]*setting{}
	for _, f := range c.Files {
		for _, s := range f.Sections {
			for _, e := range s.Entries {
				if e.Action == Comment {
					continue
				}
				at := placeOf(f.Name(), s.Name, e.Key)
				if all[at] == nil {
					all[at] = &setting{file: f, section: s.Name, key: e.Key, order: len(all)}
				}
				all[at].values = e.applyTo(all[at].values)
			}
		}
	}
	return all
}

func (e Entry) applyTo(values []string) []string {
	switch {
	case e.Action == Replace:
		return []string{e.Value}
	case e.Action == Clear:
		return nil
	case e.Action == Remove:
		return slices.DeleteFunc(values, func(v string) bool { return v == e.Value })
	case e.Action == AddUnique && slices.Contains(values, e.Value):
		return values
	}
	return append(values, e.Value)
}

func (s *setting) list() []string {
	if s == nil {
		return nil
	}
	return s.values
}

// differing returns the places whose values differ, in the order of the second config and then the first.
func differing(old, new map[place]*setting) (places []place) {
	inOrder := func(all map[place]*setting) []place {
		return slices.SortedFunc(maps.Keys(all), func(a, b place) int { return all[a].order - all[b].order })
	}
	for _, at := range inOrder(new) {
		if !slices.Equal(old[at].list(), new[at].list()) {
			places = append(places, at)
		}
	}
	for _, at := range inOrder(old) {
		if new[at] == nil && len(old[at].values) > 0 {
			places = append(places, at)
		}
	}
	return places
}

// actions returns the entries that turn one list of a key's values into another. A
// list is never cleared to be rebuilt, since that would take out what other DLC
// has added. Values only go on at the end, so to keep their order, all from the
// first that is out of place are removed and added again.
func actions(key string, old, new []string) (entries []Entry) {
	switch {
	case slices.Equal(old, new):
		return nil
	case len(new) == 0:
		return []Entry{{Key: key, Action: Clear}}
	case len(new) == 1 && len(old) <= 1:
		return []Entry{{Key: key, Action: Replace, Value: new[0]}}
	}
	// Removing a value removes its equals too, which may put more out of place.
	gone, kept := map[string]bool{}, 0
	for isSettled := false; !isSettled; {
		isSettled, kept = true, 0
		for _, value := range old {
			switch {
			case gone[value]:
			case kept < len(new) && new[kept] == value:
				kept++
			default:
				gone[value], isSettled = true, false
				entries = append(entries, Entry{Key: key, Action: Remove, Value: value})
			}
		}
	}
	for i, value := range new[kept:] {
		action := AddUnique
		if slices.Contains(new[:kept+i], value) {
			action = Add
		}
		entries = append(entries, Entry{Key: key, Action: action, Value: value})
	}
	return entries
}
