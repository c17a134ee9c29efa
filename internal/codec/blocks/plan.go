package blocks

import (
	"cmp"
	"container/heap"
	"slices"
	"sort"
)

const (
	// runSize is what a worker decodes at a time. It fits the CPU's cache.
	runSize = 512 << 10
	// maxOverlap is how many spans that share bytes may be open at a time. The
	// rest wait for another pass, since each may hold a file descriptor.
	maxOverlap = 16
	// emptyPerRun spreads the spans without bytes over the workers.
	emptyPerRun = 256
)

// A run is a worker's unit: neighbouring blocks, and the spans that overlap them.
type run struct {
	source      *Source
	first, last int   // blocks, inclusive
	start, end  int64 // plain offsets
	spans       []int
	repeated    int64 // bytes to decode that an earlier pass decodes too
	previous    *run
	handedOn    chan struct{} // closed once the next run may write its spans
}

// plan cuts a job into runs, in the order in which workers must take them.
func plan(job *Job) []*run {
	sources := slices.Clone(job.Whole)
	bySource := map[*Source][]int{}
	var empty []int
	for i, span := range job.Spans {
		if span.Size == 0 {
			empty = append(empty, i)
			continue
		}
		if bySource[span.Source] == nil && !slices.Contains(sources, span.Source) {
			sources = append(sources, span.Source)
		}
		bySource[span.Source] = append(bySource[span.Source], i)
	}
	var runs []*run
	for n, source := range sources {
		spans := bySource[source]
		slices.SortFunc(spans, func(a, b int) int {
			return cmp.Or(cmp.Compare(job.Spans[a].Offset, job.Spans[b].Offset), a-b)
		})
		for pass, spans := range splitIntoPasses(job, source, spans) {
			for _, r := range planPass(job, source, spans, pass == 0 && n < len(job.Whole)) {
				if pass > 0 {
					r.repeated = r.cost()
				}
				runs = append(runs, r)
			}
		}
	}
	for spans := range slices.Chunk(empty, emptyPerRun) {
		runs = append(runs, &run{last: -1, spans: spans, handedOn: make(chan struct{})})
	}
	return runs
}

// splitIntoPasses deals sorted spans into lanes in which none overlap, and
// lanes into passes. A span within one block is never left open, and needs no lane.
func splitIntoPasses(job *Job, source *Source, spans []int) [][]int {
	passes := [][]int{nil}
	var lanes laneHeap
	for _, i := range spans {
		span, pass := job.Spans[i], 0
		end := span.Offset + span.Size
		if b := &source.blocks[source.blockAt(span.Offset)]; end > b.offset+b.Size {
			number := len(lanes)
			if number > 0 && lanes[0].end <= span.Offset {
				number = heap.Pop(&lanes).(lane).number
			}
			heap.Push(&lanes, lane{end, number})
			pass = number / maxOverlap
		}
		if pass == len(passes) {
			passes = append(passes, nil)
		}
		passes[pass] = append(passes[pass], i)
	}
	return passes
}

// planPass covers the sorted spans with runs, or all of source if whole is set.
func planPass(job *Job, source *Source, spans []int, whole bool) []*run {
	var runs []*run
	next := 0
	cover := func(first, last int) {
		for next = max(next, first); next <= last; next++ {
			b := &source.blocks[next]
			var r *run
			if len(runs) > 0 {
				r = runs[len(runs)-1]
			}
			// An unreadable block may claim any size, so it shares no buffer.
			if r == nil || r.last != next-1 || b.offset+b.Size-r.start > runSize || b.Err != nil || r.unreadable() {
				r = &run{source: source, first: next, start: b.offset, previous: r, handedOn: make(chan struct{})}
				runs = append(runs, r)
			}
			r.last, r.end = next, b.offset+b.Size
		}
	}
	if whole {
		cover(0, len(source.blocks)-1)
	}
	for _, i := range spans {
		span := job.Spans[i]
		end := span.Offset + span.Size
		cover(source.blockAt(span.Offset), source.blockAt(end-1))
		from := sort.Search(len(runs), func(n int) bool { return runs[n].end > span.Offset })
		for _, r := range runs[from:] {
			if r.start >= end {
				break
			}
			r.spans = append(r.spans, i)
		}
	}
	return runs
}

func (r *run) unreadable() bool { return r.source != nil && r.source.blocks[r.first].Err != nil }

// cost counts what deflate must decode to get to the run, too.
func (r *run) cost() int64 {
	switch {
	case r.source.inflater == nil:
		return r.end - r.start
	case r.previous == nil:
		return r.end
	}
	return r.end - r.previous.end
}

// bufferSize is what a worker needs to hold the run.
func (r *run) bufferSize() int64 {
	if r.unreadable() {
		return 0
	}
	return r.end - r.start
}

type lane struct {
	end    int64
	number int
}

// laneHeap has the lane that ends first on top.
type laneHeap []lane

func (h laneHeap) Len() int           { return len(h) }
func (h laneHeap) Less(a, b int) bool { return h[a].end < h[b].end }
func (h laneHeap) Swap(a, b int)      { h[a], h[b] = h[b], h[a] }
func (h *laneHeap) Push(x any)        { *h = append(*h, x.(lane)) }
func (h *laneHeap) Pop() any {
	top := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return top
}
