// Package dialogue lists the text of many files, for the commands text and tlk.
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
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

// A Listing is one run over some inputs.
type Listing struct {
	// TalkOnly leaves out all but Mass Effect's talk tables.
	TalkOnly bool
	Globs    inputs.Globs
	Filter   text.LanguageFilter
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
	if l.TalkOnly || l.hasOneInput {
		return // List will open it anyway, and a pipe can be read only once
	}
	isSurveyed := map[string]bool{} // one found file speaks for all of its format
	for _, in := range found {
		switch {
		case in.Err != nil || in.WasFound() && isSurveyed[in.Format]:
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
	kinds := text.KindsOf(file)
	kinds.Sheet = kinds.Sheet && !l.TalkOnly
	switch {
	case kinds == text.Kinds{}:
		return l.refuseKind(task, file)
	case file.IsSplitFile() && task.WasFound():
		return nil // its root gives the same members
	case l.hasOneInput:
		l.Kinds = kinds
	}
	archive, err := file.ReadTables()
	if err != nil {
		return err
	}
	damage := runner.Damage{Task: task}
	defer damage.Finish(archive, true)
	members := text.Members(archive)
	if len(members) == 0 && task.WasFound() {
		return nil
	}
	l.answered.Store(true)
	if len(members) == 0 {
		task.Warn(fmt.Errorf("%s: %s", task.Path, whereTextIs(kinds)))
		return nil
	}
	members = l.selectMembers(task.Path, members)
	if len(members) > 0 {
		l.matched.Store(true)
	}
	err = fault.InFile(l.Filter.Each(task.Context, archive, members, l.Printer(task), damage.Add), task.Path)
	if errors.Is(err, text.ErrNoLanguage) {
		task.Warn(err)
		return nil
	}
	return err
}

// selectMembers takes a .tlk file for a member with the file's name.
func (l *Listing) selectMembers(path string, members []*decompress.Member) []*decompress.Member {
	switch {
	case members[0] != nil:
		return l.Globs.Select(members)
	case len(l.Globs) == 0 || l.Globs.Matcher()(filepath.Base(path)):
		return members
	}
	return nil
}

// refuseKind is the error for a file that cannot have text, if it was named.
func (l *Listing) refuseKind(task *runner.Task, file *decompress.File) error {
	if task.WasFound() || file.HoldsArchives() {
		return nil
	}
	only := "PAC archives, Mass Effect packages and .tlk files have text"
	if l.TalkOnly {
		only = "Mass Effect packages and .tlk files have talk tables"
	}
	return fmt.Errorf("%s: is a %s file; only %s", task.Path, strings.ToUpper(file.Format), only)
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
		return fmt.Errorf("no member with text matches %s; kdump ls lists the members", &l.Globs)
	}
	return l.Filter.Err()
}
