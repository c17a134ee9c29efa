// Package stream is what the generated parsers read through. It replaces the
// Kaitai runtime's reads with ones that check sizes before they allocate, say
// which field failed, and can record where each field lies.
package stream

import (
	"cmp"
	"io"
	"math"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
)

const (
	pageSize = 16 << 10
	maxPages = 512
	// largeRegion is the size from which a lazy stream does not load a substream.
	largeRegion = 4 * pageSize
	// maxDepth keeps recursion far from the end of the stack, which no program survives.
	maxDepth = 10_000
)

// Options tune a stream. The zero value reads without limit and records nothing.
type Options struct {
	// Budget caps the bytes that parsers may consume, counting a byte each time
	// it is read. It stops tables whose pointers all lead to the same large run.
	Budget int64
	// MaxItems caps the count of any one list.
	MaxItems int64
	// MaxDepth caps how deep a type may lie within itself. It is never above maxDepth.
	MaxDepth int64
	// Record makes parsers keep marks, which takes several times the memory.
	Record bool
	// Lazy makes parsers keep marks, and leave their lists empty. [ItemsOf] then
	// gives the items one by one.
	Lazy bool
	// Payloads makes a stream from New read payloads too, outside the budget.
	Payloads bool
	// Refs, if set, gets each reference that is read. The stream must not be lazy.
	Refs *[]Ref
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
	*shared

	lastBits cursor // where the last bit field ended

	src   io.ReaderAt // nil if window is everything
	held  []byte      // a prefix of src, loaded at once
	pages map[int64][]byte
}

// A lender is a source that keeps its bytes in blocks, which saves copying them to pages.
type lender interface {
	Lend(offset int64) (block []byte, base int64)
}

// shared is what a stream has in common with its substreams.
type shared struct {
	Options               // Record is off while a list is skimmed
	left    int64         // of the budget
	depth   int64         // of the types that contain themselves
	refusal error         // the last that the budget has caused
	spare   *schema.Marks // of a value that was thrown away
}

func newReader(size int64, o Options) *reader {
	if o.Budget <= 0 {
		o.Budget = math.MaxInt64
	}
	if o.MaxItems <= 0 || o.MaxItems > math.MaxInt32 {
		o.MaxItems = math.MaxInt32
	}
	if o.MaxDepth <= 0 || o.MaxDepth > maxDepth {
		o.MaxDepth = maxDepth
	}
	o.Record = o.Record || o.Lazy
	return &reader{size: size, shared: &shared{Options: o, left: o.Budget}}
}

// Renew gives a stream its budget again, for as many passes over its fields.
func Renew(s *kaitai.Stream, passes int64) {
	r := s.ReadSeeker.(*reader)
	r.left, r.refusal = min(r.Budget, math.MaxInt64/passes)*passes, nil
}

// Exhausted returns the error of any read that the budget has refused since it was renewed.
func Exhausted(s *kaitai.Stream) error { return s.ReadSeeker.(*reader).refusal }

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
	return p.sub(data, p.pos-int64(len(data)))
}

func (r *reader) sub(data []byte, start int64) *kaitai.Stream {
	size := int64(len(data))
	r.left += size // charged again as they are parsed
	return kaitai.NewStream(&reader{window: data, size: size, origin: r.origin + start, shared: r.shared})
}

// Section returns a stream over a range of one from New or FromBytes, with the
// same budget. Its marks count from the start of the whole.
func Section(whole *kaitai.Stream, span schema.Range) *kaitai.Stream {
	p := whole.ReadSeeker.(*reader)
	r := &reader{size: span.Size(), origin: span.Start, shared: p.shared}
	if from := span.Start - p.origin; p.src == nil {
		r.window = p.window[from : from+r.size]
	} else {
		r.src = io.NewSectionReader(p.src, from, r.size)
	}
	return kaitai.NewStream(r)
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
	if whence != io.SeekCurrent || offset != r.pos {
		r.moveTo(cursor{pos: offset})
	}
	return offset, nil
}

// take returns the next n bytes.
func (r *reader) take(n int64) ([]byte, error) {
	if err := r.checkRoom(n); err != nil {
		return nil, err
	}
	if r.left < n {
		return nil, r.overBudget()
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
	r.left -= n
	return b[:n:n], nil
}

func (r *reader) overBudget() error {
	r.refusal = fault.OverLimit("tables", r.Budget, "its fields take too many bytes")
	return r.refusal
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
	got, err := r.src.ReadAt(b, offset)
	switch {
	case got == len(b):
		return b, nil
	case err == io.EOF:
		return nil, checkRoom(n, int64(got))
	}
	// As a fault of no kind, the source's error is not taken for the end of the data.
	return nil, fault.From(cmp.Or(err, io.ErrNoProgress))
}

func (r *reader) checkRoom(n int64) error {
	if n > 0 && r.pos > r.size {
		return fault.Corrupt("lies past the end of the data, at 0x%X; the data may be cut short", r.origin+r.size)
	}
	return checkRoom(n, r.size-r.pos)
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
