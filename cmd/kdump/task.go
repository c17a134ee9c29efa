package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/render"
)

// maxOpenFiles bounds the memory that files in work take, however many cores there are.
const maxOpenFiles = 6

// A task is the work on one input. Tasks run side by side, and their output
// comes out in the order of the inputs.
type task struct {
	inputs.Input
	index int // among the inputs
	ctx   context.Context
	// out is for results. Its errors are reported for it, and only mean "stop".
	out     *bufio.Writer
	options decompress.Options

	output  chan output
	bar     *progress
	counted atomic.Int64 // what this task has added to bar
}

// output is results, or a message for stderr.
type output struct {
	results []byte
	message string
	status  int
}

// each runs work on every input and reports the error that it returns. If verb
// is not empty, it labels a progress bar.
func (a *app) each(found []inputs.Input, verb string, work func(*task) error) {
	var bar *progress
	if verb != "" {
		var total int64
		for _, info := range inputs.Files(found) {
			total += info.Size()
		}
		var finish func()
		bar, finish = a.showProgress(verb, total)
		defer finish()
	}
	started := make(chan *task, 4*maxOpenFiles)
	go func() {
		defer close(started)
		slots := make(chan struct{}, min(a.jobs, maxOpenFiles))
		for i, in := range found {
			if slots <- struct{}{}; a.ctx.Err() != nil {
				return
			}
			t := &task{Input: in, index: i, ctx: a.ctx, options: a.options(), output: make(chan output, 8), bar: bar}
			started <- t
			go func() {
				t.run(work)
				<-slots
			}()
		}
	}()
	for t := range started {
		failed := false
		for o := range t.output {
			failed = failed || o.status != exitOK
			if o.results != nil {
				a.Write(o.results)
			} else {
				a.message(o.message, o.status)
			}
		}
		if !failed {
			a.succeeded.Add(1)
		}
	}
}

// findInputs is inputs.Find, with a word for folders that hold nothing to work on.
func (a *app) findInputs(arguments []string) (found []inputs.Input, many bool) {
	if found, many = inputs.Find(arguments); len(found) == 0 {
		a.warn(fmt.Errorf("%s: no file of a known format", arguments[0]))
	}
	return found, many
}

// named returns the input of a FILE argument, which is neither walked nor expanded.
func named(path string) []inputs.Input { return []inputs.Input{{Path: path}} }

func (t *task) run(work func(*task) error) {
	defer close(t.output)
	defer func() {
		if r := recover(); r != nil {
			t.fail(fmt.Errorf("%s: a bug in kdump: %v", t.Path, r))
		}
	}()
	t.out = bufio.NewWriterSize(taskResults{t}, 32<<10)
	if t.bar != nil && t.Info != nil {
		t.options.Progress = t.advance
		defer t.advance(1, 1)
	}
	err := t.Err
	if err == nil {
		err = work(t)
	}
	if err != nil {
		t.fail(err)
	}
	t.out.Flush()
}

// advance counts the task's share of the bar by the size of its file.
func (t *task) advance(done, total int64) {
	share := int64(float64(t.Info.Size()) * float64(done) / float64(max(total, 1)))
	t.bar.add(share - t.counted.Swap(share))
}

type taskResults struct{ *task }

func (t taskResults) Write(p []byte) (int, error) {
	if err := t.ctx.Err(); err != nil || len(p) == 0 {
		return 0, err
	}
	t.output <- output{results: bytes.Clone(p)}
	return len(p), nil
}

func (t *task) message(text string, status int) {
	if text != "" {
		t.out.Flush()
		t.output <- output{message: text, status: status}
	}
}

func (t *task) fail(err error) { t.message(errorLine(err), exitFailed) }
func (t *task) warn(err error) { t.message(warningLine(err), exitOK) }

// printf writes results. Text from a file must have been through safetext.
func (t *task) printf(format string, args ...any) { fmt.Fprintf(t.out, format, args...) }

func (t *task) printJSON(value any) error { return render.WriteJSON(t.out, value) }

// open opens the task's file, even if it is damaged. See summarize.
func (t *task) open() (*decompress.Archive, error) { return t.options.Open(t.Path) }

// holdsMembers says so if the file is of the one format that has none.
func (t *task) holdsMembers(archive *decompress.Archive) error {
	if archive.Format == "tlk" {
		return fmt.Errorf("%s: a talk table has no members; kdump tlk prints its strings", t.Path)
	}
	return nil
}

// unlessFound drops a complaint about the kind of a file that was only found in a folder.
func (t *task) unlessFound(err error) error {
	if t.Format != "" {
		return nil
	}
	return err
}

// report prints every problem, with the members that it affects.
func (t *task) report(problems decompress.Report) {
	for _, p := range problems {
		status := exitFailed
		if p.Warning {
			status = exitOK
		}
		t.message(problemText(p), status)
	}
}

// summarize prints the warnings, and one line for all the damage.
func (t *task) summarize(problems decompress.Report) {
	faults := 0
	for _, p := range problems {
		if p.Warning {
			t.warn(p.Err)
		} else {
			faults++
		}
	}
	if faults == 1 {
		t.fail(problems.Err())
	} else if faults > 1 {
		t.fail(fmt.Errorf("%w (kdump verify lists all %d faults)", problems.Err(), faults))
	}
}
