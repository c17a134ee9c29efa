package main

import (
	"fmt"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	"github.com/spf13/cobra"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/props"
)

func newPropsCommand(a *app) *cobra.Command {
	var asJSON, all bool
	command := &cobra.Command{
		Use:   "props FILE [EXPORT]",
		Short: "Show the properties of a Mass Effect package's exports",
		Long: `Show the properties of one export of a Mass Effect package, or of all. EXPORT is an
index, an object path or a member name.

A package seldom says what an array holds. Where that is not certain, the array
is shown as its count, its element size and its raw values.`,
		Example: `  kdump props BioD_Nor.pcc 812
  kdump props BioD_Nor.pcc TheWorld.PersistentLevel.Main_Sequence
  kdump props Engine.pcc --json | jq 'select(.class == "Texture2D")'`,
		Args:              needs("a package, and at most one of its exports", 1, 2),
		ValidArgsFunction: completeMember,
		Run: func(_ *cobra.Command, args []string) {
			a.each(named(args[0]), "", func(t *task) error { return showProperties(t, args[1:], asJSON, all) })
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each export")
	command.Flags().BoolVar(&all, "all", false, "show long raw values in full")
	return command
}

func showProperties(t *task, query []string, asJSON, all bool) error {
	archive, err := openPackage(t, "properties")
	if err != nil {
		return err
	}
	defer archive.Close()
	members, damage := archive.Members(), exportDamage{task: t}
	if len(query) > 0 {
		member, err := findMember(archive, query[0])
		if err != nil {
			return err
		}
		members = []*decompress.Member{member}
	}
	defer damage.finish(archive, len(query) == 0)
	err = props.NewReader(archive, t.options.Limits).Each(t.ctx, members, func(e *props.Export, _ *kaitai.Stream) error {
		defer damage.add(e.Err)
		if !asJSON {
			return props.WriteText(t.out, archive.Package, e, all)
		}
		problem := ""
		if e.Err != nil {
			problem = errorText(fault.InFile(e.Err, t.Path))
		}
		return props.WriteJSON(t.out, archive.Package, e, problem)
	})
	return fault.InFile(err, t.Path)
}

// openPackage is task.open for a command that wants what only a package has.
func openPackage(t *task, wanted string) (*decompress.Archive, error) {
	file, err := t.options.OpenFile(t.Path)
	if err != nil {
		return nil, err
	}
	file.Close()
	if file.Format != "pcc" {
		return nil, fmt.Errorf("%s: is a %s file; only Mass Effect packages have %s", t.Path, strings.ToUpper(file.Format), wanted)
	}
	return t.open()
}

// shownFaults keeps one bad block, which may hold thousands of exports, from filling the screen.
const shownFaults = 20

// exportDamage reports the faults of a package's exports as they are met.
type exportDamage struct {
	task   *task
	faults int
}

func (d *exportDamage) add(err error) {
	if err == nil {
		return
	}
	if d.faults++; d.faults <= shownFaults {
		d.task.fail(fault.InFile(err, d.task.Path))
	}
}

// finish adds the damage to the package's tables. That is an error if all
// exports were asked for, since it may hide some, and otherwise a warning.
func (d *exportDamage) finish(archive *decompress.Archive, wholeFile bool) {
	t := d.task
	if d.faults > shownFaults {
		t.fail(fmt.Errorf("%s: %s not shown", t.Path, plural.Count(d.faults-shownFaults, "more fault")))
	}
	if problems := archive.Problems(); wholeFile {
		t.summarize(problems)
	} else if d.faults == 0 && problems.Err() != nil {
		t.warn(problems.Err())
	}
}
