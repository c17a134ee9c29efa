package runner

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
)

func (r Runner) workers() int { return cmp.Or(r.Options.Workers, runtime.GOMAXPROCS(0)) }

// HasIdleCore reports whether [Task.Split] would gain anything.
func (t *Task) HasIdleCore() bool { return t.isAlone && t.runner.workers() > 1 }

// Split does a task's work in count pieces, some of them at once. Each is a task whose
// Index is its number. Their results become t's and their problems go to report, in
// order and on t's goroutine. It ends at the first error, and drops what later pieces gave.
func (t *Task) Split(count, atOnce int, report func(decompress.Problem), work func(piece *Task) error) error {
	ctx, stop := context.WithCancelCause(t.Context)
	defer stop(nil)
	pieces := Runner{Options: t.Options, Results: relay{ctx, t}, Report: func(p decompress.Problem) {
		if ctx.Err() == nil {
			report(p)
		}
	}}
	pieces.Options.Workers = atOnce
	pieces.Each(ctx, slices.Repeat([]inputs.Input{t.Input}, count), func(piece *Task) error {
		if err := work(piece); err != nil {
			piece.Then(func() { stop(err) })
		}
		return nil
	})
	if t.Context.Err() != nil {
		return t.Context.Err()
	}
	return context.Cause(ctx)
}

// A relay passes the results of pieces on to their task, until the pieces are stopped.
type relay struct {
	ctx  context.Context
	task *Task
}

func (r relay) Write(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.task.Out.Write(p)
}
