package coalesced

import (
	"fmt"
	"slices"
)

// An Override is a key of which one DLC undoes what another has changed.
type Override struct {
	// Loser and Winner are places in the list of DLC.
	Loser, Winner int
	// Key is spelled with its file and its section.
	Key string
}

// Overrides lays the config of each DLC over the game's, the one of lowest priority
// first. DLC that each add their own values to a list override nothing.
func Overrides(game []byte, dlcs []DLC) (found []Override, _ error) {
	type change struct {
		dlc            int
		added, removed []string
	}
	var loaded map[place]*setting
	changes := map[place][]change{}
	for i, d := range dlcs {
		base, own, err := d.open(game)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.Name, err)
		}
		if loaded == nil {
			loaded = base.settings()
		}
		original, touched := map[place][]string{}, []place{}
		for _, f := range own.changes(base) {
			for _, s := range f.Sections {
				for _, e := range s.Entries {
					if e.Action == Comment {
						continue
					}
					at := placeOf(f.Name(), s.Name, e.Key)
					if loaded[at] == nil {
						loaded[at] = &setting{file: f, section: s.Name, key: e.Key}
					}
					if _, isTouched := original[at]; !isTouched {
						original[at], touched = slices.Clone(loaded[at].values), append(touched, at)
					}
					loaded[at].values = e.applyTo(loaded[at].values)
				}
			}
		}
		for _, at := range touched {
			s := loaded[at]
			made := change{i, without(s.values, original[at]), without(original[at], s.values)}
			for _, earlier := range changes[at] {
				if overlap(earlier.added, made.removed) || overlap(earlier.removed, made.added) {
					found = append(found, Override{earlier.dlc, i, fmt.Sprintf("%s [%s] %s", s.file.Name(), s.section, s.key)})
				}
			}
			changes[at] = append(changes[at], made)
		}
	}
	return found, nil
}

func without(values, others []string) []string {
	isOther := make(map[string]bool, len(others))
	for _, v := range others {
		isOther[v] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(v string) bool { return isOther[v] })
}

func overlap(a, b []string) bool { return len(without(a, b)) < len(a) }
