package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/write"
)

// A Summary counts the archives of a folder.
type Summary struct {
	Written, Unchanged, Failed int
	// Withdrawn are the paths of earlier outputs that were removed, since the requests no longer change their originals.
	Withdrawn []string
}

// A rehearsal is what a run would do to the archives of a folder.
type rehearsal struct {
	changing []inputs.Input
	// files describes the changing for a mod.
	files []asmod.File
	// undone are those that have requests, none of which changes anything.
	undone []inputs.Input
	failed int
}

// Folder edits the archives that were found in the input folder, and writes those
// that change. It tries every request first, so that a refused one leaves nothing
// written. A bad file does not stop the rest.
func (j *Job) Folder(ctx context.Context, found []inputs.Input) (Summary, error) {
	if info, err := os.Stat(j.Output); err == nil && !info.IsDir() {
		return Summary{}, fmt.Errorf("%s: is a file; for a folder, the output is a folder", j.Output)
	}
	if err := j.begin(ctx, true); err != nil {
		return Summary{}, err
	}
	found = j.withoutOutputs(found)
	if err := j.readRequests(ctx, j.Input, found); err != nil {
		return Summary{}, err
	}
	r, err := j.rehearse(ctx, found)
	if err != nil {
		return Summary{}, err
	}
	changing, withdrawn, err := j.makeWay(ctx, found, r)
	if err != nil {
		return Summary{}, err
	}
	// No draft was kept, since a whole game's would not fit in memory.
	saving := j.Runner
	saving.Progress = nil
	// A file may be replaced only while no task uses it as the game's, and several
	// files' changes may go into one of a mod's own.
	if j.mod != nil || exists(j.Output) {
		saving.Options.Workers = 1
	}
	written := saving.Each(ctx, changing, func(task *runner.Task) error {
		task.Options.Workers = j.Runner.Options.Workers
		return j.withDraft(task, task.Warn, func(t *target, refused error) error {
			if refused != nil {
				return refused
			}
			result, err := j.save(ctx, t, "")
			if err == nil {
				task.Then(func() { j.Written(result) })
			}
			return err
		})
	})
	summary := Summary{written, len(found) - len(changing) - r.failed, r.failed + len(changing) - written, withdrawn}
	if written == 0 || ctx.Err() != nil {
		return summary, ctx.Err()
	}
	return summary, j.finish(ctx)
}

// makeWay returns the archives to write, and removes the earlier outputs whose changes are undone.
func (j *Job) makeWay(ctx context.Context, found []inputs.Input, r rehearsal) (changing []inputs.Input, withdrawn []string, _ error) {
	if j.mod != nil {
		chosen, err := j.mod.Choose(r.files)
		for _, i := range chosen {
			changing = append(changing, r.changing[i])
		}
		return changing, nil, err
	}
	var asked, unasked []string
	isAsked := map[string]bool{}
	for _, in := range slices.Concat(r.changing, r.undone) {
		asked, isAsked[in.Relative] = append(asked, in.Relative), true
	}
	if info, err := os.Stat(j.Output); err != nil || ospath.LeadsTo(j.Input, info) {
		return r.changing, nil, j.folder.Check(asked, nil)
	}
	for _, in := range found {
		if !isAsked[in.Relative] {
			unasked = append(unasked, in.Relative)
		}
	}
	if err := j.folder.Check(asked, unasked); err != nil {
		return nil, nil, err
	}
	for _, in := range r.undone {
		path, err := j.folder.Withdraw(ctx, in.Relative, in.Path)
		if err != nil {
			return nil, withdrawn, err
		} else if path != "" {
			withdrawn = append(withdrawn, path)
		}
	}
	return r.changing, withdrawn, nil
}

// rehearse applies the requests without writing.
func (j *Job) rehearse(ctx context.Context, found []inputs.Input) (r rehearsal, _ error) {
	var refusals []error
	sound := j.Runner.Each(ctx, found, func(task *runner.Task) error {
		if !slices.ContainsFunc(j.sources, func(s source) bool { return s.touches(task.Input) }) {
			return nil
		}
		var warnings []error
		warnLater := func(err error) { warnings = append(warnings, err) }
		return j.withDraft(task, warnLater, func(t *target, refused error) error {
			switch {
			case isFaultOfFile(refused):
				return refused
			case refused != nil:
				task.Then(func() { refusals = append(refusals, refused) })
			case t.Changed() == 0: // the others give their warnings when they are written
				for _, warning := range warnings {
					task.Warn(warning)
				}
				if t.isAddressed {
					task.Then(func() { r.undone = append(r.undone, task.Input) })
				}
			case !task.IsOnDisk() && j.mod == nil:
				err := fmt.Errorf("%s: would change, but lies in an SFAR, which can be read and not written", task.Path)
				return fault.WithCommand(fault.WithOption(err, "as-mod", "puts it into a mod"), "extract", "unpacks the SFAR")
			default:
				if err := write.Can(t.Original); err != nil {
					return err
				}
				file := asmod.FileOf(task.Path, t.Original)
				task.Then(func() { r.changing, r.files = append(r.changing, task.Input), append(r.files, file) })
			}
			return nil
		})
	})
	r.failed = len(found) - sound
	return r, cmp.Or(ctx.Err(), errors.Join(append(refusals, j.unused())...))
}

// withDraft opens a task's archive, applies the requests, and gives use the outcome.
func (j *Job) withDraft(task *runner.Task, warn func(error), use func(t *target, refused error) error) error {
	archive, read, err := j.open(task.Context, task.Input, task.Options)
	if err != nil {
		return err
	}
	defer archive.Close()
	if archive.HoldsArchives() {
		return nil // what it holds are inputs too
	}
	t := j.newTarget(task.Input, read, archive, warn)
	if err := use(t, j.apply(task.Context, t)); err != nil || t.Changed() > 0 {
		return err
	}
	return archive.Problems().Err() // the damage may hide what was to change
}

// isFaultOfFile tells what is wrong with one archive from what is wrong with a request.
func isFaultOfFile(err error) bool {
	_, isRead := errors.AsType[*fs.PathError](err)
	return isRead || errors.Is(err, decompress.ErrCorrupt) || errors.Is(err, decompress.ErrLimit) || errors.Is(err, decompress.ErrUnsupported)
}

// withoutOutputs leaves out what an earlier run wrote, if the output folder lies within the input.
func (j *Job) withoutOutputs(found []inputs.Input) []inputs.Input {
	if !ospath.IsWithin(j.Output, j.Input) || ospath.IsWithin(j.Input, j.Output) {
		return found
	}
	kept := slices.DeleteFunc(slices.Clone(found), func(in inputs.Input) bool { return ospath.IsWithin(in.Path, j.Output) })
	if len(kept) < len(found) {
		j.warn(fmt.Errorf("%s: is the output, so the archives in it are not edited again", j.Output))
	}
	return kept
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
