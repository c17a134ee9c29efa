package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/survey"
	"example.com/kdump/internal/render"
)

func newInfoCommand(a *app) *cobra.Command {
	var asJSON bool
	var games gameFlag
	command := &cobra.Command{
		Use:   "info PATH...",
		Short: "Say what a file, a mod or an installed game is",
		Long: `Show the format, version, game, codec, sizes and parents of each file.

For a mod, it first shows what the mod is, its priority or order, and its options.
For an installed game, it shows the game with its DLC and its mods, the winning
one first, and not its files: name a folder within it for those.`,
		Example: `  kdump info stage.pac
  kdump info --json CookedPCConsole
  kdump info mods/hard
  kdump info SonicFrontiers`,
		Args: needs("a file or a folder", 1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			finder, err := games.open(a)
			if err != nil {
				return err
			}
			defer finder.Close()
			subjects := survey.Find(a.ctx, args, finder.Folders(), a.options())
			for _, s := range subjects {
				if s.Mod == nil {
					args = slices.DeleteFunc(args, func(path string) bool { return path == s.Argument })
				}
				printSubject(a, s, asJSON)
			}
			if len(args) == 0 {
				return nil
			}
			// In a folder, loose members would bury the archives.
			if !slices.ContainsFunc(args, func(path string) bool { return inputs.Named(path).IsFolder() }) {
				a.isLoose = kinds.Table.IsStructured
			}
			found := a.searchBeside(subjects, inputs.Search{}, args).Inputs
			a.each(found, "", func(t *task) error {
				archive, err := t.Open()
				if err != nil {
					return err
				}
				defer archive.Close()
				defer t.Summarize(archive.Problems())
				info := render.NewInfo(t.Path, archive)
				if archive.IsLoose() {
					for _, k := range kinds.Open(archive, doc.Options{}).Part(nil).Kinds() {
						info.Kind = k.Name
					}
				}
				if asJSON {
					return t.printJSON(info)
				}
				return info.WriteText(t.Out)
			})
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each file")
	games.add(command)
	return command
}

func printSubject(a *app, s survey.Subject, asJSON bool) {
	var info interface{ WriteText(io.Writer) error }
	switch {
	case s.Err != nil:
		a.fail(s.Err)
		return
	case s.Mod != nil && s.Mod.Err != nil:
		a.fail(s.Mod.Err)
		return
	case s.Mod != nil:
		info = render.NewModInfo(s.Mod, s.Game)
		for _, p := range s.Mod.Problems {
			a.warn(p.Err)
		}
	default:
		info = render.NewGameInfo(s.Game, s.Others)
		for _, p := range s.Game.Problems {
			a.warn(p.Err)
		}
		for _, m := range s.Others {
			if m.Err != nil && !m.IsDisabled {
				a.fail(m.Err)
			}
		}
	}
	// The console reports a failed write.
	if asJSON {
		_ = render.WriteJSON(a, info)
	} else {
		_ = info.WriteText(a)
	}
}

// searchBeside is search, but does not mind a mod or a game without an archive.
func (a *app) searchBeside(subjects []survey.Subject, search inputs.Search, arguments []string) inputs.Found {
	if len(subjects) == 0 {
		return a.search(search, arguments)
	}
	search.Options = a.options()
	found := search.Find(a.ctx, arguments)
	for _, warning := range found.Warnings {
		a.warn(warning)
	}
	return found
}
