package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/extract"
)

// newDropCommand is the work of the Windows release's extract.cmd and pack.cmd.
// A batch file cannot handle every file name, so they only pass the names on.
func newDropCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "drop extract|pack PATH...",
		Short:  "Extract or pack each PATH beside itself",
		Hidden: true,
		Args:   needs("extract or pack", 1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			verb := strings.ToLower(args[0])
			commandFor := map[string]func(string) []string{"extract": extractBeside, "pack": packBeside}[verb]
			if commandFor == nil {
				return fmt.Errorf("the script must be named extract.cmd or pack.cmd, not %s.cmd", args[0])
			}
			paths := droppedPaths(os.Getenv("KDUMP_DROP"), verb+".cmd", args[1:])
			if len(paths) == 0 {
				a.message(errorLine(fmt.Errorf("drop the files or folders to %s on %s.cmd", verb, verb)), exitUsage)
			}
			for _, path := range paths {
				if a.ctx.Err() != nil {
					break
				}
				if err := runBeside(a, path, commandFor); err != nil {
					a.fail(err)
				}
			}
			return nil
		},
	}
}

func runBeside(a *app, path string, commandFor func(string) []string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	root := newRootCommand(a)
	root.SetArgs(commandFor(path))
	return root.Execute()
}

// What becomes of a dropped folder of archives gets its name, and one of these.
const (
	extractedSuffix = "_extracted"
	packedSuffix    = "_packed"
)

func extractBeside(path string) []string {
	output := path + extractedSuffix
	if !inputs.Named(path).IsFolder() {
		parent := filepath.Dir(path)
		output = filepath.Join(parent, extract.Folders(parent, []inputs.Input{{Relative: filepath.Base(path)}}, true)[0])
	}
	return []string{"extract", path, "--dependencies", "-o", output}
}

func packBeside(path string) []string {
	if original, ok := strings.CutSuffix(path, extractedSuffix); ok && inputs.Named(original).IsFolder() {
		return []string{"pack", path, "--like", original, "-o", original + packedSuffix}
	}
	return []string{"pack", path}
}

var explorerArgument = regexp.MustCompile(`"[^"]+"|[^" ]+`)

// droppedPaths reads the paths from the line with which Explorer started cmd.exe:
//
//	cmd.exe /c ""C:\kdump\extract.cmd" C:\R&D.pac "C:\my mod.pac""
//
// If line is not of that kind, it returns the arguments that cmd.exe made of it.
func droppedPaths(line, script string, arguments []string) (paths []string) {
	at := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(script) + `"? `).FindStringIndex(line)
	if at == nil {
		return arguments
	}
	for _, argument := range explorerArgument.FindAllString(line[at[1]:], -1) {
		path := strings.Trim(argument, `"`)
		if _, err := os.Lstat(path); err != nil {
			return arguments
		}
		paths = append(paths, path)
	}
	return paths
}
