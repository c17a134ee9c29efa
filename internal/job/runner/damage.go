package runner

import (
	"errors"
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
)

// shownFaults keeps one bad block, which may hold thousands of members, from filling the screen.
const shownFaults = 20

// Damage reports the faults of an archive's members as a task meets them.
type Damage struct {
	Task   *Task
	faults int
}

// Add reports err, unless it is nil or many have been reported.
func (d *Damage) Add(err error) {
	if err == nil {
		return
	}
	d.faults++
	if d.faults <= shownFaults {
		d.Task.Fail(fault.InFile(err, d.Task.Path))
	}
}

// Finish adds the damage to the archive's tables. That is an error if all members
// were asked for, since it may hide some, and otherwise a warning.
func (d *Damage) Finish(archive *decompress.Archive, wholeFile bool) {
	if d.faults > shownFaults {
		d.Task.Fail(fmt.Errorf("%s: %s not shown", d.Task.Path, plural.Count(d.faults-shownFaults, "more fault")))
	}
	switch problems := archive.Problems(); {
	case wholeFile:
		d.Task.Summarize(problems)
	case d.faults == 0 && problems.Err() != nil:
		d.Task.Warn(problems.Err())
	}
}

// EndsFile reports whether an error is about a limit that all of a file's members
// share, so that those after it would only fail too.
func EndsFile(err error) bool {
	e, ok := errors.AsType[*fault.Error](err)
	return ok && e.Limit == "shared"
}
