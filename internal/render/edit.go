package render

import (
	"fmt"
	"io"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/edit"
)

type editRecord struct {
	File    string         `json:"file"`
	Changed int            `json:"changed"`
	Input   string         `json:"input"`
	Size    int64          `json:"size"`
	Files   []string       `json:"files"`
	Changes []changeRecord `json:"changes"`
	Notes   []string       `json:"notes,omitempty"`
}

type changeRecord struct {
	Member string  `json:"member"`
	Where  string  `json:"where"`
	Old    *string `json:"old"`
	New    *string `json:"new"`
}

// EditJSON writes the line of a file that edit wrote.
func EditJSON(w io.Writer, r edit.Result) error {
	record := editRecord{File: r.Output, Changed: r.Members, Input: r.Input, Size: r.Size, Files: r.Files, Notes: r.Notes}
	for _, c := range r.Changes {
		record.Changes = append(record.Changes, changeRecord{c.Member, c.Where(), c.Old, c.New})
	}
	return WriteJSON(w, record)
}

// Edit writes a line for a file that edit wrote, and one for each of its first changes.
func Edit(w io.Writer, r edit.Result) error {
	const mostShown = 20
	var out strings.Builder
	what := plural.Count(r.Members, "member") + " changed"
	switch {
	case r.Members == 0:
		what = "nothing changed"
	case len(r.Changes) > 0 && r.Changes[0].Member == "":
		what = plural.Count(len(r.Changes), "value") + " changed"
	}
	fmt.Fprintf(&out, "%s: %s, %s\n", safetext.Line(r.Output), what, plural.Count(r.Size, "byte"))
	for _, c := range r.Changes[:min(len(r.Changes), mostShown)] {
		writeChange(&out, c, true)
	}
	if hidden := len(r.Changes) - mostShown; hidden > 0 {
		fmt.Fprintf(&out, "  and %d more, which --json lists\n", hidden)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&out, "  %s\n", safetext.Line(note))
	}
	for _, path := range r.Files[1+len(r.SplitFiles):] {
		fmt.Fprintf(&out, "%s: entry updated\n", safetext.Line(path))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// EditSummary is the last line of the edit of a folder.
func EditSummary(output string, s edit.Summary) string {
	line := fmt.Sprintf("%s: %s written, %d unchanged", safetext.Line(output), plural.Count(s.Written, "file"), s.Unchanged)
	if s.Failed > 0 {
		line += fmt.Sprintf(", %d failed", s.Failed)
	}
	return line + "\n"
}
