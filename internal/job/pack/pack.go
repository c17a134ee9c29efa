// Package pack builds an archive from a folder, alone or over an original, and
// the archives of a whole folder from what was extracted of them.
package pack

import (
	"context"
	"errors"
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/asmod"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/output"
)

// Formats are the values of Options.Format.
var Formats = write.Formats()

// Options describe one archive to build. Either Format or Original is set.
type Options struct {
	Dir, Output string
	Format      string
	Original    string
	// Update keeps the members of the original that Dir lacks.
	Update bool
	// Exclude names the files and subfolders of Dir to leave out.
	Exclude inputs.Globs
	// Parents, unless it is nil, replaces the list of parents.
	Parents []string
	// Force lets the output replace a file even if something is lost by that.
	Force bool
	// Anyway makes the changes that would probably lose or break something.
	Anyway bool
	// KeepOriginal leaves a copy of the first original beside an output that replaces it.
	KeepOriginal bool
	// Mod is set by OpenMod.
	Mod *asmod.Mod

	// Reading is how archives are opened. Its Workers and Progress apply to writing too.
	Reading decompress.Options
	// Report is told of warnings, and of the damage that stops an update.
	Report func(decompress.Problem)
}

// Result describes the archive that was written.
type Result struct {
	write.Result
	Added, Changed, Removed int
	// Backup is the path of the original's copy, if one was made now.
	Backup string
}

// job is the packing of one archive.
type job struct {
	Options
	input inputs.Input // the original, if there is one
	// skipsUnchanged writes nothing if the output would equal the original.
	skipsUnchanged bool
	// isExcluded accepts the names in Dir that are left out.
	isExcluded func(name string) bool
	// stage is write.Stage for the output.
	stage func(context.Context, *draft.Draft, write.Options) (*write.Staged, error)

	// file is what the archive stands for in a Mod.
	file asmod.File

	original *decompress.Archive
	draft    *draft.Draft
	files    []*folder.File
	// replacing has the file that stands for each member, whether it differs or not.
	replacing map[*decompress.Member]draft.Content
	result    Result
}

// errUnchanged is why a job that skips the unchanged has written nothing.
var errUnchanged = errors.New("unchanged")

// Pack writes the output whole or not at all. Its error may join several.
func Pack(ctx context.Context, o Options) (Result, error) {
	j := &job{Options: o, isExcluded: o.Exclude.Matcher()}
	j.stage = func(ctx context.Context, d *draft.Draft, options write.Options) (*write.Staged, error) {
		return write.Stage(ctx, d, o.Output, options)
	}
	if o.Original != "" {
		if err := o.recoverOriginal(ctx); err != nil {
			return Result{}, err
		}
		j.input = inputs.Named(o.Original)
	}
	return j.run(ctx)
}

func (o Options) warn(format string, args ...any) {
	o.Report(decompress.Problem{Err: fmt.Errorf(format, args...), Warning: true})
}

func (o Options) recoverOriginal(ctx context.Context) error {
	found, err := safe.Recover(ctx, o.Original)
	if found && err == nil {
		o.warn("%s: %w", o.Original, safe.ErrRecovered)
	}
	return err
}

func (j *job) run(ctx context.Context) (Result, error) {
	j.Reading.Salvage = true
	if j.Original != "" {
		if err := j.openOriginal(ctx); err != nil {
			return Result{}, err
		}
		defer func() { j.original.Close() }()
	}
	if j.Mod != nil {
		if err := j.startFromMod(ctx); err != nil {
			return Result{}, err
		}
	}
	j.draft = draft.New(j.original)
	j.draft.Anyway = j.Anyway
	listing, err := j.scan(ctx)
	if err != nil {
		return Result{}, err
	}
	var refusals []error
	for _, u := range listing.Unreadable {
		refusals = append(refusals, u.Err)
	}
	parentsSource, err := j.chooseParents(listing.Parents)
	if err := errors.Join(append(refusals, err, j.chooseMembers(listing.Files))...); err != nil {
		return Result{}, err
	}
	if j.original != nil {
		if err := j.findChanges(ctx); err != nil {
			return Result{}, err
		}
	}
	if j.skipsUnchanged && j.draft.IsUnchanged() {
		return Result{}, errUnchanged
	}
	if err := j.checkContent(ctx); err != nil {
		return Result{}, err
	}
	if j.Mod != nil {
		if err := j.placeInMod(); err != nil {
			return Result{}, err
		}
	}
	j.warnOfTypes()
	err = j.save(ctx)
	if _, ok := errors.AsType[*output.NoParentsError](err); ok {
		err = fmt.Errorf("%s: %w", parentsSource, err)
	}
	if err != nil {
		return Result{}, err
	}
	return j.result, nil
}

func (j *job) save(ctx context.Context) error {
	staged, err := j.stage(ctx, j.draft, write.Options{
		Format: j.Format, Force: j.Force, MayReplace: j.mayReplace, Read: j.input.Info, Reading: j.Reading,
		Warn: func(err error) { j.warn("%w", err) },
	})
	if err != nil {
		return err
	}
	defer staged.Discard()
	if err := j.checkEmptyFiles(); err != nil {
		return err
	}
	if j.KeepOriginal && !j.draft.IsUnchanged() {
		if j.result.Backup, err = staged.KeepOriginal(ctx); err != nil {
			return err
		}
	}
	if j.original != nil {
		j.original.Close() // it may be what is replaced
	}
	j.result.Result, err = staged.Commit(ctx)
	return err
}

func (j *job) scan(ctx context.Context) (*folder.Listing, error) {
	o := folder.Options{Exclude: append(folder.SplitFiles(j.Output), j.Output)}
	if len(j.Exclude) > 0 {
		o.Skip = j.isExcluded
	}
	if j.original != nil {
		o.Members = j.original.Members()
		o.Exclude = append(append(o.Exclude, j.Original), folder.SplitFilesOf(j.original.File)...)
	}
	listing, err := folder.Scan(ctx, j.Dir, o)
	if err != nil {
		return nil, err
	}
	for _, path := range listing.Litter {
		j.warn("%s: left out; it belongs to a file manager or another tool", path)
	}
	for _, path := range listing.Excluded {
		j.warn("%s: left out; it is the output or the original, or a split of one", path)
	}
	if len(listing.Links) > 0 {
		j.warn("%s: a symbolic link; the file that it leads to is packed", plural.Some(listing.Links))
	}
	if len(listing.Files) == 0 && len(listing.Unreadable) == 0 && !j.skipsUnchanged {
		j.warn("%s: no files to pack", j.Dir)
	}
	return listing, nil
}
