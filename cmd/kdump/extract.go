package main

import (
	"cmp"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/extract"
	"example.com/kdump/internal/render"
)

type extractor struct {
	output        string
	globs         inputs.Globs
	force, asJSON bool
	options       extract.Options

	parent  func() (*safe.Dir, error)
	folders []string // within it, for each input
	matched atomic.Bool
}

func newExtractCommand(a *app) *cobra.Command {
	var e extractor
	command := &cobra.Command{
		Use:   "extract PATH...",
		Short: "Write members to disk",
		Long: `Write members to disk.

The members of a single file go straight into DIR. Otherwise each archive gets a
subfolder that mirrors its relative path. Without -o, an archive's members go
into a folder named after it. From a damaged archive, every intact member is saved.`,
		Example: `  kdump extract stage.pac
  kdump extract stage.pac -i "*.dds" -o textures
  kdump extract stage.pac --dependencies
  kdump extract image/x64/raw -o unpacked`,
		Args:       needs("a file or a folder", 1, -1),
		SuggestFor: []string{"unpack", "unzip", "x"},
		Run:        func(_ *cobra.Command, args []string) { e.run(a, args) },
	}
	flags := command.Flags()
	flags.StringVarP(&e.output, "output", "o", "", "write into `DIR`")
	flags.VarP(&e.globs, "include", "i", "extract only the members that match (repeatable)")
	flags.BoolVar(&e.options.Dependencies, "dependencies", false, "write a PAC's parents as !DEPENDENCIES.txt, which pack reads")
	flags.BoolVar(&e.force, "force", false, "replace files that exist")
	flags.BoolVar(&e.asJSON, "json", false, "print a line of JSON for each archive")
	return command
}

func (e *extractor) run(a *app, args []string) {
	a.outlivesReader = true
	found, many := a.findInputs(args)
	parent := cmp.Or(e.output, ".")
	e.folders = []string{"."}
	if many || e.output == "" {
		e.folders = extract.Folders(parent, found, e.output == "")
	}
	var closeParent func()
	e.parent, closeParent = safe.Lazy(parent, safe.Options{Force: e.force, Keep: inputs.Files(found)})
	defer closeParent()
	a.each(found, "extracting", e.extract)
	if len(e.globs) > 0 && !e.matched.Load() && a.status == exitOK && a.ctx.Err() == nil {
		a.fail(fmt.Errorf("no member matches %s; kdump ls lists them", &e.globs))
	}
}

func (e *extractor) extract(t *task) error {
	archive, err := t.Open()
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := t.holdsMembers(archive); err != nil {
		return t.unlessFound(err)
	}
	members := e.globs.Select(archive.Members())
	if len(members) == 0 && len(e.globs) > 0 {
		t.Summarize(archive.Problems())
		return nil
	}
	e.matched.Store(true)
	dir, err := e.parent()
	if err == nil {
		dir, err = dir.Sub(e.folders[t.Index])
	}
	if err != nil {
		return fmt.Errorf("%s: cannot make its folder: %w", t.Path, err)
	}
	result := extract.Members(t.Context, archive, members, dir, e.options)
	t.Report(result.Problems)
	if err := dir.Close(); err != nil {
		t.Fail(err)
	}
	if e.asJSON {
		return render.ExtractJSON(t.Out, result)
	}
	return render.Extract(t.Out, result)
}
