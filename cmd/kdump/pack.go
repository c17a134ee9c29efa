package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/job/pack"
)

type packRecord struct {
	File       string   `json:"file"`
	Format     string   `json:"format"`
	Version    string   `json:"version"`
	Size       int64    `json:"size"`
	Members    int      `json:"members"`
	Added      int      `json:"added"`
	Changed    int      `json:"changed"`
	Removed    int      `json:"removed"`
	Parents    []string `json:"parents"`
	SplitFiles []string `json:"split_files"`
}

func newPackCommand(a *app) *cobra.Command {
	var o pack.Options
	var like, update string
	var asJSON bool
	command := &cobra.Command{
		Use:   "pack DIR -o FILE (--like ORIGINAL | --update ORIGINAL | --format F)",
		Short: "Build a PAC or PAK from a folder",
		Long: `Build a PAC or PAK from a folder.

With --like, the archive holds exactly the files in DIR, and takes all else from
ORIGINAL: version, codec, id, flags, parents, resource types and stored names.
--update does the same, and also keeps the members that DIR lacks. --format needs
no original. The output appears whole or not at all, so it may be the original.

No game has been run on what this command writes.`,
		Example: `  kdump pack stage/ --like stage.pac -o mod/stage.pac
  kdump pack changed/ --update stage.pac -o mod/stage.pac
  kdump pack hat/ --format frontiers --parent 'character\sonic' -o hat.pac`,
		Args: needs("one folder", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			o.Dir, o.Original, o.Update = args[0], cmp.Or(like, update), update != ""
			switch {
			case o.Dir == "":
				return errors.New("pack needs one folder")
			case o.Output == "":
				return errors.New("pack needs -o FILE, the archive to write")
			case o.Output == "-":
				return errors.New("pack cannot write to standard output; give -o a file")
			case (o.Original == "") == (o.Format == "") || like != "" && update != "":
				return errors.New("pack needs exactly one of --like, --update and --format")
			}
			runPack(a, o, asJSON)
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVarP(&o.Output, "output", "o", "", "write the archive to `FILE`")
	flags.StringVar(&like, "like", "", "take all but the members from `ORIGINAL`")
	flags.StringVar(&update, "update", "", "lay DIR over the members of `ORIGINAL`")
	choiceFlag(command, &o.Format, "format", "", "write a new archive in format `F`: "+strings.Join(pack.Formats, ", "), pack.Formats...)
	flags.StringArrayVar(&o.Parents, "parent", nil, "name `P` as an archive that the game loads with this one (repeatable; '' for none)")
	flags.BoolVar(&o.Force, "force", false, "replace FILE even if members or other content are lost by that")
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON")
	return command
}

func runPack(a *app, o pack.Options, asJSON bool) {
	a.outlivesReader = true
	bar, finish := a.showProgress("packing", 0)
	o.Reading = a.options()
	o.Reading.Progress = bar.set
	o.Report = func(p decompress.Problem) { a.message(problemText(p), exitOK) }
	result, err := pack.Pack(a.ctx, o)
	finish()
	if err != nil {
		a.failEach(err)
		return
	}
	r := packRecord{
		File: o.Output, Format: result.Format, Version: result.Version, Size: result.Size,
		Members: result.Members, Added: result.Added, Changed: result.Changed, Removed: result.Removed,
		Parents: []string{}, SplitFiles: append([]string{}, result.SplitFiles...),
	}
	for _, parent := range result.Parents {
		r.Parents = append(r.Parents, safetext.Valid(parent))
	}
	if asJSON {
		_ = safetext.WriteJSON(a, r) // the console reports a failed write
		return
	}
	fmt.Fprintf(a, "%s: %s %s, %s, %s", safetext.Line(r.File), r.Format, r.Version, plural.Count(r.Members, "member"), plural.Count(r.Size, "byte"))
	if len(r.SplitFiles) > 0 {
		fmt.Fprintf(a, " with its %s", plural.Count(len(r.SplitFiles), "split file"))
	}
	if o.Original != "" {
		fmt.Fprintf(a, "; %d added, %d changed, %d removed", r.Added, r.Changed, r.Removed)
	}
	fmt.Fprintln(a)
}
