package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/mods"
)

// A group is the mods' copies of one of the game's files.
type group struct {
	original *mods.Entry
	copies   []mods.Copy
}

func (g group) unit(name string) *unit {
	u := &unit{name: name, label: g.copies[0].Path, base: g.original}
	for _, c := range g.copies {
		u.mods = append(u.mods, modFile{c.Mod.Path, c.Entry})
	}
	return u
}

func (j *Job) planFolders(ctx context.Context) (*plan, error) {
	if info, err := os.Stat(j.Output); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: is a file; for folders, the output is a folder", j.Output)
	}
	game, err := mods.ReadGame(ctx, j.Base, mods.Options{Reading: j.Runner.Options, Skip: j.skipOutput})
	if err != nil {
		return nil, err
	}
	read, err := j.readMods(ctx, game)
	if err != nil {
		return nil, err
	}
	for _, p := range game.Problems {
		j.warnOf(p.Err)
	}
	isOfMods := len(j.Mods) == 0 || slices.ContainsFunc(read, func(m *mods.Mod) bool { return m.Family != "" })
	groups, err := j.group(ctx, game, read, isOfMods)
	if err != nil {
		return nil, err
	}
	if isOfMods {
		return j.planFurther(ctx, game, read, groups)
	}
	return j.planPlain(ctx, game, groups)
}

// skipOutput leaves out what an earlier run wrote, if the output lies within dir.
func (j *Job) skipOutput(dir string) func(name string) bool {
	output, _ := filepath.Rel(ospath.Absolute(dir), ospath.Absolute(cmp.Or(j.Output, dir))) // empty on another drive
	return func(name string) bool { return name == filepath.ToSlash(output) }
}

func (j *Job) isOutput(dir string) bool {
	info, err := os.Stat(j.Output)
	return err == nil && ospath.LeadsTo(dir, info)
}

// readMods returns the mods to merge, without the output of an earlier merge.
func (j *Job) readMods(ctx context.Context, game *mods.Game) (read []*mods.Mod, err error) {
	isExcluded := j.Exclude.Matcher()
	o := mods.Options{Reading: j.Runner.Options, Skip: func(dir string) func(string) bool {
		isOutput := j.skipOutput(dir)
		return func(name string) bool { return isOutput(name) || isExcluded(name) }
	}}
	switch {
	case len(j.Mods) > 0:
		read, err = mods.ReadMods(ctx, game, j.Mods, o)
	case game.IsInstalled():
		read, err = game.Mods(ctx, o)
	default:
		err = fmt.Errorf("%s: is no installed game, which has image/x64 or BioGame, so its mods must be named", j.Base)
	}
	if err != nil {
		return nil, err
	}
	var kept []*mods.Mod
	var errs []error
	for _, m := range read {
		isRepeat := slices.ContainsFunc(kept, func(other *mods.Mod) bool { return ospath.Absolute(other.Path) == ospath.Absolute(m.Path) })
		switch {
		case m.IsDisabled, isRepeat, m.IsMerged && j.isOutput(m.Path):
		case m.IsMerged && len(j.Mods) == 0:
			if !j.DryRun {
				j.warn("%s: is left out, as the output of an earlier merge; replace it by the new one, or disable it", m.Path)
			}
		case m.Err != nil || m.Missing != nil:
			errs = append(errs, cmp.Or(m.Err, m.Missing))
		default:
			kept = append(kept, m)
			errs = append(errs, j.noteMod(m))
		}
	}
	return kept, errors.Join(errs...)
}

// noteMod names what of a mod is not merged. What cannot be read is an error.
func (j *Job) noteMod(m *mods.Mod) error {
	for _, note := range m.Notes() {
		j.warnOf(note)
	}
	if len(m.Litter) > 0 && m.Family == "" {
		j.warn("%s: left out, as no part of a mod", plural.Some(m.Litter))
	}
	if len(m.Entries) == 0 {
		j.warn("%s: has no files", m.Path)
	}
	var errs []error
	for _, u := range m.Unreadable {
		errs = append(errs, u.Err)
	}
	return errors.Join(errs...)
}

// group pairs the mods' files with each other and with the game's. With onlyShared, it leaves
// out the files that one mod with a manifest has alone, which need not be opened.
func (j *Job) group(ctx context.Context, game *mods.Game, read []*mods.Mod, onlyShared bool) (groups []*group, _ error) {
	holders := map[string]int{}
	for _, m := range read {
		for _, e := range m.Files.Entries() {
			holders[rootName(e.GameName)]++
		}
	}
	var all []mods.Copy
	for _, m := range read {
		wanted := filter(m.Files.Entries(), func(e *mods.Entry) bool { return !onlyShared || m.Family == "" || holders[rootName(e.GameName)] > 1 })
		entries, warnings, err := mods.IdentifyAll(ctx, wanted, j.Runner.Options)
		if err != nil {
			return nil, err
		}
		for _, warning := range warnings {
			j.warnOf(warning)
		}
		for _, e := range entries {
			all = append(all, mods.Copy{Mod: m, Entry: e})
		}
	}
	type key struct {
		original *mods.Entry
		name     string
	}
	byKey, errs := map[key]*group{}, []error{checkSplits(all)}
	for _, c := range all {
		original, err := game.Original(c.Entry)
		if err == nil && original != nil {
			err = original.Identify(ctx, j.Runner.Options)
		}
		errs = append(errs, err)
		k := key{original, membername.Fold(c.GameName)}
		if byKey[k] == nil {
			byKey[k] = &group{original: original}
			groups = append(groups, byKey[k])
		}
		byKey[k].copies = append(byKey[k].copies, c)
	}
	for _, g := range groups {
		errs = append(errs, g.checkAmbiguity(onlyShared))
		if g.original == nil && len(g.copies) > 1 {
			if why := game.WhyNoOriginal(g.copies[0].Entry); why != nil {
				j.warnOf(why)
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return strings.Compare(a.copies[0].GameName, b.copies[0].GameName) })
	return groups, joinDistinct(errs)
}

// checkAmbiguity refuses a mod's several copies of a file, unless each can simply be copied.
func (g *group) checkAmbiguity(isOneOutput bool) error {
	isAlone := g.copies[0].Mod == g.copies[len(g.copies)-1].Mod
	if isAlone && (!isOneOutput || g.copies[0].Mod.Family != "") {
		return nil
	}
	for i, c := range g.copies[1:] {
		if before := g.copies[i]; before.Mod == c.Mod {
			return fault.WithOption(&mods.AmbiguousError{Copies: []*mods.Entry{before.Entry, c.Entry}}, "exclude GLOB", "leaves one out")
		}
	}
	return nil
}

func joinDistinct(errs []error) error {
	seen := map[string]bool{}
	return errors.Join(filter(errs, func(err error) bool {
		if err == nil || seen[err.Error()] {
			return false
		}
		seen[err.Error()] = true
		return true
	})...)
}

var splitSuffix = regexp.MustCompile(`\.\d{2,3}$`)

// rootName is the same for an archive and its split files.
func rootName(gameName string) string {
	return splitSuffix.ReplaceAllString(membername.Fold(gameName), "")
}

// checkSplits refuses a split file that a mod has without its root, if another mod has that.
func checkSplits(all []mods.Copy) error {
	roots := map[string]mods.Copy{}
	for _, c := range all {
		if c.Archive != nil && !splitSuffix.MatchString(c.GameName) {
			roots[rootName(c.GameName)] = c
		}
	}
	var errs []error
	for _, c := range all {
		if root, found := roots[rootName(c.GameName)]; found && splitSuffix.MatchString(c.GameName) && root.Mod != c.Mod && path.Ext(rootName(c.Name)) != "" {
			errs = append(errs, fmt.Errorf("%s: a split file without its root, which cannot be merged with %s; put a copy of the game's root beside it", c.Path, root.Path))
		}
	}
	return errors.Join(errs...)
}
