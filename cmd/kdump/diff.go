package main

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/diff"
)

// The exit statuses of diff(1).
const (
	exitDifferent = 1
	exitTrouble   = 2
)

type diffRecord struct {
	Name   string `json:"name"`
	Change string `json:"change"`
}

func newDiffCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "List the members that were added, removed or changed",
		Long: `List the members that were added, removed or changed from A to B.

Either side may be an archive, a package or a folder of extracted members. Only
content counts, so an archive that was compressed anew equals its original.
The exit status is 0 if they are the same, 1 if they differ, and 2 for trouble.`,
		Example: `  kdump diff stage.pac mod/stage.pac
  kdump diff stage.pac stage/
  kdump diff --json vanilla/Startup.pcc Startup.pcc`,
		Args: needs("two archives or folders", 2, 2),
		Run:  func(_ *cobra.Command, args []string) { a.message("", runDiff(a, args[0], args[1], asJSON)) },
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each difference")
	return command
}

func runDiff(a *app, pathA, pathB string, asJSON bool) (status int) {
	options := a.options()
	bar, finish := a.showProgress("comparing", 0)
	options.Progress = bar.set
	result, err := diff.Compare(a.ctx, pathA, pathB, options)
	finish()
	if err != nil {
		a.failEach(err)
		return exitTrouble
	}
	// The console reports a failed write.
	out := bufio.NewWriter(a)
	for _, d := range result.Differences {
		if asJSON {
			_ = safetext.WriteJSON(out, diffRecord{safetext.Valid(d.Name), d.Change})
		} else {
			fmt.Fprintf(out, "%-8s %s\n", d.Change, safetext.Line(d.Name))
		}
	}
	out.Flush()
	for _, p := range result.Problems {
		a.message(problemText(p), exitOK)
	}
	switch {
	case result.Problems.Err() != nil || a.status != exitOK:
		return exitTrouble
	case len(result.Differences) > 0:
		return exitDifferent
	}
	return exitOK
}
