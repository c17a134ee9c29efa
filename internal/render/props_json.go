package render

import (
	"bufio"
	"slices"

	"example.com/kdump/internal/content/props"
)

type propsJSON struct {
	*JSON
	Props
	export *props.Export
}

// WriteJSON writes an export as one line. problem is the text of its Err.
func (o Props) WriteJSON(out *bufio.Writer, e *props.Export, problem string) error {
	j := propsJSON{NewJSON(out), o, e}
	j.BeginObject()
	if o.File != "" {
		j.Key("file").String(o.File)
	}
	j.Key("index").Int(int64(e.Index))
	j.Key("object").String(e.Object)
	j.Key("class").String(e.Class)
	j.Key("properties")
	j.properties(e.Properties)
	if e.End >= 0 {
		j.Key("trailing_bytes").Int(int64(len(e.Data)) - e.End)
	}
	if problem != "" {
		j.Key("error").String(problem)
	}
	j.EndObject()
	return j.EndLine()
}

func (j *propsJSON) properties(properties []props.Property) {
	j.BeginArray()
	for i := range properties {
		j.property(&properties[i])
	}
	j.EndArray()
}

func (j *propsJSON) property(p *props.Property) {
	j.BeginObject()
	j.Key("name").String(p.Name.String())
	j.Key("type").String(p.Type)
	j.Key("array_index").Int(int64(p.ArrayIndex))
	if p.Type == "StructProperty" {
		j.Key("struct").String(p.Of.String())
	} else if p.Of.Text != "" {
		j.Key("enum").String(p.Of.String())
	}
	switch v := p.Value.(type) {
	case props.Ref:
		j.ref("value", v)
	case props.Raw:
		j.Key("value").Null()
		j.Key("raw").Hex(v)
	case *props.Array:
		j.array(v)
	default:
		j.markBinary(v, p.Of)
		j.Key("value")
		j.propertyValue(v)
	}
	if text, ok := j.line(p.Type, p.Value); ok {
		j.Key("text").String(text)
	}
	if p.Needs != "" {
		j.Key("needs").String(p.Needs)
	}
	j.EndObject()
}

// markBinary lets edit store a struct without tags even where its definition is not at hand.
func (j *propsJSON) markBinary(value any, name props.Name) {
	if fields, _ := value.(props.Struct); fields.IsBinary() && !j.export.HasLayout(name) {
		j.Key("binary").Bool(true)
	}
}

func (j *propsJSON) propertyValue(value any) {
	switch v := value.(type) {
	case bool:
		j.Bool(v)
	case int64:
		j.Int(v)
	case float32:
		j.Float(float64(v), 32)
	case string:
		j.String(v)
	case props.Name:
		j.String(v.String())
	case props.Ref:
		j.BeginObject()
		j.ref("value", v)
		j.EndObject()
	case props.Delegate:
		j.BeginObject()
		j.ref("object", v.Object)
		j.Key("function").String(v.Function.String())
		j.EndObject()
	case props.Struct:
		j.properties(v)
	default: // an array within an array, which no game can declare
		j.Null()
	}
}

func (j *propsJSON) ref(key string, ref props.Ref) {
	j.Key(key).Int(int64(ref))
	if path, ok := j.export.Objects.Path(ref); ok {
		j.Key("target").String(path)
	} else {
		j.Key("target").Null()
	}
}

func (j *propsJSON) array(a *props.Array) {
	j.Key("count").Int(int64(a.Count))
	if a.ElementType != "" {
		j.Key("element_type").String(a.ElementType)
	}
	if a.Of.Text != "" {
		j.Key("struct").String(a.Of.String())
	}
	size := a.ElementSize()
	if size > 0 {
		j.Key("element_size").Int(int64(size))
	}
	if len(a.Elements) > 0 {
		j.markBinary(a.Elements[0], a.Of)
	}
	if a.Elements == nil {
		j.Key("value").Null()
		j.Key("raw").Hex(a.Raw)
	} else {
		j.list("value", a.Count, func(i int) { j.propertyValue(a.Elements[i]) })
	}
	if size == props.WordSize {
		j.list("as_int32", a.Count, func(i int) { j.Int(a.Raw.Word(i)) })
	}
	hasLine := func(element any) bool { _, ok := j.line(a.ElementType, element); return ok }
	if a.ElementType == "StringRefProperty" && slices.ContainsFunc(a.Elements, hasLine) {
		j.list("text", a.Count, func(i int) {
			if text, ok := j.line(a.ElementType, a.Elements[i]); ok {
				j.String(text)
			} else {
				j.Null()
			}
		})
	}
}

func (j *propsJSON) list(key string, count int, item func(i int)) {
	j.Key(key).BeginArray()
	for i := range count {
		item(i)
	}
	j.EndArray()
}
