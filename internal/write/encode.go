package write

import (
	"context"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
	"example.com/kdump/internal/write/output"
	"example.com/kdump/internal/write/pac"
)

// An encoding turns a draft into the bytes of an output, and knows nothing of what that replaces.
type encoding struct {
	draft  *draft.Draft
	out    *output.Output
	limits decompress.Limits // of reading back
}

func (e encoding) run(ctx context.Context, writer Writer) (Result, error) {
	var err error
	if e.isCopy() {
		err = e.copyOriginal(ctx)
	} else {
		err = e.rewrite(ctx, writer)
	}
	if err != nil {
		return Result{}, err
	}
	return e.readBack(ctx)
}

// isCopy reports whether the output is the original, byte for byte. A root lists
// its split files by name, so under another name it is written anew.
func (e encoding) isCopy() bool {
	return e.draft.IsUnchanged() && (len(e.out.OldSplitFiles) == 0 || pac.ForeignLabel(e.draft.Original, e.out.Name()) == "")
}

func (e encoding) rewrite(ctx context.Context, writer Writer) error {
	if d := e.draft; d.Original != nil {
		isKept := func(m *decompress.Member) bool { return d.Replacement(m) == nil && !d.IsRemoved(m) }
		if damage := DamageTo(d.Original, isKept); damage != nil {
			return fmt.Errorf("%s: not written, since it would keep what is damaged: %w", e.out.Main().Path, damage.Err())
		}
	}
	return writer.Write(ctx, e.draft, e.out)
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

func (e encoding) copyOriginal(ctx context.Context) error {
	if err := e.copyLayer(ctx, "file", e.out.Main()); err != nil {
		return err
	}
	for i := range e.out.OldSplitFiles {
		if e.out.HasSplitInPlace(i) {
			e.out.KeepSplitFile()
			continue
		}
		file, err := e.out.AddSplitFile()
		if err == nil {
			err = e.copyLayer(ctx, fmt.Sprint("split", i), file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e encoding) copyLayer(ctx context.Context, name string, file *safe.Staged) error {
	layer, err := e.draft.Original.Layer(name)
	if err != nil {
		return err
	}
	return feed.Range{From: layer, Size: layer.Size}.CopyTo(ctx, file, 0)
}
