package objects

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/bytewise"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// A Version is the game's copy of a package, or a mod's.
type Version struct {
	*Package
	sums []bytewise.Sum
	// rank is a mod's place among those that are merged.
	rank int

	// own has its export for each of the base, and lacks those that it removes. origin is the reverse.
	own, origin map[int32]int32
	added       []int32
	// changed has the exports of the base whose contents it changes.
	changed map[int32]bool
	// fields has those whose header it changes, with the places of the changes in headerFields.
	fields map[int32][]int
	// isNumberedAlike says that equal bytes mean the same here as in the base.
	isNumberedAlike bool
	newImports      []int32
}

// NewVersion takes a package without pending changes, and the sums of its exports. base is nil for the base itself.
func NewVersion(ctx context.Context, f *doc.File, sums []bytewise.Sum, base *Version) (*Version, error) {
	v := &Version{Package: Of(f), sums: sums, own: map[int32]int32{}, origin: map[int32]int32{}, changed: map[int32]bool{}, fields: map[int32][]int{}}
	if base == nil {
		base = v
	}
	v.pairWith(base)
	if base == v {
		return v, nil
	}
	return v, v.findChanges(ctx, base)
}

// identity is what an export is known by in every version: never its number. Trash has none.
func (p *Package) identity(ref int32) string {
	if p.table.IsTrash(ref) {
		return ""
	}
	return strings.ToLower(p.path(ref) + "\x00" + p.sort(ref))
}

// sort is an export's class, and the flags that say how its data is read.
func (p *Package) sort(ref int32) string {
	return fmt.Sprint(p.class(ref), p.entry(ref).ObjectFlags&readingFlags)
}

const readingFlags = draft.IsClassDefault | draft.HasStack

// pairWith takes an export for renamed if it has the number and the class of one that is gone.
func (v *Version) pairWith(base *Version) {
	pairs := pairing.New(base.table.NumExports(), v.table.NumExports())
	pairInPlace := func(isSame func(ref int32) bool) {
		for i := range min(len(pairs.OfA), len(pairs.OfB)) {
			ref := int32(i + 1)
			if pairs.OfA[i] == pairing.None && pairs.OfB[i] == pairing.None && !base.table.IsTrash(ref) && !v.table.IsTrash(ref) && isSame(ref) {
				pairs.OfA[i], pairs.OfB[i] = i, i
			}
		}
	}
	if base == v || v.extends(base.Package) {
		pairInPlace(func(ref int32) bool { return (base.entry(ref).ObjectFlags^v.entry(ref).ObjectFlags)&readingFlags == 0 })
	}
	pairInPlace(func(ref int32) bool { return base.identity(ref) == v.identity(ref) })
	pairs.By(func(i int) string { return base.identity(int32(i + 1)) }, func(i int) string { return v.identity(int32(i + 1)) })
	pairInPlace(func(ref int32) bool { return base.sort(ref) == v.sort(ref) })
	for j, i := range pairs.OfB {
		if old, ref := int32(i+1), int32(j+1); i != pairing.None {
			v.own[old], v.origin[ref] = ref, old
		} else if !v.table.IsTrash(ref) {
			v.added = append(v.added, ref)
		}
	}
}

// exports returns those of the base in order, less its trash.
func (v *Version) exports() (refs []int32) {
	for ref := int32(1); v.table.Has(ref); ref++ {
		if v.own[ref] != 0 {
			refs = append(refs, ref)
		}
	}
	return refs
}

func (v *Version) isNumberedAs(base *Version) bool {
	for old, ref := range v.own {
		if old != ref {
			return false
		}
	}
	return v.extendsNamesAndImports(base.Package) && !slices.ContainsFunc(v.added, func(ref int32) bool { return base.own[ref] != 0 })
}

func (v *Version) findChanges(ctx context.Context, base *Version) error {
	v.isNumberedAlike = v.isNumberedAs(base)
	v.newImports = v.addedImports(base)
	for _, old := range base.exports() {
		ref := v.own[old]
		if ref == 0 {
			continue
		}
		if fields := v.changedFields(base, old); fields != nil {
			v.fields[old] = fields
		}
		if v.isNumberedAlike && base.sums[old-1] == v.sums[ref-1] {
			continue
		}
		if !sameContents(ctx, base.part(old), v.part(ref)) {
			v.changed[old] = true
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// changes takes an export of the base, and leaves its name aside.
func (v *Version) changes(old int32) bool { return v.changed[old] || v.fields[old] != nil }

// isRenamed takes an export of the base that the version has.
func (v *Version) isRenamed(base *Version, old int32) bool {
	was, is := base.entry(old), v.entry(v.own[old])
	isSameEntry := v.isNumberedAlike && was.NameIndex == is.NameIndex && was.NameNumber == is.NameNumber
	return !isSameEntry && !strings.EqualFold(v.name(v.own[old]), base.name(old))
}

// Touched returns the exports of the base that the version changes, renames or removes, and how many it adds.
func (v *Version) Touched(base *Version) (exports []int32, added int) {
	for _, old := range base.exports() {
		if v.own[old] == 0 || v.changes(old) || v.isRenamed(base, old) {
			exports = append(exports, old)
		}
	}
	return exports, len(v.added)
}

// ChangesTables reports whether the version has imports that the base lacks, or says something else of itself.
func (v *Version) ChangesTables(base *Version) bool {
	return len(v.newImports) > 0 || v.settings() != base.settings()
}

func (v *Version) addedImports(base *Version) (refs []int32) {
	first := int32(-1)
	if v.isNumberedAlike {
		first -= int32(base.table.NumImports())
	}
	for ref := first; v.table.Has(ref); ref-- {
		if v.path(ref) != "" && !v.table.IsTrash(ref) && base.table.FindOfClass(v.path(ref), v.class(ref)) == 0 {
			refs = append(refs, ref)
		}
	}
	return refs
}

// settings spells the parts of the summary that the game acts on.
func (p *Package) settings() string {
	var settings []string
	for _, n := range p.summary() {
		if step := n.Step(); step == "package flags" || step == "package type" || step == "additional packages" {
			settings = append(settings, n.Text())
		}
	}
	return strings.Join(settings, "\x00")
}
