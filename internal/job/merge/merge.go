// Package merge combines the changes that several mods make to one base: a file,
// or a game's folder. It merges members, and then the values of their documents. All
// else that two mods change differently is a conflict.
package merge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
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
	// Base and Mods are all files or all folders, and Output is the same.
	Base   string
	Mods   []string
	Output string
	// Prefer, unless it is empty, says which mod of a conflict wins.
	Prefer string
	// Bytes also merges equally long members by their words.
	Bytes bool
	// Exclude leaves files of the mods' folders out.
	Exclude inputs.Globs
	// Force and TOC are those of write.Options.
	Force, TOC bool
	kinds.Opener
	// Runner gets the problems of single files.
	Runner runner.Runner
	// Progress, if set, is told how many bytes of the mods' files are done.
	Progress func(done, total int64)
	// Written is told of each file, and Conflicting of each conflict that nothing settles.
	Written     func(Result)
	Conflicting func(Conflict)
}

// A Result is a file that was written.
type Result struct {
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
	// Settled are the conflicts that Prefer decided.
	Settled []Conflict
}

// A Conflict is something that mods change in ways that cannot all be had.
type Conflict struct {
	// Name is that of a member or a file, as diff.Finding has it.
	Name string
	// Where is a key, a property, a range of bytes or the like.
	Where string
	// Mods are as they were named, in their order. Kept is the one that Prefer lets win.
	Mods []string
	Kept string
	// Why is set if the changes are not simply to one thing.
	Why string
}

// A Summary counts what a run did.
type Summary struct{ Written, Conflicts, Failed int }

// Run merges. If there is a conflict, or a file that cannot be merged, it writes nothing.
func (j *Job) Run(ctx context.Context) (summary Summary, err error) {
	units, err := j.findUnits(ctx)
	if err != nil {
		return summary, err
	}
	existing := existingOutputs(units)
	if len(existing) > 0 && !j.Force {
		return summary, fmt.Errorf("%s: %w", plural.Some(existing), safe.ErrExists)
	}
	if len(units) > 1 {
		// No draft is kept for later, since a whole game's would not fit in memory.
		contested := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return len(u.mods) < 2 || u.isRepeat })
		j.each(ctx, contested, diff.FilesAtOnce, &summary, func(*merging, *runner.Task) error { return nil })
		if summary.Conflicts+summary.Failed > 0 {
			return summary, ctx.Err()
		}
	}
	atOnce := diff.FilesAtOnce
	if len(existing) > 0 {
		atOnce = 1 // a file may be replaced only while no task uses it as the game's
	}
	var done, total int64
	for _, u := range units {
		total += u.size()
	}
	// A mod's table of contents must be there before the packages that it lists.
	for _, areArchives := range []bool{false, true} {
		some := slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return (u.mods[0].Archive != nil) != areArchives })
		j.each(ctx, some, atOnce, &summary, func(m *merging, task *runner.Task) error {
			for _, warning := range m.warnings {
				task.Warn(warning)
			}
			result, err := m.save(ctx, task.Warn)
			if err == nil {
				task.Then(func() {
					summary.Written++
					j.Written(result)
					if j.Progress != nil {
						done += some[task.Index].size()
						j.Progress(done, total)
					}
				})
			}
			return err
		})
	}
	return summary, ctx.Err()
}

func existingOutputs(units []*unit) (paths []string) {
	for _, u := range units {
		if info, err := os.Stat(u.output); err == nil && (info.IsDir() || info.Size() > 0) {
			paths = append(paths, u.output)
		}
	}
	return paths
}

// each merges units in memory, reports their conflicts, and gives use those that have none.
func (j *Job) each(ctx context.Context, units []*unit, atOnce int, summary *Summary, use func(*merging, *runner.Task) error) {
	tasks := make([]inputs.Input, len(units))
	for i, u := range units {
		tasks[i].Path = u.output
	}
	r := j.Runner
	r.Options.Workers, r.Progress = atOnce, nil
	sound := r.Each(ctx, tasks, func(task *runner.Task) error {
		m := newMerging(j, units[task.Index])
		defer m.close()
		if err := m.run(ctx); err != nil {
			task.Report(faultsOf(err))
			return nil
		}
		if j.Prefer != "" || len(m.conflicts) == 0 {
			return use(m, task)
		}
		task.Then(func() {
			summary.Conflicts += len(m.conflicts)
			for _, c := range m.conflicts {
				j.Conflicting(c)
			}
		})
		return nil
	})
	summary.Failed += len(units) - sound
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

func (j *Job) warn(format string, args ...any) {
	j.Runner.Report(decompress.Problem{Err: fmt.Errorf(format, args...), Warning: true})
}
