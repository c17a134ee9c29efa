package render

import (
	"fmt"
	"io"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/job/diff"
)

type diffRecord struct {
	Name   string `json:"name"`
	Change string `json:"change"`
}

type findingRecord struct {
	diffRecord
	File    string         `json:"file"`
	Member  string         `json:"member"`
	Details []detailRecord `json:"details"`
}

type detailRecord struct {
	Where string     `json:"where"`
	Old   *string    `json:"old"`
	New   *string    `json:"new"`
	Kind  delta.Kind `json:"kind"`
	Range []int64    `json:"range,omitempty"`
}

// Difference writes the line of a member that differs.
func Difference(w io.Writer, d diff.Difference) error {
	_, err := fmt.Fprintf(w, "%-8s %s\n", d.Change, safetext.Line(d.Name))
	return err
}

// DifferenceJSON is Difference as JSON.
func DifferenceJSON(w io.Writer, d diff.Difference) error { return WriteJSON(w, diffRecord(d)) }

// FindingJSON writes the line of what diff --deep found.
func FindingJSON(w io.Writer, f diff.Finding) error {
	record := findingRecord{diffRecord: diffRecord(f.Difference), File: f.File, Member: f.NewMember}
	if f.Change == diff.Removed {
		record.Member = f.OldMember
	}
	for _, d := range f.Details {
		detail := detailRecord{Where: d.Where, Old: d.Old, New: d.New, Kind: d.Kind}
		if d.Kind == delta.Bytes {
			detail.Range = []int64{d.Start, d.End}
		}
		record.Details = append(record.Details, detail)
	}
	return WriteJSON(w, record)
}

// Findings writes what diff --deep finds, for reading. The files that the second folder
// lacks come last, since they may be all of a game but for what a mod has.
type Findings struct {
	Out io.Writer

	removed []diff.Difference
}

// Add writes a finding, with a line for each detail.
func (p *Findings) Add(f diff.Finding) error {
	if f.Change == diff.Removed && f.IsFile() {
		p.removed = append(p.removed, f.Difference)
		return nil
	}
	var out strings.Builder
	_ = Difference(&out, f.Difference) // a builder cannot fail
	for _, d := range f.Details {
		old, new := withoutCommonStart(d.Old, d.New)
		fmt.Fprintf(&out, "  %s: %s -> %s\n", safetext.Line(d.Where), changedValue(old, d.Kind == delta.Text), changedValue(new, d.Kind == delta.Text))
	}
	_, err := io.WriteString(p.Out, out.String())
	return err
}

// withoutCommonStart shortens two long values so that the place where they differ is shown.
func withoutCommonStart(old, new *string) (_, _ *string) {
	const shown, context = 80, 30
	if old == nil || new == nil {
		return old, new
	}
	a, b := []rune(*old), []rune(*new)
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if common < shown {
		return old, new
	}
	restA, restB := "..."+string(a[common-context:]), "..."+string(b[common-context:])
	return &restA, &restB
}

// Finish writes the files that were removed, or their count if they are many.
func (p *Findings) Finish() error {
	const mostShown = 20
	if len(p.removed) > mostShown {
		_, err := fmt.Fprintf(p.Out, "%-8s %s, such as %s; --json lists them, and --mod leaves them out\n",
			diff.Removed, plural.Count(len(p.removed), "file"), safetext.Line(p.removed[0].Name))
		return err
	}
	for _, d := range p.removed {
		if err := Difference(p.Out, d); err != nil {
			return err
		}
	}
	return nil
}
