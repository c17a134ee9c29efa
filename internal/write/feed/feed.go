// Package feed reads a long stream in batches and encodes them on several
// cores, in bounded memory. Batches are cut by position alone, so what they
// encode to does not depend on the number of cores.
package feed

import (
	"context"
	"io"
	"sort"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// BatchSize is a whole number of every format's blocks, and fits a CPU's cache.
const BatchSize = 256 << 10

// maxWorkers bounds the memory of batches and encoders.
const maxWorkers = 16

// A File is where a writer puts its batches.
type File interface {
	io.ReaderAt
	io.WriterAt
}

// A Part is a range of a stream, and where its bytes come from.
type Part struct {
	Offset, Size int64
	Content      io.ReaderAt
}

// A Stream is its parts, in ascending order, with zeros between them.
type Stream struct {
	Parts []Part
	Size  int64
}

// A Batch is a range of a stream.
type Batch struct {
	Offset int64
	Plain  []byte
	Pieces []Piece
	// Packed starts empty, and is for the encoder's output.
	Packed []byte
}

// A Piece is as much of one part as lies in a batch.
type Piece struct {
	Part  int
	First bool // it starts its part
	Bytes []byte
}

// An Encoder works on a batch, beside other calls of itself. What it returns is
// then called in the stream's order, one call at a time.
type Encoder func(*Batch) (emit func() error)

// A Pipeline keeps its buffers from one stream to the next.
type Pipeline struct {
	batches  []Batch
	progress func(done int64)
	done     int64
}

// New returns a pipeline for the given number of cores. progress, which may be
// nil, is told the plain bytes that all streams have emitted.
func New(cores int, progress func(done int64)) *Pipeline {
	// Spare workers keep the cores busy while others wait for their turn to emit.
	return &Pipeline{batches: make([]Batch, min(2*min(max(cores, 1), maxWorkers), maxWorkers)), progress: progress}
}

// Run encodes and emits all of s, and stops at the first error.
func (p *Pipeline) Run(ctx context.Context, s Stream, encode Encoder) error {
	count := (s.Size + BatchSize - 1) / BatchSize
	workers := min(int64(len(p.batches)), count)
	// Batch i waits on turns[i%workers]. No more than workers are ever in hand.
	turns := make([]chan struct{}, workers)
	for i := range turns {
		if turns[i] = make(chan struct{}, 1); i == 0 {
			turns[i] <- struct{}{}
		}
	}
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for worker := range workers {
		batch := &p.batches[worker]
		group.Go(func() error {
			for ctx.Err() == nil {
				i := taken.Add(1) - 1
				if i >= count {
					return nil
				}
				if err := batch.read(s, i*BatchSize); err != nil {
					return err
				}
				emit := encode(batch)
				select {
				case <-turns[i%workers]:
				case <-ctx.Done():
					return ctx.Err()
				}
				if err := emit(); err != nil {
					return err
				}
				if p.done += int64(len(batch.Plain)); p.progress != nil {
					p.progress(p.done)
				}
				turns[(i+1)%workers] <- struct{}{}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (b *Batch) read(s Stream, offset int64) error {
	size := min(BatchSize, s.Size-offset)
	if int64(cap(b.Plain)) < size {
		b.Plain = make([]byte, size)
	}
	b.Offset, b.Plain, b.Pieces, b.Packed = offset, b.Plain[:size], b.Pieces[:0], b.Packed[:0]
	filled := int64(0)
	i := sort.Search(len(s.Parts), func(i int) bool { return s.Parts[i].Offset+s.Parts[i].Size > offset })
	for ; i < len(s.Parts) && s.Parts[i].Offset < offset+size; i++ {
		part := s.Parts[i]
		if part.Size == 0 {
			continue
		}
		start := part.Offset - offset
		from, to := max(start, 0), min(start+part.Size, size)
		clear(b.Plain[filled:from])
		if n, err := part.Content.ReadAt(b.Plain[from:to], from-start); int64(n) < to-from {
			return err
		}
		b.Pieces, filled = append(b.Pieces, Piece{i, start >= 0, b.Plain[from:to]}), to
	}
	clear(b.Plain[filled:])
	return nil
}
