package stream

import (
	"encoding/binary"
	"math"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/parse/schema"
)

// Bytes reads n bytes, and allocates nothing unless they are there.
func (f *Frame) Bytes(n int64) ([]byte, error) {
	r := f.r
	if at := r.pos - r.base; n > 0 && at >= 0 && n <= int64(len(r.window))-at && n <= r.left {
		r.pos += n
		r.left -= n
		return r.window[at : at+n : at+n], nil
	}
	if r != foreign {
		return r.take(n)
	}
	if err := checkRoom(n, f.Left()); err != nil {
		return nil, err
	}
	return f.s.ReadBytes(int(n))
}

// Payload is Bytes for bulk data, which a stream from New only steps over.
// With Options.Payloads, any stream gives it outside the budget.
func (f *Frame) Payload(n int64) ([]byte, error) {
	r := f.r
	if r.src == nil && !r.Payloads {
		return f.Bytes(n)
	}
	if err := r.checkRoom(n); err != nil {
		return nil, err
	}
	r.pos += n
	if r.src == nil {
		return r.window[r.pos-n : r.pos : r.pos], nil
	}
	if r.Payloads && n > 0 {
		return r.load(r.pos-n, n)
	}
	return nil, nil
}

// ReadsPayloads reports whether a payload that does not fit must be an error,
// and cannot just be absent.
func (f *Frame) ReadsPayloads() bool { return f.r.Payloads }

// Region is Bytes for a substream. A lazy stream steps over a large one, and
// gives what there is of one that is cut short. [Frame.EndRegion] then fails.
func (f *Frame) Region(n int64) ([]byte, error) {
	r := f.r
	if left := r.size - r.pos; r.Lazy && left > 0 && n > left {
		f.cutShort, n = r.checkRoom(n), left
	}
	if !r.Lazy || r.src == nil || n < largeRegion {
		return f.Bytes(n)
	}
	if err := r.checkRoom(n); err != nil {
		return nil, err
	}
	r.pos += n
	f.skipped = n
	return nil, nil
}

// EndRegion returns the error of a substream, given that of parsing it.
func (f *Frame) EndRegion(err error) error {
	if f.cutShort != nil {
		return f.cutShort
	}
	return err
}

// Sub returns a stream over what was just read, or stepped over by Region.
func (f *Frame) Sub(data []byte) *kaitai.Stream {
	if f.skipped == 0 {
		return Sub(f.s, data)
	}
	end := f.r.origin + f.r.pos
	span := schema.Range{Start: end - f.skipped, End: end}
	f.skipped = 0
	return Section(f.s, span)
}

// Note notes the position, from which [Frame.SubFromNote] will count.
func (f *Frame) Note() { f.start = f.r.pos }

// SubFromNote is Sub for data that is not just the last bytes read, since a
// terminator was cut off or a process has changed it.
func (f *Frame) SubFromNote(data []byte) *kaitai.Stream {
	if f.r == foreign {
		return Sub(f.s, data)
	}
	return f.r.sub(data, f.start)
}

// EOF reports whether nothing is left.
func (f *Frame) EOF() (bool, error) {
	if f.r == foreign {
		return f.s.EOF()
	}
	return f.r.isAtEnd(), nil
}

// Left returns the number of bytes from here to the end.
func (f *Frame) Left() int64 {
	if f.r != foreign {
		return f.r.size - f.r.pos
	}
	// A stream that cannot seek has nothing left, and the read that follows says so.
	size, _ := f.s.Size()
	pos, _ := f.s.Pos()
	return size - pos
}

// zeros is what a failed read of a number decodes.
var zeros [8]byte

func (f *Frame) number(n int64) ([]byte, error) {
	r := f.r
	if at := r.pos - r.base; at >= 0 && n <= int64(len(r.window))-at && n <= r.left {
		r.pos += n
		r.left -= n
		return r.window[at:], nil
	}
	b, err := f.Bytes(n)
	if err != nil {
		return zeros[:], err
	}
	return b, nil
}

// U1 and the methods that follow read the Kaitai type of their name.
func (f *Frame) U1() (uint8, error) {
	b, err := f.number(1)
	return b[0], err
}

func (f *Frame) U2le() (uint16, error) {
	b, err := f.number(2)
	return binary.LittleEndian.Uint16(b), err
}

func (f *Frame) U4le() (uint32, error) {
	b, err := f.number(4)
	return binary.LittleEndian.Uint32(b), err
}

func (f *Frame) U8le() (uint64, error) {
	b, err := f.number(8)
	return binary.LittleEndian.Uint64(b), err
}

func (f *Frame) S2le() (int16, error) {
	b, err := f.number(2)
	return int16(binary.LittleEndian.Uint16(b)), err
}

func (f *Frame) S4le() (int32, error) {
	b, err := f.number(4)
	return int32(binary.LittleEndian.Uint32(b)), err
}

func (f *Frame) F4le() (float32, error) {
	b, err := f.number(4)
	return math.Float32frombits(binary.LittleEndian.Uint32(b)), err
}
