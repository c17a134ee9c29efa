package diff

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/files/inputs"
)

// Deep compares by meaning: it goes down through folders into their archives,
// and on to text entries, properties and tables.
type Deep struct {
	Options decompress.Options
	// Finder types properties. It may be nil.
	Finder *game.Finder
	// Mod takes the second of two folders for a mod that is laid over the first:
	// the files that it lacks are no difference.
	Mod bool
	// Report gets each fault and warning. Like the function that Compare is given,
	// it is called only from the goroutine of Compare.
	Report func(decompress.Problem)
}

// A Finding is a member or a file that differs. Its Name is File and the member's, joined by a slash.
type Finding struct {
	Difference
	// File is the path of the file below the folders. It is empty if two archives
	// are compared, unless the finding is about the archive itself.
	File string
	// OldMember and NewMember are the member's names, where there is one.
	OldMember, NewMember string
	Details              []delta.Detail
}

// IsFile reports whether the finding is about a file rather than a member of one.
func (f Finding) IsFile() bool { return f.OldMember == "" && f.NewMember == "" }

// Compare gives found the differences from a to b, file by file and sorted by name.
// Each is an archive, a talk table or a folder.
func (d Deep) Compare(ctx context.Context, a, b inputs.Input, found func(Finding)) error {
	if a.IsFolder() && b.IsFolder() {
		return d.compareFolders(ctx, a.Path, b.Path, found)
	}
	var bar meter
	if d.Options.Progress != nil {
		bar.report, d.Options.Progress = d.Options.Progress, bar.set
	}
	c := &comparison{options: d.Options, finder: d.Finder, bar: &bar}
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
		d.Report(p)
	}
	return cmp.Or(ctx.Err(), err)
}

// inputs compares two archives, or one with the folder of its members.
func (c *comparison) inputs(ctx context.Context, inA, inB inputs.Input) error {
	a, errA := openSide(ctx, inA, c.options)
	defer a.close()
	b, errB := openSide(ctx, inB, c.options)
	defer b.close()
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	return c.sides(ctx, a, b)
}
