package blocks

import (
	"bytes"
	"compress/flate"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"testing"
)

var errBlock = errors.New("a bad block")

// fixture is a source whose codec inverts each byte, and counts its calls.
type fixture struct {
	*Source
	plain   []byte
	bad     []bool // for each plain byte
	decodes []atomic.Int32
}

func newFixture(random *rand.Rand, badEvery int) *fixture {
	f := new(fixture)
	var table []Block
	var stored []byte
	for i := range 1 + random.IntN(24) {
		size, isBad := 1+random.IntN(200_000), badEvery > 0 && random.IntN(badEvery) == 0
		b := Block{Size: int64(size), StoredOffset: int64(len(stored)), StoredSize: int64(size)}
		b.Decode = func(dst, src []byte) error {
			if f.decodes[i].Add(1); isBad {
				return errBlock
			}
			for n := range dst {
				dst[n] = ^src[n]
			}
			return nil
		}
		if isBad && i%2 == 0 {
			b.Err = errBlock
		}
		for n := range size {
			c := byte(n*31 + n>>8 + i)
			f.plain, stored, f.bad = append(f.plain, c), append(stored, ^c), append(f.bad, isBad)
		}
		table = append(table, b)
	}
	f.decodes = make([]atomic.Int32, len(table))
	f.Source = New("test", bytes.NewReader(stored), table, Numbered("block"), new(Cache))
	return f
}

func (f *fixture) check(t *testing.T, span Span, got []byte, err error) {
	t.Helper()
	isBad := false
	for _, bad := range f.bad[span.Offset:][:span.Size] {
		isBad = isBad || bad
	}
	if isBad != errors.Is(err, errBlock) || !isBad && (err != nil || !bytes.Equal(got, f.plain[span.Offset:][:span.Size])) {
		t.Errorf("%d bytes at %d: got %d bytes and %v; bad: %v", span.Size, span.Offset, len(got), err, isBad)
	}
}

func TestOverlappingSpansAndBadBlocks(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := newFixture(random, int(seed%3)*6)
		spans := make([]Span, 60)
		for i := range spans {
			offset := random.Int64N(f.Size())
			spans[i] = Span{f.Source, offset, random.Int64N(f.Size()-offset+1) >> random.IntN(3) >> (i % 4 / 3 * 20)}
		}
		const workers = 3
		var closed, open atomic.Int32
		Scan(context.Background(), Job{
			Spans: spans, Workers: workers,
			Open: func(int) (io.Writer, error) {
				if open.Add(1) > (2*workers+1)*maxOverlap {
					t.Error("too many spans are open")
				}
				return new(bytes.Buffer), nil
			},
			Close: func(i int, w io.Writer, err error) {
				var got []byte
				if closed.Add(1); w != nil {
					got = w.(*bytes.Buffer).Bytes()
					open.Add(-1)
				}
				f.check(t, spans[i], got, err)
			},
		})
		if int(closed.Load()) != len(spans) {
			t.Errorf("seed %d: %d spans were closed", seed, closed.Load())
		}
		for _, span := range spans[:10] {
			got := make([]byte, span.Size)
			_, err := f.ReadAt(got, span.Offset)
			f.check(t, span, got, err)
		}
	}
}

func TestEachBlockIsDecodedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 0))
	f := newFixture(random, 0)
	var spans []Span
	for offset := int64(0); offset < f.Size()/2; offset += spans[len(spans)-1].Size {
		spans = append(spans, Span{f.Source, offset, random.Int64N(f.Size() / 8)})
	}
	f.ReadAt(make([]byte, 1), 0) // as reading tables does
	Scan(context.Background(), Job{
		Spans: spans, Whole: []*Source{f.Source}, Workers: 4,
		Open:  func(int) (io.Writer, error) { return io.Discard, nil },
		Close: func(int, io.Writer, error) {},
	})
	for i := range f.decodes {
		if n := f.decodes[i].Load(); n != 1 {
			t.Errorf("block %d was decoded %d times", i, n)
		}
	}
}

func TestCancelClosesEverySpan(t *testing.T) {
	source := Stored("test", bytes.NewReader(make([]byte, 8<<20)), 0, 8<<20)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	errs := make([]error, 2)
	Scan(ctx, Job{
		Spans: []Span{{source, 0, 4 << 20}, {source, 4 << 20, 4 << 20}}, Workers: 1,
		Open:  func(int) (io.Writer, error) { cancel(); return io.Discard, nil },
		Close: func(i int, _ io.Writer, err error) { errs[i] = err },
	})
	if errs[0] != context.Canceled || errs[1] != context.Canceled {
		t.Error(errs)
	}
}

func TestDeflateBeyondTheCache(t *testing.T) {
	plain := make([]byte, cacheSize+3*pieceSize)
	for i := 0; i < len(plain); i += 1000 {
		plain[i] = byte(i / 7000)
	}
	var stored bytes.Buffer
	w, _ := flate.NewWriter(&stored, flate.BestSpeed)
	w.Write(plain)
	w.Close()
	sourceOf := func(size int) *Source {
		return Deflate("test", bytes.NewReader(stored.Bytes()), 0, int64(stored.Len()), int64(size), new(Cache))
	}
	source, got := sourceOf(len(plain)), make([]byte, 50_000)
	for _, offset := range []int{len(plain) - len(got), 0, pieceSize - 10} {
		if _, err := source.ReadAt(got, int64(offset)); err != nil || !bytes.Equal(got, plain[offset:][:len(got)]) {
			t.Errorf("at %d: wrong bytes, or %v", offset, err)
		}
	}
	for _, size := range []int{1000, len(plain) + 1} {
		if _, err := sourceOf(size).ReadAt(got[:1], int64(size-1)); err == nil {
			t.Errorf("a stream of %d bytes passes for %d", len(plain), size)
		}
	}
}
