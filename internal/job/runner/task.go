package runner

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/inputs"
)

// A Task is the work on one input. Only Advance is safe for concurrent use.
type Task struct {
	inputs.Input
	Index   int // among the inputs
	Context context.Context
	Options decompress.Options
	// Out is for results. An error from it only means "stop".
	Out *bufio.Writer

	runner  *Runner
	steps   chan func()
	isAlone bool
	failed  bool
	counted atomic.Int64 // what it has told Progress so far
}

func (t *Task) run(work func(*Task) error) {
	defer close(t.steps)
	defer func() {
		if r := recover(); r != nil {
			t.Fail(fmt.Errorf("%s: a bug in kdump: %v", t.Path, r))
		}
	}()
	t.Out = bufio.NewWriterSize(results{t}, 32<<10)
	if t.runner.Progress != nil {
		t.Options.Progress = t.Advance
		defer t.Advance(1, 1)
	}
	err := t.Err
	if err == nil {
		err = work(t)
	}
	if err != nil {
		t.Fail(err)
	}
	t.Out.Flush()
}

// Open reads the tables of the task's file.
func (t *Task) Open() (*decompress.Archive, error) { return t.Input.Open(t.Context, t.Options) }

// OpenFile tells the format of the task's file, and reads no further.
func (t *Task) OpenFile() (*decompress.File, error) { return t.Input.OpenFile(t.Context, t.Options) }

// Advance says how far the task is. Reading an archive in bulk does so by itself.
func (t *Task) Advance(done, total int64) {
	if t.runner.Progress != nil {
		share := int64(float64(t.Size) * float64(done) / float64(max(total, 1)))
		t.runner.Progress(share - t.counted.Swap(share))
	}
}

// Then has step run on the goroutine that called Each, after all that this task
// and those before it have given. So steps may share state without a lock. It
// waits while the task has too much output ready, which bounds the memory.
func (t *Task) Then(step func()) {
	t.Out.Flush()
	t.steps <- step
}

type results struct{ task *Task }

func (r results) Write(p []byte) (int, error) {
	if err := r.task.Context.Err(); err != nil {
		return 0, err
	}
	if w := r.task.runner.Results; w != nil {
		kept := bytes.Clone(p)
		r.task.steps <- func() { w.Write(kept) }
	}
	return len(p), nil
}

// Report passes on every problem. An interruption fails the task, but is not
// reported, since each task would tell of it again.
func (t *Task) Report(problems decompress.Report) {
	for _, p := range problems {
		t.failed = t.failed || !p.Warning
		if t.runner.Report != nil && !errors.Is(p.Err, context.Canceled) {
			t.Then(func() { t.runner.Report(p) })
		}
	}
}

// Fail reports a fault.
func (t *Task) Fail(err error) { t.Report(decompress.Report{{Err: err}}) }

// Warn reports what does not fail the task.
func (t *Task) Warn(err error) { t.Report(decompress.Report{{Err: err, Warning: true}}) }

// Summarize reports the warnings, and all the damage as one fault.
func (t *Task) Summarize(problems decompress.Report) {
	faults := 0
	for _, p := range problems {
		if p.Warning {
			t.Warn(p.Err)
		} else {
			faults++
		}
	}
	if faults == 1 {
		t.Fail(problems.Err())
	} else if faults > 1 {
		t.Fail(fault.WithCommand(problems.Err(), "verify", fmt.Sprintf("lists all %d faults", faults)))
	}
}
