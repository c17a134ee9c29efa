package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/safe"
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

type specMeta struct {
	Title     string
	Extension yaml.Node `yaml:"file-extension"` // one, or a list
}

func metaOf(name string) specMeta {
	var spec struct{ Meta specMeta }
	_ = yaml.Unmarshal(specText(name), &spec)
	return spec.Meta
}

// specExtension returns the usual extension of the files that a spec describes.
func specExtension(name string) string {
	extension := metaOf(name).Extension
	if len(extension.Content) > 0 {
		return extension.Content[0].Value
	}
	return cmp.Or(extension.Value, "bin")
}

func listSpecs(a *app, names []string) {
	width := len(slices.MaxFunc(names, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
	for _, name := range names {
		fmt.Fprintf(a, "%-*s  %s\n", width, name, metaOf(name).Title)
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
