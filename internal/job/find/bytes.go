package find

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"example.com/kdump/decompress"
)

// maxHeld is how many bytes of hits may wait for the members before theirs.
const maxHeld = 4 << 20

// bytes searches the content of the members, in the order in which it is stored.
func (f *fileSearch) bytes() error {
	if !f.archive.HasMembers() {
		return f.bytesOfFile()
	}
	members := f.inStoredOrder(f.selectMembers())
	rest, err := f.bytesSideBySide(members)
	// Hits are now so many that printing them takes longer than decoding on one core.
	buffer := make([]byte, min(len(rest), 1)*windowSize)
	for _, m := range rest {
		content, err := m.Open()
		if err == nil {
			err = f.scanInTurn(m.Name, content, buffer)
		}
		if errors.Is(err, errEnough) || f.task.Context.Err() != nil {
			return err
		}
		f.damaged(err)
	}
	return err
}

func (f *fileSearch) bytesOfFile() error {
	layer, err := f.archive.Layer("file")
	if err != nil || len(f.selectFrom(f.file.Parts())) == 0 {
		return err
	}
	return f.scanInTurn("", io.NewSectionReader(layer, 0, layer.Size), nil)
}

func (f *fileSearch) scanInTurn(member string, content *io.SectionReader, buffer []byte) error {
	defer f.flushIfLate()
	_, err := io.CopyBuffer(&scanner{ctx: f.task.Context, pattern: f.pattern, member: member, size: content.Size(), found: f.add}, content, buffer)
	return err
}

// inStoredOrder also leaves out the packages of an SFAR, which are inputs of their own.
func (f *fileSearch) inStoredOrder(members []*decompress.Member) []*decompress.Member {
	members = slices.Clone(members)
	if f.archive.HoldsArchives() {
		members = slices.DeleteFunc(members, func(m *decompress.Member) bool { return f.isInput[filepath.Join(f.task.Path, m.Name)] })
	}
	rank := map[*decompress.Layer]int{}
	for _, m := range members {
		if _, seen := rank[m.Layer()]; !seen {
			rank[m.Layer()] = len(rank)
		}
	}
	slices.SortFunc(members, func(a, b *decompress.Member) int {
		if a.Layer() != b.Layer() {
			return rank[a.Layer()] - rank[b.Layer()]
		}
		return cmp.Or(cmp.Compare(a.Offset(), b.Offset()), a.Index-b.Index)
	})
	return members
}

// bytesSideBySide searches on all cores. If too many hits have to wait for their
// turn, it stops, and returns the members that it has given no hit of.
func (f *fileSearch) bytesSideBySide(members []*decompress.Member) (rest []*decompress.Member, err error) {
	ctx, stop := context.WithCancelCause(f.task.Context)
	defer stop(nil)
	q := &hitQueue{file: f, stop: stop, members: make([]memberHits, len(members))}
	placeOf := make([]int32, f.archive.NumMembers+1)
	for i, m := range members {
		placeOf[m.Index] = int32(i)
	}
	problems := f.archive.Copy(ctx, members, func(m *decompress.Member) (decompress.Sink, error) {
		sink := &memberSink{queue: q, hits: &q.members[placeOf[m.Index]]}
		sink.scanner = scanner{ctx: ctx, pattern: f.pattern, member: m.Name, size: m.Size, found: sink.hold}
		return sink, nil
	})
	if err := context.Cause(ctx); errors.Is(err, errCrowded) {
		return members[q.turn:], nil
	} else if err != nil {
		return nil, err
	}
	for i := range q.members {
		q.members[i].isComplete = true // also those that failed
	}
	q.release()
	for _, p := range problems {
		if p.Warning {
			f.task.Warn(p.Err)
		} else {
			f.damaged(p.Err)
		}
	}
	return nil, context.Cause(ctx)
}

var errCrowded = errors.New("too many hits are waiting")

// A hitQueue puts the hits of members that are searched side by side in order.
type hitQueue struct {
	file *fileSearch
	stop context.CancelCauseFunc

	mu      sync.Mutex
	members []memberHits
	turn    int // the first member whose hits have not been passed on
	held    int // bytes
	ended   bool
}

type memberHits struct {
	hits       []Hit
	isComplete bool
}

// release passes on the hits whose turn has come.
func (q *hitQueue) release() {
	for ; !q.ended && q.turn < len(q.members) && q.members[q.turn].isComplete; q.turn++ {
		for _, hit := range q.members[q.turn].hits {
			q.held -= hit.size()
			if err := q.file.add(hit); err != nil {
				q.end(err)
				return
			}
		}
		q.members[q.turn].hits = nil
	}
	q.file.flushIfLate()
}

func (q *hitQueue) end(cause error) {
	q.ended = true
	q.stop(cause)
}

// A memberSink searches one member for a hitQueue.
type memberSink struct {
	scanner
	queue *hitQueue
	hits  *memberHits
}

func (s *memberSink) hold(hit Hit) error {
	q := s.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	s.hits.hits = append(s.hits.hits, hit)
	q.held += hit.size()
	if q.held > maxHeld {
		q.end(errCrowded)
	}
	return s.ctx.Err()
}

func (s *memberSink) Finish(err error) error {
	if err != nil && s.ctx.Err() == nil {
		_ = s.cutShort() // it fails only once the search has ended
	}
	s.queue.mu.Lock()
	defer s.queue.mu.Unlock()
	s.hits.isComplete = true
	s.queue.release()
	return nil
}
