package tree

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/parse/schema"
)

// Here each value that package props has decoded is parsed again from the same
// bytes, by the type of pcc_property that fits it. So no read can fail.

// tagged returns the list of properties at start. With hasEnd, the tag that ends it is its last item.
func (r *exportReader) tagged(s *kaitai.Stream, start int64, properties []props.Property, hasEnd bool) *placedList {
	list := &placedList{start: start, parse: func(i int, span Range) any {
		seek(s, span.Start)
		if i == len(properties) {
			return r.property(s, nil)
		}
		return r.property(s, &properties[i])
	}}
	seek(s, start)
	for len(list.ends) < len(properties) || hasEnd && len(list.ends) == len(properties) {
		r.tag(s)
		list.ends = append(list.ends, position(s))
	}
	return list
}

func (r *exportReader) tag(s *kaitai.Stream) *gen.PccProperty {
	parsed := gen.NewPccProperty(r.root.Names, r.root.IsNewLayout)
	_ = parsed.Read(s, nil, r.root)
	return parsed
}

// property joins the name and the tag in one record, and gives the value its type. p is nil at the end of a list.
func (r *exportReader) property(s *kaitai.Stream, p *props.Property) *placedRecord {
	parsed := r.tag(s)
	record := newRecord("pcc_property", "A tagged property.", "{name}")
	record.adopt(parsed, "name")
	if p == nil {
		return record
	}
	record.typ.Label = "{name} ({type_name}) {bool_byte:dec}{bool_word:dec}{value:value}"
	for _, field := range schema.Of(parsed.Tag).Fields {
		_, isRaw := p.Value.(props.Raw)
		if field.ID != "value" || isRaw {
			record.adopt(parsed.Tag, field.ID)
		} else if parsed.Tag.LenValue > 0 { // a bool is in its tag
			seek(s, schema.RangeOf(parsed.Tag, "value").Start)
			r.addValue(record, "value", s, p.Type, p.Value)
		}
	}
	return record
}

func (r *exportReader) addValue(record *placedRecord, id string, s *kaitai.Stream, propertyType string, like any) {
	start := position(s)
	value := r.value(s, propertyType, like)
	record.add(fieldFor(id, like), value, Range{Start: start, End: position(s)})
}

// fieldFor describes a value, or a list of values, like the given one.
func fieldFor(id string, like any) schema.Field {
	var field schema.Field
	if _, isRef := like.(props.Ref); isRef {
		field = schema.Of((*gen.PccProperty_ObjectValue)(nil)).Fields[0]
	}
	field.ID = id
	return field
}

// value reads a value without a tag. like is what props has made of it.
func (r *exportReader) value(s *kaitai.Stream, propertyType string, like any) any {
	switch like := like.(type) {
	case float32:
		return read[gen.PccProperty_FloatValue](r, s).Value
	case string:
		return read[gen.PccProperty_StringValue](r, s)
	case props.Name:
		return read[gen.PccProperty_NameRef](r, s)
	case props.Ref:
		var object gen.PccProperty_ObjectValue
		_ = object.Read(s, nil, r.root)
		return object.Value
	case props.Delegate:
		return read[gen.PccProperty_DelegateValue](r, s)
	case props.Struct:
		return r.structValue(s, like)
	case *props.Array:
		return r.array(s, like)
	}
	if propertyType == "IntProperty" || propertyType == "StringRefProperty" {
		return read[gen.PccProperty_IntValue](r, s).Value
	}
	return read[gen.PccProperty_ByteValue](r, s).Value
}

func read[T any, Parser interface {
	*T
	Read(*kaitai.Stream, kaitai.Struct, *gen.PccProperty) error
}](r *exportReader, s *kaitai.Stream) Parser {
	parsed := Parser(new(T))
	_ = parsed.Read(s, nil, r.root)
	return parsed
}

// notInKey matches what a field's name may have in a hostile package, and a path may not.
var notInKey = regexp.MustCompile(`\W|^$`)

func (r *exportReader) structValue(s *kaitai.Stream, fields props.Struct) any {
	if !fields.IsBinary() {
		return r.tagged(s, position(s), fields, true)
	}
	record := newRecord("struct", "A struct that is stored as bare fields.", "")
	var label []string
	for _, p := range fields {
		id := notInKey.ReplaceAllString(p.Name.String(), "_")
		if p.ArrayIndex > 0 {
			id += "_" + strconv.Itoa(int(p.ArrayIndex))
		}
		r.addValue(record, id, s, p.Type, p.Value)
		label = append(label, id+"={"+id+":value}")
	}
	if len(fields) <= maxLabelFields {
		record.typ.Label = strings.Join(label, " ")
	}
	return record
}

// maxLabelFields is the most fields of a struct that fit in a row.
const maxLabelFields = 4

func (r *exportReader) array(s *kaitai.Stream, a *props.Array) *placedRecord {
	record := newRecord("array", "An array. Its bytes stay as they are unless a declaration gives their type.", "{count:dec} item(s)")
	record.adopt(read[gen.PccProperty_ArrayHead](r, s), "count")
	start := position(s)
	if len(a.Elements) == 0 {
		if len(a.Raw) > 0 {
			seek(s, start+int64(len(a.Raw)))
			record.add(schema.Field{ID: "data"}, []byte(a.Raw), Range{Start: start, End: position(s)})
		}
		return record
	}
	items := &placedList{start: start, parse: func(i int, span Range) any {
		seek(s, span.Start)
		return r.value(s, a.ElementType, a.Elements[i])
	}}
	for _, element := range a.Elements {
		r.value(s, a.ElementType, element)
		items.ends = append(items.ends, position(s))
	}
	record.add(fieldFor("items", a.Elements[0]), items, Range{Start: start, End: items.end()})
	return record
}
