// Package stream is what the generated parsers read through. It replaces the
// Kaitai runtime's reads with ones that check sizes before they allocate, say
// which field failed, and can record where each field lies.
package stream

import (
	"errors"
	"io"
	"math"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
)

const (
	pageSize = 16 << 10
	maxPages = 1024
)

// Options tune a stream. The zero value reads without limit and records nothing.
type Options struct {
	// Budget caps the bytes that parsers may consume, counting a byte each time
	// it is read. It stops tables whose pointers all lead to the same large run.
	Budget int64
	// MaxItems caps the count of any one list.
	MaxItems int64
	// Record makes parsers keep marks, which takes several times the memory.
	Record bool
}

// Bounded returns the options for tables of the given size under the "tables"
// and "count" limits. Real tables share some strings, but no byte is read often.
func Bounded(size, maxTables, maxCount int64) Options {
	return Options{Budget: min(maxTables, 4*size+maxTables/256+1), MaxItems: maxCount}
}

// reader is the io.ReadSeeker within a kaitai.Stream. It hands out slices of
// its buffers, and so never reuses one.
type reader struct {
	window []byte // the bytes at base
	base   int64
	pos    int64
	size   int64
	origin int64 // where a substream starts in its layer
	record bool
	budget *budget // shared with substreams

	src   io.ReaderAt // nil if window is everything
	held  []byte      // a prefix of src, loaded at once
	pages map[int64][]byte
}

// A lender is a source that keeps its bytes in blocks, which saves copying them to pages.
type lender interface {
	Lend(offset int64) (block []byte, base int64)
}

type budget struct{ left, total, maxItems int64 }

func newReader(size int64, o Options) *reader {
	if o.Budget <= 0 {
		o.Budget = math.MaxInt64
	}
	return &reader{size: size, record: o.Record, budget: &budget{o.Budget, o.Budget, o.MaxItems}}
}

// New returns a stream over a layer that is read a page at a time. Payload
// fields come back empty from it: they stay an offset and a size.
func New(src io.ReaderAt, size int64, o Options) *kaitai.Stream {
	r := newReader(size, o)
	r.src = src
	return kaitai.NewStream(r)
}

// FromBytes returns a stream over data. Byte fields, payloads too, are slices of it.
func FromBytes(data []byte, o Options) *kaitai.Stream {
	r := newReader(int64(len(data)), o)
	r.window = data
	return kaitai.NewStream(r)
}

// Hold gives a stream from New its first bytes, for tables that are read in no
// particular order.
func Hold(s *kaitai.Stream, prefix []byte) { s.ReadSeeker.(*reader).held = prefix }

// Sub returns a stream over data, which was just read from parent.
func Sub(parent *kaitai.Stream, data []byte) *kaitai.Stream {
	p, ok := parent.ReadSeeker.(*reader)
	if !ok {
		return FromBytes(data, Options{})
	}
	size := int64(len(data))
	p.budget.left += size // charged again as they are parsed
	return kaitai.NewStream(&reader{window: data, size: size, origin: p.origin + p.pos - size, record: p.record, budget: p.budget})
}

// Size is s.Size without its three seeks.
func Size(s *kaitai.Stream) (int64, error) {
	if r, ok := s.ReadSeeker.(*reader); ok {
		return r.size, nil
	}
	return s.Size()
}

// Pos is s.Pos without its seek.
func Pos(s *kaitai.Stream) (int64, error) {
	if r, ok := s.ReadSeeker.(*reader); ok {
		return r.pos, nil
	}
	return s.Pos()
}

func (r *reader) Read(p []byte) (int, error) {
	if r.pos >= r.size {
		return 0, io.EOF
	}
	b, err := r.take(min(int64(len(p)), r.size-r.pos))
	return copy(p, b), err
}

func (r *reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.pos
	case io.SeekEnd:
		offset += r.size
	}
	if offset < 0 {
		return 0, fault.Corrupt("its offset, %d, lies before the start of the data", offset)
	}
	r.pos = offset
	return offset, nil
}

// take returns the next n bytes.
func (r *reader) take(n int64) ([]byte, error) {
	if err := checkRoom(n, r.size-r.pos); err != nil {
		return nil, err
	}
	if r.budget.left < n {
		return nil, fault.OverLimit("tables", r.budget.total, "its fields take too many bytes")
	}
	if n == 0 {
		return []byte{}, nil
	}
	b, err := r.peek()
	if err == nil && int64(len(b)) < n {
		b, err = r.load(r.pos, n)
	}
	if err != nil {
		return nil, err
	}
	r.pos += n
	r.budget.left -= n
	return b[:n:n], nil
}

// peek moves the window to pos, which is below size, and returns the rest of it.
func (r *reader) peek() ([]byte, error) {
	if at := r.pos - r.base; at >= 0 && at < int64(len(r.window)) {
		return r.window[at:], nil
	}
	if r.pos < int64(len(r.held)) {
		r.window, r.base = r.held, 0
		return r.held[r.pos:], nil
	}
	if blocks, ok := r.src.(lender); ok {
		if block, base := blocks.Lend(r.pos); block != nil {
			r.window, r.base = block, base
			return block[r.pos-base:], nil
		}
	}
	base := r.pos - r.pos%pageSize
	page, ok := r.pages[base]
	if !ok {
		var err error
		if page, err = r.load(base, min(pageSize, r.size-base)); err != nil {
			// The damage may lie in a block of the page that this field does not need.
			return r.peekAround(err)
		}
		if r.pages == nil || len(r.pages) == maxPages {
			r.pages = map[int64][]byte{}
		}
		r.pages[base] = page
	}
	r.window, r.base = page, base
	return page[r.pos-base:], nil
}

// peekAround makes a window of the bytes that can be read from pos on.
func (r *reader) peekAround(pageErr error) ([]byte, error) {
	b := make([]byte, min(pageSize, r.size-r.pos))
	n, _ := r.src.ReadAt(b, r.pos)
	if n == 0 {
		return nil, pageErr
	}
	r.window, r.base = b[:n], r.pos
	return r.window, nil
}

func (r *reader) load(offset, n int64) ([]byte, error) {
	if n > math.MaxInt {
		return nil, fault.OverLimit("tables", math.MaxInt, "takes %d bytes", n)
	}
	b := make([]byte, n)
	if got, err := r.src.ReadAt(b, offset); got < len(b) {
		if errors.Is(err, io.EOF) {
			err = checkRoom(n, int64(got))
		}
		return nil, err
	}
	return b, nil
}

func checkRoom(n, left int64) error {
	switch {
	case n < 0:
		return fault.Corrupt("its size, %d, is negative", n)
	case n > max(left, 0):
		return fault.Corrupt("needs %d bytes, but only %d are left; the data may be cut short", n, max(left, 0))
	}
	return nil
}
