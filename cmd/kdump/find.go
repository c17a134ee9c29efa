package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/find"
	"example.com/kdump/internal/render"
)

// exitNoMatch is the status of grep(1). For trouble, grep has that of diff.
const exitNoMatch = 1

type findFlags struct {
	query   find.Query
	kinds   []string
	asJSON  bool
	reading documentFlags
	output  outputFlag
}

func newFindCommand(a *app) *cobra.Command {
	var f findFlags
	command := &cobra.Command{
		Use:   "find PATTERN PATH... | --uses WHAT PATH...",
		Short: "Search names, dialogue, values and bytes, or list what uses an object",
		Long: `Search archives through their compression. PATTERN is literal, and case is ignored.
--in says where to look:

  names   members, and a package's objects, imports and name table
  text    dialogue as a player reads it, with its keys and ids
  props   all that props shows: the values and their paths
  bytes   the content of members, as UTF-8 and as UTF-16

--uses lists the values, export headers and imports that refer to WHAT: the path of
an object, a string id, a placed object or a texture.

A hit is FILE:MEMBER:WHERE and its value. cat, props and edit take those back.
The exit status is 0 if something was found, 1 if not, and 2 for trouble.`,
		Example: `  kdump find "chaos emerald" raw/text
  kdump find --in "props,bytes" Miranda BioD_Nor.pcc
  kdump find --hex "44 44 53 20" stage.pac
  kdump find --uses Engine.PointLight CookedPCConsole
  kdump find --uses 349002 CookedPCConsole --game "D:/Games/ME3"`,
		SuggestFor: []string{"grep", "search"},
		RunE: func(command *cobra.Command, args []string) error {
			f.query.Uses = command.Flags().Changed("uses")
			return f.run(a, args)
		},
	}
	flags, q := command.Flags(), &f.query
	flags.StringSliceVar(&f.kinds, "in", nil, "search in each `KIND`: names, text, props, bytes (default: names,text)")
	flags.BoolVar(&q.Regex, "regex", false, "PATTERN is a regular expression")
	flags.BoolVar(&q.Hex, "hex", false, "PATTERN is bytes in hexadecimal")
	flags.BoolVarP(&q.CaseSensitive, "case-sensitive", "s", false, "tell upper case from lower")
	flags.StringVar(&q.Pattern, "uses", "", "list what refers to `WHAT`")
	flags.BoolVar(&q.ListRaw, "raw", false, "with --uses, also list the raw arrays that may refer to it")
	flags.VarP(&q.Globs, "include", "i", "search only the members that match (repeatable)")
	flags.StringVar(&q.Language, "language", "", "search only the dialogue in `L`, such as en, de or INT")
	flags.BoolVarP(&q.FirstOnly, "files-with-matches", "l", false, "print only the files that have a hit")
	flags.BoolVar(&f.asJSON, "json", false, "print a line of JSON for each hit")
	f.reading.add(command)
	f.output.add(command)
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("in", cobra.FixedCompletions([]string{"names", "text", "props", "bytes"}, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (f *findFlags) run(a *app, args []string) error {
	if !f.query.Uses && len(args) > 0 {
		f.query.Pattern, args = args[0], args[1:]
	}
	switch {
	case len(args) > 0:
	case f.query.Uses:
		return errors.New("find --uses WHAT needs a package or a folder")
	case len(f.query.Globs) > 0:
		return errors.New("find needs a pattern, and a file or a folder; -i takes a glob, and case is ignored without it")
	default:
		return errors.New("find needs a pattern, and a file or a folder")
	}
	for _, list := range f.kinds {
		// PowerShell passes a,b on as "a b".
		for kind := range strings.FieldsSeq(strings.ToLower(list)) {
			f.query.In = append(f.query.In, find.Kind(kind))
		}
	}
	search, err := find.New(f.query)
	if err != nil {
		return err
	}
	opener, err := f.reading.open(a)
	if err != nil {
		return err
	}
	defer opener.Finder.Close()
	found := a.search(inputs.Search{Inside: true}, args)
	var summary find.Summary
	f.output.redirect(a, found.Inputs, func() { summary = f.print(a, search, found, opener) })
	if a.status != exitOK {
		a.message("", exitTrouble)
	} else if summary.Hits == 0 {
		a.message("", exitNoMatch)
	}
	return nil
}

func (f *findFlags) print(a *app, search *find.Search, found inputs.Found, opener kinds.Opener) find.Summary {
	printer := render.Hits{JSON: f.asJSON, FilesOnly: search.FirstOnly, Grouped: isTerminal(a.stdout), Colour: a.usesColour()}
	out := bufio.NewWriterSize(a, 64<<10)
	r, finish := a.runner(found.Inputs, "searching")
	summary := search.Run(a.ctx, r, found.Inputs, opener, func(hits []find.Hit) {
		_ = printer.Write(out, hits) // the console reports a failed write, and ends the search
	})
	finish()
	a.succeeded = summary.Files
	if a.ctx.Err() != nil || len(found.Inputs) == 0 {
		return summary
	}
	if slices.Contains(search.In, find.Bytes) || summary.Hits == 0 {
		warnOfLooseFiles(a, found.PassedOver)
	}
	switch why := search.WhyNone(); {
	case summary.Hits == 0 && why != nil && a.status == exitOK:
		a.warn(why)
	case search.Uses && !search.FirstOnly:
		a.message(render.UsesSummary(summary, search.ListRaw), exitOK)
	case !search.Uses:
		a.message(render.SearchSummary(summary, search.Query), exitOK)
	}
	return summary
}

// warnOfLooseFiles tells of the files that have bytes, but are no archives. Those
// inside an SFAR were searched as its members.
func warnOfLooseFiles(a *app, passedOver []string) {
	loose := slices.DeleteFunc(passedOver, func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
	if len(loose) > 0 {
		a.warn(fmt.Errorf("passed over %s of no known format: %s", plural.Count(len(loose), "file"), plural.Some(loose)))
	}
}
