package mods

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// An Include is a folder that a slot of a Sonic mod.ini names, or could name.
type Include struct {
	// Slot is the N of IncludeDirN.
	Slot int
	// Folder is slash-separated. It may be empty or absent, which turns an option off.
	Folder string
	// IsChosen is set for the folder that mod.ini names.
	IsChosen bool
	// Option and Choice are what the mod manager shows. They are empty for a fixed folder.
	Option, Choice string

	isOffered bool // by the option
}

// maxIncludes is far above the ten that a large mod has.
const maxIncludes = 1000

// classicFolders hold loose members of the data packs of Origins' classic games.
var classicFolders = []string{"Sonic1u", "Sonic2u", "Sonic3ku", "SonicCDu"}

// IsClassic reports whether a game's name is that of a file of Origins' classic games.
func IsClassic(gameName string) bool {
	return slices.ContainsFunc(classicFolders, func(folder string) bool { return strings.HasPrefix(fold(gameName), fold(folder)+"/") })
}

func (m *Mod) readSonic(game string) error {
	f, err := ReadINI(m.Manifest)
	if err != nil {
		return err
	}
	m.Title = cmp.Or(strings.TrimSpace(described(f, "Title")), m.Title)
	m.Version, m.Author = described(f, "Version"), described(f, "Author")
	m.IsMerged = m.at(MergeRecord) != nil
	m.checkLoaderLines(f)
	if err := m.readIncludes(f); err != nil {
		return err
	}
	m.Game = m.sonicGame()
	for i, folder := range m.loadedFolders(f, cmp.Or(game, m.Game)) {
		m.addInclude(folder, i)
	}
	m.checkDeadFolders()
	m.leaveUncompared("code", splitList(f.Text("Main", "DLLFile")+","+f.Text("Main", "CodeFile"), ",")...)
	for i := 0; f.Text("Main", fmt.Sprint("Depends", i)) != ""; i++ {
		fields := strings.Split(f.Text("Main", fmt.Sprint("Depends", i)), "|")
		m.Requires = append(m.Requires, fields[min(1, len(fields)-1)])
	}
	return nil
}

func described(f *INI, key string) string { return withoutComment(f.Text("Desc", key)) }

func includeKey(slot int) string { return fmt.Sprint("IncludeDir", slot) }

func includeFolder(value string) string {
	if strings.TrimSpace(value) == "" {
		return ""
	}
	return clean(value)
}

func (m *Mod) readIncludes(f *INI) error {
	const countKey = "IncludeDirCount"
	count, err := f.number("Main", countKey, maxIncludes)
	if err != nil {
		return err
	}
	hasGameFiles := slices.ContainsFunc(m.Entries, func(e *Entry) bool { return looseRoot.MatchString(e.Name) })
	if f.get("Main", countKey).line == 0 && (hasGameFiles || f.sectionLine("Main") == 0) {
		return f.errorAt(f.lineOf("Main", countKey), "[Main] has no %s, without which the loader takes none of the mod's files", countKey)
	}
	options := m.readOptions(f)
	for slot := range count {
		v := f.get("Main", includeKey(slot))
		if !utf8.ValidString(v.text) {
			return f.errorAt(v.line, "%s is not UTF-8", v.key)
		}
		chosen := Include{Slot: slot, Folder: includeFolder(withoutComment(v.text)), IsChosen: true}
		var others []Include
		for _, choice := range options[slot] {
			chosen.Option = choice.Option
			if fold(choice.Folder) == fold(chosen.Folder) {
				chosen.Choice, chosen.isOffered = cmp.Or(chosen.Choice, choice.Choice), true
			} else if !slices.ContainsFunc(others, func(other Include) bool { return other.Folder == choice.Folder }) {
				others = append(others, choice)
			}
		}
		m.Includes = append(append(m.Includes, chosen), others...)
	}
	return nil
}

// sonicGame tells the two games whose mods have folders of their own.
func (m *Mod) sonicGame() string {
	hasFolder := func(name string) bool {
		return slices.ContainsFunc(m.Includes, func(in Include) bool { return !leadsOut(in.Folder) && has(m.Path, path.Join(in.Folder, name)) })
	}
	switch {
	case hasFolder(ForcesFolder) && !hasFolder(RawFolder):
		return Forces
	case slices.ContainsFunc(classicFolders, hasFolder):
		return Origins
	}
	return ""
}

// loadedFolders returns the folders that the game's loader takes, the winning one first.
func (m *Mod) loadedFolders(f *INI, game string) (folders []string) {
	for _, in := range m.Includes {
		folder, line := in.Folder, f.lineOf("Main", includeKey(in.Slot))
		if in.IsChosen && folder == "" && game != Origins {
			if slices.ContainsFunc(m.Includes, func(later Include) bool { return later.IsChosen && later.Slot > in.Slot && later.Folder != "" }) {
				m.warn(f.errorAt(line, "%s is empty, so the loader takes none of the folders after it", includeKey(in.Slot)))
			}
			break
		}
		switch {
		case !in.IsChosen || folder == "":
			continue
		case leadsOut(folder):
			m.leaveUncompared("a folder outside the mod", folder)
			continue
		case !has(m.Path, folder):
			if !in.isOffered { // an option is turned off by a folder that does not exist
				m.warn(f.errorAt(line, "the folder %s is missing", folder))
			}
			if game == Origins {
				continue
			}
			folder = "." // as the other games' loader does
		}
		folders = append(folders, folder)
	}
	if game == Forces {
		slices.Reverse(folders)
	}
	return folders
}

func (m *Mod) addInclude(folder string, place int) {
	for rest, e := range m.under(folder) {
		for _, root := range append([]string{RawFolder, ForcesFolder}, classicFolders...) {
			name, isBelow := below(rest, root)
			if slices.Contains(classicFolders, root) {
				name = rest
			}
			if isBelow {
				m.Files.add(e.as(name, -place))
			}
		}
	}
}

// UnchosenFolders returns the folders of a Sonic mod that only other options load.
func (m *Mod) UnchosenFolders() (folders []string) {
	for _, in := range m.Includes {
		isChosen := slices.ContainsFunc(m.Includes, func(other Include) bool { return other.IsChosen && fold(other.Folder) == fold(in.Folder) })
		if !isChosen && in.Folder != "" && has(m.Path, in.Folder) && !slices.Contains(folders, in.Folder) {
			folders = append(folders, in.Folder)
		}
	}
	return folders
}

// OwnFolder returns the include folder that further files of a Sonic mod belong in:
// one that is loaded whatever the options, if there is such. It is empty if none is loaded.
func (m *Mod) OwnFolder() (folder string) {
	for _, in := range m.Includes {
		switch {
		case !in.IsChosen || leadsOut(in.Folder):
		case in.Folder == "":
			return folder
		case in.Option == "":
			return in.Folder
		case folder == "":
			folder = in.Folder
		}
	}
	return folder
}
