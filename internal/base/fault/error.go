package fault

import (
	"fmt"
	"strings"
)

// Error locates a fault. Whatever is not known is empty. Errors are shared between
// goroutines, so the functions here return changed copies. The comment of
// decompress.Error repeats its fields.
type Error struct {
	File   string // the path that was opened, or Options.Name
	Layer  string // the name of a Layer: "file", "root", "plain"...
	Field  string // a field path within the layer, or a block, as in "chunk 3"
	Offset int64  // where Field starts, or -1
	Kind   error  // the one of the four kinds that errors.Is matches; nil for a failed read
	Limit  string // with ErrLimit, the name of the limit to raise
	Err    error  // the cause, which Unwrap returns
}

func (e *Error) Error() string {
	var parts []string
	if e.File != "" {
		parts = append(parts, e.File)
	}
	if e.Layer != "" {
		parts = append(parts, e.Layer)
	}
	switch {
	case e.Field != "" && e.Offset >= 0:
		parts = append(parts, fmt.Sprintf("%s at 0x%X", e.Field, e.Offset))
	case e.Field != "":
		parts = append(parts, e.Field)
	}
	return strings.Join(append(parts, e.Err.Error()), ": ")
}

// Is matches the kind of the fault.
func (e *Error) Is(target error) bool { return target == e.Kind }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }
