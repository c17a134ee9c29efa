// Package merge combines the changes that several mods make to one base: a file,
// or a game's folder. It merges members, and then the values of their documents. All
// else that two mods change differently is a conflict.
package merge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/job/diff"
	"example.com/kdump/internal/job/runner"
)

// The values of Job.Prefer.
const (
	First = "first"
	Last  = "last"
)

// A Job is one run of merge.
type Job struct {
	// Base and Mods are all files or all folders, and Output is the same. Without
	// Mods, they are those that the game Base has enabled, the winning one first.
	// If any mod has a manifest, Output is a further mod that outranks them.
	Base   string
	Mods   []string
	Output string
	// DryRun writes nothing, and needs no Output.
	DryRun bool
	// Pick, if set, returns the one of a conflict's Mods that wins, or "" to leave it
	// to Prefer. It is asked again when the file is written, from any goroutine.
	Pick func(Conflict) string
	// Prefer, unless it is empty, says which mod of a conflict wins.
	Prefer string
	// Bytes also merges equally long members by their words.
	Bytes bool
	// Exclude leaves files of the mods' folders out.
	Exclude inputs.Globs
	// Force replaces outputs that exist, and Anyway is that of write.Folder.
	Force, Anyway bool
	kinds.Opener
	// Runner gets the problems of single files.
	Runner runner.Runner
	// Progress, if set, is told how many bytes of the mods' files are done.
	Progress func(done, total int64)
	// Written is told of each file that is written or, in a dry run, that several
	// mods have. Conflicting is told of each conflict that nothing settles.
	Written     func(Result)
	Conflicting func(Conflict)
}

// A Result is a file that was written, or would be.
type Result struct {
	// Output is the game's name of the file in a dry run.
	Output string
	// Files has the output, its split files, then any table of contents that changed with it.
	Files []string
	// Members counts those that are not as in the base. A file without members counts as one.
	Members    int
	HasMembers bool
	// IsNew is set if the game has no such file.
	IsNew bool
	// Mods are those that change the file.
	Mods []string
	// Loaded is the mod whose copy the game loads without the merge, if anything
	// tells, and Overridden are the others that have the file.
	Loaded     string
	Overridden []string
	// Settled are the conflicts that Pick or Prefer decided, and Conflicts counts the others.
	Settled   []Conflict
	Conflicts int
}

// A Conflict is something that mods change in ways that cannot all be had.
type Conflict struct {
	// Name is that of a member or a file, as diff.Finding has it.
	Name string
	// Where is a key, a property, a range of bytes or the like.
	Where string
	// Mods are as they were named, in their order. Kept is the one that wins, or "" if nothing settles it.
	Mods []string
	Kept string
	// Values are what each of the Mods wants there, if that can be told.
	Values []string
	// Why is set if the changes are not simply to one thing.
	Why string
	// WayOut is an option that may avoid the conflict, if there is one.
	WayOut fault.WayOut
}

// A Summary counts what a run did.
type Summary struct {
	Written, Conflicts, Failed int
	// Removed are the paths of earlier outputs that are no longer needed.
	Removed []string
	// IsOfMods is set if the output is, or would be, a further mod. Mod describes it once it is written.
	IsOfMods bool
	Mod      *asmod.Summary
}

// Run merges. If there is a conflict, or a file that cannot be merged, it writes nothing.
func (j *Job) Run(ctx context.Context) (summary Summary, err error) {
	p, err := j.makePlan(ctx)
	if err != nil {
		return summary, err
	}
	summary.IsOfMods = p.isOfMods
	shared := filter(p.units, func(u *unit) bool { return len(u.mods) > 1 || u.name == "" })
	if j.DryRun {
		j.each(ctx, shared, diff.FilesAtOnce, &summary, func(m *merging, task *runner.Task) error {
			result := m.result(m.nameOf(""))
			task.Then(func() { summary.Written++; j.Written(result) })
			return nil
		})
		return summary, ctx.Err()
	}
	replaces, err := j.checkOutputs(p)
	if err != nil {
		return summary, err
	}
	if len(p.units) > 1 {
		// No draft is kept for later, since a whole game's would not fit in memory.
		j.each(ctx, shared, diff.FilesAtOnce, &summary, nil)
		if summary.Conflicts+summary.Failed > 0 {
			return summary, ctx.Err()
		}
	}
	atOnce := diff.FilesAtOnce
	if replaces {
		atOnce = 1 // a file may be replaced only while no task uses it as the game's
	}
	// A mod's table of contents must be there before the packages that it lists.
	for _, areListed := range []bool{false, true} {
		j.each(ctx, filter(p.units, func(u *unit) bool { return u.isTOC() != areListed }), atOnce, &summary, func(m *merging, task *runner.Task) error {
			results, err := m.save(ctx, p, task.Warn)
			task.Then(func() {
				for _, result := range results {
					summary.Written++
					j.Written(result)
				}
			})
			return err
		})
	}
	if p.further != nil && summary.Conflicts+summary.Failed == 0 && ctx.Err() == nil {
		return summary, p.further.finish(ctx, p.units, &summary)
	}
	return summary, ctx.Err()
}

// each merges units in memory and reports their conflicts. use, unless it is nil,
// gets those that have none or, in a dry run, all.
func (j *Job) each(ctx context.Context, units []*unit, atOnce int, summary *Summary, use func(*merging, *runner.Task) error) {
	var done, total int64
	tasks := make([]inputs.Input, len(units))
	for i, u := range units {
		tasks[i].Path = u.label
		total += u.size()
	}
	if slices.ContainsFunc(units, (*unit).isCrowded) {
		atOnce = 1
	}
	r := j.Runner
	r.Options.Workers, r.Progress = atOnce, nil
	sound := r.Each(ctx, tasks, func(task *runner.Task) (err error) {
		m := newMerging(j, units[task.Index])
		defer m.close()
		if err := m.run(ctx); err != nil {
			task.Report(faultsOf(err))
			return nil
		}
		_, open := m.sortConflicts()
		if use != nil && (len(open) == 0 || j.DryRun) {
			for _, warning := range m.warnings {
				task.Warn(warning)
			}
			err = use(m, task)
		}
		task.Then(func() {
			summary.Conflicts += len(open)
			for _, c := range open {
				j.Conflicting(c)
			}
			if done += m.size(); j.Progress != nil {
				j.Progress(done, total)
			}
		})
		return err
	})
	summary.Failed += len(units) - sound
}

// sortConflicts tells those that the user has settled from the others.
func (m *merging) sortConflicts() (settled, open []Conflict) {
	for _, c := range m.conflicts {
		if m.Prefer != "" || m.Pick != nil && m.Pick(c) == c.Kept {
			settled = append(settled, c)
		} else {
			c.Kept = ""
			open = append(open, c)
		}
	}
	return settled, open
}

func (m *merging) result(output string) Result {
	settled, open := m.sortConflicts()
	r := Result{
		Output: output, Members: m.members, IsNew: m.base == nil, Mods: m.changers,
		Loaded: m.loaded, Settled: settled, Conflicts: len(open),
	}
	r.HasMembers = m.copyOf.archive != nil && m.copyOf.archive.HasMembers()
	if m.loaded != "" {
		r.Overridden = slices.DeleteFunc(namesOf(m.all), func(mod string) bool { return mod == m.loaded })
	}
	return r
}

func faultsOf(err error) decompress.Report {
	if damage, ok := errors.AsType[damageError](err); ok {
		return decompress.Report(damage)
	}
	return decompress.Report{{Err: err}}
}

// A damageError is the faults of an archive, with the members that they affect.
type damageError decompress.Report

func (d damageError) Error() string { return decompress.Report(d).Err().Error() }

func (j *Job) warn(format string, args ...any) { j.warnOf(fmt.Errorf(format, args...)) }

func (j *Job) warnOf(err error) { j.Runner.Report(decompress.Problem{Err: err, Warning: true}) }
