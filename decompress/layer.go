package decompress

import (
	"context"
	"io"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/blocks"
)

// contentLayer names the decoded bytes of members that lie in no other layer.
const contentLayer = "content"

// A Layer is a run of bytes that one spec describes: the file itself, or a
// buffer that its compressed parts expand to.
type Layer struct {
	// Name is "file", "root", "split0"... (PAC), "plain" (a package), "names" (PAK, SFAR)
	// or "content" (PAK).
	Name string
	// Spec is the meta/id of its spec in package ksy. It is empty for "content", which
	// holds the members' bytes and nothing else.
	Spec string
	Size int64

	file   *File
	source *blocks.Source
	err    error // why source is nil
}

func (f *File) newLayer(name, spec string, source *blocks.Source) *Layer {
	return &Layer{Name: name, Spec: spec, Size: source.Size(), file: f, source: source}
}

// ReadAt decodes only the blocks that p overlaps. It is safe for concurrent use.
func (l *Layer) ReadAt(p []byte, offset int64) (int, error) {
	if l.err != nil {
		return 0, l.err
	}
	return l.source.ReadAt(p, offset)
}

// Copy writes the whole layer to w, decoding on several cores.
func (l *Layer) Copy(ctx context.Context, w io.Writer) error {
	err := l.err
	if err == nil {
		blocks.Scan(ctx, blocks.Job{
			Spans:    []blocks.Span{{Source: l.source, Size: l.Size}},
			Open:     func(int) (io.Writer, error) { return w, nil },
			Close:    func(_ int, _ io.Writer, failed error) { err = failed },
			Progress: l.file.options.Progress,
			Workers:  l.file.options.Workers,
		})
	}
	return fault.InFile(err, l.file.options.Name)
}

// A Block is a part of a layer that the file stores as one unit, which decodes
// without the others.
type Block struct {
	// Offset and Size are its range in the layer.
	Offset, Size int64
	// StoredOffset and StoredSize are its range in the layer named "file".
	StoredOffset, StoredSize int64
}

// Blocks returns the layer's blocks in order, so that a writer can keep those
// that it does not change. A layer that is not compressed has none. A package's
// summary is in none, and neither is a part whose table is damaged.
func (l *Layer) Blocks() []Block {
	if l.err != nil {
		return nil
	}
	var list []Block
	for offset, b := range l.source.Units() {
		list = append(list, Block{offset, b.Size, b.StoredOffset, b.StoredSize})
	}
	return list
}
