package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/edit"
	"example.com/kdump/internal/render"
)

func newEditCommand(a *app) *cobra.Command {
	var job edit.Job
	var reading documentFlags
	var from string
	var asJSON bool
	command := &cobra.Command{
		Use:   "edit PATH -o OUT CHANGE...",
		Short: "Change values, dialogue, textures and members",
		Long: `Write a changed copy of an archive or a member. Each CHANGE is one of the
flags from --set to --new below. They may be repeated, and are made in the order
given. If any is refused, nothing is written. All else keeps its bytes.

An ADDRESS is MEMBER:PATH, or PATH alone in a file without members. To see the
addresses, run kdump props --rows. find and diff --deep print them too.

OUT may be the input itself. For a folder, only the files that change are
written, at their relative paths under OUT.

With --as-mod, OUT is a mod that HedgeModManager or ME3Tweaks Mod Manager installs
as it is, named after its folder. A later run adds to it.`,
		Example: `  kdump edit text_common_en.pac --text lines.csv -o mod/text_common_en.pac
  kdump edit stage.pac --texture sky.dds=sky.png -o mod/stage.pac
  kdump edit stage.pac --set "rock.material:floats.diffuse.x=0.5" -o mod/stage.pac
  kdump edit BioD_Nor.pcc --set "TheWorld.PersistentLevel.Light_3:Location.X=120" -o BioD_Nor.pcc
  kdump edit BioD_Nor.pcc --from BioA_Cit.pcc --copy Props.Chair -o BioD_Nor.pcc
  kdump edit game --text german.csv --textures pictures --as-mod -o mods/German`,
		Args: needs("one file or folder", 1, 1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			job.Input = args[0]
			switch job.Output {
			case "":
				return errors.New("edit needs -o OUT, the file or folder to write; it may be the input")
			case "-":
				return errors.New("edit cannot write to standard output; give -o a file")
			}
			if from != "" && !slices.ContainsFunc(job.Requests, func(r edit.Request) bool { return r.From == from }) {
				return errors.New("--from FILE goes before the --copy that takes from it")
			}
			if job.Opener, err = reading.open(a); err != nil {
				return err
			}
			defer job.Finder.Close()
			if err := runEdit(a, &job, asJSON); err != nil {
				a.failEach(err)
			} else if job.Mod != nil {
				a.say(asJSON, render.WrittenMod(*job.Mod))
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&job.Output, "output", "o", "", "write the file or folder `OUT`")
	change := func(name string, op doc.Op, usage string) {
		flags.Func(name, usage, func(text string) error {
			request := edit.Request{Op: op, Text: text}
			if op == doc.OpCopy {
				request.From = from
			}
			job.Requests = append(job.Requests, request)
			return request.Check()
		})
	}
	change("set", doc.OpSet, "set a value or a line, as props --rows prints it: `ADDRESS=VALUE`")
	change("unset", doc.OpUnset, "remove the value, the line or the item at `ADDRESS`")
	change("props", edit.ImportValues, "take values from `FILE`: rows as CSV or JSON Lines, or what props prints as JSON, 2DA or HSON")
	change("text", edit.ImportDialogue, "take dialogue from `FILE`: CSV or JSON Lines from text, or XML")
	change("texture", doc.OpPaint, "replace a texture by a PNG or a DDS: `MEMBER=IMAGE`")
	change("textures", edit.ImportPictures, "take textures from `DIR`, laid out as texture writes it")
	change("replace", doc.OpReplace, "replace or add a member, or replace an export by its like in a package: `MEMBER=FILE`")
	change("remove", doc.OpRemove, "remove the member or the export `MEMBER`")
	change("copy", doc.OpCopy, "clone a member, an export or a placed object: `WHAT[=NAME]`")
	flags.StringVar(&from, "from", "", "let each later --copy take from `FILE`, with what it needs")
	change("new", doc.OpNew, "add an export without properties: `OBJECT=CLASS`")
	reading.add(command)
	flags.BoolVar(&job.Anyway, "anyway", false, "make a change that would probably lose or break something")
	asModFlag(command, &job.AsMod)
	acceptTOC(command)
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
	for _, path := range summary.Withdrawn {
		a.say(asJSON, safetext.Line(path)+": removed, since it no longer differs from its original\n")
	}
	switch {
	case err != nil:
	case asJSON:
		a.message(render.EditSummary(job.Output, summary), exitOK)
	default:
		io.WriteString(a, render.EditSummary(job.Output, summary))
	}
	return err
}
