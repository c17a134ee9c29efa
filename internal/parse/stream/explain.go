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

// locate makes err name a field, or its item unless that is -1.
func locate(err error, field *schema.Field, item int, offset int64) error {
	path := field.ID
	if item >= 0 {
		path += "." + strconv.Itoa(item)
	}
	return fault.At(explain(err, field), path, offset)
}

// Bound adds to the error of an offset's check what the offset was compared with.
func Bound(err kaitai.ValidationExprError, bound uint64, mayEqual bool) error {
	return outOfBound{err, bound, mayEqual}
}

type outOfBound struct {
	kaitai.ValidationExprError
	bound    uint64
	mayEqual bool
}

func (e outOfBound) Unwrap() error { return e.ValidationExprError }

// explain turns the runtime's errors into faults that say what was expected.
// They stay in the chain, for errors.As.
func explain(err error, field *schema.Field) error {
	if invalid, ok := err.(interface{ Actual() any }); ok {
		text := fmt.Sprintf("found %s, expected %s", show(invalid.Actual(), field), expectation(err, field))
		return fault.New(fault.ErrCorrupt, "%w", reworded{text, err})
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known // without the words that the runtime puts around a failed read
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fault.New(fault.ErrCorrupt, "%w", reworded{"the data ends here; it may be cut short", err})
	}
	return err
}

func expectation(err error, field *schema.Field) string {
	if e, ok := err.(outOfBound); ok && e.mayEqual {
		return fmt.Sprintf("%s, at most 0x%X", field.Expects, e.bound)
	} else if ok {
		return fmt.Sprintf("%s, below 0x%X", field.Expects, e.bound)
	}
	if field.Expects != "" {
		return field.Expects
	}
	switch e := err.(type) {
	case kaitai.ValidationNotEqualError:
		return show(e.Expected(), field)
	case kaitai.ValidationLessThanError:
		return "at least " + show(e.Min(), field)
	case kaitai.ValidationGreaterThanError:
		return "at most " + show(e.Max(), field)
	}
	return "another value"
}

type reworded struct {
	text  string
	cause error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

func show(value any, field *schema.Field) string {
	switch v := value.(type) {
	case []byte:
		return fmt.Sprintf("% X", v)
	case string:
		return strconv.Quote(v)
	}
	text := fmt.Sprint(value)
	if field.Format == "hex" && text[0] != '-' {
		return fmt.Sprintf("0x%X", value)
	}
	return text
}
