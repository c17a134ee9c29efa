// Package fault is the one error type of the readers: what is wrong, of which
// kind, and where.
package fault

import (
	"errors"
	"fmt"
)

// The kinds of fault. Package decompress exports and documents them.
var (
	ErrUnknownFormat = errors.New("unknown format")
	ErrUnsupported   = errors.New("unsupported variant")
	ErrCorrupt       = errors.New("corrupt file")
	ErrLimit         = errors.New("over a limit")
)

// ErrFailedDownload is matched, beside ErrUnknownFormat, by what is left where a
// file should be: nothing, zeros, or a Git LFS pointer.
var ErrFailedDownload = errors.New("failed download")

// ErrBadReference is matched, beside ErrCorrupt, by a reference to an object that is not there.
var ErrBadReference = errors.New("bad reference")

// ErrForeign is matched, beside ErrCorrupt, by bytes that have a format's magic and nothing else of it.
var ErrForeign = errors.New("of another format")

// BadReference is Corrupt for such a reference. All around it can still be read.
func BadReference(format string, args ...any) error {
	return Corrupt("%w", Mark(fmt.Sprintf(format, args...), ErrBadReference))
}

// Mark returns an error with the given text that matches sentinel.
func Mark(text string, sentinel error) error { return marked{text, sentinel} }

type marked struct {
	text     string
	sentinel error
}

func (m marked) Error() string { return m.text }
func (m marked) Unwrap() error { return m.sentinel }

// New returns a fault of the given kind that is not yet located.
func New(kind error, format string, args ...any) error {
	return &Error{Offset: -1, Kind: kind, Err: fmt.Errorf(format, args...)}
}

// Corrupt reports bytes that break the format's rules.
func Corrupt(format string, args ...any) error { return New(ErrCorrupt, format, args...) }

// Unsupported reports a sound file of a variant that cannot be read.
func Unsupported(format string, args ...any) error { return New(ErrUnsupported, format, args...) }

// OverLimit reports that the file asks for more than the named limit allows.
// The format says what it asks for.
func OverLimit(name string, limit int64, format string, args ...any) error {
	cause := fmt.Errorf("%s, over the %s limit of %d", fmt.Sprintf(format, args...), name, limit)
	return &Error{Offset: -1, Kind: ErrLimit, Limit: name, Err: cause}
}

// From returns err as an Error that the caller may change.
func From(err error) *Error {
	if e, ok := err.(*Error); ok {
		copied := *e
		return &copied
	}
	return &Error{Offset: -1, Err: err}
}

// At puts field in front of the path that err has so far. The offset, which
// may be -1, is used if err has none. An error that already names its layer
// came from beneath the parser, and stays as it is; so does nil.
func At(err error, field string, offset int64) error {
	if err == nil {
		return nil
	}
	e := From(err)
	if e.Layer != "" {
		return err
	}
	if e.Field != "" && field != "" {
		field += "."
	}
	e.Field = field + e.Field
	if e.Offset < 0 {
		e.Offset = offset
	}
	return e
}

// InLayer names the layer of err, unless it has one or is nil.
func InLayer(err error, layer string) error {
	if err == nil {
		return nil
	}
	e := From(err)
	if e.Layer == "" {
		e.Layer = layer
	}
	return e
}

// InMember puts the name of a member before any layer of err, unless err is nil.
func InMember(err error, member string) error {
	if err == nil {
		return nil
	}
	e := From(err)
	if e.Layer != "" {
		member += ": " + e.Layer
	}
	e.Layer = member
	return e
}

// InFile names the file of err, unless it has one or is nil.
func InFile(err error, file string) error {
	if err == nil {
		return nil
	}
	e := From(err)
	if e.File == "" {
		e.File = file
	}
	return e
}
