package render

import (
	"fmt"
	"io"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/extract"
)

type extractRecord struct {
	File     string   `json:"file"`
	Folder   string   `json:"folder"`
	Written  int64    `json:"written"`
	Failed   int64    `json:"failed"`
	Size     int64    `json:"size"`
	Parents  []string `json:"parents,omitempty"`
	StandIns []string `json:"stand_ins,omitempty"`
}

// ExtractJSON writes the line of JSON for an archive that was extracted.
func ExtractJSON(w io.Writer, r extract.Result) error {
	return WriteJSON(w, extractRecord{r.File, r.Folder, r.Written, r.Failed, r.Bytes, r.Parents, MemberNames(r.StandIns)})
}

// Extract says in a line how much of an archive went where.
func Extract(w io.Writer, r extract.Result) error {
	written := plural.Count(r.Written+r.Failed, "member")
	if r.Failed > 0 {
		written = fmt.Sprint(r.Written, " of ", written)
	}
	_, err := fmt.Fprintf(w, "%s: %s (%s) written to %s\n", safetext.Line(r.File), written, plural.Count(r.Bytes, "byte"), safetext.Line(r.Folder))
	return err
}
