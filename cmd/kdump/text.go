package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/dialogue"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/render"
)

type textCommand struct {
	dialogue.Listing
	format string
	asJSON bool
	output outputFlag
}

func newTextCommand(a *app) *cobra.Command {
	c := &textCommand{format: "csv"}
	command := &cobra.Command{
		Use:     "text PATH...",
		Aliases: []string{"tlk"},
		Short:   "Print dialogue, to read or to translate",
		Long: `Print dialogue: the .cnvrs-text members of PAC archives, and Mass Effect's talk
tables. kdump edit --text takes it back.

CSV is for spreadsheets: text that would pass for a formula, a number or a date
gets a leading apostrophe. JSON has the exact text. In a PAC, control sequences
are spelled as in {var:count}, and a plain { as {{.`,
		Example: `  kdump text text_common_en.pac -o lines.csv
  kdump text text_common_en.pac -i "ui_*" -f json
  kdump text BIOGame --language de -o german.csv`,
		Args: needs("a file or a folder", 1, -1),
		Run: func(_ *cobra.Command, args []string) {
			a.isLoose = kinds.Table.IsStructured
			found, _ := a.findContent(args)
			c.output.redirect(a, found, func() { c.run(a, found, args[0]) })
		},
	}
	choiceFlag(command, &c.format, "format", "f", "print CSV, or a line of JSON for each string", "csv", "json")
	command.Flags().BoolVar(&c.asJSON, "json", false, "the same as -f json")
	c.output.add(command)
	command.Flags().VarP(&c.Globs, "include", "i", "print only the members that match (repeatable)")
	command.Flags().StringVar(&c.Filter.Language, "language", "", "print only the language `CODE`, such as en, de or INT")
	return command
}

func (c *textCommand) run(a *app, found []inputs.Input, argument string) {
	if c.format == "csv" && !c.asJSON {
		c.printCSV(a, found)
	} else {
		c.Printer = func(t *runner.Task) func(*text.Table, text.Entry) error { return render.TextJSON(t.Out, t.Path) }
	}
	a.each(found, "reading", func(t *task) error { return c.List(t.Task) })
	if a.status != exitOK || a.ctx.Err() != nil {
		return
	}
	if err := c.Unselected(); err != nil {
		a.fail(err)
		a.succeeded = 0 // so that no empty file is left
		return
	}
	if len(found) > 0 && c.FoundNothing() {
		a.warn(fmt.Errorf("%s: no file has text", argument))
	}
	a.Write(nil) // a CSV without rows still has its head
}

// printCSV makes the output one CSV, with the columns that the inputs call for.
func (c *textCommand) printCSV(a *app, found []inputs.Input) {
	c.Survey(a.ctx, a.options(), found)
	toTerminal := isTerminal(a.stdout)
	// A single input tells its kind only once it is open.
	csv := func() render.TextCSV {
		return render.TextCSV{Kinds: c.Kinds, ToTerminal: toTerminal}
	}
	c.Printer = func(t *runner.Task) func(*text.Table, text.Entry) error { return csv().Rows(t.Out, t.Path) }
	a.stdout = &headedWriter{Writer: a.stdout, head: func() string { return csv().Head() }}
}

// A headedWriter holds back its head until something follows, so that a run
// that only fails prints nothing.
type headedWriter struct {
	io.Writer
	head    func() string
	hasHead bool
}

func (w *headedWriter) Write(p []byte) (int, error) {
	if !w.hasHead {
		w.hasHead = true
		if _, err := io.WriteString(w.Writer, w.head()); err != nil {
			return 0, err
		}
	}
	return w.Writer.Write(p)
}
