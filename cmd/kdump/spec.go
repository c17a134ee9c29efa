package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/job/layers"
)

func newSpecCommand(a *app) *cobra.Command {
	var output string
	var force bool
	command := &cobra.Command{
		Use:   "spec [NAME]",
		Short: "List, print or write the Kaitai Struct specs",
		Long: `List the Kaitai Struct specs by which kdump reads files, or print the one named.
They also work in the Kaitai Web IDE, on the layers that kdump decompress writes.`,
		Example: `  kdump spec
  kdump spec pac_image
  kdump spec -o specs`,
		Args:      needs("at most one spec's name", 0, 1),
		ValidArgs: layers.SpecNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			names := layers.SpecNames()
			if len(args) == 1 {
				name := strings.TrimSuffix(strings.ToLower(args[0]), ".ksy")
				if !slices.Contains(names, name) {
					return fmt.Errorf("no spec %q; there are: %s", args[0], strings.Join(names, ", "))
				}
				names = []string{name}
			}
			switch {
			case output != "":
				writeSpecs(a, names, output, force)
			case len(args) == 1:
				a.Write(layers.SpecText(names[0]))
			default:
				listSpecs(a, names)
			}
			return nil
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write the spec, or all of them, into `DIR`")
	command.Flags().BoolVar(&force, "force", false, "replace files that exist")
	return command
}

func listSpecs(a *app, names []string) {
	width := len(slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
	for _, name := range names {
		fmt.Fprintf(a, "%-*s  %s\n", width, name, layers.SpecTitle(name))
	}
}

func writeSpecs(a *app, names []string, folder string, force bool) {
	a.outlivesReader = true
	dir, err := safe.Open(folder, safe.Options{Force: force})
	if err != nil {
		a.fail(err)
		return
	}
	defer dir.Close()
	for _, name := range names {
		text, path := layers.SpecText(name), dir.Path(name+".ksy")
		file := dir.Create(name+".ksy", int64(len(text)))
		_, err := file.Write(text)
		if err := file.Finish(err); err != nil {
			a.fail(fmt.Errorf("%s: %w", path, err))
		} else {
			fmt.Fprintln(a, safetext.Line(path))
		}
	}
}
