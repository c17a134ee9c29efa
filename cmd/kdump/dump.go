package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/tree"
)

func newDumpCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "dump FILE...",
		Short: "Show every field of every layer (the default command)",
		Long: `Show every field of every layer, with the bytes that it takes in its layer.

The first layer is the file itself. The others are what its compressed parts
expand to: root and split0, split1... in a PAC, plain in a package, names in a PAK.`,
		Example: `  kdump stage.pac
  kdump Core.pcc --field plain.exports.11
  kdump Core.pcc -f json | jq '.layers[1].fields.names[].name.text'`,
		Args: needs("a file", 1, -1),
	}
	makeDump(a, command)
	return command
}

// makeDump gives command the flags and the work of dump.
func makeDump(a *app, command *cobra.Command) {
	options := tree.Options{Format: "tree"}
	var asJSON bool
	flags := command.Flags()
	choiceFlag(command, &options.Format, "format", "f", "how to print", "tree", "json", "yaml")
	flags.BoolVar(&asJSON, "json", false, "the same as -f json")
	flags.StringVar(&options.Field, "field", "", "show only `PATH`: a layer's name, then field ids and indices, joined by dots")
	flags.BoolVar(&options.All, "all", false, "fold nothing in the tree; give payloads as hex in JSON and YAML")
	flags.BoolVar(&options.Ranges, "ranges", false, "add each field's byte range to JSON and YAML")
	flags.BoolVar(&options.Refs, "refs", false, "add what each reference points to, to JSON and YAML")
	command.MarkFlagsMutuallyExclusive("format", "json")
	command.Run = func(_ *cobra.Command, args []string) {
		if asJSON {
			options.Format = "json"
		}
		options.Colour, options.Limits = a.usesColour(), a.options().Limits
		found, _ := a.findInputs(args)
		a.each(found, "", func(t *task) error {
			file, err := t.options.OpenFile(t.Path)
			if err != nil {
				return err
			}
			defer file.Close()
			if t.index > 0 && options.Format == "tree" && options.Field == "" {
				t.printf("\n")
			}
			return tree.Write(t.ctx, t.out, file, t.Path, options)
		})
	}
}

// filesOrTypo checks the arguments of "kdump FILE...", whose first may be a misspelt command.
func filesOrTypo(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("give a file to dump, or a command")
	}
	if _, err := os.Lstat(args[0]); err != nil && !strings.ContainsAny(args[0], `./\`) {
		if meant := root.SuggestionsFor(args[0]); len(meant) > 0 {
			return fmt.Errorf("%q is no command and no file; did you mean %q?", args[0], meant[0])
		} else if len(args) > 1 {
			return fmt.Errorf("%q is no command and no file", args[0])
		}
	}
	return nil
}
