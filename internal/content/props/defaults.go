package props

import (
	"context"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// startFromDefault is for a struct or an array that the export does not store yet. Once it
// does, that replaces all of the default, so setting a part must not lose the rest.
func (b *builder) startFromDefault(g *given, s *slot) error {
	isInElement := slices.ContainsFunc(b.path, func(step doc.Step) bool { return step[0] == '[' })
	if isInElement || b.from != nil || s.Type != "StructProperty" && s.Type != "ArrayProperty" {
		return nil
	}
	value, isKnown := b.inherited()
	if a, isArray := value.(*Array); isArray && a.Count > 0 && g.form == formPatch {
		return b.risk("it is not stored, and would replace the %s of its default; set the whole array", plural.Count(a.Count, "element"))
	}
	if fields, _ := value.(Struct); areNumbers(fields) {
		s.Value = fields
	} else {
		s.lacksDefault = !isKnown || fields.IsBinary()
	}
	return nil
}

// inherited returns the value at a path in the nearest of an export's archetypes and class
// defaults that stores it. isKnown is false if an archetype is not at hand or cannot be read.
func inherited(ctx context.Context, part doc.Part, path doc.Path) (value any, isKnown bool) {
	own := ReaderOf(part.File)
	find := func(d *draft.Draft, ref int32) (any, bool) {
		r, m := own, d.Member(int(ref))
		if d != own.draft {
			r = NewDraftReader(d, own.limits).UseGame(own.game)
		}
		data, err := d.Bytes(ctx, m, own.limits)
		e := r.decode(m, data)
		if found := doc.Find(e.Root(), path); found != nil {
			return found.(*Node).Value, true
		}
		return nil, err == nil && e.Err == nil
	}
	d, ref := own.draft, int32(part.Member.Index)
	for range own.limits.Depth {
		entry, _ := d.Objects().Entry(ref)
		if ref = entry.Archetype; ref == 0 {
			break
		}
		name, ok := d.Objects().Path(ref)
		if ok && ref < 0 {
			d, ref = own.classes.Find(strings.Split(name, "."))
		}
		if !ok || d == nil {
			return nil, false
		}
		if value, isKnown = find(d, ref); value != nil || !isKnown {
			return value, isKnown
		}
	}
	for d, ref := range own.classOf(part.Member).Defaults() {
		if value, isKnown = find(d, ref); value != nil || !isKnown {
			return value, isKnown
		}
	}
	return nil, true
}

// areNumbers tells a binary struct that means the same in any package.
func areNumbers(value any) bool {
	switch v := value.(type) {
	case int64, float32, bool:
		return true
	case Struct:
		return v.IsBinary() && !slices.ContainsFunc(v, func(p Property) bool { return !areNumbers(p.Value) })
	}
	return false
}
