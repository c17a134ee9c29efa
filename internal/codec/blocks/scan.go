package blocks

import (
	"context"
	"io"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"example.com/kdump/internal/base/fault"
)

// scanMemory bounds the workers' buffers, however many cores there are.
const scanMemory = 24 << 20

// A Span is a range of a source. Spans may overlap.
type Span struct {
	Source       *Source
	Offset, Size int64
}

// A Job is a bulk read. Its functions are called from several goroutines, but
// for one span from only one at a time.
type Job struct {
	Spans []Span
	// Whole lists the sources of which every block is decoded, needed or not.
	Whole []*Source
	// Open returns where a span's bytes go. They arrive in order.
	Open func(span int) (io.Writer, error)
	// Close is called once for each span. w is nil if Open failed or was not
	// reached, and err is nil if all the bytes were written.
	Close func(span int, w io.Writer, err error)
	// Progress, which may be nil, is told the plain bytes done and due.
	Progress func(done, total int64)
	Workers  int
	// MaxRepeated, unless it is 0, caps the bytes that are decoded a second time
	// because many spans share them. Past it every span fails.
	MaxRepeated int64
}

// A Failure is a block that could not be read.
type Failure struct {
	Span
	Err error
}

// FirstFailure returns the error of the first failure that span overlaps, or
// nil. The failures are those of span's source, in order.
func FirstFailure(failures []Failure, span Span) error {
	i := sort.Search(len(failures), func(i int) bool { return failures[i].Offset+failures[i].Size > span.Offset })
	if span.Size > 0 && i < len(failures) && failures[i].Offset < span.Offset+span.Size {
		return failures[i].Err
	}
	return nil
}

// Scan runs a job, and returns the blocks that it could not read. It decodes
// each block once, unless many spans share it.
//
// Workers take runs of blocks in order and decode them side by side. A span
// that crosses runs is handed from each to the next, so a worker only ever waits
// for an earlier run, and that one is already being worked on.
func Scan(ctx context.Context, job Job) []Failure {
	runs := plan(&job)
	s := &scan{Job: &job, states: make([]spanState, len(job.Spans))}
	var total, repeated, largest int64
	for _, r := range runs {
		total, repeated = total+r.end-r.start, repeated+r.repeated
		largest = max(largest, r.bufferSize())
	}
	if job.MaxRepeated > 0 && repeated > job.MaxRepeated {
		s.closeRest(fault.OverLimit("shared", job.MaxRepeated, "its members overlap so much that %d bytes would be decoded again", repeated))
		return nil
	}
	workers := min(job.Workers, len(runs), int(scanMemory/(2*max(largest, runSize))))

	failures := make([][]Failure, len(runs))
	var taken, done atomic.Int64
	work := func() {
		buffer := runBuffers.get(largest)
		defer runBuffers.put(buffer)
		for ctx.Err() == nil {
			i := taken.Add(1) - 1
			if i >= int64(len(runs)) {
				return
			}
			failures[i] = s.do(ctx, runs[i], *buffer)
			if job.Progress != nil {
				job.Progress(done.Add(runs[i].end-runs[i].start), total)
			}
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()

	s.closeRest(ctx.Err())
	return slices.Concat(failures...)
}

type scan struct {
	*Job
	states []spanState
}

type spanState struct {
	w      io.Writer
	closed bool
}

func (s *scan) do(ctx context.Context, r *run, buffer []byte) []Failure {
	failures := r.read(ctx, buffer)

	// Spans that the next run waits for go first, and those for which this run
	// must wait go last.
	var inherited []int
	passesThrough := false
	for _, i := range r.spans {
		span := s.Spans[i]
		continues := span.Size > 0 && span.Offset+span.Size > r.end
		if span.Size > 0 && span.Offset < r.start {
			inherited = append(inherited, i)
			passesThrough = passesThrough || continues
		} else if continues {
			s.deliver(i, r, buffer, failures)
		}
	}
	if passesThrough {
		defer close(r.handedOn)
	} else {
		close(r.handedOn)
	}
	for _, i := range r.spans {
		if span := s.Spans[i]; span.Size == 0 || span.Offset >= r.start && span.Offset+span.Size <= r.end {
			s.deliver(i, r, buffer, failures)
		}
	}
	if len(inherited) > 0 {
		<-r.previous.handedOn
	}
	for _, i := range inherited {
		s.deliver(i, r, buffer, failures)
	}
	return failures
}

func (r *run) read(ctx context.Context, buffer []byte) (failures []Failure) {
	for i := r.first; i <= r.last; i++ {
		b := &r.source.blocks[i]
		var dst []byte
		switch {
		case b.Err != nil:
		case len(r.spans) == 0:
			dst = buffer[:b.Size] // which is still in the CPU's cache
		default:
			dst = buffer[b.offset-r.start:][:b.Size]
		}
		if err := r.source.readWhole(ctx, i, dst, len(r.spans) > 0); err != nil {
			failures = append(failures, Failure{Span{r.source, b.offset, b.Size}, err})
		}
	}
	return failures
}

// deliver writes the part of span i that lies in r.
func (s *scan) deliver(i int, r *run, buffer []byte, failures []Failure) {
	span, state := s.Spans[i], &s.states[i]
	if state.closed {
		return
	}
	start, end := max(span.Offset, r.start), min(span.Offset+span.Size, r.end)
	if err := FirstFailure(failures, Span{r.source, start, end - start}); err != nil {
		s.close(i, err)
		return
	}
	var err error
	if state.w == nil {
		if state.w, err = s.Open(i); err != nil {
			state.w = nil
		}
	}
	if err == nil && span.Size > 0 {
		_, err = state.w.Write(buffer[start-r.start : end-r.start])
	}
	if err != nil || span.Size == 0 || end == span.Offset+span.Size {
		s.close(i, err)
	}
}

func (s *scan) closeRest(err error) {
	for i := range s.states {
		if !s.states[i].closed {
			s.close(i, err)
		}
	}
}

func (s *scan) close(i int, err error) {
	state := &s.states[i]
	s.Close(i, state.w, err)
	*state = spanState{closed: true}
}
