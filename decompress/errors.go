package decompress

import (
	"slices"

	"example.com/kdump/internal/base/fault"
)

// The kinds of error, for errors.Is.
var (
	// ErrUnknownFormat is for a file that is of none of the formats.
	ErrUnknownFormat = fault.ErrUnknownFormat
	// ErrUnsupported is for a sound file, or part of one, that cannot be read:
	// a console package, an unknown codec, a member whose split is not at hand.
	ErrUnsupported = fault.ErrUnsupported
	// ErrCorrupt is for a file that is damaged or cut short.
	ErrCorrupt = fault.ErrCorrupt
	// ErrLimit is for a file that asks for more than the [Limits] allow.
	ErrLimit = fault.ErrLimit
)

// Error says what is wrong with a file, and where. What is not known is empty.
//
//	type Error struct {
//		File   string // the path that was opened, or Options.Name
//		Layer  string // the name of a Layer: "file", "root", "plain"...
//		Field  string // a field path within the layer, or a block, as in "chunk 3"
//		Offset int64  // where Field starts, or -1
//		Kind   error  // the one of the four kinds that errors.Is matches; nil for a failed read
//		Limit  string // with ErrLimit, the name of the limit to raise
//		Err    error  // the cause, which Unwrap returns
//	}
type Error = fault.Error

// A Problem is one fault, with the members that it affects.
type Problem struct {
	Err     error
	Members []*Member
	// Warning marks an oddity that does not keep anything from being read.
	Warning bool
}

// A Report lists the problems that a piece of work met, in a fixed order.
type Report []Problem

// Err returns the first problem that is not a warning, or nil.
func (r Report) Err() error {
	for _, p := range r {
		if !p.Warning {
			return p.Err
		}
	}
	return nil
}

// findings builds a Report in which each cause stands once.
type findings struct {
	file   string
	report Report
	byText map[string]int
}

func (f *findings) fail(err error, members ...*Member) { f.add(Problem{err, members, false}) }
func (f *findings) warn(err error, members ...*Member) { f.add(Problem{err, members, true}) }

func (f *findings) add(p Problem) {
	if p.Err == nil {
		return
	}
	p.Err = fault.InFile(p.Err, f.file)
	text := p.Err.Error()
	i, seen := f.byText[text]
	if !seen {
		if f.byText == nil {
			f.byText = map[string]int{}
		}
		i, f.byText[text] = len(f.report), len(f.report)
		f.report = append(f.report, Problem{Err: p.Err, Warning: p.Warning})
	}
	f.report[i].Warning = f.report[i].Warning && p.Warning
	f.report[i].Members = append(f.report[i].Members, p.Members...)
}

// leadWith makes a read that failed, if one did, the report's first error, since the
// others may only follow from it. Nothing can be added afterwards.
func (f *findings) leadWith(failedRead error) {
	if failedRead == nil {
		return
	}
	isRead := func(p Problem) bool { return !p.Warning && fault.IsFailedRead(p.Err) }
	if !slices.ContainsFunc(f.report, isRead) {
		f.fail(failedRead)
	}
	i := slices.IndexFunc(f.report, isRead)
	f.report, f.byText = slices.Concat(f.report[i:i+1], f.report[:i], f.report[i+1:]), nil
}

// faultAt is a corrupt field of a layer, whose offset is not at hand.
func faultAt(layer, field, format string, args ...any) error {
	return within(layer, field, fault.Corrupt(format, args...))
}

// within locates an error of the value at a field path of a layer.
func within(layer, field string, err error) error {
	return fault.InLayer(fault.At(err, field, -1), layer)
}
