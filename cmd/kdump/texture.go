package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/job/runner"
	"example.com/kdump/internal/job/textures"
	"example.com/kdump/internal/render"
)

type textureFlags struct {
	textures.ExportOptions
	game   gameFlag
	asJSON bool
}

func newTextureCommand(a *app) *cobra.Command {
	var f textureFlags
	command := &cobra.Command{
		Use:   "texture PATH [MEMBER] -o DIR",
		Short: "Write textures as DDS or PNG",
		Long: `Write the textures of an archive, a package, a loose .dds or a folder of them,
as DDS with their mips or as a PNG of the largest. MEMBER picks one: a member's
name or, in a package, an index or an object path. "kdump edit --textures DIR"
takes back the pictures that you change. An opaque one keeps the texture's alpha.

The larger mips are often in a cache (.tfc or .ntsp), which is looked for under
--game, near the file and in the installed game around it. Without it, the
largest mip at hand is written, and edit refuses that small picture if you change it.`,
		Example: `  kdump texture sonic.pac --png -o pictures
  kdump texture raw/character -i "*_abd.dds" -o pictures
  kdump texture BioD_Nor.pcc 812 --png --opaque -o . --game "Mass Effect 3"`,
		Args:              needs("a file or a folder, and at most one of its members", 1, 2),
		ValidArgsFunction: completeMember,
		RunE:              func(_ *cobra.Command, args []string) error { return f.run(a, args) },
	}
	flags := command.Flags()
	flags.StringVarP(&f.Output, "output", "o", "", "write into `DIR`")
	flags.VarP(&f.Globs, "include", "i", "write only the textures that match (repeatable)")
	flags.BoolVar(&f.PNG, "png", false, "write the largest mip as PNG")
	flags.BoolVar(&f.Opaque, "opaque", false, "write PNGs without alpha, where games often keep other data")
	f.game.add(command)
	flags.Var(flags.Lookup("game").Value, "tfc", "another name of --game `DIR`")
	flags.BoolVar(&f.Force, "force", false, "replace files that exist")
	flags.BoolVar(&f.asJSON, "json", false, "print a line of JSON for each file written")
	return command
}

func (f *textureFlags) run(a *app, args []string) (err error) {
	if f.Output == "" {
		return errors.New("texture needs -o DIR, the folder to write into")
	}
	if f.Finder, err = f.game.open(a); err != nil {
		return err
	}
	defer f.Finder.Close()
	if len(args) > 1 {
		f.Member = args[1]
	}
	f.PNG = f.PNG || f.Opaque
	f.Written = f.print
	a.outlivesReader, a.isLoose = true, kinds.Table.IsStructured

	found, many := a.findContent(args[:1])
	export := textures.NewExport(found, many, f.ExportOptions)
	defer export.Close()
	r, finish := a.runner(found, "writing")
	failed := len(found) - r.Each(a.ctx, found, export.Write)
	finish()
	wanted := strings.TrimSpace(f.Member + " " + f.Globs.String())
	switch summary := render.TextureSummary(export.Totals, failed); {
	case a.ctx.Err() != nil:
	case wanted != "" && export.Selected == 0 && failed == 0:
		a.fail(fmt.Errorf("no texture matches %s; kdump ls lists the members", wanted))
	case many && f.asJSON:
		a.message("kdump: "+summary+"\n", exitOK)
	case many:
		fmt.Fprintln(a, summary)
	}
	return nil
}

// print ignores errors, since the files matter more than the reader of their list.
func (f *textureFlags) print(t *runner.Task, file textures.File) {
	if f.asJSON {
		_ = render.WriteJSON(t.Out, file)
	} else {
		_, _ = fmt.Fprintln(t.Out, render.TextureLine(file))
	}
}
