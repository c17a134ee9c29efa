// Package output is what a family's writer is given to write to. It stands apart
// from package write, which imports the writers.
package output

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write/feed"
)

// An Output is the files of one archive, which will appear together or not at all.
type Output struct {
	// Set has the archive as its Main file, still empty. A writer may add more.
	*safe.Set
	// Format names the game of an archive that has no original.
	Format string
	// InPlace is set if the main file is the original.
	InPlace bool
	// Workers is how many cores to use.
	Workers int
	// Progress, which may be nil, takes the bytes that are done and their total.
	Progress func(done, total int64)
	// MayReplace says why a split file cannot take the place of the old one, if it cannot.
	MayReplace func(*safe.Staged) error

	// OldSplitFiles are the paths of the original's split files, empty for a missing one.
	OldSplitFiles []string
	// SplitFiles are the paths of the files that are parts of the archive, but for the main one.
	SplitFiles []string
}

// SplitName returns the name of a split of the archive with the given name.
func SplitName(archive string, index int) string { return fmt.Sprintf("%s.%03d", archive, index) }

// AddSplitFile adds the archive's next split file.
func (o *Output) AddSplitFile() (*safe.Staged, error) {
	o.KeepSplitFile()
	file, err := o.Beside(SplitName(o.Name(), len(o.SplitFiles)-1))
	if err != nil {
		return nil, err
	}
	return file, o.MayReplace(file)
}

// HasSplitInPlace reports whether the original's split file of that number is
// where the output's belongs, and so need not be written if it has not changed.
func (o *Output) HasSplitInPlace(index int) bool {
	if !o.InPlace || index >= len(o.OldSplitFiles) {
		return false
	}
	old, err := os.Stat(o.OldSplitFiles[index])
	return err == nil && ospath.LeadsTo(SplitName(o.Main().Path, index), old)
}

// KeepTail appends to the main file what follows the end of the original.
func (o *Output) KeepTail(ctx context.Context, original *decompress.Archive) error {
	if original == nil {
		return nil
	}
	size, err := o.Main().Size()
	if err != nil {
		return err
	}
	return feed.TailOf(original, "file").CopyTo(ctx, o.Main(), size)
}

// KeepSplitFile takes the file that has its name for the archive's next split file.
func (o *Output) KeepSplitFile() {
	o.SplitFiles = append(o.SplitFiles, SplitName(o.Main().Path, len(o.SplitFiles)))
}

// Name is the file name of the archive.
func (o *Output) Name() string { return filepath.Base(o.Main().Path) }

// Pipeline returns one that reports its progress out of total bytes.
func (o *Output) Pipeline(total int64) *feed.Pipeline {
	return feed.New(o.Workers, func(done int64) {
		if o.Progress != nil {
			o.Progress(done, total)
		}
	})
}

// A NoParentsError refuses a list of parents for a format that has no place for one.
type NoParentsError struct{ Format string }

func (e *NoParentsError) Error() string {
	return fmt.Sprintf("a %s has no list of parents, only PAC 403 and 405 do; leave it out", e.Format)
}
