package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/edit"
	"example.com/kdump/internal/render"
)

func newEditCommand(a *app) *cobra.Command {
	var job edit.Job
	var games gameFlag
	var asJSON bool
	command := &cobra.Command{
		Use:   "edit PATH -o OUT CHANGE...",
		Short: "Change dialogue, textures and properties",
		Long: `Write a changed copy of an archive. It takes back what text, texture and props
print, and all else keeps its bytes. Each CHANGE is one of the flags --text,
--texture, --textures, --set, --unset and --props, and may be repeated.

The output is read back before it gets its name, so it may be the input. For a
folder, only the files that change are written, at their relative paths under OUT.
If any change is refused, nothing is written.

No game has been run on what this command writes.`,
		Example: `  kdump edit text_common_en.pac --text lines.csv -o mod/text_common_en.pac
  kdump edit stage.pac --texture sky.dds=sky.png -o mod/stage.pac
  kdump edit BioD_Nor.pcc --set "TheWorld.PersistentLevel.Light_3:Location.X=120" -o BioD_Nor.pcc
  kdump edit game --text german.csv --textures pictures -o mod`,
		Args: needs("one file or folder", 1, 1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			job.Input = args[0]
			switch job.Output {
			case "":
				return errors.New("edit needs -o OUT, the file or folder to write; it may be the input")
			case "-":
				return errors.New("edit cannot write to standard output; give -o a file")
			}
			if job.Finder, err = games.open(a); err != nil {
				return err
			}
			defer job.Finder.Close()
			if err := runEdit(a, &job, asJSON); err != nil {
				a.failEach(err)
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&job.Output, "output", "o", "", "write the file or folder `OUT`")
	flags.StringArrayVar(&job.TextFiles, "text", nil, "take dialogue from `FILE`: CSV or JSON Lines from text, or XML")
	flags.StringArrayVar(&job.Textures, "texture", nil, "replace a texture by a PNG or a DDS: `MEMBER=IMAGE`")
	flags.StringArrayVar(&job.TextureFolders, "textures", nil, "take textures from `DIR`, laid out as texture writes it")
	flags.Func("set", "give a property a value as props shows it: `EXPORT:PROPERTY=VALUE`", func(argument string) error {
		setting, err := props.SplitSet(argument)
		job.Settings = append(job.Settings, edit.Setting{Setting: setting})
		return err
	})
	flags.Func("unset", "remove a property or an element: `EXPORT:PROPERTY`", func(argument string) error {
		setting, err := props.SplitUnset(argument)
		job.Settings = append(job.Settings, edit.Setting{Setting: setting, Unset: true})
		return err
	})
	flags.StringArrayVar(&job.PropsFiles, "props", nil, "take exports' properties from `FILE`: JSON Lines from props")
	games.add(command)
	flags.BoolVar(&job.TOC, "toc", false, "also update the file's entry in the game's PCConsoleTOC.bin")
	flags.BoolVar(&job.Force, "force", false, "replace an output that exists and is not the input")
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON for each file written")
	return command
}

func runEdit(a *app, job *edit.Job, asJSON bool) error {
	a.outlivesReader = true
	printResult := render.Edit
	if asJSON {
		printResult = render.EditJSON
	}
	job.Written = func(result edit.Result) { _ = printResult(a, result) } // the console reports a failed write
	recovered, err := safe.Recover(a.ctx, job.Input)
	if err != nil {
		return err
	}
	if recovered {
		a.warn(fmt.Errorf("%s: %w", job.Input, safe.ErrRecovered))
	}
	if in := inputs.Named(job.Input); !in.IsFolder() {
		job.Runner, _ = a.runner(nil, "")
		return job.File(a.ctx, in)
	}
	found, _ := a.findContent([]string{job.Input})
	runner, finish := a.runner(found, "editing")
	job.Runner = runner
	summary, err := job.Folder(a.ctx, found)
	finish()
	switch {
	case err != nil:
	case asJSON:
		a.message(render.EditSummary(job.Output, summary), exitOK)
	default:
		io.WriteString(a, render.EditSummary(job.Output, summary))
	}
	return err
}
