package fault

import (
	"errors"
	"io"
)

// FailedRead marks an error of the reader beneath a file, which says nothing of
// the file's content.
func FailedRead(cause error) error { return &failedRead{cause} }

// IsFailedRead reports whether err came from FailedRead.
func IsFailedRead(err error) bool {
	_, ok := errors.AsType[*failedRead](err)
	return ok
}

// failedRead matches all that its cause does but io.EOF, which a dropped
// connection may wrap, and which parsers take for a file that is cut short.
type failedRead struct{ cause error }

func (e *failedRead) Error() string        { return e.cause.Error() }
func (e *failedRead) Is(target error) bool { return target != io.EOF && errors.Is(e.cause, target) }
func (e *failedRead) As(target any) bool   { return errors.As(e.cause, target) }
