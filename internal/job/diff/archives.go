package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/feed"
)

// A comparison is that of one file with another. It collects what it finds.
type comparison struct {
	options decompress.Options
	finder  *game.Finder
	bar     *meter
	// file is the path below the folders that were named, if any were.
	file string
	// isInside is set for the files of an SFAR. One level is all that a game has.
	isInside bool

	findings []Finding
	problems decompress.Report
}

func (c *comparison) note(err error, isWarning bool) {
	if err != nil {
		c.problems = append(c.problems, decompress.Problem{Err: err, Warning: isWarning})
	}
}

// add takes members' names, or none for the file itself.
func (c *comparison) add(change, oldMember, newMember string, details []delta.Detail) {
	if change != Changed || len(details) > 0 {
		name := path.Join(c.file, cmp.Or(newMember, oldMember))
		c.findings = append(c.findings, Finding{Difference{name, change}, c.file, oldMember, newMember, details})
	}
}

// sides compares two archives, or one with a folder.
func (c *comparison) sides(ctx context.Context, a, b *side) error {
	if a.isTalkTable() && b.isTalkTable() {
		return c.talkTables(ctx, a, b)
	}
	if err := errors.Join(a.needMembers(), b.needMembers()); err != nil {
		return err
	}
	if err := errors.Join(a.list(ctx, b), b.list(ctx, a)); err != nil {
		return err
	}
	pairs := pair(a, b)
	wantEqualSizes(a, b, pairs)
	for i, s := range []*side{a, b} {
		c.bar.side = int64(i)
		c.problems = append(c.problems, s.digest(ctx, c.options)...)
	}
	own, err := compareParents(a, b)
	c.note(err, false)
	if a.archive != nil && b.archive != nil {
		c.note(compareTails(ctx, a, b), true)
	}
	var packages *delta.Pair
	if (a.isPackage() || a.archive == nil) && (b.isPackage() || b.archive == nil) {
		if packages, err = pairPackages(a, b, c.finder); err != nil {
			return err
		}
		own = slices.Concat(packages.Summary(), packages.Renamed(), packages.Imports())
	}
	c.add(Changed, "", "", own)
	for _, d := range unpaired(a, b, pairs) {
		if d.Change == Added {
			c.add(Added, "", d.Name, nil)
		} else {
			c.add(Removed, d.Name, "", nil)
		}
	}
	if packages != nil {
		c.exports(ctx, a, b, pairs, packages)
	} else {
		c.members(ctx, a, b, pairs)
	}
	slices.SortFunc(c.findings, func(x, y Finding) int { return inOrder(x.Difference, y.Difference) })
	return ctx.Err()
}

func (c *comparison) talkTables(ctx context.Context, a, b *side) error {
	old, errOld := text.Read(ctx, draft.New(a.archive), nil)
	new, errNew := text.Read(ctx, draft.New(b.archive), nil)
	if err := errors.Join(fault.InFile(errOld, a.path), fault.InFile(errNew, b.path)); err != nil {
		return err
	}
	c.add(Changed, "", "", delta.Entries(old, new))
	if !text.SameBesidesText(old, new) {
		c.note(fmt.Errorf("the bytes after the tables' ends differ between %s and %s", a.path, b.path), true)
	}
	return nil
}

// pairPackages reads a folder of exports by the tables of the package that it is compared with.
func pairPackages(a, b *side, finder *game.Finder) (*delta.Pair, error) {
	if a.archive == nil {
		a = b
	} else if b.archive == nil {
		b = a
	}
	// One game for both, so that their properties are typed alike.
	g := finder.Around(a.path)
	old, err := delta.NewPackage(a.archive, g)
	if err != nil {
		return nil, err
	}
	new := old
	if b != a {
		if new, err = delta.NewPackage(b.archive, g); err != nil {
			return nil, err
		}
	}
	return delta.NewPair(old, new), nil
}

func (c *comparison) exports(ctx context.Context, a, b *side, pairs pairing.Pairs, packages *delta.Pair) {
	var guessed []string
	for i, j := range pairs.OfA {
		if j == pairing.None || ctx.Err() != nil {
			continue
		}
		old, new := cmp.Or(a.member(i), b.member(j)), cmp.Or(b.member(j), a.member(i))
		details, guesses := packages.Headers(old, new), packages.Guesses
		// The same bytes mean something else once the tables have changed.
		if a.items[i].differs(&b.items[j]) || !packages.IsStable && a.items[i].sum.IsKnown() && b.items[j].sum.IsKnown() {
			dataOld, errOld := c.load(a, i)
			dataNew, errNew := c.load(b, j)
			if err := errors.Join(errOld, errNew); err != nil {
				c.unreadable(err, &a.items[i], &b.items[j])
				continue
			}
			found, err := packages.Contents(ctx, packages.Old.Parse(ctx, old, dataOld), packages.New.Parse(ctx, new, dataNew))
			c.note(err, false)
			details = append(details, found...)
		}
		c.add(Changed, a.items[i].name, b.items[j].name, details)
		if packages.Guesses > guesses {
			guessed = append(guessed, b.items[j].name)
		}
	}
	if guessed != nil {
		c.note(fmt.Errorf("%s: its names or objects are numbered anew, and data of unknown layout that changed just as their numbers did is taken to be the same, in %s",
			b.path, plural.Some(guessed)), true)
	}
}

// unreadable notes why two items could not be looked into, and what is known even so.
func (c *comparison) unreadable(err error, old, new *item) {
	c.note(err, false)
	if old.differs(new) {
		c.findings = append(c.findings, Finding{Difference{path.Join(c.file, new.name), Changed}, c.file, old.name, new.name, nil})
	}
}

func (c *comparison) load(s *side, i int) ([]byte, error) {
	content, err := s.content(i)
	if err != nil {
		return nil, err
	}
	return c.readAll(filepath.Join(s.path, s.items[i].name), content)
}

func (c *comparison) readAll(name string, content delta.Content) ([]byte, error) {
	if limit := c.options.Limits.WithDefaults().Tables; content.Size() > limit {
		return nil, fault.InFile(fault.OverLimit("tables", limit, "takes %d bytes", content.Size()), name)
	}
	data := make([]byte, content.Size())
	return data, feed.ReadAt(content, data, 0)
}

func (c *comparison) members(ctx context.Context, a, b *side, pairs pairing.Pairs) {
	holdsArchives := !c.isInside && cmp.Or(a.archive, b.archive).HoldsArchives()
	for _, i := range storedOrder(a, b, pairs) {
		j := pairs.OfA[i]
		old, new := &a.items[i], &b.items[j]
		var details []delta.Detail
		if a.archive != nil && b.archive != nil {
			details = delta.Filing(a.member(i), b.member(j))
		}
		if old.differs(new) && ctx.Err() == nil {
			contentOld, errOld := a.content(i)
			contentNew, errNew := b.content(j)
			err := errors.Join(errOld, errNew)
			if err == nil && holdsArchives && c.inside(ctx, a, b, new.name, contentOld, contentNew) {
				continue
			}
			var found []delta.Detail
			if err == nil {
				found, err = c.contents(ctx, new.name, contentOld, contentNew)
			}
			if err != nil {
				c.unreadable(err, old, new)
				continue
			}
			details = append(details, found...)
		}
		c.add(Changed, old.name, new.name, details)
	}
}

// storedOrder returns the paired items of a so that each block is decoded about once.
func storedOrder(a, b *side, pairs pairing.Pairs) (paired []int) {
	for i, j := range pairs.OfA {
		if j != pairing.None {
			paired = append(paired, i)
		}
	}
	place := func(i int) (layer string, offset int64) {
		if m := cmp.Or(a.member(i), b.member(pairs.OfA[i])); m.Layer() != nil {
			return m.Layer().Name, m.Offset()
		}
		return "", 0
	}
	slices.SortFunc(paired, func(x, y int) int {
		layerX, offsetX := place(x)
		layerY, offsetY := place(y)
		return cmp.Or(strings.Compare(layerX, layerY), cmp.Compare(offsetX, offsetY))
	})
	return paired
}

// inside compares two files of an SFAR as archives, and reports whether they are such.
func (c *comparison) inside(ctx context.Context, outerA, outerB *side, name string, old, new delta.Content) bool {
	inner := &comparison{options: c.options, finder: c.finder, bar: &meter{}, file: path.Join(c.file, name), isInside: true}
	inner.options.Progress = nil
	open := func(outer *side, content delta.Content) *side {
		s, options := &side{path: filepath.Join(outer.path, name)}, inner.options
		options.Name = s.path
		s.archive, _ = options.NewReader(content, content.Size()) // what does not open is compared as bytes
		return s
	}
	a, b := open(outerA, old), open(outerB, new)
	defer a.close()
	defer b.close()
	if a.archive == nil || b.archive == nil || a.isTalkTable() != b.isTalkTable() {
		return false
	}
	inner.note(inner.sides(ctx, a, b), false)
	c.findings, c.problems = append(c.findings, inner.findings...), append(c.problems, inner.problems...)
	return true
}

// contents tells how two members or files differ that are no archives, and whose bytes do.
func (c *comparison) contents(ctx context.Context, name string, old, new delta.Content) ([]delta.Detail, error) {
	if text.IsSheetName(name) {
		a, b := c.sheet(ctx, name, old), c.sheet(ctx, name, new)
		if a != nil && b != nil {
			return delta.Tables(a, b), nil
		}
	}
	return delta.Files(ctx, old, new)
}

// sheet is nil for what is no sound table, which is then compared as bytes.
func (c *comparison) sheet(ctx context.Context, name string, content delta.Content) *text.Table {
	data, err := c.readAll(name, content)
	if err != nil {
		return nil
	}
	table, _ := text.Parse(ctx, nil, &decompress.Member{Name: name}, data)
	return table
}
