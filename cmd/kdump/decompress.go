package main

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/files/safe"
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
becomes its images. Drop one into the Kaitai Web IDE with its spec (kdump spec).`,
		Example: `  kdump decompress Core.pcc -o plain
  kdump decompress stage.pac -o layers --json`,
		Args: needs("a file", 1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			if d.output == "" {
				return errors.New("decompress needs -o DIR")
			}
			a.outlivesReader = true
			found, _ := a.findInputs(args)
			d.stems = distinctStems(found)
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

// distinctStems numbers the stems that repeat, such as those of LE1/Core.pcc and LE2/Core.pcc.
func distinctStems(found []inputs.Input) []string {
	stems := make([]membername.Stored, len(found))
	for i, in := range found {
		base := path.Base(in.Relative)
		stems[i].Stem = strings.TrimSuffix(base, path.Ext(base))
	}
	return membername.Assign(stems)
}

func (d *decompressor) decompress(t *task) error {
	file, err := t.openFile()
	if err != nil {
		return err
	}
	defer file.Close()
	var layers []*decompress.Layer
	sound := true
	for layer, err := range file.Layers() {
		if err != nil {
			t.fail(err)
			sound = false
		} else {
			layers = append(layers, layer)
		}
	}
	switch {
	case len(layers) > 1 || !sound:
		for _, layer := range layers[1:] {
			d.write(t, layer, layer.Name)
		}
	case file.Format == "pcc":
		// A package without chunks is its own plain package, which a batch wants too.
		archive, err := file.ReadTables()
		if err == nil {
			err = archive.Problems().Err()
		}
		if err != nil {
			return err
		}
		d.write(t, layers[0], "plain")
	case t.Format == "":
		t.warn(fmt.Errorf("%s: nothing in it is compressed; %s.ksy opens it as it is", t.Path, layers[0].Spec))
	}
	return nil
}

func (d *decompressor) write(t *task, layer *decompress.Layer, layerName string) {
	dir, err := d.dir()
	if err != nil {
		t.fail(err)
		return
	}
	name := d.stems[t.index] + "." + layerName + "." + specExtension(layer.Spec)
	out := dir.Create(name, layer.Size)
	if err := out.Finish(layer.Copy(t.ctx, out)); err != nil {
		t.fail(fmt.Errorf("%w; %s is not written", err, dir.Path(name)))
		return
	}
	if record := (decompressRecord{t.Path, layerName, layer.Spec, dir.Path(name)}); d.asJSON {
		_ = t.printJSON(record) // see task.out
	} else {
		t.printf("%s: opens with %s.ksy\n", safetext.Line(record.Path), record.Spec)
	}
}
