package render

import (
	"fmt"
	"io"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/verify"
)

type verifyRecord struct {
	File     string          `json:"file"`
	OK       bool            `json:"ok"`
	Members  int             `json:"members"`
	Problems []problemRecord `json:"problems"`
	Caches   []string        `json:"caches,omitempty"`
}

type problemRecord struct {
	Message string   `json:"message"`
	Warning bool     `json:"warning"`
	Members []string `json:"members"`
}

// VerifyJSON writes the line of JSON for a file that was checked.
func VerifyJSON(w io.Writer, r verify.Result) error {
	record := verifyRecord{File: r.File, OK: r.OK(), Members: r.Members, Caches: r.Caches}
	for _, p := range r.Problems {
		record.Problems = append(record.Problems, problemRecord{ErrorText(p.Err), p.Warning, MemberNames(p.Members)})
	}
	return WriteJSON(w, record)
}

// Verify writes the line of a sound file. A bad one has had its faults reported.
func Verify(w io.Writer, r verify.Result) error {
	if !r.OK() {
		return nil
	}
	verdict := "ok"
	if r.HasMembers {
		verdict += ", " + plural.Count(r.Members, "member")
	}
	if len(r.Problems) > 0 {
		verdict += ", " + plural.Count(len(r.Problems), "warning")
	}
	_, err := fmt.Fprintf(w, "%s: %s\n", safetext.Line(r.File), verdict)
	return err
}

// VerifyCount words the count with which the check of a folder ends.
func VerifyCount(c verify.Count) string {
	text := plural.Count(c.Checked, "file")
	if c.Mods > 0 {
		text += " and " + plural.Count(c.Mods, "mod")
	}
	text += " checked"
	joint := " with"
	if c.Splits > 0 {
		text, joint = text+joint+" "+plural.Count(c.Splits, "split file"), " and"
	}
	if c.Caches > 0 {
		text += joint + " " + plural.Count(c.Caches, "texture cache")
	}
	return fmt.Sprintf("%s, %d failed, %d passed over", text, c.Failed, c.PassedOver)
}
