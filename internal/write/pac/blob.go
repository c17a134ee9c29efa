package pac

import (
	"bytes"
	"context"
	"hash/crc32"
	"io"

	"example.com/kdump/internal/write/feed"
)

// A blob is an image as it lies in a file.
//
// An image starts with checksums of the content that follows. So that content is
// read only once, the codecs leave those spans uncompressed, and they are
// overwritten in the file at the end.
type blob struct {
	file         io.WriterAt
	offset, size int64
	chunks       []int32 // their compressed sizes, if it is LZ4
	verbatim     []verbatim
}

// verbatim says where a span of an image stands as it is in compressed bytes.
type verbatim struct {
	span
	at int64
}

// encoded is what a codec makes of a batch.
type encoded struct {
	bytes    []byte
	chunks   []int32
	verbatim []verbatim
}

// A codec encodes a batch, but for the spans to keep, which lie within it.
type codec func(b *feed.Batch, keep []span, last bool) encoded

func store(b *feed.Batch, keep []span, _ bool) encoded {
	e := encoded{bytes: b.Plain}
	for _, s := range keep {
		e.verbatim = append(e.verbatim, verbatim{s, s.from - b.Offset})
	}
	return e
}

// clip returns as much of the spans as lies within bounds.
func clip(spans []span, bounds span) (clipped []span) {
	for _, s := range spans {
		s = span{max(s.from, bounds.from), min(s.to, bounds.to)}
		if s.from < s.to {
			clipped = append(clipped, s)
		}
	}
	return clipped
}

// write puts the image into file at offset, and notes its members' checksums.
func (im *image) write(ctx context.Context, pipeline *feed.Pipeline, encode codec, file io.WriterAt, offset int64) error {
	im.blob = blob{file: file, offset: offset}
	if im.copyOf != nil {
		defer pipeline.Advance(im.stream.Size)
		return im.blob.copy(ctx, im.copyOf)
	}
	return pipeline.Run(ctx, im.stream, func(b *feed.Batch) func() error {
		sums := make([]uint32, len(b.Pieces))
		for i, piece := range b.Pieces {
			sums[i] = crc32.ChecksumIEEE(piece.Bytes)
		}
		bounds := span{b.Offset, b.Offset + int64(len(b.Plain))}
		e := encode(b, clip(im.unsealed(), bounds), bounds.to == im.stream.Size)
		return func() error {
			for i, piece := range b.Pieces {
				switch m := im.owners[piece.Part]; {
				case m == nil:
				case piece.First: // content is aligned, so no batch ends within its magic
					m.summed, m.crc, m.isBINA = int64(len(piece.Bytes)), sums[i], bytes.HasPrefix(piece.Bytes, []byte("BINA"))
				default:
					m.crc = crc.Join(m.crc, sums[i], int64(len(piece.Bytes)))
					m.summed += int64(len(piece.Bytes))
				}
			}
			return im.blob.append(e)
		}
	})
}

// copy takes over an image of the original as it is stored.
func (b *blob) copy(ctx context.Context, old *oldImage) error {
	b.size, b.chunks = old.stored.Size, old.chunkSizes
	if b.offset+b.size > maxSize {
		return errTooLarge
	}
	return old.stored.CopyTo(ctx, b.file, b.offset)
}

func (b *blob) append(e encoded) error {
	end := b.offset + b.size
	if end+int64(len(e.bytes)) > maxSize {
		return errTooLarge
	}
	for _, v := range e.verbatim {
		b.verbatim = append(b.verbatim, verbatim{v.span, end + v.at})
	}
	b.chunks, b.size = append(b.chunks, e.chunks...), b.size+int64(len(e.bytes))
	_, err := b.file.WriteAt(e.bytes, end)
	return err
}

// finish seals an image that has been written.
func (im *image) finish(archiveID uint32) error {
	im.seal(archiveID)
	for _, v := range im.blob.verbatim {
		if _, err := im.blob.file.WriteAt(im.tables[v.from:v.to], v.at); err != nil {
			return err
		}
	}
	return nil
}
