package main

import (
	"github.com/spf13/cobra"

	"example.com/kdump/internal/render"
)

func newInfoCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "info PATH...",
		Short: "Show format, version, game, codec, sizes and parents",
		Example: `  kdump info stage.pac
  kdump info --json CookedPCConsole`,
		Args: needs("a file or a folder", 1, -1),
		Run: func(_ *cobra.Command, args []string) {
			found, _ := a.findInputs(args)
			a.each(found, "", func(t *task) error {
				archive, err := t.Open()
				if err != nil {
					return err
				}
				defer archive.Close()
				defer t.Summarize(archive.Problems())
				info := render.NewInfo(t.Path, archive)
				if asJSON {
					return t.printJSON(info)
				}
				return info.WriteText(t.Out)
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each file")
	return command
}
