package mods

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
)

// maxLoaderLine is where the Sonic loaders cut a line, and read the rest as another.
const maxLoaderLine = 1999

// checkLoaderLines finds what the mod manager takes and the Sonic loaders do not.
func (m *Mod) checkLoaderLines(f *INI) {
	if f.isUTF16 {
		m.fail(f.errorAt(1, "is UTF-16, and the loaders read only UTF-8"))
	}
	for i, line := range f.lines {
		for rest := range slices.Chunk([]byte(line[min(len(line), maxLoaderLine):]), maxLoaderLine) {
			if len(bytes.TrimSpace(rest)) > 0 && !bytes.ContainsAny(rest, "=:") {
				m.fail(f.errorAt(i+1, "takes %d bytes; the loaders cut it at %d, and drop the whole mod since the rest is no key=value", len(line), maxLoaderLine))
				break
			}
		}
	}
	for i, v := range f.values {
		report := m.warn
		if strings.HasPrefix(fold(v.key), "includedir") {
			report = m.fail
		}
		if quotedWithComment.MatchString(v.text) && !strings.Contains(v.text, " ;") {
			report(f.errorAt(v.line, "ends in a comment that the loaders take for a part of the value; theirs start with \" ;\""))
		}
		if last := f.get(v.section, v.key); last.line != v.line {
			report(f.errorAt(last.line, "repeats %s of line %d, and the loaders join the two values", v.key, v.line))
		}
		if line := f.lines[v.line-1]; strings.TrimLeft(line, " \t") != line && i > 0 && f.values[i-1].section == v.section {
			report(f.errorAt(v.line, "is indented, so the loaders join it to the value before"))
		}
	}
}

// checkDeadFolders finds game files that no option loads. They are a fault only
// if the mod then loads nothing, since real mods keep spare files.
func (m *Mod) checkDeadFolders() {
	included := map[string]bool{}
	for _, in := range m.Includes {
		included[fold(in.Folder)] = true
	}
	var dead []string
	for _, e := range m.Entries {
		name, root := SonicName(e.Name)
		if name == "" {
			if fold(path.Ext(e.Name)) == ".pac" && !slices.Contains(dead, path.Dir(e.Name)) {
				dead = append(dead, path.Dir(e.Name))
			}
			continue
		}
		folder := path.Clean(strings.TrimSuffix(e.Name, name))
		include, isRoot := strings.CutSuffix("/"+fold(folder), "/"+root)
		isLoaded := slices.ContainsFunc(m.Files.Loaded(name), func(loaded *Entry) bool { return loaded.Path == e.Path })
		if !isLoaded && !(isRoot && included[clean(include)]) && !slices.Contains(dead, folder) {
			dead = append(dead, folder)
		}
	}
	if dead != nil {
		m.warn(fmt.Errorf("%s: never loaded, since neither %s nor an option includes it as a %s or %s: %s", m.Path, SonicManifest, RawFolder, ForcesFolder, strings.Join(dead, ", ")))
	}
	chosen := slices.DeleteFunc(slices.Clone(m.Includes), func(in Include) bool { return !in.IsChosen || in.Folder == "" })
	isMissing := func(in Include) bool { return in.Option == "" && !leadsOut(in.Folder) && !has(m.Path, in.Folder) }
	switch {
	case len(chosen) > 0 && !slices.ContainsFunc(chosen, func(in Include) bool { return !isMissing(in) }):
		m.fail(fmt.Errorf("%s: has none of the folders that it includes", m.Path))
	case dead != nil && m.Files.Len() == 0:
		m.fail(fmt.Errorf("%s: the game would load none of its files", m.Path))
	}
}
