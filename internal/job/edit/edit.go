// Package edit writes changed copies of archives: it has the content packages
// fill a draft from the user's requests, and hands that to the family's writer.
package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

// A Job is one run of edit.
type Job struct {
	// Input is a file or a folder, and Output the same.
	Input, Output string
	Requests
	// Force and TOC are those of write.Options.
	Force, TOC bool
	Finder     *game.Finder
	// Runner gets the problems of single files.
	Runner runner.Runner
	// Written is told of each file, in the order of the inputs.
	Written func(Result)

	sources    []source
	neighbours write.Neighbours
}

// A Result is a file that was written.
type Result struct {
	Input, Output string
	write.Result
	// Members counts those that changed. A file without members counts as one.
	Members int
	Changes []Change
}

// A Change is one thing that is not as it was.
type Change struct {
	// Member is empty in a file without members.
	Member string
	// Where is a key, a string id or a property, or empty for the whole member.
	Where string
	// Old and New are nil where there is no such thing.
	Old, New *string
	// IsText marks dialogue, as against values that are spelled for reading already.
	IsText bool
}

// File edits one archive. Whether or not anything changes, it writes the output.
func (j *Job) File(ctx context.Context, in inputs.Input) error {
	// The kind of file is checked first, since all else would be in vain.
	archive, err := in.Open(ctx, j.Runner.Options)
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := write.Can(archive); err != nil {
		return err
	}
	output, err := j.outputOfFile(in)
	if err != nil {
		return err
	}
	if err := j.readRequests(ctx, "", []inputs.Input{in}); err != nil {
		return err
	}
	t := &target{Input: in, draft: draft.New(archive), game: j.Finder.Around(in.Path), warn: j.warn}
	if err := j.apply(ctx, t); err != nil {
		return err
	}
	if err := j.unused(); err != nil {
		return err
	}
	result, err := j.save(ctx, t, output)
	if err == nil {
		j.Written(result)
	}
	return err
}

func (j *Job) warn(err error) { j.Runner.Report(decompress.Problem{Err: err, Warning: true}) }

// outputOfFile takes a folder for the place of a file with the input's name, as cp does.
func (j *Job) outputOfFile(in inputs.Input) (string, error) {
	info, err := os.Stat(j.Output)
	isFolder := err == nil && info.IsDir() || os.IsPathSeparator(j.Output[len(j.Output)-1])
	if !isFolder {
		return j.Output, nil
	}
	if in.Path == inputs.Stdin {
		return "", fmt.Errorf("%s: is a folder, and the input has no name; give -o a file", j.Output)
	}
	return filepath.Join(j.Output, filepath.Base(in.Path)), nil
}

// A target is an archive that is being edited.
type target struct {
	inputs.Input
	draft   *draft.Draft
	game    *game.Game
	warn    func(error)
	props   *props.Editor // made on first use
	changes []Change
}

// apply goes on after a refusal, so that the user hears of all at once.
func (j *Job) apply(ctx context.Context, t *target) error {
	var refusals []error
	for _, s := range j.sources {
		if s.touches(t.Input) {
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

func (j *Job) save(ctx context.Context, t *target, output string) (Result, error) {
	result := Result{Input: t.Path, Output: output, Members: t.draft.Changed()}
	if result.Members > 0 { // otherwise the changes undo one another
		result.Changes = t.changes
	}
	var err error
	result.Result, err = write.Save(ctx, t.draft, output, write.Options{
		Force: j.Force, TOC: j.TOC, Read: t.Info, Neighbours: &j.neighbours, Warn: t.warn,
		Release: func() { j.Finder.Release(output) },
	})
	return result, err
}
