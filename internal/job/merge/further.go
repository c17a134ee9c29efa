package merge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/job/diff"
)

// A further is the mod that a merge of mods writes. They stay installed, with their
// code, options and text, so it needs only the files that several of them have.
type further struct {
	*asmod.Mod
	earlier record
}

// A record tells a later run which files of the mod it may replace or remove unasked.
type record struct {
	Mods []string `json:"mods"`
	// Files has the SHA-256 of each merged file, by its name within the mod.
	Files map[string]string `json:"files"`
}

func (j *Job) planFurther(ctx context.Context, game *mods.Game, read []*mods.Mod, groups []*group) (*plan, error) {
	p := &plan{isOfMods: true}
	var needed []*group
	var strays []string
	for _, g := range groups {
		isNeeded, err := g.needsMerging(ctx)
		if err != nil {
			return nil, err
		}
		if first := g.copies[0]; isNeeded && first.Mod.Family == "" && !mods.TellsName(first.Name) {
			strays = append(strays, first.Path)
		} else if isNeeded {
			needed = append(needed, g)
		}
	}
	if strays != nil {
		j.warn("%s: left out, since no manifest and no path tells where the game looks for it", plural.Some(strays))
	}
	j.noteConfig(game, read)
	if err := j.noteText(ctx, game, read); err != nil {
		return nil, err
	}
	for _, g := range needed {
		u := g.unit(g.copies[0].GameName)
		if winner := game.Winner(g.copies); winner != nil {
			u.loaded = winner.Mod.Path
		}
		p.units = append(p.units, u)
	}
	if j.DryRun {
		return p, nil
	}
	var err error
	if p.further, err = j.openFurther(ctx, game, read, needed); err != nil {
		return nil, err
	}
	p.folder = p.further.Folder
	var errs []error
	for i, g := range needed {
		// A manifest tells best where the file belongs.
		described := max(0, slices.IndexFunc(g.copies, func(c mods.Copy) bool { return c.Mod.Family != "" }))
		output, err := p.further.PlaceCopy(g.copies[described])
		p.units[i].outputs, errs = []string{output}, append(errs, err)
	}
	return p, joinDistinct(errs)
}

// needsMerging reports whether the game would miss a change without the further mod.
// It would miss all of a folder without a manifest, which no manager installs.
func (g *group) needsMerging(ctx context.Context) (bool, error) {
	first := g.copies[0]
	if !slices.ContainsFunc(g.copies, func(c mods.Copy) bool { return c.Mod.Family != "" }) {
		return true, nil
	}
	for _, c := range g.copies[1:] {
		if same, err := diff.SameFiles(ctx, first.Entry, c.Entry); c.Mod != first.Mod && !same || err != nil {
			return true, err
		}
	}
	return false, nil
}

func (j *Job) openFurther(ctx context.Context, game *mods.Game, read []*mods.Mod, needed []*group) (*further, error) {
	if i := slices.IndexFunc(read, func(m *mods.Mod) bool { return j.isOutput(m.Path) }); i >= 0 {
		return nil, fmt.Errorf("%s: is one of the mods, and a merge of mods is a further one, used beside them; name a new folder", j.Output)
	}
	// The output needs only the mods that it has files of.
	merged := filter(read, func(m *mods.Mod) bool {
		return slices.ContainsFunc(needed, func(g *group) bool {
			return slices.ContainsFunc(g.copies, func(c mods.Copy) bool { return c.Mod == m })
		})
	})
	// It is forced, since checkOutputs asks before anything is removed.
	mod, err := asmod.Open(ctx, j.Output, asmod.Options{Reading: j.Runner.Options, Game: game, IsMerge: true, Merged: merged, Force: true, Warn: j.warnOf})
	if err != nil {
		return nil, err
	}
	f := &further{Mod: mod}
	earlier := mod.Earlier()
	if earlier == nil {
		return f, nil
	}
	i := slices.IndexFunc(earlier.Entries, func(e *mods.Entry) bool { return path.Base(e.Name) == mods.MergeRecord })
	if i < 0 {
		return nil, fmt.Errorf("%s: is a mod that no merge wrote; name a new folder", j.Output)
	}
	if err := json.NewDecoder(earlier.Entries[i].File.Content()).Decode(&f.earlier); err != nil {
		return nil, fmt.Errorf("%s: %w; name a new folder", earlier.Entries[i].Path, err)
	}
	return f, nil
}

func (f *further) sumOf(name string) (string, error) {
	path, err := f.Folder.Path(name)
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return mods.Sum(file)
}

// wrote reports whether a file is as an earlier run left it. f may be nil.
func (f *further) wrote(name string) bool {
	if f == nil || f.earlier.Files[name] == "" {
		return false
	}
	sum, _ := f.sumOf(name)
	return sum == f.earlier.Files[name]
}

// leftOver returns the earlier run's files that are still there, and are not among the outputs.
func (f *further) leftOver(outputs []string) []string {
	return filter(slices.Sorted(maps.Keys(f.earlier.Files)), func(name string) bool {
		_, exists := mods.Find(f.Folder.Dir, name)
		return exists && !slices.Contains(outputs, name)
	})
}

// changedLeftOvers returns the paths of those that somebody has changed since. f may be nil.
func (f *further) changedLeftOvers(outputs []string) (paths []string) {
	if f == nil {
		return nil
	}
	for _, name := range f.leftOver(outputs) {
		if path, err := f.Folder.Path(name); err == nil && !f.wrote(name) {
			paths = append(paths, path)
		}
	}
	return paths
}

// finish removes what is no longer merged, and makes the folder a mod.
func (f *further) finish(ctx context.Context, units []*unit, summary *Summary) error {
	if len(units) == 0 && f.Earlier() == nil {
		return nil
	}
	now := record{Files: map[string]string{}}
	var errs []error
	for _, m := range f.Merged {
		now.Mods = append(now.Mods, m.Title)
	}
	for _, u := range units {
		sum, err := f.sumOf(u.outputs[0])
		now.Files[u.outputs[0]], errs = sum, append(errs, err)
	}
	for _, name := range f.leftOver(slices.Collect(maps.Keys(now.Files))) {
		removed, err := f.Folder.Withdraw(ctx, name, "")
		if errs = append(errs, err); removed != "" {
			summary.Removed = append(summary.Removed, removed)
		}
	}
	folder, errFolder := f.DLCFolder()
	text, errText := json.MarshalIndent(now, "", "  ")
	if err := errors.Join(append(errs, errFolder, errText)...); err != nil {
		return err
	}
	if _, err := f.Write(ctx, path.Join(folder, mods.MergeRecord), append(text, '\n')); err != nil {
		return err
	}
	written, err := f.Finish(ctx)
	if err == nil {
		summary.Mod = &written
	}
	return err
}
