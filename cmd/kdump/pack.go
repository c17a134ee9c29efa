package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/pack"
	"example.com/kdump/internal/render"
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

type packer struct {
	pack.Options
	like, update  string
	asJSON, asMod bool
	// hasWritten is set once the output has changed.
	hasWritten bool
}

func newPackCommand(a *app) *cobra.Command {
	var p packer
	command := &cobra.Command{
		Use:   "pack DIR [-o OUT] [--like ORIGINAL | --update ORIGINAL | --format F]",
		Short: "Build an archive from a folder",
		Long: `Build a PAC or PAK from a folder, or put raw exports back into a package.

With --like, the archive holds exactly the files in DIR, and takes all else from
ORIGINAL: version, codec, id, flags, parents, resource types and stored names.
--update does the same, and also keeps the members that DIR lacks. --format needs
no original. The output appears whole or not at all, so it may be the original.

With no flags, DIR is packed like DIR.pac or DIR.pak beside it, and over it. The
first original is kept beside it as .orig. If ORIGINAL is a folder, DIR is what
extract made of it, and each archive that has changed is written to its relative
path in the folder OUT. One that no longer differs is removed from there.

With --as-mod, OUT is a mod, and the archive goes where ORIGINAL lies in the game.
A later run adds to the mod, and --update then starts from the mod's copy.

A file that is broken as a member of its kind is refused.`,
		Example: `  kdump pack stage
  kdump pack stage --like stage.pac -o mod/stage.pac -x "*.psd"
  kdump pack changed --update stage.pac -o mod/stage.pac
  kdump pack unpacked --like image/x64/raw -o mod/raw
  kdump pack hat --format frontiers --parent character/sonic -o hat.pac`,
		Args: needs("one folder", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return p.run(a, args[0]) },
	}
	flags := command.Flags()
	flags.StringVarP(&p.Output, "output", "o", "", "write the archive to `OUT`, a folder if ORIGINAL is one")
	flags.StringVar(&p.like, "like", "", "take all but the members from `ORIGINAL`")
	flags.StringVar(&p.update, "update", "", "lay DIR over the members of `ORIGINAL`")
	choiceFlag(command, &p.Format, "format", "", "write a new archive in format `F`: "+strings.Join(pack.Formats, ", "), pack.Formats...)
	flags.VarP(&p.Exclude, "exclude", "x", "leave out the files and subfolders that match (repeatable)")
	flags.StringArrayVar(&p.Parents, "parent", nil, "name `P` as an archive that the game loads with this one (repeatable; --parent= for none)")
	asModFlag(command, &p.asMod)
	acceptTOC(command)
	flags.BoolVar(&p.Anyway, "anyway", false, "pack what was refused because it would probably lose or break something")
	flags.BoolVar(&p.Force, "force", false, "replace OUT even if members or other content are lost by that")
	flags.BoolVar(&p.asJSON, "json", false, "print a line of JSON for each archive written")
	return command
}

// acceptTOC keeps scripts working that ask for what every write now does.
func acceptTOC(command *cobra.Command) {
	command.Flags().Bool("toc", false, "")
	command.Flags().Lookup("toc").Hidden = true
}

// run returns an error only for wrong usage.
func (p *packer) run(a *app, dir string) error {
	p.Dir, p.Original, p.Update = dir, cmp.Or(p.like, p.update), p.update != ""
	if p.asMod && p.Output == "" {
		return errors.New("pack --as-mod needs -o OUT, the folder of the mod")
	}
	if dir == "" {
		return errors.New("pack needs one folder")
	}
	if p.Original == "" && p.Format == "" {
		beside, err := pack.OriginalBeside(a.ctx, dir)
		if err != nil {
			a.fail(err)
			return nil
		} else if beside == "" {
			return fmt.Errorf("pack needs exactly one of --like, --update and --format, since no .pac or .pak of its name lies beside %s", dir)
		}
		p.Original, p.Output, p.KeepOriginal = beside, cmp.Or(p.Output, beside), p.Output == ""
	}
	isTree := p.Original != "" && inputs.Named(p.Original).IsFolder()
	switch {
	case p.Output == "":
		return errors.New("pack needs -o FILE, the archive to write")
	case p.Output == "-":
		return errors.New("pack cannot write to standard output; give -o a file")
	case p.Original != "" && p.Format != "" || p.like != "" && p.update != "":
		return errors.New("pack needs exactly one of --like, --update and --format")
	case isTree && p.Parents != nil:
		return errors.New("--parent is for one archive; in a folder of them, give each its !DEPENDENCIES.txt")
	}
	a.outlivesReader = true
	p.Reading, p.Report = a.options(), a.report
	if p.asMod {
		if err := p.OpenMod(a.ctx); err != nil {
			a.failEach(err)
			return nil
		}
	}
	if isTree {
		p.packTree(a)
	} else {
		p.packOne(a)
	}
	if p.asMod && p.hasWritten && a.ctx.Err() == nil {
		if summary, err := p.Mod.Finish(a.ctx); err != nil {
			a.failEach(err)
		} else {
			a.say(p.asJSON, render.WrittenMod(summary))
		}
	}
	return nil
}

func (p *packer) packOne(a *app) {
	bar, finish := a.showProgress("packing", 0)
	p.Reading.Progress = bar.set
	result, err := pack.Pack(a.ctx, p.Options)
	finish()
	if err != nil {
		a.failEach(err)
		return
	}
	if p.asMod {
		p.Output = result.Files[0]
	}
	p.print(a, p.Output, result)
	if result.Backup != "" {
		p.say(a, "the original is kept as "+safetext.Line(result.Backup))
	}
}

func (p *packer) packTree(a *app) {
	tree, err := pack.FindTree(a.ctx, p.Options)
	if err != nil {
		a.failEach(err)
		return
	}
	r, finish := a.runner(tree.Inputs, "packing")
	s := tree.Pack(a.ctx, r, func(path string, result pack.Result) { p.print(a, path, result) })
	finish()
	if a.ctx.Err() != nil {
		return
	}
	for _, path := range s.Withdrawn {
		p.hasWritten = true
		p.say(a, safetext.Line(path)+": removed, since it no longer differs from its original")
	}
	summary := fmt.Sprintf("%s written, %d unchanged, %d failed", plural.Count(s.Written, "archive"), s.Unchanged, s.Failed)
	if s.Absent > 0 {
		summary += fmt.Sprintf(", %d without a folder in %s", s.Absent, safetext.Line(p.Dir))
	}
	p.say(a, summary)
}

func (p *packer) say(a *app, line string) { a.say(p.asJSON, line+"\n") }

// print leaves it to the console to report a failed write.
func (p *packer) print(a *app, path string, r pack.Result) {
	p.hasWritten = true
	if p.asJSON {
		_ = render.WriteJSON(a, packRecord{
			File: path, Format: r.Format, Version: r.Info.Version, Size: r.Size,
			Members: r.Info.NumMembers, Added: r.Added, Changed: r.Changed, Removed: r.Removed,
			Parents: r.Info.Parents, SplitFiles: r.SplitFiles,
		})
		return
	}
	fmt.Fprintf(a, "%s: %s %s, %s, %s", safetext.Line(path), r.Format, r.Info.Version, plural.Count(r.Info.NumMembers, "member"), plural.Count(r.Size, "byte"))
	if len(r.SplitFiles) > 0 {
		fmt.Fprintf(a, " with its %s", plural.Count(len(r.SplitFiles), "split file"))
	}
	if p.Original != "" {
		fmt.Fprintf(a, "; %d added, %d changed, %d removed", r.Added, r.Changed, r.Removed)
	}
	fmt.Fprintln(a)
}
