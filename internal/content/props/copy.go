package props

import (
	"context"
	"fmt"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/exports"
)

// Copy gives the export m what from, an export of any package of the same game,
// has at a path; if it has nothing there, m loses what it has. Names and objects
// go by their text and path, and imports are added as needed. It refuses an export
// that the package lacks, and raw bytes that could mean something else in it.
func (ed *Editor) Copy(ctx context.Context, m *decompress.Member, path string, from *Export) ([]Change, error) {
	steps, err := parsePath(path)
	if err != nil {
		return nil, err
	}
	value := follow(from, steps)
	if value == nil {
		e, err := ed.Read(ctx, m)
		if err != nil || follow(e, steps) == nil {
			return nil, err
		}
		return ed.Unset(ctx, m, path)
	}
	ed.reader.followDraft()
	for leaf := range (&Export{Properties: []Property{{Value: value}}}).Leaves() {
		if leaf.IsRaw() && !ed.reader.objects.meansTheSame(from.Objects.givenValue(leaf.Value).raw, from.Objects) {
			return nil, exports.Locate(fmt.Errorf("%s: it has raw bytes, which may be the numbers of names or objects that differ between the packages; --game may type them", path), m)
		}
	}
	last := &steps[len(steps)-1]
	g := from.Objects.givenValue(value)
	g.name, g.index, g.hasIndex, g.valueType = last.name, last.index, last.hasIndex, last.valueType
	g.elementType, g.of = last.elementType, last.of
	*last = g
	return ed.edit(ctx, m, patchOf(steps), from.Objects)
}

// follow returns an export's value at a path, or nil, and notes the types on the way in the steps.
func follow(e *Export, steps []given) (value any) {
	value = Struct(e.Properties)
	for i := range steps {
		step := &steps[i]
		fields, _ := value.(Struct)
		var p *Property
		for j := range fields {
			field := &fields[j]
			if strings.EqualFold(field.Name.String(), step.name) && (field.ArrayIndex == step.index || field.Type == "ArrayProperty") {
				p = field
			}
		}
		if p == nil {
			return nil
		}
		value, step.valueType, step.of = p.Value, p.Type, p.Of.String()
		if a, isArray := value.(*Array); isArray {
			step.elementType, step.of = a.ElementType, a.Of.String()
			if step.hasIndex && int(step.index) >= len(a.Elements) {
				return nil
			} else if step.hasIndex {
				value = a.Elements[step.index]
			}
		}
		fields, _ = value.(Struct)
		step.isBinary = fields.IsBinary() && i == len(steps)-1
	}
	return value
}

// meansTheSame reports whether any four bytes of data that could be the number of a
// name or an object in from are that of the same one in o.
func (o *Objects) meansTheSame(data Raw, from *Objects) bool {
	checked := map[int64]bool{}
	for ; len(data) >= WordSize; data = data[1:] {
		n := data.Word(0)
		isName := n >= 0 && n < int64(from.NumNames())
		if checked[n] || !isName && !from.Has(Ref(n)) {
			continue
		}
		checked[n] = true
		own, _ := o.Name(uint32(n), 0)
		if other, _ := from.Name(uint32(n), 0); isName && own != other {
			return false
		}
		if from.Has(Ref(n)) && o.spell(Ref(n), false) != from.spell(Ref(n), false) {
			return false
		}
	}
	return true
}
