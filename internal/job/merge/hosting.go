package merge

import (
	"context"
	"errors"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/delta"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/write/draft"
)

// packages are the versions that are merged, whichever is the host.
type packages struct {
	base  *packageVersion
	mods  []*packageVersion
	game  *game.Game
	pairs map[[2]*packageVersion]*delta.Pair
}

// pair returns the strict pair of two versions.
func (p *packages) pair(from, to *packageVersion) *delta.Pair {
	key := [2]*packageVersion{from, to}
	if p.pairs[key] == nil {
		p.pairs[key] = delta.NewPair(from.pkg, to.pkg)
		p.pairs[key].Strict = true
	}
	return p.pairs[key]
}

// A hosting is one try at carrying all other mods' changes into the package of one.
type hosting struct {
	*merging
	packages
	host   *packageVersion
	editor *props.Editor
	// losers have a change that cannot be carried, whatever is preferred.
	losers map[*packageVersion]bool
}

func newHosting(m merging, shared *packages, host *packageVersion) *hosting {
	m.draft, m.copyOf = draft.New(host.archive), host.version
	editor := props.NewEditor(m.draft, shared.game, host.archive.Options().Limits)
	return &hosting{&m, *shared, host, editor, map[*packageVersion]bool{}}
}

// isBetterThan goes by the most preferred mod that loses in only one of the two.
func (h *hosting) isBetterThan(other *hosting) bool {
	deciding := filter(h.all, func(v *version) bool { return h.loses(v) != other.loses(v) })
	return len(deciding) > 0 && !h.loses(preferred(h.merging, deciding))
}

func (h *hosting) loses(v *version) bool {
	for loser := range h.losers {
		if loser.version == v {
			return true
		}
	}
	return false
}

// A refusal is a change that cannot be shown to mean the same in the host's package.
type refusal struct {
	mod        *packageVersion
	where, why string
}

func (r refusal) Error() string { return r.why }

// lose records the conflict of a mod with the host, which wins it.
func (h *hosting) lose(member string, r refusal) {
	h.losers[r.mod] = true
	mods := filter(h.all, func(v *version) bool { return v == r.mod.version || v == h.host.version })
	h.conflicts = append(h.conflicts, Conflict{h.nameOf(member), r.where, namesOf(mods), h.host.mod, r.why})
}

func (h *hosting) build(ctx context.Context) error {
	h.mods = filter(h.mods, func(v *packageVersion) bool {
		where, why := v.whyNotWith(h.host)
		if v != h.host && why != "" {
			h.lose("", refusal{v, where, why + "; none of its changes to this package can be kept"})
		}
		return !h.losers[v]
	})
	for _, v := range h.mods {
		for _, name := range v.fromBase.AddedNames() {
			h.draft.NameIndex(name)
		}
		for _, ref := range v.fromBase.AddedImports() {
			if _, ok := h.carryObject(v, ref, 0); !ok {
				path, _ := v.archive.Package.Path(ref)
				h.lose("", refusal{v, "import " + path, "the other's package has no place for it"})
			}
		}
	}
	for _, export := range h.packages.base.archive.Members() {
		if err := errors.Join(ctx.Err(), h.mergeExport(ctx, export)); err != nil {
			return err
		}
	}
	if h.draft.IsUnchanged() {
		h.draft = nil
	}
	return nil
}

// carryObject returns the host's reference to an object of a mod. An import that the host lacks is appended.
func (h *hosting) carryObject(from *packageVersion, ref int32, depth int64) (_ int32, ok bool) {
	if from == h.host {
		return ref, true
	}
	if own, ok := h.pair(from, h.host).ToNew(ref); ok || ref > 0 || depth > h.host.archive.Options().Limits.Depth {
		return own, ok
	}
	p := from.archive.Package
	entry, _ := p.Entry(ref)
	name, hasName := p.ObjectName(ref)
	class, hasClass := p.ClassName(ref)
	classPackage, hasPackage := p.ClassPackage(ref)
	outer, hasOuter := h.carryObject(from, entry.Outer, depth+1)
	if !hasName || !hasClass || !hasPackage || !hasOuter {
		return 0, false
	}
	d := h.draft
	return d.AddImport(draft.Import{ClassPackage: d.Name(classPackage), Class: d.Name(class), Outer: outer, Object: d.Name(name)}), true
}

func (h *hosting) mergeExport(ctx context.Context, export *decompress.Member) error {
	changers := filter(h.mods, func(v *packageVersion) bool { return v.contents[export] || v.headers[export] })
	if !slices.ContainsFunc(changers, func(v *packageVersion) bool { return v != h.host }) {
		return nil
	}
	if h.host.counterpart(export) == nil {
		for _, v := range changers {
			h.lose(export.Name, refusal{v, wholeMember, "one removes it"})
		}
		return nil
	}
	if err := h.mergeHeader(export, filter(changers, func(v *packageVersion) bool { return v.headers[export] })); err != nil {
		return err
	}
	return h.mergeData(ctx, export, filter(changers, func(v *packageVersion) bool { return v.contents[export] }))
}

// isPortable reports whether a change to an export's header can be made in another package.
func isPortable(d delta.Detail, base, mod *packageVersion, export *decompress.Member) bool {
	old, _ := base.archive.Package.Entry(int32(export.Index))
	new, _ := mod.archive.Package.Entry(int32(mod.counterpart(export).Index))
	// These two flags change how the export's data is read.
	return slices.Contains([]string{delta.Super, delta.Archetype, delta.ExportFlags}, d.Where) ||
		d.Where == delta.ObjectFlags && old.HasStack == new.HasStack && old.IsClassDefault == new.IsClassDefault
}

func (h *hosting) mergeHeader(export *decompress.Member, mods []*packageVersion) error {
	own := h.host.counterpart(export)
	header, err := h.draft.Header(int32(own.Index))
	if err != nil {
		return err
	}
	for _, where := range []string{delta.Super, delta.Archetype, delta.ObjectFlags, delta.ExportFlags} {
		differs := func(pair *delta.Pair, a, b *decompress.Member) bool {
			return slices.ContainsFunc(pair.Headers(a, b), func(d delta.Detail) bool { return d.Where == where })
		}
		changers := filter(mods, func(v *packageVersion) bool { return differs(v.fromBase, export, v.counterpart(export)) })
		if len(changers) == 0 {
			continue
		}
		winner := choose(h.merging, export.Name, where, changers, func(a, b *packageVersion) bool {
			return !differs(h.pair(a, b), a.counterpart(export), b.counterpart(export))
		})
		theirs, _ := winner.archive.Package.Entry(int32(winner.counterpart(export).Index))
		carry := func(field *int32, ref int32) {
			if carried, ok := h.carryObject(winner, ref, 0); ok {
				*field = carried
			} else {
				h.lose(export.Name, refusal{winner, where, "the other's package lacks the object"})
			}
		}
		switch where {
		case delta.Super:
			carry(&header.Super, theirs.Super)
		case delta.Archetype:
			carry(&header.Archetype, theirs.Archetype)
		case delta.ObjectFlags:
			header.ObjectFlags = theirs.ObjectFlags
		case delta.ExportFlags:
			header.ExportFlags = theirs.ExportFlags
		}
	}
	return h.draft.SetHeaders(map[int32]draft.Header{int32(own.Index): header})
}
