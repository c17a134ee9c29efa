package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"example.com/kdump/internal/outdir"
	"example.com/kdump/internal/safetext"
	"example.com/kdump/ksy"
)

func newSpecCommand(a *app) *cobra.Command {
	var output string
	var force bool
	command := &cobra.Command{
		Use:   "spec [NAME]",
		Short: "List, print or write the Kaitai Struct specs",
		Example: `  kdump spec
  kdump spec pac_image > pac_image.ksy
  kdump spec -o specs`,
		Args:      needs("at most one spec's name", 0, 1),
		ValidArgs: specNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			names := specNames()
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
				a.Write(specText(names[0]))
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

// The embedded files are there and are YAML, or nothing would have been built from them.

func specNames() []string {
	names, _ := fs.Glob(ksy.FS, "*.ksy")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".ksy")
	}
	return names
}

func specText(name string) []byte {
	text, _ := ksy.FS.ReadFile(name + ".ksy")
	return text
}

func listSpecs(a *app, names []string) {
	width := len(slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
	for _, name := range names {
		var spec struct{ Meta struct{ Title string } }
		_ = yaml.Unmarshal(specText(name), &spec)
		fmt.Fprintf(a, "%-*s  %s\n", width, name, spec.Meta.Title)
	}
}

func writeSpecs(a *app, names []string, folder string, force bool) {
	a.outlivesReader = true
	dir, err := outdir.Open(folder, outdir.Options{Force: force})
	if err != nil {
		a.fail(err)
		return
	}
	defer dir.Close()
	for _, name := range names {
		text, path := specText(name), dir.Path(name+".ksy")
		file := dir.Create(name+".ksy", int64(len(text)))
		_, err := file.Write(text)
		if err = file.Finish(err); err != nil {
			a.fail(fmt.Errorf("%s: %w", path, err))
		} else {
			fmt.Fprintln(a, safetext.Line(path))
		}
	}
}
