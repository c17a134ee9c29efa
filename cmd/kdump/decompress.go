package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/layers"
)

type decompressRecord struct {
	File  string `json:"file"`
	Layer string `json:"layer"`
	Spec  string `json:"spec"`
	Path  string `json:"path"`
}

type decompressor struct {
	output        string
	force, asJSON bool
	dir           func() (*safe.Dir, error)
	stems         []string // of each input's outputs
}

func newDecompressCommand(a *app) *cobra.Command {
	var d decompressor
	command := &cobra.Command{
		Use:   "decompress FILE... -o DIR",
		Short: "Write each decompressed layer to a file",
		Long: `Write each decompressed layer as STEM.LAYER.EXT, and name the spec that opens it.

A package becomes a plain package that other Mass Effect tools open, and a PAC
becomes its images. A PAK becomes its names and its stream of members.
Drop one into the Kaitai Web IDE with its spec (kdump spec).`,
		Example: `  kdump decompress Core.pcc -o plain
  kdump decompress stage.pac -o layers --json`,
		Args: needs("a file", 1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			if d.output == "" {
				return errors.New("decompress needs -o DIR")
			}
			a.outlivesReader = true
			found, _ := a.findInputs(args)
			d.stems = layers.Stems(found)
			var closeDir func()
			d.dir, closeDir = safe.Lazy(d.output, safe.Options{Force: d.force, Keep: inputs.Files(found)})
			defer closeDir()
			a.each(found, "decompressing", d.decompress)
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVarP(&d.output, "output", "o", "", "write into `DIR`")
	flags.BoolVar(&d.force, "force", false, "replace files that exist, but never an input")
	flags.BoolVar(&d.asJSON, "json", false, "print a line of JSON for each file written")
	return command
}

func (d *decompressor) decompress(t *task) error {
	file, err := t.OpenFile()
	if err != nil {
		return err
	}
	defer file.Close()
	chosen, problems := layers.Choose(file)
	t.Report(problems)
	if len(chosen) == 0 && len(problems) == 0 && !t.WasFound() {
		whole, _ := file.Layer("file") // every file has it
		t.Warn(fmt.Errorf("%s: nothing in it is compressed; %s.ksy opens it as it is", t.Path, whole.Spec))
	}
	if len(chosen) == 0 {
		return nil
	}
	dir, err := d.dir()
	if err == nil {
		dir, err = dir.Sub(".")
	}
	if err != nil {
		return err
	}
	for _, choice := range chosen {
		path, err := choice.Write(t.Context, dir, d.stems[t.Index])
		switch {
		case err != nil:
			t.Fail(err)
		case d.asJSON:
			_ = t.printJSON(decompressRecord{t.Path, choice.Name, choice.Layer.Spec, path}) // the files matter more
		case choice.Layer.Spec == "":
			t.printf("%s: the members' bytes, at the offsets of their entries\n", safetext.Line(path))
		default:
			t.printf("%s: opens with %s.ksy\n", safetext.Line(path), choice.Layer.Spec)
		}
	}
	return dir.Close()
}
