package pack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/extract"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// A Summary counts what became of the archives of a folder.
type Summary struct {
	Written, Unchanged, Failed int
	// Absent are those whose extracted folder is missing or left out.
	Absent int
	// Withdrawn are the paths of earlier outputs that were removed, since their changes have been undone.
	Withdrawn []string
}

// A Tree is a folder of archives, and the one that extract made of it.
type Tree struct {
	// Inputs are the archives that have an extracted folder.
	Inputs []inputs.Input

	options Options
	folders []string // within Dir, for each input
	absent  int
	// taken has, folded, the folders of archives and all that lie above one.
	taken   map[string]role
	speller ospath.Speller // of the names in Dir
	out     write.Folder
}

type role int

const (
	aboveArchives role = iota + 1
	ofArchive
)

// FindTree pairs the archives in the folder o.Original with their folders in o.Dir.
func FindTree(ctx context.Context, o Options) (*Tree, error) {
	if info, err := os.Stat(o.Dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s: not a folder", o.Dir)
	}
	if info, err := os.Stat(o.Output); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s: not a folder; when the original is a folder, so is the output", o.Output)
	}
	if err := o.recoverOriginal(ctx); err != nil {
		return nil, err
	}
	found := inputs.Search{Options: o.Reading}.Find(ctx, []string{o.Original})
	for _, warning := range found.Warnings {
		o.warn("%w", warning)
	}
	if len(found.Inputs) == 0 {
		return nil, fmt.Errorf("%s: cannot be the original: a folder without archives; name the archive or the folder that %s was extracted from", o.Original, o.Dir)
	}
	t := &Tree{options: o, taken: map[string]role{}}
	t.out = write.Folder{Dir: o.Output, Force: o.Force, Anyway: o.Anyway, Warn: func(err error) { o.warn("%w", err) }}
	var asked, unasked []string
	excludes := o.Exclude.Matcher()
	isExcluded := func(name string) bool {
		for name != "." && !excludes(name) {
			name = path.Dir(name)
		}
		return name != "."
	}
	for i, name := range t.extractedNames(found.Inputs) {
		switch in := found.Inputs[i]; {
		case isExcluded(name):
			t.absent++
		case t.has(name) || in.Err != nil:
			t.Inputs, t.folders = append(t.Inputs, in), append(t.folders, t.speller.Spell(o.Dir, name))
			t.take(name)
			asked = append(asked, in.Relative)
		case hasMembers(in.Path):
			t.absent++
			if place, _ := t.out.Path(in.Relative); !ospath.LeadsTo(place, in.Info) {
				unasked = append(unasked, in.Relative)
			}
		}
	}
	if len(t.Inputs) == 0 {
		return nil, fmt.Errorf("%s: has no folder of any archive in %s; name the archive or the folder that it was extracted from", o.Dir, o.Original)
	}
	if err := t.out.Check(asked, unasked); err != nil && o.Mod == nil { // a mod is added to
		return nil, err
	}
	return t, cmp.Or(t.checkStrays(ctx), ctx.Err())
}

// extractedNames returns each archive's folder. extract keeps the archives'
// extensions if it is given -o, and drops them if not.
func (t *Tree) extractedNames(found []inputs.Input) []string {
	kept, dropped := extract.Folders(t.options.Dir, found, false), extract.Folders(t.options.Dir, found, true)
	for i, name := range kept {
		if name != dropped[i] && t.has(name) {
			return kept
		}
	}
	return dropped
}

func (t *Tree) pathOf(name string) string {
	return filepath.Join(t.options.Dir, filepath.FromSlash(name))
}

func (t *Tree) has(name string) bool {
	info, err := os.Stat(t.pathOf(t.speller.Spell(t.options.Dir, name)))
	return err == nil && info.IsDir()
}

func (t *Tree) take(name string) {
	name = membername.Fold(name)
	t.taken[name] = ofArchive
	for above := path.Dir(name); above != "." && t.taken[above] == 0; above = path.Dir(above) {
		t.taken[above] = aboveArchives
	}
}

// checkStrays names what lies in no archive's folder, and so is not packed. It
// refuses a second folder for one archive, since its changes would be lost.
func (t *Tree) checkStrays(ctx context.Context) error {
	var refusals []error
	seen := map[string]string{}
	isExcluded := t.options.Exclude.Matcher()
	var strays []string
	// What cannot be listed here fails when it is packed.
	_ = fs.WalkDir(os.DirFS(ospath.Folder(t.options.Dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		role := t.taken[membername.Fold(name)]
		if other := seen[membername.Fold(name)]; other != "" && role != 0 && entry.IsDir() && !isExcluded(name) {
			refusals = append(refusals, fmt.Errorf("%s and %s: differ only in case, and so stand for one folder; move their files into one", t.pathOf(other), t.pathOf(name)))
			return fs.SkipDir
		} else if err == nil && entry.IsDir() && !isExcluded(name) {
			seen[membername.Fold(name)] = name
		}
		if err != nil || name == "." || role == aboveArchives {
			return ctx.Err()
		}
		info, _ := os.Stat(t.pathOf(name))
		// The original is here too if it was extracted into itself.
		ours := []string{t.options.Original, t.options.Output, filepath.Join(t.options.Original, filepath.FromSlash(name))}
		isOurs := slices.ContainsFunc(ours, func(path string) bool { return ospath.LeadsTo(path, info) })
		if role == 0 && !isOurs && !isExcluded(name) && !folder.IsLitter(entry.Name()) {
			strays = append(strays, t.pathOf(name))
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	if strays != nil {
		t.options.warn("%s: not packed, since it is the folder of no archive in %s, and lies in none", plural.Some(strays), t.options.Original)
	}
	return errors.Join(refusals...)
}

// Pack writes each archive that has changed to its relative path in the output
// folder, and tells written of it. One that fails does not stop the rest.
func (t *Tree) Pack(ctx context.Context, r runner.Runner, written func(path string, result Result)) Summary {
	summary := Summary{Absent: t.absent}
	succeeded := r.Each(ctx, t.Inputs, func(task *runner.Task) error {
		j, err := t.newJob(task)
		if err != nil {
			return err
		}
		result, err := j.run(task.Context)
		switch {
		case errors.Is(err, errUnchanged):
			removed, err := t.withdraw(task.Context, j, task.Input)
			if err != nil {
				return err
			}
			task.Then(func() {
				summary.Unchanged++
				if removed != "" {
					summary.Withdrawn = append(summary.Withdrawn, removed)
				}
			})
		case err != nil:
			task.Report(faultsOf(err))
		default:
			task.Then(func() {
				summary.Written++
				written(j.Output, result)
			})
		}
		return nil
	})
	summary.Failed = len(t.Inputs) - succeeded
	return summary
}

func (t *Tree) newJob(task *runner.Task) (_ *job, err error) {
	own := t.folders[task.Index]
	j := &job{Options: t.options, input: task.Input, skipsUnchanged: true}
	j.Dir, j.Original, j.Reading = t.pathOf(own), task.Path, task.Options
	j.Output, err = t.out.Path(task.Relative)
	j.stage = func(ctx context.Context, d *draft.Draft, o write.Options) (*write.Staged, error) {
		return t.out.Stage(ctx, d, task.Relative, o)
	}
	j.Report = func(p decompress.Problem) { task.Report(decompress.Report{p}) }
	isExcluded := t.options.Exclude.Matcher()
	j.isExcluded = func(name string) bool { return isExcluded(name) || isExcluded(own+"/"+name) }
	return j, err
}

// faultsOf gives each of the errors that err joins its own problem.
func faultsOf(err error) (faults decompress.Report) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return decompress.Report{{Err: err}}
	}
	for _, err := range joined.Unwrap() {
		faults = append(faults, faultsOf(err)...)
	}
	return faults
}
