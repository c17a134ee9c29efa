package objects

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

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
		func(_ *Version, h draft.Header) string { return fmt.Sprint(*of(&h)) },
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
	if v.isNumberedAlike && was.Equal(is) {
		return nil
	}
	for i, field := range headerFields {
		if field.spell(base, was) != field.spell(v, is) {
			fields = append(fields, i)
		}
	}
	return fields
}

// mergeHeader makes the changes to an export's entry, field by field.
func (b *build) mergeHeader(old int32) error {
	target := b.host.own[old]
	byField := map[int][]claim{}
	for _, c := range b.claims(old, func(v *Version) bool { return target != 0 && slices.Contains(b.mods, v) }) {
		for _, i := range c.fields[old] {
			byField[i] = append(byField[i], c)
		}
	}
	if len(byField) == 0 {
		return nil
	}
	h := b.host.header(old)
	for i, field := range headerFields {
		claims, where := byField[i], doc.Path(headerStep).Join(doc.Step(field.name))
		if len(claims) == 0 {
			continue
		}
		winner := claims[0]
		spell := func(c claim) string { return field.spell(c.Version, c.header(old)) }
		if slices.ContainsFunc(claims, func(c claim) bool { return spell(c) != spell(winner) }) {
			winner = b.settle(where, "", claims)
		}
		taken := h
		err := field.take(b.carrier(winner.Version), &taken, winner.header(old))
		if err == nil && taken.Outer != h.Outer && taken.Outer != 0 && b.host.isWithin(taken.Outer, target) {
			err = errors.New("it would lie within itself")
		}
		if err != nil {
			b.lose(winner.Version, b.host, winner.part().Name(), where, err)
		} else {
			h = taken
		}
	}
	return b.host.SetHeaders(map[int32]draft.Header{target: h})
}
