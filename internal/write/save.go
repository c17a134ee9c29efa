package write

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/output"
)

// Options say how a draft is saved. All may be left out.
type Options struct {
	// Format is one of Formats, for a draft without an original.
	Format string
	// Reading has the Workers, the Progress of writing, and the Limits of reading
	// back. It defaults to what the original was opened with.
	Reading decompress.Options

	// Force lets the output replace a file that is not its original, and a split
	// file that another archive needs.
	Force bool
	// MayReplace decides instead whether an existing output is replaced without Force.
	MayReplace func(path string, isOriginal bool) error
	// Read is the original's file as os.Stat gave it before it was opened. If the
	// output is that file and has changed since, another run's work is not overwritten.
	Read fs.FileInfo

	// Warn is told of what does not stop the write.
	Warn func(error)
}

// Result describes what was written.
type Result struct {
	// Files has the archive, its split files, then any other file that changed with it.
	Files []string
	// SplitFiles is that part of Files.
	SplitFiles []string
	// Size is that of the archive with its split files.
	Size int64
	// Format and Info are as a reader gives them.
	Format string
	Info   decompress.Info
}

// Save writes a draft to path, whole or not at all. It closes nothing. Windows
// replaces no open file, so to write over one, use [Stage] and close it before
// [Staged.Commit]. Calls for different paths may run at the same time.
func Save(ctx context.Context, d *draft.Draft, path string, o Options) (Result, error) {
	s, err := Stage(ctx, d, path, o)
	if err != nil {
		return Result{}, err
	}
	defer s.Discard()
	return s.Commit(ctx)
}

// A Staged output is whole, but still under a temporary name. Until it is committed
// or discarded, other runs that write its path wait.
type Staged struct {
	options    Options
	out        *output.Output
	original   string // its path, if there is one
	neighbours *splitUsers
	result     Result
	// removesStale takes away the split files that only the replaced output had.
	removesStale bool
}

// Stage encodes a draft for path and reads it back. The caller must call Discard.
func Stage(ctx context.Context, d *draft.Draft, path string, o Options) (*Staged, error) {
	return stageDraft(ctx, d, path, o, new(splitUsers))
}

func stageDraft(ctx context.Context, d *draft.Draft, path string, o Options, neighbours *splitUsers) (*Staged, error) {
	writer, err := writerFor(d, o.Format)
	if err != nil {
		return nil, err
	}
	s, err := begin(ctx, path, o, neighbours)
	if err != nil {
		return nil, err
	}
	var opened decompress.Options
	if d.Original != nil {
		opened = d.Original.Options()
		s.original, s.out.OldSplitFiles = opened.Name, folder.SplitFilesOf(d.Original.File)
	}
	s.out.Anyway = d.Anyway
	s.out.Workers = cmp.Or(o.Reading.Workers, opened.Workers, runtime.GOMAXPROCS(0))
	if err = s.checkTarget(); err == nil {
		s.result, err = encoding{d, s.out, cmp.Or(o.Reading.Limits, opened.Limits)}.run(ctx, writer)
	}
	return s.unless(err)
}

// StageFile is Stage for bytes that are written as they are.
func StageFile(ctx context.Context, content draft.Content, path string, o Options) (*Staged, error) {
	s, err := begin(ctx, path, o, new(splitUsers))
	if err != nil {
		return nil, err
	}
	if err = s.checkTarget(); err == nil {
		s.result.Size, err = content.Size(), copyTo(ctx, s.out.Main(), content)
	}
	return s.unless(err)
}

// AddBeside gives the output of StageFile a split file of that name.
func (s *Staged) AddBeside(ctx context.Context, name string, content draft.Content) error {
	file, err := s.out.Beside(name)
	if err == nil {
		err = s.checkSplitFile(file)
	}
	if err != nil {
		return err
	}
	s.out.SplitFiles = append(s.out.SplitFiles, file.Path)
	s.result.Size += content.Size()
	return copyTo(ctx, file, content)
}

func copyTo(ctx context.Context, file *safe.Staged, content draft.Content) error {
	return feed.Range{From: content, Size: content.Size()}.CopyTo(ctx, file, 0)
}

func begin(ctx context.Context, path string, o Options, neighbours *splitUsers) (*Staged, error) {
	if inputs.Named(path).IsInside() {
		return nil, fault.WithCommand(fmt.Errorf("%s: leads through a file; name another place. An SFAR can be read, but not written; unpack it", path), "extract", "does that")
	}
	set, err := safe.Begin(ctx, path)
	if err != nil {
		return nil, err
	}
	if o.Warn == nil {
		o.Warn = func(error) {}
	}
	set.Warn = o.Warn
	if set.Recovered {
		o.Warn(fmt.Errorf("%s: %w", set.Main().Path, safe.ErrRecovered))
	}
	s := &Staged{options: o, neighbours: neighbours}
	s.out = &output.Output{Set: set, Format: o.Format, MayReplace: s.checkSplitFile, Progress: o.Reading.Progress}
	return s, nil
}

// unless returns s, or discards it if there is an error.
func (s *Staged) unless(err error) (*Staged, error) {
	if err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}

// Commit gives the output its name.
func (s *Staged) Commit(ctx context.Context) (Result, error) {
	if err := s.out.Commit(ctx); err != nil {
		return Result{}, err
	}
	s.clearStaleSplits()
	r := s.result
	r.SplitFiles = s.out.SplitFiles
	r.Files = append([]string{s.out.Main().Path}, r.SplitFiles...)
	for _, file := range s.out.Files() {
		if !slices.Contains(r.Files, file.Path) {
			r.Files = append(r.Files, file.Path)
		}
	}
	r.Files = append(r.Files, s.out.Tables...)
	return r, nil
}

// Discard undoes what was not committed, and lets other runs at the path.
func (s *Staged) Discard() { s.out.Discard() }
