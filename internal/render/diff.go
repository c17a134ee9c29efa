package render

import (
	"fmt"
	"io"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/doc"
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
	Where string  `json:"where"`
	Old   *string `json:"old"`
	New   *string `json:"new"`
	Kind  string  `json:"kind"`
	Range []int64 `json:"range,omitempty"`
}

func writeDifference(w io.Writer, f diff.Finding) error {
	_, err := fmt.Fprintf(w, "%-8s %s\n", f.Change, safetext.Line(f.Name))
	return err
}

// FindingJSON writes the line of what diff found, with its details if it went deep.
func FindingJSON(w io.Writer, f diff.Finding, isDeep bool) error {
	record := findingRecord{diffRecord: diffRecord{f.Name, f.Change}, File: f.File, Member: f.NewMember}
	if !isDeep {
		return WriteJSON(w, record.diffRecord)
	}
	if f.Change == diff.Removed {
		record.Member = f.OldMember
	}
	for _, d := range f.Details {
		detail := detailRecord{Where: d.Where(), Old: d.Old, New: d.New, Kind: d.Kind}
		if d.Kind == doc.KindBytes {
			detail.Range = []int64{d.Bytes.Start, d.Bytes.End}
		}
		record.Details = append(record.Details, detail)
	}
	return WriteJSON(w, record)
}

// Findings writes what diff finds, for reading. The files that the second folder
// lacks come last, since they may be all of a game but for what a mod has.
type Findings struct {
	Out io.Writer

	removed []diff.Finding
}

// Add writes a finding, with a line for each detail.
func (p *Findings) Add(f diff.Finding) error {
	if f.Change == diff.Removed && f.IsFile() {
		p.removed = append(p.removed, f)
		return nil
	}
	var out strings.Builder
	_ = writeDifference(&out, f) // a builder cannot fail
	for _, d := range f.Details {
		writeChange(&out, d, false)
	}
	_, err := io.WriteString(p.Out, out.String())
	return err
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
		if err := writeDifference(p.Out, d); err != nil {
			return err
		}
	}
	return nil
}
