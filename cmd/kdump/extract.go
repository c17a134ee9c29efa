package main

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/extract"
)

type extractRecord struct {
	File    string `json:"file"`
	Folder  string `json:"folder"`
	Written int64  `json:"written"`
	Failed  int64  `json:"failed"`
	Size    int64  `json:"size"`
}

type extractor struct {
	output        string
	globs         inputs.Globs
	force, asJSON bool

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
  kdump extract stage.pac -i '*.dds' -o textures
  kdump extract image/x64/raw/ -o unpacked`,
		Args: needs("a file or a folder", 1, -1),
		Run:  func(_ *cobra.Command, args []string) { e.run(a, args) },
	}
	flags := command.Flags()
	flags.StringVarP(&e.output, "output", "o", "", "write into `DIR`")
	flags.VarP(&e.globs, "include", "i", "extract only the members that match (repeatable)")
	flags.BoolVar(&e.force, "force", false, "replace files that exist")
	flags.BoolVar(&e.asJSON, "json", false, "print a line of JSON for each archive")
	return command
}

func (e *extractor) run(a *app, args []string) {
	a.outlivesReader = true
	found, many := a.findInputs(args)
	parent := cmp.Or(e.output, ".")
	if e.folders = []string{"."}; many || e.output == "" {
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
	archive, err := t.open()
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := t.holdsMembers(archive); err != nil {
		return t.unlessFound(err)
	}
	members := e.globs.Select(archive.Members())
	if len(members) == 0 && len(e.globs) > 0 {
		t.summarize(archive.Problems())
		return nil
	}
	e.matched.Store(true)
	dir, err := e.parent()
	if err == nil {
		dir, err = dir.Sub(e.folders[t.index])
	}
	if err != nil {
		return fmt.Errorf("%s: cannot make its folder: %w", t.Path, err)
	}
	defer dir.Close()
	result := extract.Members(t.ctx, archive, members, dir)
	for _, p := range result.Problems {
		// Running the command twice need not list every member.
		if errors.Is(p.Err, safe.ErrExists) {
			t.fail(fmt.Errorf("%s: %s left as found, such as %s: %w", t.Path, plural.Count(len(p.Members), "file"), dir.Path(p.Members[0].Name), safe.ErrExists))
		} else {
			t.report(decompress.Report{p})
		}
	}
	record := extractRecord{t.Path, dir.Path("."), result.Written, int64(len(members)) - result.Written, result.Bytes}
	if e.asJSON {
		return t.printJSON(record)
	}
	written := plural.Count(len(members), "member")
	if record.Failed > 0 {
		written = fmt.Sprint(record.Written, " of ", written)
	}
	t.printf("%s: %s (%s) written to %s\n", safetext.Line(t.Path), written, plural.Count(record.Size, "byte"), safetext.Line(record.Folder))
	return nil
}
