package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/render"
)

// textPrinter is the commands text and tlk.
type textPrinter struct {
	talkOnly bool // as tlk is
	format   string
	output   outputFlag
	globs    inputs.Globs
	filter   text.LanguageFilter

	columns    render.TextColumns
	toTerminal bool
	// answered is set once a table was found, or a named file's lack of one
	// reported. matched is set once the globs have selected a table.
	answered, matched atomic.Bool
}

func newTextCommand(a *app) *cobra.Command {
	p := &textPrinter{}
	command := &cobra.Command{
		Use:   "text PATH...",
		Short: "Print dialogue, to read or to translate",
		Long: `Print dialogue: the .cnvrs-text members of PAC archives, and Mass Effect's talk
tables. kdump edit --text takes it back.

CSV is for spreadsheets: text that would pass for a formula, a number or a date
gets a leading apostrophe. JSON has the exact text. In a PAC, control sequences
are spelled as in {var:count}, and a plain { as {{.`,
		Example: `  kdump text text_common_en.pac -o lines.csv
  kdump text text_common_en.pac -i "ui_*" -f json
  kdump text BIOGame --language de -o german.csv`,
	}
	p.addTo(command, a)
	command.Flags().VarP(&p.globs, "include", "i", "print only the members that match (repeatable)")
	command.Flags().StringVar(&p.filter.Language, "language", "", "print only the language `CODE`, such as en, de or INT")
	return command
}

func (p *textPrinter) addTo(command *cobra.Command, a *app) {
	command.Args = needs("a file or a folder", 1, -1)
	command.Run = func(_ *cobra.Command, args []string) {
		found, _ := a.findContent(args)
		p.output.redirect(a, found, func() { p.run(a, found, args[0]) })
	}
	p.format = "csv"
	choiceFlag(command, &p.format, "format", "f", "print CSV, or a line of JSON for each string", "csv", "json")
	p.output.add(command)
}

func (p *textPrinter) run(a *app, found []inputs.Input, argument string) {
	p.toTerminal = isTerminal(a.stdout)
	a.stdout = &headedWriter{Writer: a.stdout, head: p.head}
	if p.talkOnly {
		p.columns.Talk = true
	} else if p.format == "csv" && (len(found) != 1 || found[0].WasFound()) {
		p.columns = columnsFor(a, found)
	}
	a.each(found, "reading", p.print)
	if a.status != exitOK || a.ctx.Err() != nil {
		return
	}
	unselected := p.filter.Err()
	switch {
	case len(found) > 0 && !p.answered.Load():
		a.warn(fmt.Errorf("%s: no file has %s", argument, p.noun()))
	case len(p.globs) > 0 && !p.matched.Load():
		unselected = fmt.Errorf("no member with text matches %s; kdump ls lists the members", &p.globs)
	}
	if unselected != nil {
		a.fail(unselected)
		a.succeeded = 0 // so that no empty file is left
		return
	}
	a.Write(nil) // a table without rows still has its head
}

func (p *textPrinter) head() string {
	switch {
	case p.format != "csv":
		return ""
	case p.toTerminal:
		return p.columns.Header()
	}
	return render.ByteOrderMark + p.columns.Header()
}

func (p *textPrinter) noun() string {
	if p.talkOnly {
		return "talk tables"
	}
	return "text"
}

// columnsOf has the formats that can hold text.
var columnsOf = map[string]render.TextColumns{
	decompress.FormatPAC: {Sheet: true}, decompress.FormatPCC: {Talk: true}, decompress.FormatTLK: {Talk: true},
}

// columnsFor looks at every input first, since a CSV has one head.
func columnsFor(a *app, found []inputs.Input) (all render.TextColumns) {
	for _, in := range found {
		columns := columnsOf[in.Format]
		switch {
		case in.WasFound() || in.Err != nil:
		case !in.IsOnDisk():
			columns = render.TextColumns{Talk: true, Sheet: true} // a pipe can be read only once
		default:
			if file, err := in.OpenFile(a.ctx, a.options()); err == nil {
				columns = columnsOf[file.Format]
				file.Close()
			}
		}
		all.Talk, all.Sheet = all.Talk || columns.Talk, all.Sheet || columns.Sheet
	}
	return all
}

func (p *textPrinter) print(t *task) error {
	file, err := t.openFile()
	if err != nil {
		return err
	}
	defer file.Close()
	columns := columnsOf[file.Format]
	if !columns.Talk && (p.talkOnly || !columns.Sheet) {
		return t.unlessFound(p.wrongKind(t, file))
	}
	if file.IsSplitFile() && t.WasFound() {
		return nil // its root gives the same members
	}
	if p.format == "csv" && p.columns == (render.TextColumns{}) {
		p.columns = columns // this is the only input
	}
	archive, err := file.ReadTables()
	if err != nil {
		return err
	}
	damage := exportDamage{task: t}
	defer damage.finish(archive, true)
	members := text.Members(archive)
	if len(members) == 0 && t.WasFound() {
		return nil
	}
	p.answered.Store(true)
	if len(members) == 0 {
		t.warn(p.noTables(t, archive))
		return nil
	}
	members = p.selectMembers(t, members)
	if len(members) > 0 {
		p.matched.Store(true)
	}
	printer := render.TextJSON(t.out, t.Path)
	if p.format == "csv" {
		printer = render.TextCSV(t.out, t.Path, p.columns, p.toTerminal)
	}
	err = p.filter.Each(t.ctx, archive, members, printer, damage.add)
	if errors.Is(err, text.ErrNoLanguage) {
		t.warn(fault.InFile(err, t.Path))
		return nil
	}
	return fault.InFile(err, t.Path)
}

// selectMembers takes a .tlk file for a member with the file's name.
func (p *textPrinter) selectMembers(t *task, members []*decompress.Member) []*decompress.Member {
	if members[0] != nil {
		return p.globs.Select(members)
	}
	if len(p.globs.Select([]*decompress.Member{{Name: filepath.Base(t.Path)}})) == 0 {
		return nil
	}
	return members
}

func (p *textPrinter) wrongKind(t *task, file *decompress.File) error {
	kind := strings.ToUpper(file.Format)
	switch {
	case file.HoldsArchives():
		return nil // what it holds are inputs too
	case p.talkOnly:
		return fmt.Errorf("%s: is a %s file; only Mass Effect packages and .tlk files have talk tables", t.Path, kind)
	}
	return fmt.Errorf("%s: is a %s file; only PAC archives, Mass Effect packages and .tlk files have text", t.Path, kind)
}

func (p *textPrinter) noTables(t *task, archive *decompress.Archive) error {
	if archive.IsPackage() {
		return fmt.Errorf("%s: has no talk tables; ME1 and LE1 keep them in packages, and the other games in .tlk files", t.Path)
	}
	return fmt.Errorf("%s: has no .cnvrs-text members; the games keep them in archives such as text_common_en.pac", t.Path)
}

// A headedWriter holds back its head until something follows, so that a run
// that only fails prints nothing.
type headedWriter struct {
	io.Writer
	head func() string
}

func (w *headedWriter) Write(p []byte) (int, error) {
	if head := w.head; head != nil {
		w.head = nil
		if _, err := io.WriteString(w.Writer, head()); err != nil {
			return 0, err
		}
	}
	return w.Writer.Write(p)
}
