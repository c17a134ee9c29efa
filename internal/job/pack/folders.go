package pack

import (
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
)

// A Summary counts what became of the archives of a folder.
type Summary struct {
	Written, Unchanged, Failed int
	// Absent are those whose extracted folder is missing or left out.
	Absent int
}

// A Tree is a folder of archives, and the one that extract made of it.
type Tree struct {
	// Inputs are the archives that have an extracted folder.
	Inputs []inputs.Input

	options Options
	folders []string // within Dir, for each input
	absent  int
	// taken has, folded, the folders of archives and all that lie above one.
	taken      map[string]role
	neighbours write.Neighbours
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
		return nil, fmt.Errorf("%s: not a folder; when the original is a folder, -o takes one too", o.Output)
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
			t.Inputs, t.folders = append(t.Inputs, in), append(t.folders, name)
			t.take(name)
		case hasMembers(in.Path):
			t.absent++
		}
	}
	if len(t.Inputs) == 0 {
		return nil, fmt.Errorf("%s: has no folder of any archive in %s; name the archive or the folder that it was extracted from", o.Dir, o.Original)
	}
	t.warnOfStrays(ctx)
	return t, ctx.Err()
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
	info, err := os.Stat(t.pathOf(name))
	return err == nil && info.IsDir()
}

func (t *Tree) take(name string) {
	name = membername.Fold(name)
	t.taken[name] = ofArchive
	for above := path.Dir(name); above != "." && t.taken[above] == 0; above = path.Dir(above) {
		t.taken[above] = aboveArchives
	}
}

// warnOfStrays names what lies in no archive's folder, and so is not packed.
func (t *Tree) warnOfStrays(ctx context.Context) {
	isExcluded := t.options.Exclude.Matcher()
	var strays []string
	// What cannot be listed here fails when it is packed.
	_ = fs.WalkDir(os.DirFS(ospath.Folder(t.options.Dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		role := t.taken[membername.Fold(name)]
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
}

// Pack writes each archive that has changed to its relative path in the output
// folder, and tells written of it. One that fails does not stop the rest.
func (t *Tree) Pack(ctx context.Context, r runner.Runner, written func(path string, result Result)) Summary {
	summary := Summary{Absent: t.absent}
	succeeded := r.Each(ctx, t.Inputs, func(task *runner.Task) error {
		j := t.newJob(task)
		result, err := j.run(task.Context)
		switch {
		case errors.Is(err, errUnchanged):
			task.Then(func() { summary.Unchanged++ })
			if old, err := os.Stat(j.Output); err == nil && !os.SameFile(old, task.Info) {
				j.warn("%s: left as it is, although %s no longer differs from its original", j.Output, j.Dir)
			}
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

func (t *Tree) newJob(task *runner.Task) *job {
	own := t.folders[task.Index]
	j := &job{Options: t.options, input: task.Input, skipsUnchanged: true, neighbours: &t.neighbours}
	j.Dir, j.Original, j.Reading = t.pathOf(own), task.Path, task.Options
	j.Output = filepath.Join(t.options.Output, filepath.FromSlash(task.Relative))
	j.Report = func(p decompress.Problem) { task.Report(decompress.Report{p}) }
	isExcluded := t.options.Exclude.Matcher()
	j.isExcluded = func(name string) bool { return isExcluded(name) || isExcluded(own+"/"+name) }
	return j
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
