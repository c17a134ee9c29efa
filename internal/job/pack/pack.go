// Package pack builds a PAC or a PAK from a folder, alone or over an original.
package pack

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/pac"
)

// Formats are the values of Options.Format.
var Formats = append(slices.Clone(pac.Games), "pak")

// Options describe one archive to build. Either Format or Original is set.
type Options struct {
	Dir, Output string
	Format      string
	Original    string
	// Update keeps the members of the original that Dir lacks.
	Update bool
	// Parents, unless it is nil, replaces the list of parents.
	Parents []string
	// Force lets the output replace a file even if something is lost by that.
	Force bool

	// Reading is how archives are opened. Its Workers and Progress apply to writing too.
	Reading decompress.Options
	// Report is told of warnings, and of the damage that stops an update.
	Report func(decompress.Problem)
}

// Result describes the archive that was written.
type Result struct {
	// Format and Version are as a reader gives them.
	Format, Version string
	// SplitFiles are the paths of the files that were written beside it.
	SplitFiles []string
	Parents    []string
	// Size is that of all the files.
	Size                             int64
	Members, Added, Changed, Removed int
}

// job is one run of Pack.
type job struct {
	Options
	original *decompress.Archive // nil without one, and once it has been read
	style    *pac.Style          // nil for a PAK
	entries  []entry
	removed  []*decompress.Member
	kept     map[int]bool // the indices of the members that only the original has
	spool    spool
	result   Result
}

// Pack writes the output whole or not at all. Its error may join several.
func Pack(ctx context.Context, o Options) (Result, error) {
	o.Reading.Limits, o.Reading.Salvage = o.Reading.Limits.WithDefaults(), true
	j := &job{Options: o, kept: map[int]bool{}}
	defer j.closeOriginal()
	plan, err := j.prepare(ctx)
	if err != nil {
		return Result{}, err
	}
	if err := j.write(ctx, plan); err != nil {
		return Result{}, err
	}
	j.reportStaleSplits()
	return j.result, nil
}

func (j *job) warn(format string, args ...any) {
	j.Report(decompress.Problem{Err: fmt.Errorf(format, args...), Warning: true})
}

// prepare finds all that can be refused before any content is read.
func (j *job) prepare(ctx context.Context) (layout, error) {
	if err := j.chooseStyle(); err != nil {
		return nil, err
	}
	listing, err := j.scan(ctx)
	if err != nil {
		return nil, err
	}
	var refusals []error
	for _, u := range listing.Unreadable {
		refusals = append(refusals, u.Err)
	}
	refusals = append(refusals, j.chooseParents(listing.Parents), j.chooseEntries(listing.Files))
	if j.original != nil {
		// A damaged member may claim any size, so it must not be laid out.
		if err := j.refuseDamage(j.original.Problems()); err != nil {
			return nil, errors.Join(append(refusals, err)...)
		}
	}
	plan, err := j.layOut()
	if err := errors.Join(append(refusals, err)...); err != nil {
		return nil, err
	}
	for i := range plan.SplitFiles() {
		j.result.SplitFiles = append(j.result.SplitFiles, pac.SplitName(j.Output, i))
	}
	return plan, j.checkTargets()
}

func (j *job) scan(ctx context.Context) (*folder.Listing, error) {
	o := folder.Options{Exclude: append(folder.SplitFiles(j.Output), j.Output)}
	if j.original != nil {
		o.Members, o.Exclude = j.original.Members(), append(o.Exclude, j.originalFiles()...)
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
	if len(listing.Files) == 0 && len(listing.Unreadable) == 0 {
		j.warn("%s: no files to pack", j.Dir)
	}
	return listing, nil
}

func (j *job) write(ctx context.Context, plan layout) error {
	out, err := stage(j.Output, j.result.SplitFiles)
	if err != nil {
		return err
	}
	defer out.discard()
	defer j.spool.close()
	if j.original != nil {
		if err := j.readOriginal(ctx, out); err != nil {
			return err
		}
		j.closeOriginal() // Windows replaces no file that is open
	}
	total := plan.PlainSize()
	pipeline := feed.New(j.Reading.Workers, func(done int64) {
		if j.Reading.Progress != nil {
			j.Reading.Progress(done, total)
		}
	})
	if err := plan.Write(ctx, pipeline, out.files()); err != nil {
		return err
	}
	for _, e := range j.entries {
		// An empty file was never read, and may be one that had only begun to arrive.
		if e.file != nil && e.size == 0 {
			if _, err := e.file.ReadAt(nil, 0); err != nil {
				return err
			}
		}
	}
	if err := j.readBack(out); err != nil {
		return err
	}
	j.spool.close()
	return out.commit(ctx)
}

// readBack opens the output as its users will, before it replaces anything.
func (j *job) readBack(out *staging) (err error) {
	if j.result.Size, err = out.size(); err != nil {
		return err
	}
	written, err := out.open(decompress.Options{Workers: j.Reading.Workers})
	if errors.Is(err, decompress.ErrLimit) {
		j.warn("kdump will not open the output with its default limits: %w", err)
		return nil
	} else if err != nil {
		return fmt.Errorf("not written, since it does not read back: %w", err)
	}
	defer written.Close()
	if written.NumMembers != j.result.Members {
		return fmt.Errorf("%s: not written, since it reads back with %d members and not %d", j.Output, written.NumMembers, j.result.Members)
	}
	return nil
}
