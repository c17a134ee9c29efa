package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/list"
	"example.com/kdump/internal/render"
)

type lister struct {
	globs           inputs.Globs
	hashes, imports bool
	style           render.Listing
}

func newLsCommand(a *app) *cobra.Command {
	var l lister
	command := &cobra.Command{
		Use:   "ls PATH...",
		Short: "List members, or a package's imports",
		Long: `List the members of each archive, by the names that the other commands take.
The members of a Mass Effect package are its exports.`,
		Example: `  kdump ls -l stage.pac
  kdump ls -i "*.Texture2D" CookedPCConsole
  kdump ls -l --imports BioD_Nor.pcc
  kdump ls --json --sha256 android000.png`,
		Args:       needs("a file or a folder", 1, -1),
		SuggestFor: []string{"list", "dir"},
		Run: func(_ *cobra.Command, args []string) {
			find, work, verb := a.findInputs, l.listMembers, ""
			if l.imports {
				find, work = a.findContent, l.listImports
			} else if l.hashes {
				verb = "hashing"
			}
			found, many := find(args)
			l.style.NamesFile = many
			a.each(found, verb, work)
		},
	}
	flags := command.Flags()
	flags.VarP(&l.globs, "include", "i", "list only the members that match (repeatable)")
	flags.BoolVarP(&l.style.Long, "long", "l", false, "also show index, size, resource type or class, and which textures are stand-ins")
	flags.BoolVar(&l.hashes, "sha256", false, "also show each member's SHA-256")
	flags.BoolVar(&l.imports, "imports", false, "list the objects that a package takes from others")
	flags.BoolVar(&l.style.JSON, "json", false, "print a line of JSON for each member")
	command.MarkFlagsMutuallyExclusive("imports", "sha256")
	return command
}

func (l *lister) listMembers(t *task) error {
	t.Options.IsLoose = kinds.Table.IsStructured // to say what such a file is
	archive, err := t.Open()
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := t.unlessFound(t.holdsMembers(archive)); err != nil && archive.IsLoose() {
		return err
	} else if err != nil {
		t.Warn(err)
	}
	members := l.globs.Select(archive.Members())
	listing := l.style
	listing.File = t.Path
	var unreadable decompress.Report
	if l.hashes {
		listing.Sums, unreadable = list.Sums(t.Context, archive, members)
	}
	if listing.Long {
		listing.StandIns = list.StandIns(t.Context, members)
	}
	defer t.Summarize(slices.Concat(archive.Problems(), unreadable))
	return listing.Members(t.Out, archive, members)
}

func (l *lister) listImports(t *task) error {
	file, err := t.OpenFile()
	if err != nil {
		return err
	}
	defer file.Close()
	if !file.IsPackage() {
		return t.unlessFound(fmt.Errorf("%s: only Mass Effect packages have imports", t.Path))
	}
	archive, err := file.ReadTables()
	if err != nil {
		return err
	}
	defer t.Summarize(archive.Problems())
	listing := l.style
	listing.File = t.Path
	return listing.Imports(t.Out, list.Imports(t.Context, archive.Package, l.globs))
}
