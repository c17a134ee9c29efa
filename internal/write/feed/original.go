package feed

import (
	"cmp"
	"context"
	"io"
	"runtime"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	"golang.org/x/sync/errgroup"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/parse/stream"
)

// A Range is bytes of an original that are taken over as they are.
type Range struct {
	From         io.ReaderAt
	Offset, Size int64
}

// CopyTo writes the range at an offset. One core reads while another writes.
func (r Range) CopyTo(ctx context.Context, file io.WriterAt, offset int64) error {
	group, ctx := errgroup.WithContext(ctx)
	step := int64(min(runtime.GOMAXPROCS(0), 2)) * BatchSize
	for first := int64(0); first < min(step, r.Size); first += BatchSize {
		group.Go(func() error {
			buffer := make([]byte, min(r.Size, BatchSize))
			for at := first; at < r.Size; at += step {
				part := buffer[:min(r.Size-at, BatchSize)]
				if err := cmp.Or(ctx.Err(), ReadAt(r.From, part, r.Offset+at)); err != nil {
					return err
				}
				if _, err := file.WriteAt(part, offset+at); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// ReadAt fills all of p, or fails.
func ReadAt(r io.ReaderAt, p []byte, offset int64) error {
	if n, err := r.ReadAt(p, offset); n < len(p) {
		return cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return nil
}

// TailOf returns the bytes that follow the end of an archive, in the layer named
// "file", or that of a split file.
func TailOf(a *decompress.Archive, layer string) Range {
	for _, tail := range a.Tails() {
		if tail.Layer.Name == layer {
			return Range{tail.Layer, tail.Offset, tail.Size}
		}
	}
	return Range{}
}

// Parsing returns a stream over a layer of a, within a's limits.
func Parsing(a *decompress.Archive, layer *decompress.Layer) *kaitai.Stream {
	limits := a.Options().Limits
	return stream.New(layer, layer.Size, stream.Bounded(layer.Size, limits.Tables, limits.Count))
}
