package main

import (
	"io"

	"github.com/spf13/cobra"
)

func asModFlag(command *cobra.Command, asMod *bool) {
	command.Flags().BoolVar(asMod, "as-mod", false, "make the folder OUT a mod that the game's mod manager installs, or add to that mod")
}

// say writes lines that sum up a run, and keeps them out of its JSON.
func (a *app) say(asJSON bool, lines string) {
	if asJSON {
		a.message("kdump: "+lines, exitOK)
	} else {
		io.WriteString(a, lines)
	}
}
