package main

import (
	"context"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	quoted = regexp.MustCompile(`"[^"]*"`)
	word   = regexp.MustCompile(`(?:"[^"]*"|[^" ])+`)
)

// shellTraps are what cmd.exe, PowerShell and bash do not read alike.
var shellTraps = []struct {
	evenInQuotes bool
	pattern      *regexp.Regexp
	why          string
}{
	{false, regexp.MustCompile(`'`), "cmd.exe keeps single quotes"},
	{false, regexp.MustCompile(`>`), "Windows PowerShell encodes what it redirects anew; use -o"},
	{false, regexp.MustCompile(`<`), "PowerShell has no <"},
	{false, regexp.MustCompile(`\\`), "bash drops a backslash outside quotes"},
	{false, regexp.MustCompile(`[*?\[\]{}(),;&^]| [@~]`), "a shell reads this character itself; put it in double quotes"},
	{false, regexp.MustCompile(` #`), "cmd.exe has no # comments"},
	{false, regexp.MustCompile(`"`), "a quote is left open"},
	{false, regexp.MustCompile(`\| *(grep|xxd|head|tail|less|wc|sed|awk|cut|xargs)\b`), "Windows lacks this program"},
	{true, regexp.MustCompile(`\\"|\\\\`), "each shell has its own rule for a backslash before a quote or another"},
	{true, regexp.MustCompile("[$`]|![^ \"]|%\\w+%"), "a shell expands this, even in double quotes"},
}

// trapIn says why a command cannot be pasted into every shell, or returns "".
func trapIn(line string) string {
	for _, trap := range shellTraps {
		subject := line
		if !trap.evenInQuotes {
			subject = quoted.ReplaceAllString(line, "X")
		}
		if trap.pattern.MatchString(subject) {
			return trap.why
		}
	}
	return ""
}

func TestShellTraps(t *testing.T) {
	for line, isTrap := range map[string]bool{
		`kdump ls -i "*.dds" "my mods\a.pac"`:         false,
		`kdump edit a.pcc --set "3:Name=it's" -o out`: false,
		`kdump ls -i '*.dds' a.pac`:                   true,
		`kdump ls -i *.dds a.pac`:                     true,
		`kdump cat a.pac b > b`:                       true,
		`kdump extract a.pac -o "my dir\"`:            true,
		`kdump ls mods\a.pac`:                         true,
		`kdump ls "$HOME/a.pac"`:                      true,
		`kdump ls a.pac  # lists`:                     true,
	} {
		if why := trapIn(line); (why != "") != isTrap {
			t.Errorf("%s: %q, want a trap: %v", line, why, isTrap)
		}
	}
}

func newTestRoot() *cobra.Command {
	return newRootCommand(&app{ctx: context.Background(), console: newConsole(io.Discard, io.Discard, func() {})})
}

// argumentsIn returns what a shell would pass to kdump.
func argumentsIn(line string) []string {
	var args []string
	started := false
	for _, w := range word.FindAllString(line, -1) {
		if started && w == "|" {
			break
		} else if started {
			args = append(args, strings.ReplaceAll(w, `"`, ""))
		}
		started = started || w == "kdump"
	}
	return args
}

// checkExample also has kdump parse its part of the line, so that a flag that was renamed shows.
func checkExample(t *testing.T, where, line string) {
	if why := trapIn(line); why != "" {
		t.Errorf("%s: %s\n\t%s", where, line, why)
		return
	}
	root := newTestRoot()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	command, rest, err := root.Find(argumentsIn(line))
	if err == nil {
		command.InitDefaultHelpFlag()
		err = command.ParseFlags(rest)
	}
	if err != nil {
		t.Errorf("%s: %s\n\t%v", where, line, err)
	}
}

func TestExamplesInHelp(t *testing.T) {
	root := newTestRoot()
	for _, command := range append(root.Commands(), root) {
		if command.Example == "" && !command.Hidden {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for line := range strings.Lines(command.Example) {
			checkExample(t, command.CommandPath()+" --help", strings.TrimSpace(line))
		}
	}
}
