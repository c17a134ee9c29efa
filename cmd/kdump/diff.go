package main

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/diff"
	"example.com/kdump/internal/render"
)

// The exit statuses of diff(1).
const (
	exitDifferent = 1
	exitTrouble   = 2
)

func newDiffCommand(a *app) *cobra.Command {
	var job diff.Job
	var reading documentFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Show what was added, removed or changed",
		Long: `List the members that were added, removed or changed from A to B.

Either side may be an archive, a package or a folder of extracted members. Only
content counts, so an archive that was compressed anew equals its original.

--deep goes down through two folders into their archives, and tells what changed:
each value by the path that edit --set takes, a package's imports, a PAC's parents,
and the byte ranges of anything else. It also compares two files without members.

The exit status is 0 if they are the same, 1 if they differ, and 2 for trouble.`,
		Example: `  kdump diff stage.pac mod/stage.pac
  kdump diff stage.pac stage/
  kdump diff --deep vanilla/Startup.pcc Startup.pcc
  kdump diff --mod game mods/hard`,
		Args: needs("two archives or folders", 2, 2),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if args[0] == inputs.Stdin && args[1] == inputs.Stdin {
				return errors.New("only one side can be the standard input")
			}
			job.Deep = job.Deep || job.Mod
			if job.Opener, err = reading.open(a); err != nil {
				return err
			}
			defer job.Finder.Close()
			differs, err := runDiff(a, job, args[0], args[1], asJSON)
			if err != nil {
				a.failEach(err)
			}
			if a.status != exitOK {
				a.message("", exitTrouble)
			} else if differs {
				a.message("", exitDifferent)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.BoolVar(&job.Deep, "deep", false, "go into archives, and tell which values changed")
	flags.BoolVar(&job.Mod, "mod", false, "as --deep, but the folder B is a mod: the files that it lacks are no difference")
	reading.add(command)
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON for each difference")
	return command
}

// The console reports a failed write, so the printers' errors are dropped.

func runDiff(a *app, job diff.Job, pathA, pathB string, asJSON bool) (differs bool, _ error) {
	bar, finish := a.showProgress("comparing", 0)
	defer finish()
	out := bufio.NewWriter(a)
	defer out.Flush()
	job.Options = a.options()
	job.Options.Progress = bar.set
	job.Report = func(p decompress.Problem) {
		out.Flush()
		a.report(p)
	}
	text := render.Findings{Out: out}
	err := job.Compare(a.ctx, inputs.Named(pathA), inputs.Named(pathB), func(f diff.Finding) {
		differs = true
		if asJSON {
			_ = render.FindingJSON(out, f, job.Deep)
		} else {
			_ = text.Add(f)
		}
	})
	_ = text.Finish()
	return differs, err
}
