// Package pending holds the changes that a user has made in the viewer and not yet
// saved: as steps that can be undone, on a draft of the file, and on disk.
package pending

import (
	"slices"
	"sync"
	"time"

	"example.com/kdump/internal/content/doc"
)

// A History is the changes to one file. It is replaced, and never changed.
type History struct {
	// Base is the [Stamp] of the bytes that the Steps were made on.
	Base  string
	Steps []*Step
	// IsDownloaded is set if a copy with just these Steps was downloaded.
	IsDownloaded bool
	// Saved are the latest steps that went into the mod at SavedIn. They are only shown.
	Saved   []*Step
	SavedIn string
	// Struct is that of [doc.Options], which the paths of the Steps depend on.
	Struct string
}

// A Step is what the user did at once: an edit, or the many of an import.
type Step struct {
	// ID rises with time. Revision is new whenever the Edits are.
	ID, Revision int64
	Edits        []Edit
	// Anyway is that of the draft while the step is made.
	Anyway bool
	// Import is the name of the file that the edits were read from, if there was one.
	Import string
	// Notes tell what it did beyond its words, such as what a copy took along.
	Notes, Warnings []string
}

// An Edit is a [doc.Edit] that can be stored, with what it did when it was made.
type Edit struct {
	Op doc.Op
	doc.Address
	Value, Type string
	Seed        uint64
	// Content names bytes that the [Journal] keeps: those of a member or a picture or, for a
	// copy, of the file that it is taken from. Origin says where they came from.
	Content string
	Origin  doc.Origin
	// IsFromMember says that the file of a copy is one member, and no archive.
	IsFromMember bool
	// IsNode says that the edit sets the node which Content, a version of its member, has at its path.
	IsNode bool

	Old, New Value
	// Item is the item that the edit added or removed. In a list by position, Shift
	// is how far that moved those after it.
	Item  doc.Path
	Shift int
	// Made are the members that it added, or the new name of its own.
	Made []string
}

// A Value is what a document had at a path.
type Value struct {
	Exists, HasParts bool
	Text             string
}

// With returns the history with other steps.
func (h *History) With(steps []*Step) *History {
	next := *h
	next.Steps, next.IsDownloaded = steps, false
	return &next
}

// SavedTo returns the history once its steps are in a mod.
func (h *History) SavedTo(mod string) *History {
	const mostSaved = 100
	next := h.With(nil)
	if h.SavedIn != mod {
		next.Saved = nil
	}
	saved := slices.Concat(next.Saved, h.Steps)
	next.Saved, next.SavedIn = saved[max(len(saved)-mostSaved, 0):], mod
	return next
}

// Revisions returns, for each member that the steps change, a number that differs whenever its changes do.
func Revisions(steps []*Step) map[string]int64 {
	revisions := map[string]int64{}
	for _, s := range steps {
		for _, e := range s.Edits {
			if e.Op != doc.OpCopy || e.Path != "" {
				revisions[e.Member] = revisions[e.Member]*31 + s.Revision
			}
			for _, name := range e.Made {
				revisions[name] = revisions[name]*31 + s.Revision
			}
		}
	}
	return revisions
}

var clock struct {
	sync.Mutex
	last int64
}

// newID counts microseconds, so that ids also rise from one run to the next, and fit a JavaScript number.
func newID() int64 {
	clock.Lock()
	defer clock.Unlock()
	clock.last = max(clock.last+1, time.Now().UnixMicro())
	return clock.last
}
