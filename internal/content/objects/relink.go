package objects

import (
	"fmt"
	"slices"
	"sort"

	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/write/draft"
)

// A relinker rewrites the exports of one package for their place in another, or in the same.
type relinker struct {
	from, to *Package
	// object gives the reference in to for one in from that is not 0.
	object func(int32) int32
}

// name finds a name by its text, and appends it if need be.
func (r relinker) name(n draft.Name) draft.Name {
	if text, _ := r.from.table.Name(n.Index, 0); r.from != r.to {
		n.Index = r.to.NameIndex(text)
	}
	return n
}

func (r relinker) ref(ref int32) int32 {
	if ref == 0 {
		return 0
	}
	return r.object(ref)
}

// header gives h what an export's own header refers to, but for its class, outer and name.
func (r relinker) header(e *export, h draft.Header) draft.Header {
	h.Super, h.Archetype, h.Components = r.ref(e.header.Super), r.ref(e.header.Archetype), nil
	for _, c := range e.header.Components {
		h.Components = append(h.Components, draft.Component{Name: r.name(c.Name), Export: r.ref(c.Export)})
	}
	return h
}

// data returns an export's bytes for the export with the number to.
func (r relinker) data(e *export, to int32) []byte {
	origin := r.to.Member(int(to)).Offset()
	out := r.appendRange(nil, e, schema.Range{End: e.Start}, origin)
	if e.End > e.Start {
		out = append(out, r.tags(e.properties)...)
	}
	out = r.appendRange(out, e, e.binary(), origin)
	if e.Defaults > 0 {
		out = append(out, r.tags(e.defaults)...)
	}
	return out
}

func (r relinker) tags(list []props.Property) []byte {
	return r.to.tags.Encode(mapObjects(props.Struct(list), r.ref).(props.Struct))
}

// appendRange appends a range of an export that has no tags. origin is the file offset of out.
func (r relinker) appendRange(out []byte, e *export, span schema.Range, origin int64) []byte {
	shift := int64(len(out)) - span.Start
	out = append(out, e.Data[span.Start:span.End]...)
	for _, link := range e.linksIn(span) {
		var value uint32
		switch link.Kind {
		case layout.Name:
			value = r.name(draft.Name{Index: uint32(link.Value)}).Index
		case layout.Object:
			value = uint32(r.ref(int32(link.Value)))
		case layout.FileOffset:
			value = uint32(origin + link.Value + shift)
		}
		le.PutUint32(out[link.At+shift:], value)
	}
	return out
}

func (e *export) linksIn(span schema.Range) []layout.Link {
	from := func(at int64) int { return sort.Search(len(e.Links), func(i int) bool { return e.Links[i].At >= at }) }
	return e.Links[from(span.Start):from(span.End)]
}

// checkNumbers refuses an export with a name or an object that its own package lacks, as some released mods have.
func (e *export) checkNumbers() error {
	p := e.in
	if i := slices.IndexFunc(e.objects(), func(ref int32) bool { return p.path(ref) == "" }); i >= 0 {
		return fmt.Errorf("%s refers to object %d, which is damaged or does not exist", p.describe(e.Ref), e.objects()[i])
	}
	isBad := func(index int64) bool { return index < 0 || index >= int64(p.table.NumNames()) }
	if slices.ContainsFunc(e.Links, func(l layout.Link) bool { return l.Kind == layout.Name && isBad(l.Value) }) ||
		slices.ContainsFunc(e.header.Components, func(c draft.Component) bool { return isBad(int64(c.Name.Index)) }) {
		return fmt.Errorf("%s has a name that is not in the name table", p.describe(e.Ref))
	}
	return nil
}

// keeps reports whether bytes of unknown layout can be copied as they are: all in them
// that could be the number of a name or an object means the same afterwards.
func (r relinker) keeps(u unknown, isKept func(ref int32) bool) bool {
	return !holds(u.bytes, func(n int32) bool {
		name, isName := r.from.table.Name(uint32(n), 0)
		own, _ := r.to.table.Name(uint32(n), 0)
		return isName && own != name || r.from.table.Has(n) && !isKept(n)
	})
}
