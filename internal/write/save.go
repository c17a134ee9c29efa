package write

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/output"
	"example.com/kdump/internal/write/pac"
	"example.com/kdump/internal/write/toc"
)

// Options say how a draft is saved. All may be left out.
type Options struct {
	// Format is one of Formats, for a draft without an original.
	Format string
	// TOC also updates the entries in the game's PCConsoleTOC.bin.
	TOC bool
	// Force lets the output replace a file that is not its original, and a split
	// file that another archive needs.
	Force bool
	// MayReplace decides instead whether an existing output is replaced without Force.
	MayReplace func(path string, isOriginal bool) error
	// Read is the original's file as os.Stat gave it before it was opened. If the
	// output is that file and has changed since, another run's work is not overwritten.
	Read fs.FileInfo
	// Neighbours is for the saves of one run to share.
	Neighbours *Neighbours
	// Relabel has a root list its split files under the output's name even if
	// nothing else changes, in which case the output is otherwise a plain copy.
	Relabel bool

	// Reading has the Workers, the Progress of writing, and the Limits of reading
	// back. It defaults to what the original was opened with.
	Reading decompress.Options
	// Warn is told of what does not stop the write.
	Warn func(error)
	// Check is given the output, opened before it has its name. An error discards it.
	Check func(written *decompress.Archive) error
	// Release is called last before the rename, to close what may have the output open.
	Release func()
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

// Save writes a draft to path, whole or not at all. The output is read back
// before it gets its name. If it is the original, that is closed, since Windows
// replaces no open file. Calls for different paths may run at the same time.
func Save(ctx context.Context, d *draft.Draft, path string, o Options) (Result, error) {
	writer, err := writerFor(d, o.Format)
	if err != nil {
		return Result{}, err
	}
	if inputs.Named(path).IsInside() {
		return Result{}, fmt.Errorf("%s: leads through a file; give -o another place. An SFAR can be read, but not written; unpack it with kdump extract", path)
	}
	set, err := safe.Begin(ctx, path)
	if err != nil {
		return Result{}, err
	}
	defer set.Discard()
	s := newSaving(d, set, o)
	if err := s.checkTarget(); err != nil {
		return Result{}, err
	}
	if s.isCopy() {
		err = s.copyOriginal(ctx)
	} else {
		err = s.rewrite(ctx, writer)
	}
	if err != nil {
		return Result{}, err
	}
	result, err := s.readBack(ctx)
	if err != nil {
		return Result{}, err
	}
	if d.Original != nil && (d.Original.IsPackage() || d.Original.IsTalkTable()) {
		if err := toc.Keep(ctx, s.out, result.Size); err != nil {
			return Result{}, err
		}
	}
	if s.out.InPlace {
		d.Original.Close()
	}
	if o.Release != nil {
		o.Release()
	}
	if err := set.Commit(ctx); err != nil {
		return Result{}, err
	}
	s.warnOfStaleSplits()
	result.SplitFiles = s.out.SplitFiles
	result.Files = append([]string{set.Main().Path}, result.SplitFiles...)
	for _, file := range set.Files() {
		if !slices.Contains(result.Files, file.Path) {
			result.Files = append(result.Files, file.Path)
		}
	}
	return result, nil
}

// saving is one call of Save.
type saving struct {
	Options
	draft *draft.Draft
	out   *output.Output
	// oldSplits are the paths of the original's split files.
	oldSplits []string
}

func newSaving(d *draft.Draft, set *safe.Set, o Options) *saving {
	s := &saving{Options: o, draft: d}
	if d.Original != nil {
		opened := d.Original.Options()
		s.Reading.Workers, s.Reading.Limits = cmp.Or(o.Reading.Workers, opened.Workers), cmp.Or(o.Reading.Limits, opened.Limits)
		s.oldSplits = folder.SplitFilesOf(d.Original.File)
	}
	s.Neighbours = cmp.Or(s.Neighbours, new(Neighbours))
	if s.Warn == nil {
		s.Warn = func(error) {}
	}
	s.out = &output.Output{
		Set: set, Format: o.Format, TOC: o.TOC, Warn: s.Warn, MayReplace: s.checkSplitFile, OldSplitFiles: s.oldSplits,
		Workers: cmp.Or(s.Reading.Workers, runtime.GOMAXPROCS(0)), Progress: o.Reading.Progress,
	}
	return s
}

func (s *saving) warn(format string, args ...any) { s.Warn(fmt.Errorf(format, args...)) }

// isCopy reports whether the output is the original, byte for byte.
func (s *saving) isCopy() bool {
	return s.draft.IsUnchanged() && !(s.Relabel && s.foreignLabel() != "")
}

func (s *saving) foreignLabel() string {
	if len(s.oldSplits) == 0 {
		return ""
	}
	return pac.ForeignLabel(s.draft.Original, s.out.Name())
}

func (s *saving) rewrite(ctx context.Context, writer Writer) error {
	if d := s.draft; d.Original != nil {
		isKept := func(m *decompress.Member) bool { return d.Replacement(m) == nil && !d.IsRemoved(m) }
		if damage := DamageTo(d.Original, isKept); damage != nil {
			return fmt.Errorf("%s: not written, since it would keep what is damaged: %w", s.out.Main().Path, damage.Err())
		}
	}
	return writer.Write(ctx, s.draft, s.out)
}

// DamageTo returns the faults found on opening that may reach a member which is kept.
func DamageTo(original *decompress.Archive, isKept func(*decompress.Member) bool) (damage decompress.Report) {
	for _, p := range original.Problems() {
		suspects := p.Members
		if len(suspects) == 0 {
			suspects = original.Members()
		}
		if !p.Warning && slices.ContainsFunc(suspects, isKept) {
			damage = append(damage, p)
		}
	}
	return damage
}

func (s *saving) copyOriginal(ctx context.Context) error {
	if err := s.copyLayer(ctx, "file", s.out.Main()); err != nil {
		return err
	}
	for i := range s.oldSplits {
		if s.out.HasSplitInPlace(i) {
			s.out.KeepSplitFile()
			continue
		}
		file, err := s.out.AddSplitFile()
		if err == nil {
			err = s.copyLayer(ctx, fmt.Sprint("split", i), file)
		}
		if err != nil {
			return err
		}
	}
	if label := s.foreignLabel(); label != "" {
		s.warn("%s: a plain copy, so it still lists its split files under their old names, such as %s; the game needs those", s.out.Main().Path, label)
	}
	return nil
}

func (s *saving) copyLayer(ctx context.Context, name string, file *safe.Staged) error {
	layer, err := s.draft.Original.Layer(name)
	if err != nil {
		return err
	}
	return feed.Range{From: layer, Size: layer.Size}.CopyTo(ctx, file, 0)
}
