package stream

import (
	"io"
	"math"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/parse/schema"
)

// A Frame follows one call of a generated Read or instance method.
type Frame struct {
	s     *kaitai.Stream
	r     *reader // foreign, if s is not one of ours
	typ   *schema.Type
	marks **schema.Marks

	field, item   int // being read; item is -1 unless the field repeats
	start         int64
	home          int64 // where an instance found the stream, or -1
	homeBits, bit uint8 // the spare bits at home, and the Bit of the mark
	skipped       int64 // the size of the substream that Region stepped over
	cutShort      error // why Region gave less than was asked for
}

// foreign stands in for the reader of a stream that a user of package gen
// made. Its window is empty, so every read takes the slow way. It is never written.
var foreign = &reader{pos: -1, shared: &shared{Options: Options{MaxItems: math.MaxInt32}}}

// Begin starts the frame on a value of type typ, which keeps its marks in *marks.
func (f *Frame) Begin(s *kaitai.Stream, typ *schema.Type, marks **schema.Marks, field int) {
	f.Use(s)
	f.typ, f.marks = typ, marks
	f.field, f.item, f.start, f.home = field, -1, -1, -1
}

// Use starts a frame that only reads from s, and keeps no marks.
func (f *Frame) Use(s *kaitai.Stream) {
	r, ok := s.ReadSeeker.(*reader)
	if !ok {
		r = foreign
	}
	f.s, f.r = s, r
}

// Detour notes that an instance is about to leave position home of s.
func (f *Frame) Detour(s *kaitai.Stream, home int64) {
	f.Use(s)
	f.home, f.homeBits = home, f.r.spareBits()
}

// Jump seeks to an offset from the start.
func (f *Frame) Jump(offset int64) (int64, error) {
	if f.r == foreign || offset < 0 {
		return f.s.Seek(offset, io.SeekStart)
	}
	f.r.moveTo(cursor{pos: offset})
	return offset, nil
}

// Return ends a detour.
func (f *Frame) Return() (int64, error) {
	if f.r == foreign {
		return f.s.Seek(f.home, io.SeekStart)
	}
	f.r.moveTo(cursor{f.home, f.homeBits})
	return f.home, nil
}

// Enter notes that a field, or an item of it, starts here.
func (f *Frame) Enter(field, item int) {
	f.field, f.item, f.start = field, item, f.r.pos
}

// Leave notes that what was entered ends here.
func (f *Frame) Leave() {
	if f.r.Record {
		f.mark()
	}
}

// Touch notes a field that has taken no bytes so far: a list that is about to
// be read, or a computed value.
func (f *Frame) Touch(field int) {
	f.Enter(field, -1)
	f.Leave()
}

func (f *Frame) ownMarks() *schema.Marks {
	if *f.marks != nil {
		return *f.marks
	}
	marks := f.r.spare
	if marks == nil {
		marks = new(schema.Marks)
	}
	*marks = schema.Marks{Fields: append(marks.Fields[:0], make([]schema.Mark, len(f.typ.Fields))...)}
	*f.marks, f.r.spare = marks, nil
	return marks
}

func (f *Frame) span() schema.Range {
	return schema.Range{Start: f.r.origin + f.start, End: f.r.origin + f.r.pos}
}

func (f *Frame) mark() {
	marks, span := f.ownMarks(), f.span()
	if f.item <= 0 {
		marks.Fields[f.field] = schema.Mark{Range: span, Read: true, Bit: f.bit}
	}
	if f.bit = 0; f.item < 0 {
		return
	}
	if marks.Items == nil {
		marks.Items = map[int][]schema.Range{}
	}
	marks.Items[f.field] = append(marks.Items[f.field][:f.item], span)
	marks.Fields[f.field].End = span.End
}

// Fail makes an error, which may be nil, name the field that was being read.
func (f *Frame) Fail(err error) error {
	if err == nil {
		return nil
	}
	return f.blame(err)
}

// FailInstance is Fail for an instance. It also undoes the instance's seek, and
// its cache, which would answer the next call with no error.
func (f *Frame) FailInstance(err error, cached *bool) error {
	*cached = false
	if f.home >= 0 {
		_, _ = f.Return() // it was there a moment ago
	}
	return f.blame(err)
}

func (f *Frame) blame(err error) error {
	offset := int64(-1)
	if f.start >= 0 {
		offset = f.r.origin + f.start
	}
	err = locate(err, &f.typ.Fields[f.field], f.item, offset)
	if f.r.Record {
		marks := f.ownMarks()
		marks.Fields[f.field].Failed = true
		if marks.Errors == nil {
			marks.Errors = map[int]error{}
		}
		marks.Errors[f.field] = err
	}
	return err
}
