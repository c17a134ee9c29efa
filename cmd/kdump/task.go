package main

import (
	"fmt"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/render"
)

// findInputs returns the files that PATH arguments stand for, and warns of those passed over.
func (a *app) findInputs(arguments []string) (found []inputs.Input, many bool) {
	result := a.search(inputs.Search{}, arguments)
	return result.Inputs, result.Many
}

// findContent is findInputs for a command that reads inside packages and talk
// tables, which it also finds within an SFAR.
func (a *app) findContent(arguments []string) (found []inputs.Input, many bool) {
	result := a.search(inputs.Search{Inside: true}, arguments)
	return result.Inputs, result.Many
}

func (a *app) search(search inputs.Search, arguments []string) inputs.Found {
	search.Options = a.options()
	found := search.Find(a.ctx, arguments)
	for _, warning := range found.Warnings {
		a.warn(warning)
	}
	if len(found.Inputs) == 0 && a.ctx.Err() == nil {
		a.warn(fmt.Errorf("%s: no file of a known format", arguments[0]))
	}
	return found
}

// named returns the input of a FILE argument, which is neither walked nor expanded.
func named(path string) []inputs.Input { return []inputs.Input{inputs.Named(path)} }

// runner returns one that reports to the console. If verb is not empty, it
// labels a progress bar over the inputs, which finish takes away.
func (a *app) runner(found []inputs.Input, verb string) (r runner.Runner, finish func()) {
	r = runner.Runner{Options: a.options(), Results: a.console, Report: a.report}
	if verb == "" {
		return r, func() {}
	}
	bar, finish := a.showProgress(verb, inputs.TotalSize(found))
	if bar != nil {
		r.Progress = bar.add
	}
	return r, finish
}

// each runs work on every input, and reports the error that it returns.
func (a *app) each(found []inputs.Input, verb string, work func(*task) error) {
	r, finish := a.runner(found, verb)
	defer finish()
	a.succeeded += r.Each(a.ctx, found, func(t *runner.Task) error {
		return work(&task{t})
	})
}

// A task is a runner's task, with what commands add to it.
type task struct{ *runner.Task }

// printf writes results. Text from a file must have been through safetext.
func (t *task) printf(format string, args ...any) { fmt.Fprintf(t.Out, format, args...) }

func (t *task) printJSON(value any) error { return render.WriteJSON(t.Out, value) }

// holdsMembers says so if the file is of a kind that has none.
func (t *task) holdsMembers(archive *decompress.Archive) error {
	if archive.IsLoose() {
		return fmt.Errorf("%s: a loose member has no members of its own; kdump props shows its values", t.Path)
	}
	if !archive.HasMembers() {
		return fmt.Errorf("%s: a talk table has no members; kdump text prints its strings", t.Path)
	}
	return nil
}

// unlessFound drops a complaint about the kind of a file that was only found in a folder.
func (t *task) unlessFound(err error) error {
	if t.WasFound() {
		return nil
	}
	return err
}
