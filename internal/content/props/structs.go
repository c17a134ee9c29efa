package props

import (
	"slices"
	"strings"
	"sync"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/parse/schema"
)

// onlyIn lists the immutable structs whose fields differ between the games, or
// may, with the games that are known to have the layout in pcc_struct.
var onlyIn = map[string][]string{"NavReference": {"ME2"}, "CoverInfo": {"ME2", "LE3"}, "ActorReference": {"ME3", "LE3"}}

// structs reads count structs that fill the rest of s. name and declared are
// their type, as far as it is known. It returns nil if the bytes are not that.
func (d *decoder) structs(s *kaitai.Stream, count int, name string, declared Ref) ([]any, error) {
	start := position(s)
	if d.areImmutable(s, count, name) {
		seek(s, start)
		return d.repeat(count, func(int) (any, error) {
			parsed := gen.NewPccStruct(name)
			_ = parsed.Read(s, nil, parsed) // they all have the size of the first
			return d.immutableFields(parsed.Fields)
		})
	}
	seek(s, start)
	var tags []int
	for len(tags) < count {
		n, err := d.skim(s)
		if err != nil {
			return nil, nil
		}
		if tags = append(tags, n); int64(len(tags)) > d.valuesLeft {
			return nil, d.spendValues(len(tags))
		}
	}
	if remaining(s) > 0 {
		return nil, nil
	}
	if name == "" && slices.Max(tags) == 0 {
		return nil, nil // empty structs, or as many names that are all None
	}
	seek(s, start)
	return d.repeat(count, func(i int) (any, error) {
		fields, err := d.list(s, tags[i], declared)
		return Struct(fields), err
	})
}

func (d *decoder) areImmutable(s *kaitai.Stream, count int, name string) bool {
	if games, varies := onlyIn[name]; name == "" || varies && !slices.Contains(games, d.archive.Game) {
		return false
	}
	size, first := remaining(s), gen.NewPccStruct(name)
	if first.Read(s, nil, first) != nil || first.Fields == nil {
		return false
	}
	return (size-remaining(s))*int64(count) == size
}

func (d *decoder) repeat(count int, next func(i int) (any, error)) (values []any, err error) {
	if err := d.spendValues(count); err != nil {
		return nil, err
	}
	values = make([]any, count)
	for i := range values {
		if values[i], err = next(i); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// immutableFields converts a type of pcc_struct by its descriptor, so that a
// struct that is added to the spec needs no code.
func (d *decoder) immutableFields(parsed any) (Struct, error) {
	t := schema.Of(parsed)
	if err := d.spendValues(len(t.Fields)); err != nil {
		return nil, err
	}
	fields := make(Struct, len(t.Fields))
	for i, field := range t.Fields {
		p := &fields[i]
		p.Name.Text = unrealName(field.ID)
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
			p.Value, err = d.immutableFields(v)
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
