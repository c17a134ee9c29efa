package blocks

import (
	"bufio"
	"context"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"

	"example.com/kdump/internal/base/fault"
)

// Deflate returns the source of a layer that is one raw deflate stream. That has
// no random access: a read behind the decoder, if it misses the cache, starts over.
func Deflate(layer string, file io.ReaderAt, offset, storedSize, size int64, cache *Cache) *Source {
	table := pieces(size)
	for i := range table {
		table[i].StoredOffset = offset
	}
	s := New(layer, file, table, func(int) string { return "blob" }, cache)
	s.inflater = &inflater{offset: offset, storedSize: storedSize}
	return s
}

type inflater struct {
	offset, storedSize int64

	mu      sync.Mutex
	decoder io.Reader
	next    int // the block that decoder gives next
	err     error
	errAt   int // the first block that err makes unreachable
}

func (f *inflater) block(ctx context.Context, s *Source, i int) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if plain := s.cache.get(s, i); plain != nil {
		return plain, nil
	}
	if f.err != nil && i >= f.errAt {
		return nil, f.err
	}
	if f.decoder == nil || f.next > i {
		f.decoder, f.next = flate.NewReader(bufio.NewReaderSize(io.NewSectionReader(s.file, f.offset, f.storedSize), 16<<10)), 0
	}
	for ctx.Err() == nil {
		plain, err := f.decodeNext(s)
		if fault.IsFailedRead(err) {
			f.decoder = nil // the next read may succeed
			return nil, s.locate(i, err)
		} else if err != nil {
			f.decoder, f.err, f.errAt = nil, s.locate(i, err), f.next
			return nil, f.err
		}
		s.cache.put(s, f.next, plain)
		f.next++
		if f.next == len(s.blocks) {
			f.decoder = nil
		}
		if f.next > i {
			return plain, nil
		}
	}
	return nil, ctx.Err()
}

func (f *inflater) decodeNext(s *Source) ([]byte, error) {
	b := &s.blocks[f.next]
	plain := make([]byte, b.Size)
	_, err := io.ReadFull(f.decoder, plain)
	if err == nil && f.next == len(s.blocks)-1 {
		if _, err = io.ReadFull(f.decoder, make([]byte, 1)); err == nil {
			return nil, fault.Corrupt("deflate stream gives more than the %d bytes that the table says", s.size)
		} else if err == io.EOF {
			err = nil
		}
	}
	if err == nil || fault.IsFailedRead(err) {
		return plain, err
	}
	return nil, fault.Corrupt("deflate stream breaks off before the %d bytes that the table says: %v", s.size, err)
}
