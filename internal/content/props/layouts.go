package props

import (
	"slices"
	"strings"
	"sync"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/parse/schema"
)

// The common binary structs are in the spec pcc_struct, and so need no class package.

// onlyIn lists those whose fields differ between the games, or may, with the
// games that are known to have the layout in the spec.
var onlyIn = map[string][]string{
	"NavReference":   {decompress.GameME2},
	"CoverInfo":      {decompress.GameME2, decompress.GameLE3},
	"ActorReference": {decompress.GameME3, decompress.GameLE3},
}

// layoutOf returns nil for a struct that the spec does not have.
func (r *Reader) layoutOf(name string) *commonStruct {
	found, known := r.layouts[name]
	if games, varies := onlyIn[name]; !known && (!varies || slices.Contains(games, r.archive.Game)) {
		const largest = 64
		s, parsed := r.stream(make([]byte, largest)), gen.NewPccStruct(name)
		if parsed.Read(s, nil, parsed) == nil && parsed.Fields != nil {
			found = &commonStruct{position(s), parsed.Fields}
		}
		r.layouts[name] = found
	}
	return found
}

type commonStruct struct {
	size  int64
	zeros any // as the spec parses them
}

// HasLayout reports whether the struct with this name is known to be binary without any definition.
func (e *Export) HasLayout(name Name) bool { return e.reader.layoutOf(name.String()) != nil }

// common reads a struct that has a layout.
func (d *decoder) common(s *kaitai.Stream, name string) (any, error) {
	parsed := gen.NewPccStruct(name)
	if err := parsed.Read(s, nil, parsed); err != nil {
		return nil, err
	}
	return d.commonFields(parsed.Fields)
}

// commonFields converts a type of pcc_struct by its descriptor, so that a
// struct that is added to the spec needs no code.
func (d *decoder) commonFields(parsed any) (Struct, error) {
	t := schema.Of(parsed)
	if err := d.spendValues(len(t.Fields)); err != nil {
		return nil, err
	}
	fields := make(Struct, len(t.Fields))
	for i, field := range t.Fields {
		p := &fields[i]
		p.Name.Text, p.isBare = unrealName(field.ID), true
		var err error
		switch v := field.Value(parsed).(type) {
		case float32:
			p.Type, p.Value = "FloatProperty", v
		case int32:
			p.Type, p.Value = "IntProperty", int64(v)
		case uint32:
			p.Type, p.Value = "IntProperty", int64(v)
		case uint8:
			p.Type, p.Value = "ByteProperty", int64(v)
		case *gen.PccStruct_ObjectRef:
			p.Type, p.Value = "ObjectProperty", Ref(v.Value)
			err = d.admit(p.Value)
		default:
			p.Type, p.Of.Text = "StructProperty", unrealName(strings.TrimPrefix(schema.Of(v).ID, "pcc_struct."))
			p.Value, err = d.commonFields(v)
		}
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

var unrealNames sync.Map

// unrealName turns "slot_idx" into "SlotIdx".
func unrealName(id string) string {
	if name, ok := unrealNames.Load(id); ok {
		return name.(string)
	}
	name := ""
	for word := range strings.SplitSeq(id, "_") {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	unrealNames.Store(id, name)
	return name
}
