package decompress

import (
	"bytes"
	"context"
	"strconv"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/blocks"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/format/talktable"
)

// tlkReader reads a Mass Effect talk table, which is an archive without members.
type tlkReader struct {
	file   *File
	tables *talktable.File
}

func sniffTLK(f *File, head []byte) (reader, error) {
	switch {
	case bytes.HasPrefix(head, []byte("Tlk\x00")):
		return &tlkReader{file: f}, nil
	case bytes.HasPrefix(head, []byte("\x00klT")):
		return nil, fault.Unsupported("a big-endian console talk table; only PC talk tables are supported")
	}
	return nil, nil
}

func (r *tlkReader) spec() string { return "tlk_file" }

func (r *tlkReader) layers() ([]*Layer, error) { return nil, nil }

func (r *tlkReader) readTables(a *Archive) (err error) {
	f := r.file
	if r.tables, err = talktable.ReadFile(f.first, f.size, f.bounds(f.size)); err != nil {
		return fault.InLayer(err, "file")
	}
	a.Version, a.Game, a.Codec = strconv.Itoa(int(r.tables.Version)), "ME2, ME3, LE2, LE3", "huffman"
	a.sources = []*blocks.Source{f.first.source}
	if end := r.tables.End(); end > f.size {
		a.opening.fail(f.cutShort(end))
	}
	a.endsAt(f.first, r.tables.End())
	a.warnOfTails(&a.opening)
	return nil
}

// checkSums decodes every string, which is the only check that the text allows.
func (r *tlkReader) checkSums(ctx context.Context, _ *Archive, found *findings) {
	limits := r.file.options.Limits
	table, err := r.tables.Table(limits.Tables)
	if err == nil {
		err = table.Check(ctx, tlk.NewDecoder(r.file.size, limits.Block, limits.Shared))
	}
	found.fail(fault.InLayer(err, "file"))
}

func (r *tlkReader) checkTables(*Archive, *findings) {}
