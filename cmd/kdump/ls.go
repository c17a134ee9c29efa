package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"

	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/files/inputs"
)

type memberRecord struct {
	File   string `json:"file"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256,omitempty"`
	Type   string `json:"type,omitempty"`
	*exportRecord
}

type exportRecord struct {
	Index  int    `json:"index"`
	Object string `json:"object"`
	Class  string `json:"class"`
}

type lister struct {
	globs                inputs.Globs
	long, hashes, asJSON bool
	manyFiles            bool
}

func newLsCommand(a *app) *cobra.Command {
	var l lister
	command := &cobra.Command{
		Use:   "ls PATH...",
		Short: "List members",
		Example: `  kdump ls -l stage.pac
  kdump ls -i '*.Texture2D' CookedPCConsole/
  kdump ls --json --sha256 android000.png`,
		Args: needs("a file or a folder", 1, -1),
		Run: func(_ *cobra.Command, args []string) {
			var found []inputs.Input
			found, l.manyFiles = a.findInputs(args)
			verb := ""
			if l.hashes {
				verb = "hashing"
			}
			a.each(found, verb, l.list)
		},
	}
	flags := command.Flags()
	flags.VarP(&l.globs, "include", "i", "list only the members that match (repeatable)")
	flags.BoolVarP(&l.long, "long", "l", false, "also show index, size, and resource type or class")
	flags.BoolVar(&l.hashes, "sha256", false, "also show each member's SHA-256")
	flags.BoolVar(&l.asJSON, "json", false, "print a line of JSON for each member")
	return command
}

func (l *lister) list(t *task) error {
	archive, err := t.open()
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := t.unlessFound(t.holdsMembers(archive)); err != nil {
		t.warn(err)
	}
	members, problems := l.globs.Select(archive.Members()), archive.Problems()
	sums := make([]string, archive.NumMembers+1)
	if l.hashes {
		problems = slices.Concat(problems, archive.Copy(t.ctx, members, func(m *decompress.Member) (decompress.Sink, error) {
			return hashSink{sha256.New(), &sums[m.Index]}, nil
		}))
	}
	defer t.summarize(problems)
	kindWidth := 0
	for _, m := range members {
		kindWidth = max(kindWidth, min(len(m.Type)+len(m.Class), 32))
	}
	for _, m := range members {
		if !l.asJSON {
			l.printLine(t, m, sums[m.Index], kindWidth)
			continue
		}
		record := memberRecord{File: t.Path, Name: m.Name, Size: m.Size, SHA256: sums[m.Index], Type: safetext.Valid(m.Type)}
		if archive.Package != nil {
			record.exportRecord = &exportRecord{m.Index, m.Object, m.Class}
		}
		if err := t.printJSON(record); err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) printLine(t *task, m *decompress.Member, sum string, kindWidth int) {
	if l.hashes {
		t.printf("%-64s  ", cmp.Or(sum, "unreadable"))
	}
	if l.long {
		t.printf("%6d %10d  ", m.Index, m.Size)
		if kindWidth > 0 {
			t.printf("%-*s  ", kindWidth, safetext.Line(m.Type+m.Class))
		}
	}
	if l.manyFiles {
		t.printf("%s: ", safetext.Line(t.Path))
	}
	t.out.WriteString(safetext.Line(m.Name))
	t.out.WriteByte('\n')
}

type hashSink struct {
	hash.Hash
	hex *string
}

func (s hashSink) Finish(err error) error {
	if err == nil {
		*s.hex = hex.EncodeToString(s.Sum(nil))
	}
	return nil
}
