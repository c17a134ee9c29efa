package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/tree"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/render"
)

func newDumpCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "dump FILE...",
		Short: "Show every field of every layer (the default command)",
		Long: `Show every field of every layer, with the bytes that it takes in its layer, and
the gaps that no field claims.

The first layer is the file itself. The others are what its compressed parts
expand to: root and split0, split1... in a PAC, plain in a package, names and content
in a PAK. With --member there is one, named member. A member that was extracted
is dumped as a file.`,
		Example: `  kdump stage.pac
  kdump Core.pcc --field plain.exports.11 --hex
  kdump Core.pcc --field "plain.names.*.name.text"
  kdump Core.pcc --at plain:0x1A2B
  kdump Core.pcc --member 12
  kdump stage.pac --field root.strings --raw -o strings.bin`,
		Args: needs("a file", 1, -1),
	}
	makeDump(a, command)
	return command
}

type dumpFlags struct {
	render.DumpOptions
	member, at  string
	asJSON, raw bool
	game        gameFlag
	output      outputFlag
}

// makeDump gives command the flags and the work of dump.
func makeDump(a *app, command *cobra.Command) {
	f := &dumpFlags{DumpOptions: render.DumpOptions{Format: "tree"}}
	flags := command.Flags()
	choiceFlag(command, &f.Format, "format", "f", "how to print", "tree", "json", "yaml")
	flags.BoolVar(&f.asJSON, "json", false, "the same as -f json")
	flags.StringArrayVar(&f.Fields, "field", nil, "show only `PATH`: a layer's name, then field ids and indices or *, joined by dots (repeatable)")
	flags.StringVar(&f.at, "at", "", "show the fields that hold the byte at `[LAYER:]OFFSET`, outermost first")
	flags.StringVar(&f.member, "member", "", "show the tree inside `MEMBER`, as a layer named member")
	flags.BoolVar(&f.Hex, "hex", false, "show the bytes beside each field")
	flags.BoolVar(&f.raw, "raw", false, "write exactly the bytes of --field, --at or --member")
	flags.BoolVar(&f.All, "all", false, "fold nothing in the tree; give payloads as hex in JSON and YAML")
	flags.BoolVar(&f.Ranges, "ranges", false, "add each field's byte range, and the gaps, to JSON and YAML")
	flags.BoolVar(&f.Refs, "refs", false, "add what each reference points to, to JSON and YAML")
	f.game.add(command)
	f.output.add(command)
	command.MarkFlagsMutuallyExclusive("format", "json", "raw")
	command.MarkFlagsMutuallyExclusive("hex", "raw")
	command.MarkFlagsMutuallyExclusive("field", "at")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if err := f.settle(flags.Changed("at")); err != nil {
			return err
		}
		var finder *game.Finder
		if f.member != "" {
			if finder, err = f.game.open(a); err != nil {
				return err
			}
			defer finder.Close()
		}
		found, _ := a.findInputs(args)
		f.output.redirect(a, found, func() {
			f.Colour = a.usesColour()
			f.ToTerminal = isTerminal(a.stdout)
			a.each(found, "", func(t *task) error { return f.dump(t, finder) })
		})
		return nil
	}
}

// settle turns the flags into options.
func (f *dumpFlags) settle(hasAt bool) (err error) {
	f.Fields = slices.DeleteFunc(f.Fields, func(path string) bool { return path == "" })
	switch {
	case f.raw && len(f.Fields) == 0 && !hasAt && f.member == "":
		return errors.New("--raw needs --field, --at or --member, to say which bytes")
	case f.raw:
		f.Format = "raw"
	case f.asJSON:
		f.Format = "json"
	}
	if hasAt {
		f.At, err = parseOffset(f.at)
	}
	return err
}

// parseOffset takes a number in decimal, even with a leading 0, or in hex after 0x.
func parseOffset(text string) (*render.Offset, error) {
	layer, number, hasLayer := strings.Cut(text, ":")
	if !hasLayer {
		layer, number = "", text
	}
	base := 10
	if digits, isHex := strings.CutPrefix(strings.ToLower(number), "0x"); isHex {
		number, base = digits, 16
	}
	offset, err := strconv.ParseUint(number, base, 63)
	if err != nil {
		return nil, fmt.Errorf("--at is %q, expected an offset such as 4096, 0x1000 or plain:0x1000", text)
	}
	return &render.Offset{Layer: layer, Byte: int64(offset)}, nil
}

func (f *dumpFlags) dump(t *task, finder *game.Finder) error {
	// Also what is no kind of content may have a spec, as any BINA file has.
	t.Options.IsLoose = func(name string, head []byte) bool {
		return schema.ForMember(name, head) != nil || kinds.Table.IsStructured(name, head)
	}
	file, err := t.OpenFile()
	if err != nil {
		return err
	}
	defer file.Close()
	shown := tree.New(t.Context, file, nil)
	if f.member != "" {
		archive, err := file.ReadTables()
		if err != nil {
			return err
		}
		if err := t.holdsMembers(archive); err != nil {
			return t.unlessFound(err)
		}
		member, err := findMember(archive, f.member)
		if err != nil {
			return err
		}
		if shown, err = tree.New(t.Context, file, finder.Around(t.Path)).Member(member); err != nil {
			return err
		}
	}
	if t.Index > 0 && f.Format == "tree" && len(f.Fields) == 0 {
		t.printf("\n")
	}
	return render.Dump(t.Context, t.Out, shown, t.Path, f.DumpOptions)
}

// filesOrTypo checks the arguments of "kdump FILE...", whose first may be a misspelt command.
func filesOrTypo(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("give a file to dump, or a command")
	}
	if _, err := os.Lstat(args[0]); err != nil && !strings.ContainsAny(args[0], `./\`) {
		if meant := root.SuggestionsFor(args[0]); len(meant) > 0 {
			return fmt.Errorf("%q is no command and no file; did you mean %q?", args[0], meant[0])
		}
		if len(args) > 1 {
			return fmt.Errorf("%q is no command and no file", args[0])
		}
	}
	return nil
}
