// Package values lists the documents of many files, for the command props.
package values

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

// A Listing is one run over some inputs.
type Listing struct {
	kinds.Opener
	// Member, unless it is empty, names the only one that is listed. Otherwise the Globs select.
	Member string
	Globs  inputs.Globs
	// Shows tells which of a part's kinds are opened.
	Shows func(*doc.Kind) bool
	// OnlyProperties opens no more of an export than those. OnlyOne refuses a file with several parts to show.
	OnlyProperties, OnlyOne bool
	// Print is given each document, and any damage that has cut it short.
	Print func(task *runner.Task, d *doc.Document, damage error) error

	hasPrinted atomic.Bool
}

// FoundNothing reports whether no input had a document to show.
func (l *Listing) FoundNothing() bool { return !l.hasPrinted.Load() }

// List is the work on one of the inputs.
func (l *Listing) List(task *runner.Task) error {
	file, err := task.OpenFile()
	if err != nil {
		return err
	}
	defer file.Close()
	if file.IsSplitFile() && task.WasFound() || file.HoldsArchives() && l.Member == "" {
		return nil // its root gives the same members, or what it holds are inputs too
	}
	archive, err := file.ReadTables()
	if err != nil {
		return err
	}
	f, damage := l.Open(archive, task.Warn), runner.Damage{Task: task}
	parts, err := l.selected(f)
	if err != nil {
		return err
	}
	if l.OnlyOne && len(parts) > 1 {
		return fmt.Errorf("%s: has %d members that fit, such as %s, and this format holds one; name it", task.Path, len(parts), parts[0].Name())
	}
	defer damage.Finish(archive, l.Member == "")
	each := eachSideBySide
	if l.OnlyProperties { // too little work to pay for a second reader's caches
		each = eachInTurn
	}
	err = each(task, f, parts, damage.Add, func(task *runner.Task, p doc.Part, unreadable error, damaged func(error)) error {
		d, err := p.OpenAs(task.Context, l.shown(p))
		if unreadable != nil {
			d, err = &doc.Document{Part: p}, unreadable
		}
		if runner.EndsFile(err) {
			return err
		}
		defer damaged(err)
		l.hasPrinted.Store(true)
		return l.Print(task, d, err)
	})
	return fault.InFile(err, task.Path)
}

func (l *Listing) shown(p doc.Part) []*doc.Kind {
	return slices.DeleteFunc(p.Kinds(), func(k *doc.Kind) bool {
		return !l.Shows(k) || l.OnlyProperties && p.IsExport() && k.Region != doc.Properties
	})
}

// selected returns the parts that were asked for and have something to show.
func (l *Listing) selected(f *doc.File) ([]doc.Part, error) {
	if l.Member == "" {
		return slices.DeleteFunc(Select(f, f.Parts(), l.Globs), func(p doc.Part) bool {
			return !(l.OnlyProperties && p.IsExport()) && !slices.ContainsFunc(p.Kinds(), l.Shows) // every export has properties
		}), nil
	}
	p, err := f.FindPart(l.Member)
	if damage := f.Original.Problems().Err(); err != nil && damage != nil {
		return nil, fmt.Errorf("%w; the rest has no member %q", damage, l.Member)
	}
	if err != nil {
		return nil, fault.WithCommand(err, "ls", "lists the members")
	}
	if len(l.shown(p)) == 0 {
		return nil, fault.WithCommand(p.Locate(errors.New("has no values that kdump can show in this format")), "cat", "gives its bytes")
	}
	return []doc.Part{p}, nil
}

// Select returns those of a file's parts that globs match. A file without members goes by its own name.
func Select(f *doc.File, parts []doc.Part, globs inputs.Globs) []doc.Part {
	if len(globs) == 0 || len(parts) == 0 {
		return parts
	}
	if !f.Original.HasMembers() {
		return slices.DeleteFunc(parts, func(doc.Part) bool { return !globs.Matcher()(filepath.Base(f.Path())) })
	}
	members := make([]*decompress.Member, len(parts))
	for i, p := range parts {
		members[i] = p.Member
	}
	parts = parts[:0]
	for _, m := range globs.Select(members) {
		parts = append(parts, f.Part(m))
	}
	return parts
}
