package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/text"
)

type talkPrinter struct {
	format     string
	toTerminal bool
	// answered is set once a talk table was found, or a named file's lack of one reported.
	answered atomic.Bool
}

func newTlkCommand(a *app) *cobra.Command {
	p := talkPrinter{format: "csv"}
	command := &cobra.Command{
		Use:   "tlk PATH...",
		Short: "Print the strings of Mass Effect talk tables",
		Long: `Print the strings of Mass Effect talk tables: the .tlk files of ME2, ME3, LE2 and LE3,
and the tables within the packages of ME1 and LE1.

CSV is for spreadsheets: text that would pass for a formula gets a leading '.
JSON has the exact text.`,
		Example: `  kdump tlk BIOGame_INT.tlk > strings.csv
  kdump tlk CookedPCConsole/ | grep -i 'calibrations'
  kdump tlk GlobalTlk.upk -f json | jq -r 'select(.id == 125303).text'`,
		Args: needs("a file or a folder", 1, -1),
		Run:  func(_ *cobra.Command, args []string) { p.run(a, args) },
	}
	choiceFlag(command, &p.format, "format", "f", "print CSV, or a line of JSON for each string", "csv", "json")
	return command
}

func (p *talkPrinter) run(a *app, args []string) {
	out := &headedWriter{Writer: a.stdout}
	if p.toTerminal = isTerminal(a.stdout); p.format == "csv" {
		if out.head = text.CSVHeader; !p.toTerminal {
			out.head = text.ByteOrderMark + out.head
		}
	}
	a.stdout = out
	found, _ := a.findInputs(args)
	a.each(found, "reading", p.print)
	if a.status != exitOK || a.ctx.Err() != nil {
		return
	}
	a.Write(nil) // a table without rows still has its head
	if len(found) > 0 && !p.answered.Load() {
		a.warn(fmt.Errorf("%s: no file has talk tables", args[0]))
	}
}

func (p *talkPrinter) print(t *task) error {
	isNamed := t.Format == ""
	file, err := t.options.OpenFile(t.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Format != "tlk" && file.Format != "pcc" {
		if isNamed {
			return fmt.Errorf("%s: is a %s file; only Mass Effect packages and .tlk files have talk tables", t.Path, strings.ToUpper(file.Format))
		}
		return nil
	}
	archive, err := file.ReadTables()
	if err != nil {
		return err
	}
	damage := exportDamage{task: t}
	defer damage.finish(archive, true)
	var row []byte
	err = text.Each(t.ctx, archive, t.options.Limits, func(line text.Line) error {
		row = p.appendRow(row[:0], t.Path, line)
		_, err := t.out.Write(row)
		return err
	}, damage.add)
	if errors.Is(err, text.ErrNoTables) {
		if !isNamed {
			return nil
		}
		t.warn(fmt.Errorf("%s: %w; ME1 and LE1 keep them in packages, and the other games in .tlk files", t.Path, err))
		err = nil
	}
	p.answered.Store(true)
	return fault.InFile(err, t.Path)
}

func (p *talkPrinter) appendRow(row []byte, file string, line text.Line) []byte {
	switch {
	case p.format == "json":
		return text.AppendJSON(row, file, line)
	case p.toTerminal:
		return append(row, safetext.Lines(string(text.AppendCSV(nil, file, line)))...)
	}
	return text.AppendCSV(row, file, line)
}

// A headedWriter holds back its head until something follows, so that a run
// that only fails prints nothing.
type headedWriter struct {
	io.Writer
	head string
}

func (w *headedWriter) Write(p []byte) (int, error) {
	if head := w.head; head != "" {
		w.head = ""
		if _, err := io.WriteString(w.Writer, head); err != nil {
			return 0, err
		}
	}
	return w.Writer.Write(p)
}
