package decompress

import (
	"context"

	"example.com/kdump/internal/codec/blocks"
)

// IsLoose reports whether f is of [FormatLoose]: one layer without a spec, and no members.
func (f *File) IsLoose() bool { return f.Format == FormatLoose }

// looseReader reads a file whose content only the caller understands.
type looseReader struct{}

func (looseReader) spec() string              { return "" }
func (looseReader) layers() ([]*Layer, error) { return nil, nil }

func (looseReader) readTables(a *Archive) error {
	a.Codec, a.sources = "none", []*blocks.Source{a.first.source}
	return nil
}

func (looseReader) checkSums(context.Context, *Archive, *findings) {}
func (looseReader) checkTables(*Archive, *findings)                {}
