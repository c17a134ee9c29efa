// Package dialogue lists the text of many files, for the command text.
package dialogue

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/content/text/cnvrs"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/job/values"
)

// A Listing is one run over some inputs.
type Listing struct {
	Globs  inputs.Globs
	Filter text.LanguageFilter
	// Printer returns the function that gets the entries of one input.
	Printer func(*runner.Task) func(*text.Table, text.Entry) error
	// Kinds are the tables that the inputs can have. After Survey, they are
	// known by the first call of Printer.
	Kinds text.Kinds

	hasOneInput bool
	// answered is set once a table was found, or a named file's lack of one
	// reported. matched is set once the globs have selected a table.
	answered, matched atomic.Bool
}

// Survey looks at the inputs before any is listed, for output that has one head for all.
func (l *Listing) Survey(ctx context.Context, options decompress.Options, found []inputs.Input) {
	l.hasOneInput = len(found) == 1
	if l.hasOneInput {
		return // List will open it anyway, and a pipe can be read only once
	}
	isSurveyed := map[string]bool{} // one found file speaks for all of its format
	for _, in := range found {
		switch {
		case in.Err != nil || in.WasFound() && isSurveyed[in.Format]:
		case in.Format == decompress.FormatLoose: // most are no sheets
			l.Kinds.Sheet = l.Kinds.Sheet || strings.EqualFold(filepath.Ext(in.Path), cnvrs.Extension)
		case !in.WasFound() && !in.IsOnDisk():
			l.Kinds = text.Kinds{Talk: true, Sheet: true}
		default:
			if file, err := in.OpenFile(ctx, options); err == nil {
				kinds := text.KindsOf(file)
				l.Kinds = text.Kinds{Talk: l.Kinds.Talk || kinds.Talk, Sheet: l.Kinds.Sheet || kinds.Sheet}
				isSurveyed[in.Format] = true
				file.Close()
			}
		}
	}
}

// List is the work on one of the inputs.
func (l *Listing) List(task *runner.Task) error {
	file, err := task.OpenFile()
	if err != nil {
		return err
	}
	defer file.Close()
	holds := text.KindsOf(file)
	switch {
	case holds == text.Kinds{}:
		return l.refuseKind(task, file)
	case file.IsSplitFile() && task.WasFound():
		return nil // its root gives the same members
	case l.hasOneInput:
		l.Kinds = holds
	}
	archive, err := file.ReadTables()
	if err != nil {
		return err
	}
	damage := runner.Damage{Task: task}
	defer damage.Finish(archive, true)
	f := kinds.Open(archive, doc.Options{})
	tables := text.Tables(f)
	if len(tables) == 0 && task.WasFound() {
		return nil
	}
	l.answered.Store(true)
	if len(tables) == 0 {
		task.Warn(fmt.Errorf("%s: %s", task.Path, whereTextIs(holds)))
		return nil
	}
	tables = values.Select(f, tables, l.Globs)
	if len(tables) > 0 {
		l.matched.Store(true)
	}
	err = fault.InFile(l.Filter.Each(task.Context, f, tables, l.Printer(task), damage.Add), task.Path)
	if errors.Is(err, text.ErrNoLanguage) {
		task.Warn(err)
		return nil
	}
	return err
}

// refuseKind is the error for a file that cannot have text, if it was named.
func (l *Listing) refuseKind(task *runner.Task, file *decompress.File) error {
	if task.WasFound() || file.HoldsArchives() {
		return nil
	}
	return fmt.Errorf("%s: is a %s file; only PAC archives, Mass Effect packages and .tlk files have text", task.Path, strings.ToUpper(file.Format))
}

func whereTextIs(kinds text.Kinds) string {
	if kinds.Talk {
		return "has no talk tables; ME1 and LE1 keep them in packages, and the other games in .tlk files"
	}
	return "has no .cnvrs-text members; the games keep them in archives such as text_common_en.pac"
}

// FoundNothing reports whether no input had a table, and that has not been said of any.
func (l *Listing) FoundNothing() bool { return !l.answered.Load() }

// Unselected is an error if there were tables, but the globs or the language ruled out all.
func (l *Listing) Unselected() error {
	if l.answered.Load() && len(l.Globs) > 0 && !l.matched.Load() {
		return fault.WithCommand(fmt.Errorf("no member with text matches %s", &l.Globs), "ls", "lists the members")
	}
	return l.Filter.Err()
}
