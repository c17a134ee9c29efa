package stream

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/schema"
)

// A Frame follows one call of a generated Read or instance method.
type Frame struct {
	s     *kaitai.Stream
	r     *reader // foreign, if s is not one of ours
	typ   *schema.Type
	marks **schema.Marks

	field, item int // being read; item is -1 unless the field repeats
	start       int64
	home        int64 // where an instance found the stream, or -1
}

// foreign stands in for the reader of a stream that a user of package gen
// made. Its window is empty, so every read takes the slow way. It is never written.
var foreign = &reader{pos: -1, budget: &budget{}}

// Begin starts the frame on a value of type typ, which keeps its marks in *marks.
func (f *Frame) Begin(s *kaitai.Stream, typ *schema.Type, marks **schema.Marks, field int) {
	f.use(s)
	f.typ, f.marks = typ, marks
	f.field, f.item, f.start, f.home = field, -1, -1, -1
}

func (f *Frame) use(s *kaitai.Stream) {
	r, ok := s.ReadSeeker.(*reader)
	if !ok {
		r = foreign
	}
	f.s, f.r = s, r
}

// Detour notes that an instance is about to leave position home of s.
func (f *Frame) Detour(s *kaitai.Stream, home int64) {
	f.use(s)
	f.home = home
}

// Jump seeks to an offset from the start.
func (f *Frame) Jump(offset int64) (int64, error) {
	if f.r == foreign || offset < 0 {
		return f.s.Seek(offset, io.SeekStart)
	}
	f.r.pos = offset
	return offset, nil
}

// Enter notes that a field, or an item of it, starts here.
func (f *Frame) Enter(field, item int) {
	f.field, f.item, f.start = field, item, f.r.pos
}

// Leave notes that what was entered ends here.
func (f *Frame) Leave() {
	if f.r.record {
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
	if *f.marks == nil {
		*f.marks = &schema.Marks{Fields: make([]schema.Mark, len(f.typ.Fields))}
	}
	return *f.marks
}

func (f *Frame) mark() {
	marks := f.ownMarks()
	span := schema.Range{Start: f.r.origin + f.start, End: f.r.origin + f.r.pos}
	if f.item < 0 {
		marks.Fields[f.field] = schema.Mark{Range: span, Read: true}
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
		_, _ = f.Jump(f.home) // it was there a moment ago
	}
	return f.blame(err)
}

func (f *Frame) blame(err error) error {
	field := &f.typ.Fields[f.field]
	path := field.ID
	if f.item >= 0 {
		path += "." + strconv.Itoa(f.item)
	}
	offset := int64(-1)
	if f.start >= 0 {
		offset = f.r.origin + f.start
	}
	err = fault.At(explain(err, field), path, offset)
	if f.r.record {
		marks := f.ownMarks()
		marks.Fields[f.field].Failed = true
		if marks.Errors == nil {
			marks.Errors = map[int]error{}
		}
		marks.Errors[f.field] = err
	}
	return err
}

// explain turns the runtime's errors into faults that say what was expected.
// They stay in the chain, for errors.As.
func explain(err error, field *schema.Field) error {
	invalid, ok := err.(interface{ Actual() any })
	if !ok {
		if _, located := err.(*fault.Error); !located && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
			return fault.New(fault.ErrCorrupt, "%w", reworded{"the data ends here; it may be cut short", err})
		}
		return err
	}
	expected := field.Expects
	if expected == "" {
		switch e := err.(type) {
		case kaitai.ValidationNotEqualError:
			expected = show(e.Expected())
		case kaitai.ValidationLessThanError:
			expected = "at least " + show(e.Min())
		case kaitai.ValidationGreaterThanError:
			expected = "at most " + show(e.Max())
		default:
			expected = "another value"
		}
	}
	return fault.New(fault.ErrCorrupt, "%w", reworded{fmt.Sprintf("found %s, expected %s", show(invalid.Actual()), expected), err})
}

type reworded struct {
	text  string
	cause error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

func show(value any) string {
	switch v := value.(type) {
	case []byte:
		return fmt.Sprintf("% X", v)
	case string:
		return strconv.Quote(v)
	}
	return fmt.Sprint(value)
}
