package leviathan

import "errors"

var (
	// ErrCorrupt is wrapped by every error about a stream that is damaged, cut
	// short, or not of the decoded size asked for.
	ErrCorrupt = errors.New("corrupt Leviathan stream")

	// ErrUnsupported is wrapped by the error about a stream that was made with
	// another Oodle codec.
	ErrUnsupported = errors.New("unsupported Oodle codec")
)

// corrupt is an ErrCorrupt with its cause. As a string type, it costs nothing
// to return from a hot loop.
type corrupt string

func (c corrupt) Error() string { return ErrCorrupt.Error() + ": " + string(c) }
func (c corrupt) Unwrap() error { return ErrCorrupt }
