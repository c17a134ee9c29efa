package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/render"
)

type propsPrinter struct {
	globs       inputs.Globs
	asJSON, all bool
	language    string

	export    []string // the argument EXPORT, if there is one
	manyFiles bool
	finder    *game.Finder
}

func newPropsCommand(a *app) *cobra.Command {
	var p propsPrinter
	var games gameFlag
	var output outputFlag
	command := &cobra.Command{
		Use:   "props PATH... | FILE EXPORT",
		Short: "Show the properties of a Mass Effect package's exports",
		Long: `Show the properties of the exports of Mass Effect packages, or of one export. EXPORT
is an index, an object path or a member name.

What an array holds is declared in the game's class packages, and dialogue is in
its talk tables. They are looked for under --game, beside the package and in the
installed game around it. Without them an array may stay raw, and a last line
then names the package that would type it.

kdump edit takes back what is shown, with --set, and the JSON, with --props.`,
		Example: `  kdump props BioD_Nor.pcc 812
  kdump props BioD_Nor.pcc TheWorld.PersistentLevel.Main_Sequence --game "D:/Games/ME3"
  kdump props CookedPCConsole -i "*.BioConversation" --json -o conversations.jsonl`,
		Args:              needs("a package, and at most one of its exports; or packages and folders", 1, -1),
		ValidArgsFunction: completeMember,
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(args) == 2 && !inputs.Named(args[0]).IsFolder() && !namesPackages(args[1]) {
				args, p.export = args[:1], args[1:]
			}
			if p.export != nil && len(p.globs) > 0 {
				return errors.New("give an export or -i, not both")
			}
			if err := text.CheckLanguage(p.language); err != nil {
				return err
			}
			if p.finder, err = games.open(a); err != nil {
				return err
			}
			defer p.finder.Close()
			var found []inputs.Input
			found, p.manyFiles = a.findContent(args)
			output.redirect(a, found, func() { a.each(found, "", p.print) })
			return nil
		},
	}
	flags := command.Flags()
	flags.VarP(&p.globs, "include", "i", "show only the exports that match (repeatable)")
	flags.BoolVar(&p.asJSON, "json", false, "print a line of JSON for each export")
	flags.BoolVar(&p.all, "all", false, "show long raw values in full")
	flags.StringVar(&p.language, "language", "", "show string ids with their text in `L`, such as de or DEU (default: English)")
	games.add(command)
	output.add(command)
	return command
}

// namesPackages tells a second PATH from an EXPORT. That a file or a folder has
// the name does not, since extract names them after exports.
func namesPackages(argument string) bool {
	in := inputs.Named(argument)
	if in.IsFolder() {
		return strings.ContainsAny(argument, `/\`) || argument == "." || argument == ".."
	}
	return slices.Contains([]string{".pcc", ".u", ".upk", ".sfm", ".sfar"}, strings.ToLower(filepath.Ext(argument)))
}

func (p *propsPrinter) print(t *task) error {
	file, err := t.OpenFile()
	if err != nil {
		return err
	}
	defer file.Close()
	if !file.IsPackage() {
		return t.unlessFound(fmt.Errorf("%s: is a %s file; only Mass Effect packages have properties", t.Path, strings.ToUpper(file.Format)))
	}
	archive, err := file.ReadTables()
	if err != nil {
		return err
	}
	members, damage := p.globs.Select(archive.Members()), runner.Damage{Task: t.Task}
	if p.export != nil {
		member, err := findMember(archive, p.export[0])
		if err != nil {
			return err
		}
		members = []*decompress.Member{member}
	} else if len(members) == 0 && len(p.globs) > 0 && !p.manyFiles {
		t.Warn(fmt.Errorf("%s: no export matches %s; kdump ls lists them", t.Path, &p.globs))
	}
	defer damage.Finish(archive, p.export == nil)
	g := p.finder.Around(t.Path)
	printer := render.Props{All: p.all, Line: text.NewStrings(t.Context, archive, g, p.language).Lookup}
	if p.manyFiles {
		printer.File = t.Path
	}
	err = props.NewReader(archive, t.Options.Limits).UseGame(g).Each(t.Context, members, func(e *props.Export, _ *kaitai.Stream) error {
		defer damage.Add(e.Err)
		if !p.asJSON {
			return printer.WriteText(t.Out, e)
		}
		problem := ""
		if e.Err != nil {
			problem = render.ErrorText(fault.InFile(e.Err, t.Path))
		}
		return printer.WriteJSON(t.Out, e, problem)
	})
	return fault.InFile(err, t.Path)
}
