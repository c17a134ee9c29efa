package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/members"
)

// containerOf returns that of two archives of one family, and otherwise nil.
func containerOf(a, b *side) *doc.Container {
	if a.archive == nil || b.archive == nil || a.file.Container() != b.file.Container() {
		return nil
	}
	return a.file.Container()
}

// sameEntriesOf is [doc.Container.SameEntries] for the items of two sides. A folder has no entries to differ.
func sameEntriesOf(a, b *side) func(i, j int) bool {
	container := containerOf(a, b)
	if container == nil {
		return func(int, int) bool { return true }
	}
	same := container.SameEntries(a.file, b.file)
	return func(i, j int) bool { return same(a.member(i), b.member(j)) }
}

func tableChanges(old, new doc.Node) (changes []doc.Change) {
	if old == nil || new == nil {
		return nil
	}
	for c := range doc.Diff(old, new) {
		if name, ok := doc.Step(c.Path).Name(); ok { // no edit takes these paths, so they need no quotes
			c.Path = doc.Path(name)
		}
		c.Kind = doc.KindHeader
		changes = append(changes, c)
	}
	return changes
}

// entryChanges compares what both archives' tables say of a member.
func entryChanges(a, b *side, i, j int) []doc.Change {
	container := containerOf(a, b)
	if container == nil {
		return nil
	}
	changes := tableChanges(container.Tables(a.file.Part(a.member(i))), container.Tables(b.file.Part(b.member(j))))
	return slices.DeleteFunc(changes, func(c doc.Change) bool { return c.Old == nil || c.New == nil })
}

// ownChanges compares what two sides say of themselves.
func ownChanges(a, b *side) ([]doc.Change, error) {
	old, knownOld, errOld := a.parents()
	new, knownNew, errNew := b.parents()
	if knownOld && knownNew { // a folder may have them too
		return tableChanges(members.Parents(old), members.Parents(new)), nil
	}
	if container := containerOf(a, b); container != nil && knownOld == knownNew {
		return tableChanges(container.Tables(a.file.Part(nil)), container.Tables(b.file.Part(nil))), nil
	}
	return nil, errors.Join(errOld, errNew)
}

// tables compares all that is no member's content.
func (c *comparison) tables(ctx context.Context, a, b *side, pairs pairing.Pairs) {
	own, err := ownChanges(a, b)
	if c.Deep {
		c.fail(err)
		c.addDetails("", "", own)
	} else {
		c.warn(err)
		if len(own) == 1 && own[0].Path == "parents" {
			none := "none"
			c.warn(fmt.Errorf("the parents differ: %s has %s, and %s has %s", a.path, *cmp.Or(own[0].Old, &none), b.path, *cmp.Or(own[0].New, &none)))
			own = nil
		}
		for _, part := range differingTables(a, b, pairs, own) {
			c.warn(fault.WithOption(fmt.Errorf("%s and %s differ in their %s", a.path, b.path, part), "deep", "compares those too"))
		}
	}
	if a.archive == nil || b.archive == nil {
		return
	}
	old, new := members.Tail(a.archive), members.Tail(b.archive)
	same, err := bytewise.Equal(ctx, old, new)
	if c.warn(err); !same && err == nil {
		c.warn(fmt.Errorf("the bytes after the archives' ends differ, as a tool's notes do: %s has %d, and %s has %d", a.path, old.Size(), b.path, new.Size()))
	}
}

// differingTables names what differs besides the members' bytes.
func differingTables(a, b *side, pairs pairing.Pairs, own []doc.Change) (parts []string) {
	where := map[string][]string{}
	for _, c := range own {
		if path, isImport := strings.CutPrefix(c.Where(), "import "); isImport {
			where["imports"] = append(where["imports"], path)
		} else {
			parts = append(parts, c.Where())
		}
	}
	if containerOf(a, b) != nil && a.archive.IsPackage() && !sameNames(a.archive.Package, b.archive.Package) {
		parts = append(parts, "names")
	}
	sameEntries := sameEntriesOf(a, b)
	for i, j := range pairs.OfA {
		if j == pairing.None || sameEntries(i, j) {
			continue
		}
		what := "exports' headers or numbers"
		if changes := entryChanges(a, b, i, j); len(changes) > 0 {
			what = changes[0].Where() + "s"
		}
		where[what] = append(where[what], b.items[j].name)
	}
	for _, what := range slices.Sorted(maps.Keys(where)) {
		parts = append(parts, fmt.Sprintf("%s (%s)", what, plural.Some(where[what])))
	}
	return parts
}

func sameNames(a, b *decompress.Package) bool {
	for i := range uint32(max(a.NumNames(), b.NumNames())) {
		nameA, okA := a.Name(i, 0)
		if nameB, okB := b.Name(i, 0); nameA != nameB || okA != okB {
			return false
		}
	}
	return true
}
