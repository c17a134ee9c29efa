package pac

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/output"
)

// Writer is the family's write.Writer.
type Writer struct{}

// Can refuses version 201, and what is only a part of an archive.
func (Writer) Can(original *decompress.Archive) error {
	if original.Version == "201" {
		return fault.WithCommand(fault.Unsupported("PACx 201 can be read, but not written"), "extract", "gives its members, and HedgeArcPack packs them again")
	}
	_, err := styleOf(original)
	return err
}

// Write writes a PAC, with its split files if it has such.
func (Writer) Write(ctx context.Context, d *draft.Draft, out *output.Output) error {
	style, err := chooseStyle(d, out.Format)
	if err != nil {
		return err
	}
	members, err := oldMembers(ctx, d, &style)
	if err != nil {
		return err
	}
	added, refusals := newMembers(d, out.Warn)
	members = append(members, added...)
	// A label is no file name, so it need not follow a renamed output.
	name := out.Name()
	if d.Original != nil && !style.HasSplitFiles() {
		name = filepath.Base(d.Original.Options().Name)
	}
	a, err := Plan(style, name, members)
	if err := errors.Join(refusals, err); err != nil {
		return err
	}
	if pipeline := out.Pipeline(a.plainSize()); style.HasSplitFiles() {
		err = a.writeFiles(ctx, pipeline, out)
	} else {
		err = a.writeContainer(ctx, pipeline, out.Main())
	}
	if err != nil {
		return err
	}
	a.warnOfOriginal(out.Warn)
	return out.KeepTail(ctx, d.Original)
}

// ForeignLabel returns the first name under which a root lists a split file that
// it would not have if the root had the given file name, or else "".
func ForeignLabel(root *decompress.Archive, name string) string {
	style, _ := styleOf(root) // Can has reported that
	for i, label := range style.Labels {
		if style.HasSplitFiles() && label != output.SplitName(name, i) {
			return label
		}
	}
	return ""
}

func chooseStyle(d *draft.Draft, game string) (style Style, err error) {
	if d.Original == nil {
		style, err = forGame(game)
	} else {
		style, err = styleOf(d.Original)
	}
	if d.Parents != nil {
		style.Parents = d.Parents
	}
	if err == nil && len(style.Parents) > 0 && !style.HoldsParents() {
		err = &output.NoParentsError{Format: "PAC " + style.version}
	}
	return style, err
}

// warnOfOriginal tells what rewriting an image has shown of the old one.
func (a *Archive) warnOfOriginal(warn func(error)) {
	for _, im := range a.images() {
		old := im.predecessor()
		if old == nil || im.copyOf != nil || a.style.HasSplitFiles() {
			continue
		}
		name := old.archive.Options().Name
		if extra := old.layer.Size - int64(old.header.LenImage); extra > 0 {
			warn(fmt.Errorf("%s: left out the %s after the image in %s", name, plural.Count(extra, "byte"), old.layer.Name))
		}
		var wrong []string
		for _, m := range im.owners {
			if m != nil && m.kept && m.summed == m.Size && m.crc != m.id && old.header.PackerFlags == gamePacker {
				wrong = append(wrong, m.old.Name)
			}
		}
		if wrong != nil {
			warn(fmt.Errorf("%s: the content of %s does not match its CRC-32; both are kept as they are", name, plural.Some(wrong)))
		}
	}
}
