// Package feed reads a long stream in batches and encodes them on several
// cores, in bounded memory. Batches are cut by position alone, so what they
// encode to does not depend on the number of cores.
package feed

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	// BlockSize is what both an LZ4 PAC and a PAK compress at a time.
	BlockSize = 64 << 10
	// BatchSize fits a CPU's cache.
	BatchSize = 4 * BlockSize
)

// maxWorkers bounds the memory of batches and encoders.
const maxWorkers = 16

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

// Advance counts bytes as done.
func (p *Pipeline) Advance(n int64) {
	p.done += n
	if p.progress != nil {
		p.progress(p.done)
	}
}

// Run encodes and emits all of s, and stops at the first error.
func (p *Pipeline) Run(ctx context.Context, s Stream, encode Encoder) error {
	count := (s.Size + BatchSize - 1) / BatchSize
	workers := min(int64(len(p.batches)), count)
	// Batch i waits on turns[i%workers]. No more than workers are ever in hand.
	turns := make([]chan struct{}, workers)
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
		if i == 0 {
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
				p.Advance(int64(len(batch.Plain)))
				turns[(i+1)%workers] <- struct{}{}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
