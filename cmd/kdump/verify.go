package main

import (
	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/render"
)

type verifyRecord struct {
	File     string          `json:"file"`
	OK       bool            `json:"ok"`
	Members  int             `json:"members"`
	Problems []problemRecord `json:"problems"`
}

type problemRecord struct {
	Message string   `json:"message"`
	Warning bool     `json:"warning"`
	Members []string `json:"members"`
}

func newVerifyCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Decode everything, and check every checksum, size and reference",
		Long: `Decode everything, and check every checksum, size and reference.

Each fault is reported with the members that it affects. LZ4, LZO and Oodle have
no checksum, so not all damage to their content can be found.`,
		Example: `  kdump verify download.pak
  kdump verify --json mods/`,
		Args: needs("a file or a folder", 1, -1),
		Run: func(_ *cobra.Command, args []string) {
			a.outlivesReader = true
			found, _ := a.findContent(args)
			for i, in := range found {
				if in.Err != nil {
					found[i] = inputs.Input{Path: in.Path} // opening fails again, and the file gets its record
				}
			}
			a.each(found, "verifying", func(t *task) error { return verify(t, asJSON) })
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each file")
	return command
}

func verify(t *task, asJSON bool) error {
	record := verifyRecord{File: t.Path, Problems: []problemRecord{}}
	var problems decompress.Report
	verdict := "ok"
	if archive, err := t.open(); err != nil {
		problems = decompress.Report{{Err: err}}
	} else {
		defer archive.Close()
		problems, record.Members = archive.Verify(t.ctx), archive.NumMembers
		if t.holdsMembers(archive) == nil {
			verdict += ", " + plural.Count(record.Members, "member")
		}
	}
	if err := t.ctx.Err(); err != nil {
		return err
	}
	t.report(problems)
	record.OK = problems.Err() == nil
	if asJSON {
		for _, p := range problems {
			record.Problems = append(record.Problems, problemRecord{errorText(p.Err), p.Warning, render.MemberNames(p.Members)})
		}
		return t.printJSON(record)
	}
	if len(problems) > 0 {
		verdict += ", " + plural.Count(len(problems), "warning")
	}
	if record.OK {
		t.printf("%s: %s\n", safetext.Line(t.Path), verdict)
	}
	return nil
}
