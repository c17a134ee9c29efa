package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/kdump/decompress"
)

// Exit statuses. diff has its own.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// version is set by "make dist".
var version string

// commands makes the subcommands, which the help lists by job.
var commands = []struct {
	title  string
	makers []func(*app) *cobra.Command
}{
	{"Look and search:", []func(*app) *cobra.Command{newViewCommand, newLsCommand, newInfoCommand, newPropsCommand, newFindCommand}},
	{"Take out:", []func(*app) *cobra.Command{newExtractCommand, newCatCommand, newTextureCommand, newTextCommand}},
	{"Make a mod:", []func(*app) *cobra.Command{newEditCommand, newPackCommand, newMergeCommand}},
	{"Check and compare:", []func(*app) *cobra.Command{newVerifyCommand, newDiffCommand}},
	{"Study a format:", []func(*app) *cobra.Command{newDumpCommand, newDecompressCommand, newSpecCommand}},
}

// app is what the commands of one run share.
type app struct {
	ctx context.Context
	*console
	jobs   int
	limits limitsFlag
	// isLoose is set by a command that takes an extracted member for a file.
	isLoose func(name string, head []byte) bool

	succeeded int // inputs
}

// options returns how commands open archives. They salvage, and report the damage.
func (a *app) options() decompress.Options {
	return decompress.Options{Limits: decompress.Limits(a.limits).WithDefaults(), Workers: a.jobs, Salvage: true, IsLoose: a.isLoose}
}

// run returns the exit status. A command returns an error only for wrong usage,
// and reports all else through the console.
func run(interrupt context.Context, args []string, stdout, stderr io.Writer) int {
	ctx, cancel := context.WithCancel(interrupt)
	defer cancel()
	a := &app{ctx: ctx, console: newConsole(stdout, stderr, cancel)}
	root := newRootCommand(a)
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteC()
	if runtime.GOOS == "windows" {
		defer a.explainQuotes(args, err != nil)
	}
	switch {
	case err != nil:
		a.fail(err)
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	case interrupt.Err() != nil:
		a.fail(errors.New("interrupted"))
		return exitInterrupted
	}
	return a.status
}

// The help lists the commands in the order of their jobs, which is how they are added.
func init() { cobra.EnableCommandSorting = false }

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use: "kdump FILE...",
		Long: `kdump shows and changes what is in game archives, through their compression:
Sonic's PACx, Mass Effect's packages and DLC, and Arcane Legends' PAK.

Try these first:
  kdump view              look at a game and make a mod, in the browser
  kdump ls FILE           list the members of an archive
  kdump props FILE        show the values in them, which edit can change
  kdump FILE              show how it is stored (for its flags: kdump dump --help)

Wherever a command takes a PATH, give a file, a folder, a pattern, or - for the
standard input. No game has loaded what kdump writes, so keep your originals.`,
		Example: `  kdump find "chaos emerald" SonicFrontiers
  kdump edit SonicFrontiers --text lines.csv --as-mod -o Better
  kdump merge SonicFrontiers -o Merged`,
		Version:                    versionText(),
		Args:                       filesOrTypo,
		SuggestionsMinimumDistance: 2,
		SilenceErrors:              true,
		SilenceUsage:               true,
	}
	dumpByDefault(a, root)
	flags := root.PersistentFlags()
	flags.IntVarP(&a.jobs, "jobs", "j", 0, "use `N` cores (default: all)")
	flags.Var(&a.limits, "limit", "raise a limit: "+limitNames+" (repeatable; K, M, G allowed)")
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		switch {
		case !command.Flags().Changed("jobs"):
			a.jobs = runtime.GOMAXPROCS(0)
		case a.jobs < 1:
			return fmt.Errorf("--jobs is %d, expected at least 1", a.jobs)
		case a.jobs < runtime.GOMAXPROCS(0):
			runtime.GOMAXPROCS(a.jobs) // files and their blocks are both worked on side by side
		}
		return nil
	}
	for _, group := range commands {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, newCommand := range group.makers {
			command := newCommand(a)
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(newDropCommand(a))
	return root
}

// nextSteps ends a plain "kdump FILE" on a terminal, which is the first thing that a newcomer tries.
const nextSteps = `
That is how the file is stored. To see what it holds:
  kdump ls FILE      lists its members
  kdump props FILE   shows their values by name
  kdump view FILE    opens it in the browser
`

// dumpByDefault makes "kdump FILE" a dump. The root's help leaves out dump's flags, which would bury the commands.
func dumpByDefault(a *app, root *cobra.Command) {
	makeDump(a, root)
	var dumpFlags []*pflag.Flag
	root.Flags().VisitAll(func(flag *pflag.Flag) { dumpFlags = append(dumpFlags, flag) })
	showHelp := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		for _, flag := range dumpFlags {
			flag.Hidden = true // only now, so that the shell still completes it
		}
		showHelp(command, args)
	})
	root.PostRun = func(*cobra.Command, []string) {
		if root.Flags().NFlag() == 0 && a.succeeded > 0 && a.ctx.Err() == nil && isTerminal(a.stdout) {
			a.message(nextSteps, exitOK)
		}
	}
}

func versionText() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// needs checks the number of arguments, and says in words which are wanted.
// most is -1 for any number.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s needs %s", command.Name(), what)
		}
		return nil
	}
}
