package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
)

type infoRecord struct {
	File       string        `json:"file"`
	Format     string        `json:"format"`
	Version    string        `json:"version"`
	Game       string        `json:"game"`
	Codec      string        `json:"codec"`
	Members    int           `json:"members"`
	Size       int64         `json:"size"`
	MemberSize int64         `json:"member_size"`
	Parents    []string      `json:"parents"`
	Layers     []layerRecord `json:"layers"`
}

type layerRecord struct {
	Name string `json:"name"`
	Spec string `json:"spec"`
	Size int64  `json:"size"`
}

func newInfoCommand(a *app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "info PATH...",
		Short: "Show format, version, game, codec, sizes and parents",
		Example: `  kdump info stage.pac
  kdump info --json CookedPCConsole/`,
		Args: needs("a file or a folder", 1, -1),
		Run: func(_ *cobra.Command, args []string) {
			found, _ := a.findInputs(args)
			a.each(found, "", func(t *task) error {
				archive, err := t.open()
				if err != nil {
					return err
				}
				defer archive.Close()
				defer t.summarize(archive.Problems())
				record := describeArchive(t.Path, archive)
				if asJSON {
					return t.printJSON(record)
				}
				printInfo(t, record)
				return nil
			})
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each file")
	return command
}

func describeArchive(path string, a *decompress.Archive) infoRecord {
	record := infoRecord{
		File: path, Format: a.Format, Version: a.Version, Game: a.Game, Codec: a.Codec,
		Members: a.NumMembers, Size: a.StoredSize, MemberSize: a.MemberSize, Parents: []string{},
	}
	for _, parent := range a.Parents {
		record.Parents = append(record.Parents, safetext.Valid(parent))
	}
	for layer, err := range a.Layers() {
		if err == nil { // the archive's problems have the others
			record.Layers = append(record.Layers, layerRecord{layer.Name, layer.Spec, layer.Size})
		}
	}
	return record
}

func printInfo(t *task, r infoRecord) {
	layers := make([]string, len(r.Layers))
	for i, layer := range r.Layers {
		layers[i] = layer.Name
	}
	t.printf("%s\n", safetext.Line(r.File))
	for _, row := range [][2]string{
		{"format", r.Format + " " + r.Version},
		{"game", r.Game},
		{"codec", r.Codec},
		{"size", plural.Count(r.Size, "byte")},
		{"members", fmt.Sprintf("%d, with %s", r.Members, plural.Count(r.MemberSize, "byte"))},
		{"layers", strings.Join(layers, ", ")},
		{"parents", strings.Join(r.Parents, ", ")},
	} {
		if row[1] != "" {
			t.printf("  %-8s %s\n", row[0], safetext.Line(row[1]))
		}
	}
}
