package main

import (
	"github.com/spf13/cobra"

	"example.com/kdump/internal/job/dialogue"
)

func newTlkCommand(a *app) *cobra.Command {
	c := &textCommand{Listing: dialogue.Listing{TalkOnly: true}}
	command := &cobra.Command{
		Use:   "tlk PATH...",
		Short: "Print the strings of Mass Effect talk tables",
		Long: `Print the strings of Mass Effect talk tables: the .tlk files of ME2, ME3, LE2 and LE3,
and the tables within the packages of ME1 and LE1. kdump text prints them too.

CSV is for spreadsheets: text that would pass for a formula, a number or a date
gets a leading apostrophe. JSON has the exact text.`,
		Example: `  kdump tlk BIOGame_INT.tlk -o strings.csv
  kdump tlk CookedPCConsole -o all.csv
  kdump tlk GlobalTlk.upk -f json`,
	}
	c.addTo(command, a)
	return command
}
