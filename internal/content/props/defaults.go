package props

import (
	"context"
	"slices"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/write/draft"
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
	read := func(d *draft.Draft, ref int32) (found bool) {
		template := d.Member(int(ref))
		if d == ed.draft {
			e, err := ed.Read(ctx, template)
			return err == nil && search(e)
		}
		// A default that cannot be read is as one that is not at hand.
		_ = NewReader(d.Original, ed.reader.limits).UseGame(ed.game).Each(ctx, []*decompress.Member{template}, func(e *Export, _ *kaitai.Stream) error {
			found = search(e)
			return nil
		})
		return found
	}
	d, ref := ed.draft, int32(m.Index)
	for range ed.reader.limits.Depth {
		entry, _ := d.Objects().Entry(ref)
		path, ok := d.Objects().Path(entry.Archetype)
		ref = entry.Archetype
		if ok && ref < 0 {
			d, ref = ed.reader.classes.Find(strings.Split(path, "."))
		}
		if !ok || d == nil {
			break
		}
		if read(d, ref) {
			return value
		}
	}
	for d, ref := range ed.reader.classOf(m).Defaults() {
		if read(d, ref) {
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
