// Package write saves a draft as an archive of its family. Each family has one
// Writer, in a package below this one, and one line in the table here.
package write

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/output"
	"example.com/kdump/internal/write/pac"
	"example.com/kdump/internal/write/pak"
	"example.com/kdump/internal/write/pcc"
)

// A Writer writes the archives of one family.
type Writer interface {
	// Can says why an archive of the family cannot be written, if it cannot, and
	// gives the way out.
	Can(original *decompress.Archive) error
	// Write writes the draft. What it wrote is discarded if it fails.
	Write(ctx context.Context, d *draft.Draft, out *output.Output) error
}

type family struct {
	format string
	writer Writer
	// games are the names under which it builds an archive that has no original.
	games []string
}

var families = []family{
	{decompress.FormatPAC, pac.Writer{}, pac.Games},
	{decompress.FormatPAK, pak.Writer{}, []string{"pak"}},
	{decompress.FormatPCC, pcc.Writer{}, nil},
	{decompress.FormatTLK, wholeFile{}, nil},
	{decompress.FormatLoose, wholeFile{}, nil},
}

// Formats returns the values of Options.Format.
func Formats() (names []string) {
	for _, f := range families {
		names = append(names, f.games...)
	}
	return names
}

// Can says why a changed copy of an archive cannot be written, if it cannot.
func Can(original *decompress.Archive) error {
	_, err := writerOf(original)
	return err
}

func writerOf(original *decompress.Archive) (Writer, error) {
	i := slices.IndexFunc(families, func(f family) bool { return f.format == original.Format })
	var err error
	switch {
	case i >= 0:
		err = families[i].writer.Can(original)
	case original.HoldsArchives():
		err = fault.WithCommand(fault.Unsupported("an SFAR can be read, but not written; unpack it, and change the files that it holds"), "extract", "does that")
	default:
		err = fault.Unsupported("this format can be read, but not written")
	}
	if err != nil {
		return nil, fault.InFile(err, original.Options().Name)
	}
	return families[i].writer, nil
}

func writerFor(d *draft.Draft, format string) (Writer, error) {
	if d.Original != nil {
		return writerOf(d.Original)
	}
	for _, f := range families {
		if slices.Contains(f.games, format) {
			return f.writer, nil
		}
	}
	return nil, fmt.Errorf("no format is named %q", format)
}

// wholeFile writes a file without members, whose bytes the draft has.
type wholeFile struct{}

func (wholeFile) Can(*decompress.Archive) error { return nil }

func (wholeFile) Write(_ context.Context, d *draft.Draft, out *output.Output) error {
	if d.Whole == nil {
		return fault.InFile(errors.New("it has no members"), d.Original.Options().Name)
	}
	_, err := out.Main().WriteAt(d.Whole, 0)
	return err
}
