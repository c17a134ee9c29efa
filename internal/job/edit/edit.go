// Package edit writes changed copies of archives: it turns the user's requests into
// edits, applies them in order, and hands the draft to the family's writer.
package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/write"
)

// A Job is one run of edit.
type Job struct {
	// Input is a file or a folder, and Output the same.
	Input, Output string
	// Requests are made in their order.
	Requests []Request
	// Anyway makes the changes that would probably lose or break something.
	Anyway bool
	// Force is that of write.Options.
	Force bool
	// AsMod makes the folder Output a mod, or adds to the one that it is.
	AsMod bool
	kinds.Opener
	// Runner gets the problems of single files.
	Runner runner.Runner
	// Written is told of each file, in the order of the inputs.
	Written func(Result)
	// Mod is set by a run that has written one.
	Mod *asmod.Summary

	sources []source
	folder  *write.Folder
	mod     *asmod.Mod
}

// A Result is a file that was written.
type Result struct {
	Input, Output string
	write.Result
	// Members counts those that changed. A file without members counts as one.
	Members int
	Changes []doc.Change
	// Notes tell what the edits did beyond their words, such as what a copy took along.
	Notes []string
}

// File edits one archive. Whether or not anything changes, it writes the output.
func (j *Job) File(ctx context.Context, in inputs.Input) error {
	if err := j.begin(ctx, false); err != nil {
		return err
	}
	// The kind of file is checked first, since all else would be in vain.
	archive, read, err := j.open(ctx, in, j.Runner.Options)
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := write.Can(archive); err != nil {
		return err
	}
	output, err := j.outputOfFile(in, archive)
	if err != nil {
		return err
	}
	if err := j.readRequests(ctx, "", []inputs.Input{in}); err != nil {
		return err
	}
	t := j.newTarget(in, read, archive, j.warn)
	if err := j.apply(ctx, t); err != nil {
		return err
	}
	if err := j.unused(); err != nil {
		return err
	}
	result, err := j.save(ctx, t, output)
	if err != nil {
		return err
	}
	j.Written(result)
	return j.finish(ctx)
}

func (j *Job) warn(err error) { j.Runner.Report(decompress.Problem{Err: err, Warning: true}) }

// outputOfFile takes a folder for the place of a file with the input's name, as cp does.
func (j *Job) outputOfFile(in inputs.Input, archive *decompress.Archive) (string, error) {
	if j.mod != nil {
		_, err := j.mod.Choose([]asmod.File{asmod.FileOf(in.Path, archive)})
		return "", err
	}
	info, err := os.Stat(j.Output)
	isFolder := err == nil && info.IsDir() || os.IsPathSeparator(j.Output[len(j.Output)-1])
	if !isFolder {
		return j.Output, nil
	}
	if in.Path == inputs.Stdin {
		return "", fmt.Errorf("%s: is a folder, and the input has no name; name a file as the output", j.Output)
	}
	return filepath.Join(j.Output, filepath.Base(in.Path)), nil
}

// A target is an archive that is being edited.
type target struct {
	*doc.File
	input inputs.Input
	// read is of the file that was opened: the input, or a mod's copy of it.
	read   fs.FileInfo
	donors map[string]*doc.File
	notes  []string
	// isAddressed is set once a request has been meant for the file, whether or not it changes it.
	isAddressed bool
}

func (j *Job) newTarget(in inputs.Input, read fs.FileInfo, archive *decompress.Archive, warn func(error)) *target {
	t := &target{File: kinds.Open(archive, j.Options(in.Path, warn)), input: in, read: read, donors: map[string]*doc.File{}}
	t.Anyway, t.Notes = j.Anyway, func(note string) { t.notes = append(t.notes, note) }
	return t
}

// apply goes on after a refusal, so that the user hears of all at once.
func (j *Job) apply(ctx context.Context, t *target) error {
	var refusals []error
	for _, s := range j.sources {
		if s.touches(t.input) {
			refusals = append(refusals, s.apply(ctx, t))
		}
	}
	return cmp.Or(ctx.Err(), errors.Join(refusals...))
}

func (j *Job) unused() error {
	var refusals []error
	for _, s := range j.sources {
		refusals = append(refusals, s.unused())
	}
	return errors.Join(refusals...)
}
