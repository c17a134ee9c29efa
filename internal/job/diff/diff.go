// Package diff compares archives and folders: by the bytes of their members or,
// going deep, by what those mean.
package diff

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
)

// The kinds of change, from the first side to the second.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// A Job is one run of diff.
type Job struct {
	Options decompress.Options
	kinds.Opener
	// Deep goes down through folders into their archives, and on to their documents
	// and tables. Without it, only the members' bytes count, and what else differs is a warning.
	Deep bool
	// Mod takes the second of two folders for a mod that is laid over the first:
	// the files that it lacks are no difference.
	Mod bool
	// Report gets each fault and warning. Like the function that Compare is given,
	// it is called only from the goroutine of Compare.
	Report func(decompress.Problem)
}

// A Finding is a member or a file that differs. One that could not be read is a
// problem, and a finding only if its name or size shows a difference.
type Finding struct {
	// Name is File and the member's, joined by a slash.
	Name, Change string
	// File is the path of the file below the folders. It is empty if two archives
	// are compared, unless the finding is about the archive itself.
	File string
	// OldMember and NewMember are the member's names, where there is one.
	OldMember, NewMember string
	Details              []doc.Change
}

// IsFile reports whether the finding is about a file rather than a member of one.
func (f Finding) IsFile() bool { return f.OldMember == "" && f.NewMember == "" }

// Compare gives found the differences from a to b, file by file and sorted by name.
// Each is an archive, a folder or, going deep, any other file that kdump knows.
func (j Job) Compare(ctx context.Context, a, b inputs.Input, found func(Finding)) error {
	if j.Deep && a.IsFolder() && b.IsFolder() {
		return j.compareFolders(ctx, a.Path, b.Path, found)
	}
	c := j.newComparison("")
	if report := j.Options.Progress; report != nil {
		// One run of progress is made out of those of the two sides.
		c.Options.Progress = func(done, total int64) { report(c.sidesDone*total+done, 2*total) }
	}
	err := c.inputs(ctx, a, b)
	// The archive's own name, for what is no member of it.
	name := filepath.Base(b.Path)
	if b.IsFolder() || b.Path == inputs.Stdin {
		name = filepath.Base(a.Path)
	}
	for _, f := range c.findings {
		if f.Name == "" {
			f.Name, f.File = name, name
		}
		found(f)
	}
	for _, p := range c.problems {
		j.Report(p)
	}
	return cmp.Or(ctx.Err(), err)
}

// inputs compares two archives, or one with the folder of its members.
func (c *comparison) inputs(ctx context.Context, inA, inB inputs.Input) error {
	a, errA := openSide(ctx, inA, c.Options)
	defer a.close()
	b, errB := openSide(ctx, inB, c.Options)
	defer b.close()
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	return c.sides(ctx, a, b)
}
