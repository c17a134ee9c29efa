package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/render"
)

func newCatCommand(a *app) *cobra.Command {
	var output outputFlag
	command := &cobra.Command{
		Use:   "cat FILE MEMBER",
		Short: "Write one member to stdout, or to a file",
		Long: `Write one member to stdout, or to a file. An export may also be given by its index
or object path.

On a terminal, control characters and bytes that are not UTF-8 are shown as %XX.
-o gives the exact bytes, which a redirection in Windows PowerShell does not.`,
		Example: `  kdump cat stage.pac script.lua
  kdump cat stage.pac sky.dds -o sky.dds
  kdump cat Core.pcc Object.Vector -o Vector.bin`,
		Args:              needs("a file and one of its members", 2, 2),
		ValidArgsFunction: completeMember,
		Run: func(_ *cobra.Command, args []string) {
			found := named(args[0])
			output.redirect(a, found, func() {
				a.each(found, "", func(t *task) error { return cat(a, t, args[1]) })
			})
		},
	}
	output.add(command)
	return command
}

func cat(a *app, t *task, query string) error {
	archive, err := t.Open()
	if err != nil {
		return err
	}
	defer archive.Close()
	member, err := findMember(archive, query)
	if err != nil {
		return err
	}
	// With one task there is no order to keep, so its buffer is passed by.
	sink := stdoutSink{a.console, isTerminal(a.stdout)}
	problems := archive.Copy(t.Context, []*decompress.Member{member}, func(*decompress.Member) (decompress.Sink, error) { return sink, nil })
	t.Summarize(problems)
	// Trouble elsewhere in the archive did not keep this member from being read.
	if problems.Err() == nil && len(archive.Problems()) > 0 {
		t.Warn(archive.Problems()[0].Err)
	}
	return nil
}

// findMember is Archive.Find, with a hint at why a member may be missing.
func findMember(archive *decompress.Archive, query string) (*decompress.Member, error) {
	member, err := archive.Find(query)
	if !errors.Is(err, fs.ErrNotExist) {
		return member, err
	}
	if damage := archive.Problems().Err(); damage != nil {
		return nil, fmt.Errorf("%w; the rest has no member %q", damage, query)
	}
	return nil, fmt.Errorf("%w; kdump ls lists them", err)
}

// completeMember completes a file, and then one of its members.
func completeMember(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	if args[0] == inputs.Stdin {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	archive, err := inputs.Open(command.Context(), args[0], decompress.Options{})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer archive.Close()
	return render.MemberNames(archive.Members()), cobra.ShellCompDirectiveNoFileComp
}

type stdoutSink struct {
	out        io.Writer
	isTerminal bool
}

func (s stdoutSink) Write(p []byte) (int, error) {
	if !s.isTerminal {
		return s.out.Write(p)
	}
	_, err := io.WriteString(s.out, safetext.Lines(string(p)))
	return len(p), err
}

func (stdoutSink) Finish(error) error { return nil }
