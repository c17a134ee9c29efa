package merge

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/write"
)

// planPlain is for folders without manifests. The output gets all that they have, at
// their own paths. If they have one of the game's files at several, each gets the merged file.
func (j *Job) planPlain(ctx context.Context, game *mods.Game, groups []*group) (*plan, error) {
	p := &plan{folder: &write.Folder{Dir: j.Output, Force: j.Force, Anyway: j.Anyway, Warn: j.warnOf}}
	spellings := spellings{}
	for _, e := range game.Entries {
		spellings.of(e.Name)
	}
	owners := map[string]mods.Copy{}
	var errs []error
	for _, whole := range groups {
		for _, g := range whole.apart() {
			var outputs []string
			for _, c := range g.copies {
				output := spellings.of(c.Name)
				if slices.Contains(outputs, output) {
					continue
				}
				if other, isTaken := owners[output]; isTaken {
					errs = append(errs, fault.WithOption(fmt.Errorf("%s and %s: would be one file in the output", other.Path, c.Path), "exclude GLOB", "leaves one out"))
				}
				outputs, owners[output] = append(outputs, output), c
			}
			u := g.unit(outputs[0])
			u.outputs = outputs
			p.units = append(p.units, u)
		}
	}
	slices.SortFunc(p.units, func(a, b *unit) int { return strings.Compare(a.name, b.name) })
	for _, u := range p.units {
		for dir := path.Dir(u.name); dir != "."; dir = path.Dir(dir) {
			if file, isFile := owners[dir]; isFile {
				errs = append(errs, fault.WithOption(fmt.Errorf("%s: is a file, but a folder in %s", file.Path, u.mods[0].mod), "exclude GLOB", "leaves one out"))
			}
		}
	}
	if !j.DryRun && !j.isOutput(j.Base) && !slices.ContainsFunc(j.Mods, j.isOutput) {
		errs = append(errs, j.findLeftOver(ctx, p, game))
	}
	return p, joinDistinct(errs)
}

// apart gives each copy a group of its own if they are all one mod's, such as its options.
func (g *group) apart() (groups []group) {
	if g.copies[0].Mod != g.copies[len(g.copies)-1].Mod {
		return []group{*g}
	}
	for i := range g.copies {
		groups = append(groups, group{g.original, g.copies[i : i+1]})
	}
	return groups
}

// findLeftOver looks in the output for copies of the game's files that this run does not write.
func (j *Job) findLeftOver(ctx context.Context, p *plan, game *mods.Game) error {
	earlier, err := mods.ReadMods(ctx, nil, []string{j.Output}, mods.Options{Reading: j.Runner.Options})
	if err != nil {
		return ctx.Err() // it is not there yet, or writing to it will tell
	}
	written := map[string]bool{}
	for _, u := range p.units {
		for _, output := range u.outputs {
			written[rootName(output)] = true
		}
	}
	for _, e := range earlier[0].Files.Entries() {
		if !written[rootName(e.Name)] && len(game.Originals.Loaded(e.GameName)) > 0 {
			p.leftOver = append(p.leftOver, e.Name)
		}
	}
	return nil
}

// spellings has the first spelling of each path and of each folder, by its folded form.
type spellings map[string]string

func (s spellings) of(name string) string {
	key := membername.Fold(name)
	if name != "." && s[key] == "" {
		s[key] = path.Join(s.of(path.Dir(name)), path.Base(name))
	}
	return s[key]
}
