package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/content/game"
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
		g, source = filepath.SplitList(os.Getenv("KDUMP_GAME")), "KDUMP_GAME"
		g = slices.DeleteFunc(g, func(folder string) bool { return folder == "" })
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
