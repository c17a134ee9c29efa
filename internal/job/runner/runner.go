// Package runner works on many files side by side, and gives their results and
// problems in the order of the files.
package runner

import (
	"context"
	"io"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
)

const (
	// maxOpenFiles bounds the memory that files in work take, however many cores there are.
	maxOpenFiles = 6
	// maxWaiting is how many tasks may have started behind the one whose turn it is.
	maxWaiting = 4 * maxOpenFiles
	// maxSteps is how much output a task may have ready before it waits for its turn.
	maxSteps = 8
)

// A Runner says where the output of tasks goes. Results and Report are used
// only from the goroutine that calls Each. Any field may be left empty.
type Runner struct {
	// Options open the inputs. Their Workers is also how many files are worked on at once.
	Options decompress.Options
	// Results gets what tasks write to Out. To stop them when it fails, it cancels the context.
	Results io.Writer
	// Report gets each fault and warning.
	Report func(decompress.Problem)
	// Progress is told of each further number of bytes done, out of
	// [inputs.TotalSize]. It is called from several goroutines.
	Progress func(bytes int64)
}

// Each runs work on every input, and reports the error that it returns. One bad
// file does not stop the rest. It returns how many inputs ended without a fault.
func (r Runner) Each(ctx context.Context, found []inputs.Input, work func(*Task) error) (succeeded int) {
	started := make(chan *Task, maxWaiting)
	go func() {
		defer close(started)
		slots := make(chan struct{}, min(r.workers(), maxOpenFiles))
		for i, in := range found {
			slots <- struct{}{}
			if ctx.Err() != nil {
				return
			}
			t := &Task{Input: in, Index: i, Context: ctx, Options: r.Options, runner: &r, isAlone: len(found) == 1, steps: make(chan func(), maxSteps)}
			started <- t
			go func() {
				t.run(work)
				<-slots
			}()
		}
	}()
	for t := range started {
		for step := range t.steps {
			step()
		}
		if !t.failed {
			succeeded++
		}
	}
	return succeeded
}
