package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/merge"
	"example.com/kdump/internal/render"
)

func newMergeCommand(a *app) *cobra.Command {
	var job merge.Job
	var reading documentFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "merge BASE [MOD...] -o OUT",
		Short: "Combine mods that change the same files",
		Long: `Combine the changes that each MOD makes to BASE. They are all files, or a game's
folder and those of mods. With no MOD, it takes the mods that the game has enabled,
from the one that wins down.

Of mods with a mod.ini, a moddesc.ini or a mount file, OUT is a further mod, to be
used beside them and above them. It holds only the files that several of them have,
and a later run brings it up to date. Of plain folders, OUT gets all that they have.
Of PACx 201 or SFAR archives, OUT is a folder of the merged members.

Each mod may change its own members, and its own values within a member. If two
change one thing differently, that is a conflict: merge names it, writes nothing,
and exits with 1.`,
		Example: `  kdump merge stage.pac hard/stage.pac night/stage.pac -o both/stage.pac
  kdump merge game mods/hard mods/night -o mods/both
  kdump merge game --dry-run
  kdump merge game -o game/mods/Merged --prefer first`,
		Args: needs("a game, or a base and at least one mod", 1, -1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			job.Base, job.Mods = args[0], args[1:]
			switch {
			case len(args) == 1 && !inputs.Named(job.Base).IsFolder():
				return errors.New("merge needs a game's folder, or a base and at least one mod")
			case job.Output == "" && !job.DryRun:
				return errors.New("merge needs -o OUT, the file or folder to write")
			case job.Output == "-":
				return errors.New("merge cannot write to standard output; give -o a file")
			}
			if job.Opener, err = reading.open(a); err != nil {
				return err
			}
			defer job.Finder.Close()
			if err := runMerge(a, &job, asJSON); err != nil {
				a.failEach(err)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&job.Output, "output", "o", "", "write the file or folder `OUT`")
	flags.BoolVar(&job.DryRun, "dry-run", false, "write nothing; tell who overrides whom, and what conflicts")
	choiceFlag(command, &job.Prefer, "prefer", "", "let the first or the last mod of each conflict win", merge.First, merge.Last)
	flags.BoolVar(&job.Bytes, "bytes", false, "also merge equally long members whose changes touch different 4-byte words")
	flags.VarP(&job.Exclude, "exclude", "x", "leave out the mods' files that match (repeatable)")
	reading.add(command)
	acceptTOC(command)
	flags.BoolVar(&job.Anyway, "anyway", false, "keep the game's files in OUT that an earlier run wrote and this one does not")
	flags.BoolVar(&job.Force, "force", false, "replace outputs that exist")
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON for each file written, or for each conflict")
	return command
}

func runMerge(a *app, job *merge.Job, asJSON bool) error {
	a.outlivesReader = true
	printResult, printConflict := render.Merged, render.Conflict
	if job.DryRun {
		printResult = render.WouldMerge
	}
	if asJSON {
		printResult, printConflict = render.MergedJSON, render.ConflictJSON
	}
	// The console reports a failed write.
	job.Conflicting = func(c merge.Conflict) { _ = printConflict(a, c) }
	job.Written = func(result merge.Result) {
		for _, c := range result.Settled {
			a.warn(render.Settled(c))
		}
		_ = printResult(a, result)
	}
	bar, finish := a.showProgress("merging", 0)
	job.Runner, _ = a.runner(nil, "")
	job.Progress = bar.set
	summary, err := job.Run(a.ctx)
	finish()
	for _, path := range summary.Removed {
		a.say(asJSON, safetext.Line(path)+": removed, since it no longer needs merging\n")
	}
	switch {
	case err != nil:
		return err
	case job.DryRun && summary.Conflicts > 0:
		return fmt.Errorf("%s; --prefer first or --prefer last lets one mod win each", plural.Count(summary.Conflicts, "conflict"))
	case job.DryRun && summary.Failed > 0:
		return fmt.Errorf("%s cannot be merged", plural.Count(summary.Failed, "file"))
	case summary.Conflicts > 0:
		return fmt.Errorf("%s, so nothing was written; --prefer first or --prefer last lets one mod win each", plural.Count(summary.Conflicts, "conflict"))
	case summary.Failed > 0 && summary.Written == 0:
		return errors.New("nothing was written")
	case summary.Failed > 0:
		return fmt.Errorf("%s: is incomplete: %s written, %d failed", job.Output, plural.Count(summary.Written, "file"), summary.Failed)
	case summary.Written == 0 && (summary.IsOfMods || job.DryRun):
		a.say(asJSON, "nothing to merge: no two mods have different copies of a file\n")
	case summary.Mod != nil:
		a.say(asJSON, render.WrittenMod(*summary.Mod))
	}
	return nil
}
