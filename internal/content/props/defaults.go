package props

import (
	"context"
	"slices"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
)

// inherited returns the default of a binary struct of numbers, such as a vector,
// so that setting one of its fields leaves the others as the game had them.
func (ed *Editor) inherited(ctx context.Context, m *decompress.Member, wanted Property) (value any) {
	search := func(e *Export) (found bool) {
		for _, i := range placesOf(e.Properties)[placeOf(wanted.Name.String(), wanted.ArrayIndex)] {
			found = true
			if p := e.Properties[i]; equal(p.Of, wanted.Of) && areNumbers(p.Value) {
				value = p.Value
			}
		}
		return found
	}
	read := func(a *decompress.Archive, ref int32) (found bool) {
		template := a.Members()[ref-1]
		if a == ed.draft.Original {
			e, err := ed.Read(ctx, template)
			return err == nil && search(e)
		}
		// A default that cannot be read is as one that is not at hand.
		_ = NewReader(a, ed.reader.limits).UseGame(ed.game).Each(ctx, []*decompress.Member{template}, func(e *Export, _ *kaitai.Stream) error {
			found = search(e)
			return nil
		})
		return found
	}
	a, ref := ed.draft.Original, int32(m.Index)
	for range ed.reader.limits.Depth {
		entry, _ := a.Package.Entry(ref)
		path, ok := a.Package.Path(entry.Archetype)
		ref = entry.Archetype
		if ok && ref < 0 {
			a, ref = ed.reader.classes.Find(strings.Split(path, "."))
		}
		if !ok || a == nil {
			break
		}
		if read(a, ref) {
			return value
		}
	}
	for a, ref := range ed.reader.classOf(m).Defaults() {
		if read(a, ref) {
			break
		}
	}
	return value
}

func areNumbers(value any) bool {
	switch v := value.(type) {
	case int64, float32, bool:
		return true
	case Struct:
		return v.IsBinary() && !slices.ContainsFunc(v, func(p Property) bool { return !areNumbers(p.Value) })
	}
	return false
}
