package mods

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
)

var massEffectGames = []string{
	decompress.GameME1, decompress.GameME2, decompress.GameME3, decompress.GameLE1, decompress.GameLE2, decompress.GameLE3,
}

// describing are the sections of moddesc.ini that install nothing.
var describing = []string{"modmanager", "modinfo", "updates"}

// readModdesc reads what a Mass Effect mod says of itself.
func (m *Mod) readModdesc() error {
	f, err := ReadINI(m.Manifest)
	if err != nil {
		return err
	}
	if f.sectionLine("ModInfo") == 0 {
		return f.errorAt(1, "has no section [ModInfo]")
	}
	m.Game = strings.ToUpper(cmp.Or(f.Text("ModInfo", "game"), decompress.GameME3))
	if !slices.Contains(massEffectGames, m.Game) {
		return f.errorAt(f.lineOf("ModInfo", "game"), "the game %.40q is none of %s", m.Game, strings.Join(massEffectGames, ", "))
	}
	m.Title, m.Version, m.Author = cmp.Or(f.Text("ModInfo", "modname"), m.Title), f.Text("ModInfo", "modver"), f.Text("ModInfo", "moddev")
	m.Requires, m.moddesc = f.List("ModInfo", "requireddlc"), f
	return nil
}

// ownFolders returns the DLC folders that the mod installs whatever else is there.
func (m *Mod) ownFolders() (names []string) {
	if m.moddesc != nil {
		return m.moddesc.List(CustomDLC, "destdirs")
	}
	for _, d := range m.DLC {
		names = append(names, d.Name)
	}
	return names
}

// An installation works out what the mod manager would copy where.
type installation struct {
	*Mod
	f *INI
	// present has the folded names of the DLC folders, and knowsGame whether that is all of them.
	present   map[string]bool
	knowsGame bool
	// inPlace has the files that replace the game's own, by their folded targets.
	inPlace map[string]*Entry
}

func (m *Mod) install(game *Game, present map[string]bool) error {
	in := &installation{m, m.moddesc, present, game.IsInstalled(), map[string]*Entry{}}
	for _, s := range in.f.sections {
		var err error
		job := strings.ToUpper(s.section)
		switch {
		case in.f.sectionLine(job) != s.line || slices.Contains(describing, fold(job)):
			continue
		case job == CustomDLC:
			err = in.addCustomDLC()
		case job == BaseGame || folderOfHeader(job) != "":
			err = in.addJob(job)
		default:
			m.leaveUncompared("a section of "+MassEffectManifest, "["+s.section+"]")
			continue
		}
		if err = cmp.Or(err, in.applyAlternates(job)); err != nil {
			return err
		}
	}
	if in.f.Text("ModInfo", "modcoal") == "1" {
		in.copyFile(in.f.lineOf("ModInfo", "modcoal"), BaseGame, "Coalesced.bin", "BIOGame/CookedPCConsole/Coalesced.bin")
	}
	m.leaveUncompared("patches of start-up packages", in.f.List(BaseGame, "mergemods")...)
	for _, name := range in.f.List(BaseGame, "mergemods") {
		in.source(in.f.lineOf(BaseGame, "mergemods"), path.Join("MergeMods", name))
	}
	for _, key := range slices.Sorted(maps.Keys(in.inPlace)) {
		switch e := in.inPlace[key]; {
		case IsKnownByFileName(e.Target):
			m.Files.add(e.as(path.Base(e.Target), 0))
		case path.Base(key) != "pcconsoletoc.bin": // the manager builds every table anew
			m.Files.add(e.as(e.Target, 0))
		}
	}
	return m.mountAll(m.Game)
}

// pairs returns the items of two lists that go together.
func (in *installation) pairs(job, sourceKey, targetKey string) (sources, targets []string, line int, _ error) {
	sources, targets, line = in.f.List(job, sourceKey), in.f.List(job, targetKey), in.f.lineOf(job, sourceKey)
	if len(sources) != len(targets) {
		return nil, nil, 0, in.f.errorAt(line, "%s has %d items and %s has %d; they must pair up", sourceKey, len(sources), targetKey, len(targets))
	}
	for _, list := range [][]string{sources, targets} {
		for i, item := range list {
			if list[i] = clean(item); leadsOut(list[i]) {
				return nil, nil, 0, in.f.errorAt(line, "%.80q leads out of the mod or the game", item)
			}
		}
	}
	return sources, targets, line, nil
}

func (in *installation) addCustomDLC() error {
	sources, targets, line, err := in.pairs(CustomDLC, "sourcedirs", "destdirs")
	for i, source := range sources {
		folder, exists := locate(in.Path, source)
		in.dlcNamed(targets[i]).Path = folder
		in.copyFolder(line, CustomDLC, source, targets[i])
		if !exists {
			in.Missing = in.Problems[len(in.Problems)-1].Err
		}
	}
	return err
}

func (in *installation) addJob(job string) error {
	for _, keys := range [][2]string{{"newfiles", "replacefiles"}, {"addfiles", "addfilestargets"}} {
		sources, targets, line, err := in.pairs(job, keys[0], keys[1])
		if err != nil {
			return err
		}
		put := in.copyFile
		if fold(in.f.Text(job, "gamedirectorystructure")) == "true" && keys[0] == "newfiles" {
			put = in.copyFolder
		}
		for i, source := range sources {
			put(line, job, path.Join(clean(in.f.Text(job, "moddir")), source), targets[i])
		}
	}
	return nil
}

func (in *installation) dlcNamed(name string) *DLC {
	i := slices.IndexFunc(in.DLC, func(d *DLC) bool { return fold(d.Name) == fold(name) })
	if i < 0 {
		i, in.DLC = len(in.DLC), append(in.DLC, &DLC{Name: name, Path: join(in.Path, name)})
	}
	return in.DLC[i]
}

// source returns a file of the mod. One that is missing is a fault, and nil.
func (in *installation) source(line int, name string) *Entry {
	e := in.at(name)
	if e == nil && !has(in.Path, name) { // it may have been left out on purpose
		in.fail(in.f.errorAt(line, "the file %s is missing", name))
	}
	return e
}

func (in *installation) copyFile(line int, job, source, target string) {
	if e := in.source(line, source); e != nil {
		in.put(job, target, e)
	}
}

func (in *installation) copyFolder(line int, job, source, target string) {
	if !has(in.Path, source) {
		in.fail(in.f.errorAt(line, "the folder %s is missing", source))
	}
	for rest, e := range in.under(source) {
		in.put(job, path.Join(target, rest), e)
	}
}

// put installs a file or, if it is nil, leaves the target out. Under CustomDLC
// the target starts with the DLC's folder, and elsewhere at the game's root.
func (in *installation) put(job, target string, e *Entry) {
	folder, rest, _ := strings.Cut(target, "/")
	switch {
	case job == CustomDLC && e == nil:
		for _, d := range in.DLC {
			if fold(d.Name) == fold(folder) {
				delete(d.files, fold(rest))
			}
		}
	case job == CustomDLC:
		in.dlcNamed(folder).put(rest, *e)
	case e == nil:
		delete(in.inPlace, fold(target))
	default:
		placed := *e
		placed.Job, placed.Target = job, target
		in.inPlace[fold(target)] = &placed
	}
}

// checkModdesc finds what the manager would reject or pass over.
func (m *Mod) checkModdesc() (problems decompress.Report) {
	f := m.moddesc
	for _, key := range []string{"modname", "moddesc"} {
		if f.Text("ModInfo", key) == "" {
			problems = append(problems, decompress.Problem{Err: f.errorAt(f.lineOf("ModInfo", key), "[ModInfo] needs a %s", key)})
		}
	}
	text := fold(string(f.Bytes()))
	for _, name := range dlcFoldersIn(m.Path) {
		if !strings.Contains(text, fold(name)) {
			err := fmt.Errorf("%s: is never installed, since %s does not name it", join(m.Path, name), MassEffectManifest)
			problems = append(problems, decompress.Problem{Err: err, Warning: m.Files.Len() > 0})
		}
	}
	return problems
}
