package merge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/roster"
	"example.com/kdump/internal/files/safe"
)

// A unit is one file to write, with its versions.
type unit struct {
	// name is its path below the folders, and empty if files were named.
	name, output string
	// base is nil for a file that the game lacks.
	base *roster.Entry
	mods []modFile
	// isRepeat is set if another unit has the same versions.
	isRepeat bool
}

func (u *unit) size() (total int64) {
	for _, f := range u.mods {
		if f.File != nil {
			total += f.File.Size
		}
	}
	return total
}

// A modFile is a file, with the argument that names it or its folder.
type modFile struct {
	mod string
	*roster.Entry
}

func (j *Job) findUnits(ctx context.Context) ([]*unit, error) {
	var named []inputs.Input
	var errs []error
	for _, argument := range append([]string{j.Base}, j.Mods...) {
		recovered, err := safe.Recover(ctx, argument)
		if recovered {
			j.warn("%s: %w", argument, safe.ErrRecovered)
		}
		named = append(named, inputs.Named(argument))
		errs = append(errs, err, named[len(named)-1].Err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	for _, in := range named {
		if in.IsFolder() != named[0].IsFolder() {
			return nil, fmt.Errorf("of %s and %s, only one is a folder; merge takes files, or a game's folder and those of mods. kdump pack makes an archive of extracted members", j.Base, in.Path)
		}
	}
	if named[0].IsFolder() {
		return j.unitsOfFolders(ctx)
	}
	u := &unit{output: j.Output}
	for i, in := range named {
		entry, err := roster.Named(ctx, in, j.Runner.Options)
		if err != nil {
			return nil, err
		}
		if i == 0 {
			u.base = entry
		} else {
			u.mods = append(u.mods, modFile{in.Path, entry})
		}
	}
	// A folder is the place of a file with the base's name, as for cp.
	if info, err := os.Stat(j.Output); err == nil && info.IsDir() || os.IsPathSeparator(j.Output[len(j.Output)-1]) {
		u.output = filepath.Join(j.Output, u.base.Name)
		if j.Base == inputs.Stdin {
			u.output = filepath.Join(j.Output, u.mods[0].Name)
		}
	}
	return []*unit{u}, nil
}

func (j *Job) unitsOfFolders(ctx context.Context) ([]*unit, error) {
	if info, err := os.Stat(j.Output); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: is a file; for folders, -o takes a folder", j.Output)
	}
	game, err := j.list(ctx, j.Base, nil)
	if err != nil {
		return nil, err
	}
	var files []modFile
	var errs []error
	for _, mod := range j.Mods {
		listed, err := j.list(ctx, mod, j.Exclude)
		if err != nil {
			return nil, err
		}
		for _, e := range listed.Entries {
			files = append(files, modFile{mod, e})
		}
		for _, u := range listed.Unreadable {
			errs = append(errs, u.Err)
		}
		for _, warning := range listed.Warnings {
			j.warn("%w", warning)
		}
		if len(listed.Litter) > 0 {
			j.warn("%s: left out, as no part of a mod", plural.Some(listed.Litter))
		}
		if len(listed.Entries) == 0 {
			j.warn("%s: has no files", mod)
		}
	}
	for _, u := range game.Unreadable {
		hides := func(f modFile) bool {
			return strings.HasPrefix(membername.Fold(f.Name)+"/", membername.Fold(u.Name)+"/")
		}
		if slices.ContainsFunc(files, hides) {
			errs = append(errs, u.Err)
		}
	}
	if err := errors.Join(append(errs, checkPaths(files))...); err != nil {
		return nil, err
	}
	units := j.group(game, files)
	j.warnOfNamesakes(units)
	return units, nil
}

// list leaves out what an earlier run wrote, if the output lies within the folder.
func (j *Job) list(ctx context.Context, dir string, exclude inputs.Globs) (*roster.Roster, error) {
	absoluteDir, errDir := filepath.Abs(dir)
	absoluteOutput, errOutput := filepath.Abs(j.Output)
	if err := errors.Join(errDir, errOutput); err != nil {
		return nil, err
	}
	output, _ := filepath.Rel(absoluteDir, absoluteOutput) // empty on another drive
	isExcluded := exclude.Matcher()
	return roster.List(ctx, dir, j.Runner.Options, func(name string) bool { return name == filepath.ToSlash(output) || isExcluded(name) })
}

var splitName = regexp.MustCompile(`\.\d{2,3}$`)

// checkPaths refuses files of two mods that cannot lie side by side.
func checkPaths(files []modFile) error {
	owners := map[string]modFile{}
	for _, f := range files {
		if _, taken := owners[membername.Fold(f.Name)]; !taken || len(f.Splits) > 0 {
			owners[membername.Fold(f.Name)] = f
		}
	}
	var errs []error
	for _, f := range files {
		name := membername.Fold(f.Name)
		if root, ok := owners[splitName.ReplaceAllString(name, "")]; ok && splitName.MatchString(name) && root.Archive != nil && root.mod != f.mod {
			errs = append(errs, fmt.Errorf("%s: a split file without its root, which cannot be merged with %s; put a copy of the game's root beside it", f.File.Path, root.File.Path))
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if file, ok := owners[dir]; ok {
				errs = append(errs, fmt.Errorf("%s: is a file, but a folder in %s; leave one out with -x", file.File.Path, f.mod))
				delete(owners, dir)
			}
		}
	}
	return errors.Join(errs...)
}

// group makes a unit of each path that the mods have, whatever its case. Files at
// different paths that replace one of the game's are merged, and written to each.
func (j *Job) group(game *roster.Roster, files []modFile) (units []*unit) {
	spellings, atPath := spellings{}, map[string]*roster.Entry{}
	for _, e := range game.Entries {
		spellings.of(e.Name)
		atPath[e.Name] = e
	}
	// A mod that has a file name twice offers a choice, or has files that only share their name.
	seen, isAmbiguous := map[[2]string]bool{}, map[string]bool{}
	for _, f := range files {
		key := [2]string{f.mod, fileName(f.Name)}
		isAmbiguous[key[1]] = isAmbiguous[key[1]] || seen[key]
		seen[key] = true
	}
	byName, byBase := map[string]*unit{}, map[*roster.Entry][]modFile{}
	for _, f := range files {
		name := f.Name
		if atPath[name] == nil {
			name = spellings.of(name)
		}
		u := byName[name]
		if u == nil {
			u = &unit{name: name, output: filepath.Join(j.Output, filepath.FromSlash(name)), base: atPath[name]}
			if u.base == nil && !isAmbiguous[fileName(name)] {
				u.base = game.Replaced(f.Entry)
			}
			u.isRepeat = u.base != nil && byBase[u.base] != nil
			units, byName[name] = append(units, u), u
		}
		u.mods, byBase[u.base] = append(u.mods, f), append(byBase[u.base], f)
	}
	for _, u := range units {
		if u.base != nil {
			u.mods = byBase[u.base]
		}
	}
	slices.SortFunc(units, func(a, b *unit) int { return strings.Compare(a.name, b.name) })
	return units
}

func fileName(name string) string { return membername.Fold(path.Base(name)) }

// spellings has the first spelling of each path and of each folder, by its folded form.
type spellings map[string]string

func (s spellings) of(name string) string {
	key := membername.Fold(name)
	if name != "." && s[key] == "" {
		s[key] = path.Join(s.of(path.Dir(name)), path.Base(name))
	}
	return s[key]
}

// warnOfNamesakes tells of packages that are written side by side, although the game loads only one.
func (j *Job) warnOfNamesakes(units []*unit) {
	first := map[string]*unit{}
	for _, u := range units {
		other := first[fileName(u.name)]
		switch {
		case !u.mods[0].LoadsByName():
		case other == nil:
			first[fileName(u.name)] = u
		case u.mods[0].mod != other.mods[0].mod && (u.base == nil || other.base == nil):
			j.warn("%s and %s: the game loads only one package of a name, and nothing tells which of its own these replace; merge the two files against that one",
				other.mods[0].File.Path, u.mods[0].File.Path)
		}
	}
}
