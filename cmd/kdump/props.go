package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/job/values"
	"example.com/kdump/internal/render"
)

type propsCommand struct {
	values.Listing
	printer        render.Values
	format         string
	asJSON, asRows bool
	reading        documentFlags
	output         outputFlag
}

func newPropsCommand(a *app) *cobra.Command {
	c := &propsCommand{format: "text"}
	command := &cobra.Command{
		Use:   "props PATH... | FILE MEMBER",
		Short: "Show the values in members, by name",
		Long: `Show what members hold, by name: an export's properties and binary data, dialogue,
materials, physics, placed objects, config, and whatever else has a spec. MEMBER is
a member's name, or an export's index, object path or own name.

--rows prints one value a line. kdump edit takes such a line back with --set, and
a file of them in CSV or JSON with --props.

Mass Effect's arrays are typed by the game's class packages, which are looked for
under --game, beside the file and in the installed game around it. Sonic's
parameters are named by the templates that --types gives.`,
		Example: `  kdump props BioD_Nor.pcc 812
  kdump props BioD_Nor.pcc TheWorld.PersistentLevel.Main_Sequence --game "D:/Games/ME3"
  kdump props playercommon.pac player_common.rfl --rows --types RflTemplates
  kdump props stage.pac -i "*.material" --rows -f csv -o materials.csv`,
		Args:              needs("a file, and at most one of its members; or files and folders", 1, -1),
		ValidArgsFunction: completeMember,
		RunE:              func(_ *cobra.Command, args []string) error { return c.run(a, args) },
	}
	formats := []string{"text", "csv", "json"}
	for _, form := range writtenForms() {
		formats = append(formats, form.Name)
	}
	flags := command.Flags()
	flags.VarP(&c.Globs, "include", "i", "show only the members that match (repeatable)")
	flags.BoolVar(&c.asRows, "rows", false, "print one value a line, with its address")
	choiceFlag(command, &c.format, "format", "f", "print in this format; CSV is always rows", formats...)
	flags.BoolVar(&c.asJSON, "json", false, "the same as -f json: a line for each export, or for each row")
	flags.BoolVar(&c.printer.All, "all", false, "show long raw values in full, and each export's #header")
	flags.StringVar(&c.reading.Language, "language", "", "show string ids with their text in `L`, such as de or DEU (default: English)")
	c.reading.add(command)
	c.output.add(command)
	return command
}

// writtenForms returns the formats that kinds offer besides rows.
func writtenForms() (forms []*doc.Form) {
	for _, k := range kinds.Table.Kinds {
		forms = append(forms, slices.DeleteFunc(slices.Clone(k.Forms), func(f *doc.Form) bool { return f.Write == nil })...)
	}
	return forms
}

func (c *propsCommand) run(a *app, args []string) (err error) {
	if len(args) == 2 && !inputs.Named(args[0]).IsFolder() && !isSecondPath(a, args[0], args[1]) {
		args, c.Member = args[:1], args[1]
	}
	switch {
	case c.Member != "" && len(c.Globs) > 0:
		return errors.New("give a member or -i, not both")
	case c.asJSON && c.format != "text" && c.format != "json":
		return fmt.Errorf("give --json or -f %s, not both", c.format)
	case c.asJSON:
		c.format = "json"
	}
	if c.Opener, err = c.reading.open(a); err != nil {
		return err
	}
	defer c.Finder.Close()
	var found []inputs.Input
	found, c.printer.NamesFiles = a.findContent(args)
	c.output.redirect(a, found, func() {
		c.choosePrinter(a)
		a.each(found, "", func(t *task) error { return c.List(t.Task) })
		switch {
		case !c.FoundNothing() || len(found) == 0 || a.status != exitOK || a.ctx.Err() != nil:
		case len(c.Globs) > 0:
			a.warn(fmt.Errorf("%s: no export or member with values matches %s; kdump ls lists the members", args[0], &c.Globs))
		default:
			a.warn(fmt.Errorf("%s: has nothing that kdump can show by name in this format; kdump ls lists the members", args[0]))
		}
	})
	return nil
}

func (c *propsCommand) choosePrinter(a *app) {
	p := &c.printer
	p.ToTerminal = isTerminal(a.stdout)
	c.Shows = func(*doc.Kind) bool { return true }
	switch {
	case c.format == "csv":
		a.stdout = &headedWriter{Writer: a.stdout, head: p.RowsHead}
		c.Print = func(t *runner.Task, d *doc.Document, _ error) error { return p.RowsCSV(t.Out, d) }
	case c.format == "json" && c.asRows:
		c.Print = func(t *runner.Task, d *doc.Document, _ error) error { return p.RowsJSON(t.Out, d) }
	case c.format == "json":
		c.OnlyProperties = true
		c.Print = func(t *runner.Task, d *doc.Document, damage error) error { return p.JSON(t.Out, d, damage) }
	case c.format == "text" && c.asRows:
		c.Print = func(t *runner.Task, d *doc.Document, _ error) error { return p.Rows(t.Out, d) }
	case c.format == "text":
		c.Shows = func(k *doc.Kind) bool { return k.Region != doc.Header || p.All }
		c.Print = func(t *runner.Task, d *doc.Document, _ error) error { return p.Text(t.Out, d) }
	default:
		c.printForm()
	}
	if print := c.Print; c.format != "text" || c.asRows { // only the text has a title that names the struct
		c.Print = func(t *runner.Task, d *doc.Document, damage error) error {
			tellTemplates(a, d)
			return print(t, d, damage)
		}
	}
}

func tellTemplates(a *app, d *doc.Document) {
	for _, s := range d.Sections {
		if templated, ok := s.Doc.(doc.Templated); ok && templated.Choice() != "" {
			a.message("kdump: "+safetext.Line(d.Part.File.Path()+": "+templated.Choice())+"\n", exitOK)
		}
	}
}

// printForm prints in a kind's own format, whose files hold one document.
func (c *propsCommand) printForm() {
	forms := writtenForms()
	form := forms[slices.IndexFunc(forms, func(f *doc.Form) bool { return f.Name == c.format })]
	var hasPrinted atomic.Bool
	c.Shows = func(k *doc.Kind) bool { return slices.Contains(k.Forms, form) }
	c.OnlyOne = true
	c.Print = func(t *runner.Task, d *doc.Document, damage error) error {
		if damage != nil {
			return nil
		}
		if hasPrinted.Swap(true) {
			return fmt.Errorf("-f %s holds one member; name one file and one member", form.Name)
		}
		return form.Write(t.Context, t.Out, d.Part, d.Sections[0].Doc)
	}
}

// isSecondPath tells a second PATH from a MEMBER. That a file or a folder has the
// name does not, since extract names them after members.
func isSecondPath(a *app, first, second string) bool {
	if inputs.Named(second).IsFolder() {
		return strings.ContainsAny(second, `/\`) || second == "." || second == ".."
	}
	switch strings.ToLower(filepath.Ext(second)) {
	case ".pcc", ".u", ".upk", ".sfm", ".sfar":
		return true
	case ".pac", ".pak", ".tlk": // an object's path may end so too
		return inputs.Named(second).Err == nil
	}
	in := inputs.Named(first)
	if !in.IsOnDisk() {
		return false
	}
	options := a.options()
	options.IsLoose = kinds.Table.IsLoose
	file, err := in.OpenFile(a.ctx, options)
	if err != nil {
		return false
	}
	defer file.Close()
	return !file.HasMembers()
}
