package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/members"
	"example.com/kdump/internal/files/folder"
)

// A comparison is that of one file with another. It collects what it finds.
type comparison struct {
	Job
	// file is the path below the folders that were named, if any were.
	file string
	// isInside is set for the files of an SFAR. One level is all that a game has.
	isInside  bool
	sidesDone int64

	findings []Finding
	problems decompress.Report
}

func (j Job) newComparison(file string) *comparison {
	j.Options.Progress = nil
	return &comparison{Job: j, file: file}
}

func (c *comparison) fail(err error) {
	if err != nil {
		c.problems = append(c.problems, decompress.Problem{Err: err})
	}
}

func (c *comparison) warn(err error) {
	if err != nil {
		c.problems = append(c.problems, decompress.Problem{Err: err, Warning: true})
	}
}

// add takes members' names, or none for the file itself.
func (c *comparison) add(change, oldMember, newMember string, details []doc.Change) {
	name := path.Join(c.file, cmp.Or(newMember, oldMember))
	c.findings = append(c.findings, Finding{name, change, c.file, oldMember, newMember, details})
}

func (c *comparison) addDetails(oldMember, newMember string, details []doc.Change) {
	if len(details) > 0 {
		c.add(Changed, oldMember, newMember, details)
	}
}

// sides compares two archives, or one with a folder.
func (c *comparison) sides(ctx context.Context, a, b *side) error {
	c.openFiles(a, b)
	if !a.hasMembers() && !b.hasMembers() {
		c.fail(errors.Join(a.archive.Problems().Err(), b.archive.Problems().Err()))
		return c.wholeFiles(ctx, a.file.Part(nil), b.file.Part(nil))
	}
	for _, s := range []*side{a, b} {
		if !s.hasMembers() {
			what := "a talk table"
			if s.archive.IsLoose() {
				what = "a loose member"
			}
			return fmt.Errorf("%s: %s, which has no members to compare with those of an archive or a folder", s.path, what)
		}
	}
	if err := errors.Join(a.list(ctx, b), b.list(ctx, a)); err != nil {
		return err
	}
	pairs := pair(a, b)
	for i, j := range pairs.OfA {
		if j != pairing.None && a.items[i].size == b.items[j].size { // only their bytes can tell them apart
			a.items[i].wanted, b.items[j].wanted = true, true
		}
	}
	for i, s := range []*side{a, b} {
		c.sidesDone = int64(i)
		c.problems = append(c.problems, s.digest(ctx, c.Options)...)
	}
	c.unpaired(a, b, pairs)
	c.tables(ctx, a, b, pairs)
	c.members(ctx, a, b, pairs)
	slices.SortFunc(c.findings, func(x, y Finding) int {
		return cmp.Or(strings.Compare(x.Name, y.Name), strings.Compare(x.Change, y.Change))
	})
	return ctx.Err()
}

// wholeFiles compares two files without members.
func (c *comparison) wholeFiles(ctx context.Context, old, new doc.Part) error {
	if c.Deep {
		details, err := doc.Compare(ctx, old, new)
		c.addDetails("", "", details)
		return err
	}
	a, errOld := old.Content()
	b, errNew := new.Content()
	if err := errors.Join(errOld, errNew); err != nil {
		return err
	}
	same, err := bytewise.Equal(ctx, a, b)
	if !same && err == nil {
		c.add(Changed, "", "", nil)
	}
	return err
}

// openFiles gives both sides one game, so that their values are typed alike.
func (c *comparison) openFiles(a, b *side) {
	home := a
	if a.archive == nil {
		home = b
	}
	for _, s := range []*side{a, b} {
		if s.archive != nil {
			s.file = c.Open(s.archive, c.warn)
			s.file.Game = c.Finder.Around(home.path)
		}
	}
}

func pair(a, b *side) pairing.Pairs {
	switch {
	case a.archive != nil && b.archive != nil:
		return members.Pair(a.members(), b.members(), a.archive.IsPackage() && b.archive.IsPackage())
	case a.archive != nil:
		return folder.Match(a.members(), b.listing.Files)
	case b.archive != nil:
		pairs := folder.Match(b.members(), a.listing.Files)
		return pairing.Pairs{OfA: pairs.OfB, OfB: pairs.OfA}
	}
	pairs := pairing.New(len(a.items), len(b.items))
	pairs.By(func(i int) string { return a.items[i].name }, func(i int) string { return b.items[i].name })
	return pairs
}

// unpaired adds what one side alone has.
func (c *comparison) unpaired(a, b *side, pairs pairing.Pairs) {
	for i, j := range pairs.OfA {
		if name := a.items[i].name; j == pairing.None && !b.hidden.mayHide(name) && !(c.Deep && a.isTrash(i)) {
			c.add(Removed, name, "", nil)
		}
	}
	for j, i := range pairs.OfB {
		if name := b.items[j].name; i == pairing.None && !a.hidden.mayHide(name) && !(c.Deep && b.isTrash(j)) {
			c.add(Added, "", name, nil)
		}
	}
}
