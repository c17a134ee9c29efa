package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
)

// start is run, for a process that Windows Explorer may have started.
func start(ctx context.Context, args []string) int {
	cobra.MousetrapHelpText = "" // or cobra would send the user to cmd.exe
	if mousetrap.StartedByExplorer() {
		return runFromExplorer(ctx, args, os.Stdin, os.Stdout, os.Stderr)
	}
	return run(ctx, args, os.Stdout, os.Stderr)
}

// explorerArguments start the viewer for a double click, and for dropped files, whose
// paths are absolute. Other arguments come from a shortcut, and are run as they are.
func explorerArguments(args []string) []string {
	if slices.ContainsFunc(args, func(arg string) bool { return !filepath.IsAbs(arg) }) {
		return args
	}
	return append([]string{"view"}, args...)
}

// runFromExplorer waits for Enter after a failure, since the window closes with the process.
func runFromExplorer(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	status := run(ctx, explorerArguments(args), stdout, stderr)
	if status != exitOK && ctx.Err() == nil {
		fmt.Fprintln(stderr, "Press Enter to close this window.")
		_, _ = bufio.NewReader(stdin).ReadString('\n') // whatever comes will do
	}
	return status
}
