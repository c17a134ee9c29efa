package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/survey"
	"example.com/kdump/internal/job/verify"
	"example.com/kdump/internal/render"
)

func newVerifyCommand(a *app) *cobra.Command {
	var asJSON bool
	var games gameFlag
	command := &cobra.Command{
		Use:   "verify PATH...",
		Short: "Decode everything, and check every checksum, size and reference",
		Long: `Decode everything, and check every checksum, size and reference.

Each member whose kind kdump knows is parsed; a reference that leads nowhere is a
warning. A fault is reported with the members that it affects. The texture caches
that a file uses are checked too, where they are found. In a folder, a file that
cannot be read or is a failed download is a fault. LZ4, LZO and Oodle have no
checksum, so not all damage to their content can be found.

Of a mod, and of a game's enabled mods, it also finds what would keep them from
loading: a missing or dead folder, a line that the loaders reject, equal priorities,
a missing language, a stale table of contents, or a start-up package in a DLC.`,
		Example: `  kdump verify download.pak
  kdump verify --json mods`,
		Args:       needs("a file or a folder", 1, -1),
		SuggestFor: []string{"check"},
		RunE: func(_ *cobra.Command, args []string) error {
			finder, err := games.open(a)
			if err != nil {
				return err
			}
			defer finder.Close()
			a.outlivesReader, a.isLoose = true, kinds.Table.IsStructured
			show := render.Verify
			if asJSON {
				show = render.VerifyJSON
			}
			subjects := survey.Find(a.ctx, args, finder.Folders(), a.options())
			found := a.searchBeside(subjects, inputs.Search{Inside: true, Strict: true}, args)
			r, finish := a.runner(found.Inputs, "verifying")
			count := verify.Run(a.ctx, r, found, finder, func(result verify.Result) {
				_ = show(a, result) // the console reports a failed write
			})
			finish()
			for _, s := range subjects {
				for _, verdict := range s.Check() {
					for _, p := range verdict.Problems {
						a.report(p)
					}
					result := verify.Result{File: verdict.Path, Problems: verdict.Problems}
					if count.Mods++; !result.OK() {
						count.Failed++
					}
					_ = show(a, result)
				}
			}
			switch {
			case !found.Walked || a.ctx.Err() != nil:
			case asJSON:
				a.message("kdump: "+render.VerifyCount(count)+"\n", exitOK)
			default:
				fmt.Fprintln(a, render.VerifyCount(count))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each file")
	games.add(command)
	return command
}
