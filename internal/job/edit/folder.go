package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/write"
)

// A Summary counts the archives of a folder.
type Summary struct{ Written, Unchanged, Failed int }

// Folder edits the archives that were found in the input folder, and writes those
// that change. It tries every request first, so that a refused one leaves nothing
// written. A bad file does not stop the rest.
func (j *Job) Folder(ctx context.Context, found []inputs.Input) (Summary, error) {
	if info, err := os.Stat(j.Output); err == nil && !info.IsDir() {
		return Summary{}, fmt.Errorf("%s: is a file; for a folder, -o takes a folder", j.Output)
	}
	found = j.withoutOutputs(found)
	if err := j.readRequests(ctx, j.Input, found); err != nil {
		return Summary{}, err
	}
	changing, failed, err := j.rehearse(ctx, found)
	if err != nil {
		return Summary{}, err
	}
	// No draft was kept, since a whole game's would not fit in memory.
	saving := j.Runner
	saving.Progress = nil
	if slices.ContainsFunc(changing, func(in inputs.Input) bool { return exists(j.outputOf(in)) }) {
		saving.Options.Workers = 1 // a file may be replaced only while no task uses it as the game's
	}
	written := saving.Each(ctx, changing, func(task *runner.Task) error {
		task.Options.Workers = j.Runner.Options.Workers
		return j.withDraft(task, task.Warn, func(t *target, refused error) error {
			if refused != nil {
				return refused
			}
			result, err := j.save(ctx, t, j.outputOf(task.Input))
			if err == nil {
				task.Then(func() { j.Written(result) })
			}
			return err
		})
	})
	return Summary{written, len(found) - len(changing) - failed, failed + len(changing) - written}, ctx.Err()
}

// rehearse applies the requests without writing, and returns the archives that would change.
func (j *Job) rehearse(ctx context.Context, found []inputs.Input) (changing []inputs.Input, failed int, _ error) {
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
			case !task.IsOnDisk():
				return fmt.Errorf("%s: would change, but lies in an SFAR, which can be read and not written; unpack that with kdump extract, and edit the folder", task.Path)
			default:
				if err := write.Can(t.Original); err != nil {
					return err
				}
				task.Then(func() { changing = append(changing, task.Input) })
			}
			return nil
		})
	})
	if err := ctx.Err(); err != nil {
		return nil, 0, err
	}
	return changing, len(found) - sound, errors.Join(append(refusals, j.unused())...)
}

// withDraft opens a task's archive, applies the requests, and gives use the outcome.
func (j *Job) withDraft(task *runner.Task, warn func(error), use func(t *target, refused error) error) error {
	archive, err := task.Open()
	if err != nil {
		return err
	}
	defer archive.Close()
	if archive.HoldsArchives() {
		return nil // what it holds are inputs too
	}
	t := j.newTarget(task.Input, archive, warn)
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

func (j *Job) outputOf(in inputs.Input) string {
	return filepath.Join(j.Output, filepath.FromSlash(in.Relative))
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
