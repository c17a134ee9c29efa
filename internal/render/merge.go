package render

import (
	"fmt"
	"io"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/merge"
)

type mergeRecord struct {
	File    string           `json:"file"`
	Changed int              `json:"changed"`
	From    []string         `json:"from"`
	Files   []string         `json:"files"`
	Settled []conflictRecord `json:"settled"`
	// These tell which mod's copy the game loads without the merge.
	Loaded     string   `json:"loaded,omitempty"`
	Overridden []string `json:"overridden,omitempty"`
	Conflicts  int      `json:"conflicts,omitzero"`
}

type conflictRecord struct {
	Name  string   `json:"name"`
	Where string   `json:"where"`
	Mods  []string `json:"mods"`
	Kept  string   `json:"kept,omitempty"`
	Why   string   `json:"why,omitempty"`
}

func recordOfConflict(c merge.Conflict) conflictRecord {
	return conflictRecord{c.Name, c.Where, c.Mods, c.Kept, whyText(c)}
}

func whyText(c merge.Conflict) string {
	if c.WayOut.Option == "" {
		return c.Why
	}
	return c.Why + ", so --" + c.WayOut.Option + " " + c.WayOut.Does
}

// MergedJSON writes the line of a file that merge wrote.
func MergedJSON(w io.Writer, r merge.Result) error {
	record := mergeRecord{File: r.Output, Changed: r.Members, From: r.Mods, Files: r.Files, Loaded: r.Loaded, Overridden: r.Overridden, Conflicts: r.Conflicts}
	for _, c := range r.Settled {
		record.Settled = append(record.Settled, recordOfConflict(c))
	}
	return WriteJSON(w, record)
}

// Merged is MergedJSON for reading.
func Merged(w io.Writer, r merge.Result) error {
	_, err := fmt.Fprintln(w, safetext.Line(r.Output+": "+whatChanged(r)))
	return err
}

// WouldMerge is Merged for a dry run. It also tells who overrides whom.
func WouldMerge(w io.Writer, r merge.Result) error {
	text := r.Output + ": " + whatChanged(r)
	if r.Loaded != "" {
		text += "; " + r.Loaded + " overrides " + listOf(r.Overridden)
	}
	if r.Conflicts > 0 {
		text += "; " + plural.Count(r.Conflicts, "conflict")
	}
	_, err := fmt.Fprintln(w, safetext.Line(text))
	return err
}

func whatChanged(r merge.Result) string {
	what := "nothing changed"
	switch {
	case r.IsNew && len(r.Mods) > 0:
		what = "added by " + listOf(r.Mods)
	case r.Members > 0 && r.HasMembers:
		what = plural.Count(r.Members, "member") + " changed by " + listOf(r.Mods)
	case len(r.Mods) > 0:
		what = "changed by " + listOf(r.Mods)
	}
	return what
}

// ConflictJSON writes the line of a conflict that nothing settles.
func ConflictJSON(w io.Writer, c merge.Conflict) error {
	return WriteJSON(w, recordOfConflict(c))
}

// Conflict is ConflictJSON for reading.
func Conflict(w io.Writer, c merge.Conflict) error {
	_, err := fmt.Fprintln(w, "conflict", safetext.Line(conflictText(c)))
	return err
}

// Settled returns the warning for a conflict that --prefer has decided.
func Settled(c merge.Conflict) error {
	return fmt.Errorf("%s; kept that of %s", safetext.Line(conflictText(c)), c.Kept)
}

func conflictText(c merge.Conflict) string {
	text := fmt.Sprintf("%s: %s: changed by %s", c.Name, c.Where, listOf(c.Mods))
	if c.Why != "" {
		text += " (" + whyText(c) + ")"
	}
	return text
}

func listOf(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
