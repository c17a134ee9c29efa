package asmod

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/mods"
)

// Choose is given the files that a run would change, before any is written. It returns
// the indices of those that belong in the mod: of each name, the copy that the game has without mods.
func (m *Mod) Choose(changed []File) (chosen []int, _ error) {
	var names []string
	byName := map[string][]int{}
	for i, f := range changed {
		if isConfigOfDLC(f) {
			m.Warn(fmt.Errorf("%s: is left out of the mod, whose own config outranks that of a DLC; change the key in the game's Coalesced", f.Path))
			continue
		}
		m.mu.Lock()
		gameName, _, err := m.identify(f)
		m.mu.Unlock()
		if err != nil {
			return nil, err
		}
		name := membername.Fold(gameName)
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], i)
	}
	var refusals []error
	for _, name := range names {
		i, err := m.chooseCopy(name, changed, byName[name])
		if err == nil && i >= 0 {
			chosen = append(chosen, i)
			err = m.check(changed[i])
		}
		refusals = append(refusals, err)
	}
	if err := errors.Join(refusals...); err != nil || len(chosen) > 0 || len(changed) == 0 {
		return chosen, err
	}
	return nil, errors.New("nothing that would change belongs in a mod")
}

// check says why a file cannot be placed, if it cannot.
func (m *Mod) check(f File) error {
	if !f.IsLayer {
		name, err := m.Place(f)
		if err == nil {
			_, err = m.Folder.Path(name)
		}
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	_, k, err := m.identify(f)
	if err != nil {
		return err
	}
	return m.begin(f, k)
}

// chooseCopy returns -1 if no copy belongs in the mod.
func (m *Mod) chooseCopy(gameName string, changed []File, copies []int) (int, error) {
	among := func(entries []*mods.Entry) []int {
		return slices.DeleteFunc(slices.Clone(copies), func(i int) bool {
			return !slices.ContainsFunc(entries, func(e *mods.Entry) bool { return isSamePath(e.Path, changed[i].Path) })
		})
	}
	var inMods []*mods.Entry
	for _, other := range m.installed {
		if !other.IsDisabled {
			inMods = append(inMods, other.Files.Loaded(gameName)...)
		}
	}
	originals, first := m.Game.Originals.Loaded(gameName), changed[copies[0]]
	choice := among(originals)
	switch {
	case len(choice) > 1:
		return 0, &mods.AmbiguousError{Copies: originals}
	case len(choice) == 1 && len(inMods) > 0:
		m.Warn(fault.WithCommand(fmt.Errorf("%s: is an enabled mod's copy of the same file, and the game loads only one", inMods[0].Path), "merge", "of the game combines them"))
	case len(choice) == 1:
	case len(among(inMods)) > 0:
		choice = among(inMods)
	case m.Anyway || len(copies) == 1 && (m.Game.Root == "" || !ospath.IsWithin(first.Path, m.Game.Root)):
		choice = copies
	case len(originals) > 0:
		return 0, fault.With(fmt.Errorf("%s: the game loads %s in its place, whose changes a mod of it would undo; change that one", first.Path, originals[0].Path), fault.Anyway)
	case len(copies) == 1 && len(changed) == 1:
		choice = copies
	default:
		choice = []int{-1}
	}
	for _, i := range copies {
		if i != choice[0] {
			m.Warn(fmt.Errorf("%s: is left out of the mod, since it is not the copy that the game itself loads", changed[i].Path))
		}
	}
	return choice[0], nil
}

func isSamePath(a, b string) bool { return strings.EqualFold(ospath.Absolute(a), ospath.Absolute(b)) }
