package mods

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/format/toc"
)

// Languages are those that a DLC of ME3, LE2 or LE3 needs a talk table of, with their locales.
var Languages = map[string]string{
	"INT": "en-us", "DEU": "de-de", "ESN": "es-es", "FRA": "fr-fr", "ITA": "it-it", "JPN": "jp-jp", "POL": "pl-pl", "RUS": "ru-ru",
}

// LanguageOf returns the one of the Languages that a talk table's name ends in, or "".
func LanguageOf(file string) string {
	stem := strings.ToUpper(strings.TrimSuffix(file, filepath.Ext(file)))
	if language := stem[strings.LastIndexByte(stem, '_')+1:]; Languages[language] != "" {
		return language
	}
	return ""
}

// Check finds what would keep a mod, or a part of it, from loading. The others are the
// mods that it is used with. game may be nil.
func Check(game *Game, m *Mod, others []*Mod) decompress.Report {
	game = cmp.Or(game, new(Game))
	if m.Err != nil {
		return decompress.Report{{Err: m.Err}}
	}
	problems := slices.Clone(m.Problems)
	if m.moddesc != nil {
		problems = append(problems, m.checkModdesc()...)
	}
	rivals := slices.Clone(game.Official)
	for _, other := range others {
		if other != m && !other.IsDisabled {
			rivals = append(rivals, other.DLC...)
		}
	}
	for i, d := range m.DLC {
		if d.WhyNotLoaded != nil {
			continue
		}
		for _, rival := range slices.Concat(rivals, m.DLC[:i]) {
			// A rival of the same name is this mod, installed.
			if rival.WhyNotLoaded == nil && rival.Priority == d.Priority && fold(rival.Name) != fold(d.Name) {
				problems = append(problems, decompress.Problem{Err: fmt.Errorf("%s: has the priority %d, as %s has, so nothing tells which of them wins", d.Path, d.Priority, rival.Path)})
			}
		}
		name := cmp.Or(m.Game, game.Name)
		if d.Game != "" && d.Game != name {
			problems = append(problems, decompress.Problem{Err: fmt.Errorf("%s: has a mount file of %s, and the mod is for %s", d.Path, d.Game, name)})
		}
		if slices.Contains([]string{decompress.GameME3, decompress.GameLE2, decompress.GameLE3}, name) {
			problems = slices.Concat(problems, d.checkLanguages(name), d.checkTOC(name))
		}
	}
	return problems
}

func (d *DLC) checkLanguages(game string) decompress.Report {
	stem := d.Name
	if game == decompress.GameLE2 {
		stem = ""
		if engine := d.File("CookedPCConsole/BIOEngine.ini"); engine != nil {
			if f, err := ReadINI(engine.Path); err != nil {
				return decompress.Report{{Err: err, Warning: true}}
			} else if module := f.Text("Engine.DLCModules", d.Name); module != "" {
				stem = "DLC_" + module
			}
		}
	}
	if stem == "" {
		return decompress.Report{{Err: fmt.Errorf("%s: has no BIOEngine.ini that gives %s a number in [Engine.DLCModules], by which the game finds its text", d.Path, d.Name)}}
	}
	missing := slices.DeleteFunc(slices.Sorted(maps.Keys(Languages)), func(language string) bool {
		return d.File("CookedPCConsole/"+stem+"_"+language+".tlk") != nil
	})
	if len(missing) == 0 {
		return nil
	}
	return decompress.Report{{Err: fmt.Errorf("%s: is not loaded in the languages that it lacks a talk table of: %s, as in %s_%s.tlk", d.Path, strings.Join(missing, ", "), stem, missing[0])}}
}

// checkTOC holds the table of contents against the folder that it lies in. A mod
// need not have one, since the manager builds it.
func (d *DLC) checkTOC(game string) (problems decompress.Report) {
	table := d.File(toc.Name)
	if table == nil {
		return nil
	}
	data, err := toc.Load(table.Path)
	var listed, present []toc.Entry
	if err == nil {
		listed, err = toc.Read(data)
	}
	if err == nil {
		present, err = toc.OfFolder(os.DirFS(filepath.Dir(table.Path)))
	}
	if err != nil {
		return decompress.Report{{Err: fault.InFile(err, table.Path)}}
	}
	sizes := map[string]int64{}
	for _, e := range listed {
		sizes[fold(e.Name())] = e.Size
	}
	var unlisted, outgrown, changed []string
	for _, e := range present {
		switch size, isListed := sizes[fold(e.Name())]; {
		case !isListed && (path.Dir(e.Name()) == "." || fold(path.Base(e.Name())) == fold(MountFile)): // real tables lack these too
		case !isListed:
			unlisted = append(unlisted, e.Name())
		case e.Size > size && (game == decompress.GameME3 || size == 0):
			outgrown = append(outgrown, e.Name())
		case e.Size != size:
			changed = append(changed, e.Name())
		}
	}
	report := func(names []string, what string, isHarmless bool) {
		if len(names) > 0 {
			problems = append(problems, decompress.Problem{Err: fmt.Errorf("%s: is stale: it %s %s", table.Path, what, plural.Some(names)), Warning: isHarmless})
		}
	}
	report(unlisted, "lacks", false)
	report(outgrown, "gives too small a size for", false)
	report(changed, "gives another size for", true)
	return problems
}
