package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/text"
)

// gameFlag is the value of --game.
type gameFlag []string

func (g *gameFlag) add(command *cobra.Command) {
	command.Flags().StringArrayVar((*[]string)(g), "game", nil,
		"find classes, dialogue and texture caches in the game at `DIR` (repeatable; default: KDUMP_GAME)")
}

// open returns the run's finder, which searches more before the games. Its error is one of usage.
func (g gameFlag) open(a *app, more ...string) (*game.Finder, error) {
	source := "--game"
	if len(g) == 0 {
		g, source = pathList("KDUMP_GAME"), "KDUMP_GAME"
	}
	for _, folder := range g {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s needs a folder, and %s is none", source, folder)
		}
	}
	finder := game.NewFinder(a.ctx, slices.Concat(more, []string(g)), a.options())
	finder.Warn = a.warn
	return finder, nil
}

// documentFlags are those of every command that reads documents.
type documentFlags struct {
	games gameFlag
	kinds.Opener
}

func (d *documentFlags) add(command *cobra.Command) {
	d.games.add(command)
	command.Flags().StringArrayVar(&d.Types, "types", nil,
		"name Sonic's parameters by the templates at `PATH`, a file or a folder (repeatable; default: KDUMP_TYPES)")
	command.Flags().StringVar(&d.Struct, "struct", "", "read an .rfl as the struct `NAME`, where several fit")
}

// open returns what gives the run's files their meaning, and lets the run take loose
// members for files. Its error is one of usage. The caller closes its Finder.
func (d *documentFlags) open(a *app) (_ kinds.Opener, err error) {
	if err := text.CheckLanguage(d.Language); err != nil {
		return d.Opener, err
	}
	source := "--types"
	if len(d.Types) == 0 {
		d.Types, source = pathList("KDUMP_TYPES"), "KDUMP_TYPES"
	}
	for _, path := range d.Types {
		if _, err := os.Stat(path); err != nil {
			return d.Opener, fmt.Errorf("%s needs a file or a folder, and %s is none", source, path)
		}
	}
	d.Finder, err = d.games.open(a)
	a.isLoose = kinds.Table.IsLoose
	return d.Opener, err
}

func pathList(variable string) []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv(variable)), func(path string) bool { return path == "" })
}
