package fault

import "errors"

// A WayOut is what a user can do about an error. It is data and no part of the
// message, so that the command can word it as a flag and the viewer as a button.
type WayOut struct {
	// Option is one of the run, as in "anyway" or "game DIR", and Command another job, as in "extract".
	Option, Command string
	// Does goes on from the option or the command, as in "makes the change".
	Does string
}

// Anyway is the way out of a change that would probably lose or break something.
var Anyway = WayOut{Option: "anyway", Does: "makes the change"}

// With returns err with one more way out, or nil for nil.
func With(err error, way WayOut) error {
	if err == nil {
		return nil
	}
	e := From(err)
	e.Err = withWayOut{e.Err, way}
	return e
}

// WithOption is With for an option of the run.
func WithOption(err error, option, does string) error {
	return With(err, WayOut{Option: option, Does: does})
}

// WithCommand is With for another job.
func WithCommand(err error, command, does string) error {
	return With(err, WayOut{Command: command, Does: does})
}

// WaysOut returns those of err, in the order in which they were added.
func WaysOut(err error) []WayOut {
	if w, ok := errors.AsType[withWayOut](err); ok {
		return append(WaysOut(w.error), w.way)
	}
	return nil
}

type withWayOut struct {
	error
	way WayOut
}

func (w withWayOut) Unwrap() error { return w.error }
