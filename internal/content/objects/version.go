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
}

// NewVersion takes a package without pending changes, and the sums of its exports. base is nil for the base itself.
func NewVersion(ctx context.Context, f *doc.File, sums []bytewise.Sum, base *Version) (*Version, error) {
	v := &Version{Package: Of(f), sums: sums, own: map[int32]int32{}, origin: map[int32]int32{}, changed: map[int32]bool{}}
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
	return fmt.Sprint(p.class(ref), p.entry(ref).ObjectFlags&(draft.IsClassDefault|draft.HasStack))
}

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
	pairInPlace(func(ref int32) bool { return base == v || base.identity(ref) == v.identity(ref) })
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

// isNumberedAs reports whether equal bytes mean the same here as in the base.
func (v *Version) isNumberedAs(base *Version) bool {
	for old, ref := range v.own {
		if old != ref {
			return false
		}
	}
	return v.extendsNamesAndImports(base.Package) && !slices.ContainsFunc(v.added, func(ref int32) bool { return base.own[ref] != 0 })
}

func (v *Version) findChanges(ctx context.Context, base *Version) error {
	isNumberedAlike := v.isNumberedAs(base)
	for _, old := range base.exports() {
		ref := v.own[old]
		if ref == 0 || isNumberedAlike && base.sums[old-1] == v.sums[ref-1] {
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

// Touched returns the exports of the base that the version changes, renames or removes, and how many it adds.
func (v *Version) Touched(base *Version) (exports []int32, added int) {
	for _, old := range base.exports() {
		if v.own[old] == 0 || v.changed[old] || v.name(v.own[old]) != base.name(old) || len(v.changedFields(base, old)) > 0 {
			exports = append(exports, old)
		}
	}
	return exports, len(v.added)
}

// ChangesTables reports whether the version has imports that the base lacks, or says something else of itself.
func (v *Version) ChangesTables(base *Version) bool {
	return len(v.addedImports(base)) > 0 || v.settings() != base.settings()
}

func (v *Version) addedImports(base *Version) (refs []int32) {
	for ref := int32(-1); v.table.Has(ref); ref-- {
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

// A headerField is a part of an export's entry that a mod may change by itself.
type headerField struct {
	name string
	// spell is the same in each version for the same value.
	spell func(v *Version, h draft.Header) string
	// take gives to the value that h has in the carrier's other package.
	take func(c *carrier, to *draft.Header, h draft.Header) error
}

func objectField(name string, of func(*draft.Header) *int32) headerField {
	return headerField{name,
		func(v *Version, h draft.Header) string { return v.spell(*of(&h)) },
		func(c *carrier, to *draft.Header, h draft.Header) (err error) {
			*of(to), err = c.place(*of(&h))
			return err
		}}
}

func plainField[T any](name string, of func(*draft.Header) *T) headerField {
	return headerField{name,
		func(_ *Version, h draft.Header) string { return fmt.Sprintf("%#x", *of(&h)) },
		func(_ *carrier, to *draft.Header, h draft.Header) error { *of(to) = *of(&h); return nil }}
}

// spell names an export of the base by its number there, so that renaming it changes nothing that refers to it.
func (v *Version) spell(ref int32) string {
	if old := v.origin[ref]; old != 0 {
		return fmt.Sprint(old)
	}
	return strings.ToLower(v.path(ref))
}

// headerFields has all but the name, which is settled first.
var headerFields = []headerField{
	objectField("class", func(h *draft.Header) *int32 { return &h.Class }),
	objectField("outer", func(h *draft.Header) *int32 { return &h.Outer }),
	objectField("super", func(h *draft.Header) *int32 { return &h.Super }),
	objectField("archetype", func(h *draft.Header) *int32 { return &h.Archetype }),
	plainField("object_flags", func(h *draft.Header) *uint64 { return &h.ObjectFlags }),
	plainField("export_flags", func(h *draft.Header) *uint32 { return &h.ExportFlags }),
	plainField("package_flags", func(h *draft.Header) *uint32 { return &h.PackageFlags }),
	plainField("package_guid", func(h *draft.Header) *[16]byte { return &h.PackageGUID }),
	plainField("net_object_counts", func(h *draft.Header) *[]int32 { return &h.NetObjectCounts }),
	{"components", func(v *Version, h draft.Header) (text string) {
		for _, c := range h.Components {
			text += v.text(c.Name) + "=" + v.spell(c.Export) + " "
		}
		return text
	}, func(c *carrier, to *draft.Header, h draft.Header) error {
		to.Components = nil
		for _, component := range h.Components {
			export, err := c.place(component.Export)
			if err != nil {
				return err
			}
			to.Components = append(to.Components, draft.Component{Name: c.name(component.Name), Export: export})
		}
		return nil
	}},
}

// header takes an export of the base that the version has. The table was read when the file was opened, so it reads again.
func (v *Version) header(old int32) draft.Header {
	h, _ := v.Header(v.own[old])
	return h
}

// changedFields returns the places in headerFields of those that the version changes in an export of the base.
func (v *Version) changedFields(base *Version, old int32) (fields []int) {
	was, is := base.header(old), v.header(old)
	if was.Equal(is) && v.spell(is.Class) == base.spell(was.Class) && is.Super|is.Archetype == 0 && v.origin[is.Outer] == was.Outer && is.Components == nil {
		return nil // as nearly all are
	}
	for i, field := range headerFields {
		if field.spell(base, was) != field.spell(v, is) {
			fields = append(fields, i)
		}
	}
	return fields
}
