package gedit

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"github.com/go-json-experiment/json/jsontext"
)

// hsonForm is the JSON in which HedgeSet, Blender's add-ons and level editors exchange stages.
var hsonForm = &doc.Form{Name: "hson", Write: writeHSON, Starts: startsHSON, Read: readHSON}

// hsonStart matches the first key of an HSON file. No other JSON that edit takes starts with one of these.
var hsonStart = regexp.MustCompile(`^\s*\{\s*"(\$schema|version|metadata|objects)"\s*:`)

func startsHSON(name string, head []byte) bool {
	return hsonStart.Match(head) || strings.EqualFold(filepath.Ext(name), ".hson") && bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
}

// An hsonWriter keeps its first error.
type hsonWriter struct {
	*jsontext.Encoder
	err error
}

func writeHSON(ctx context.Context, out io.Writer, p doc.Part, d doc.Doc) error {
	s, numUnnamed := d.(*stage), 0
	w := &hsonWriter{Encoder: jsontext.NewEncoder(out, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))}
	w.put(jsontext.BeginObject, jsontext.String("version"), jsontext.Int(1), jsontext.String("objects"), jsontext.BeginArray)
	for _, o := range s.objects {
		if w.object(s, o); w.err != nil || ctx.Err() != nil {
			break
		}
		if o.layout == nil && len(o.parameters.Data) > 0 {
			numUnnamed++
		}
	}
	w.put(jsontext.EndArray, jsontext.EndObject)
	if numUnnamed > 0 {
		structs.WarnOnce(p, fmt.Errorf("the HSON lacks the parameters of %d of the %d objects, which no template names; taking it back leaves them as they are", numUnnamed, len(s.objects)))
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return w.err
}

func (w *hsonWriter) put(tokens ...jsontext.Token) {
	for _, t := range tokens {
		if w.err == nil {
			w.err = w.WriteToken(t)
		}
	}
}

func (w *hsonWriter) text(key, value string) { w.put(jsontext.String(key), jsontext.String(value)) }

// literal writes a number or a bool, or as a string what JSON has no word for, such as NaN.
func (w *hsonWriter) literal(text string) {
	if value := jsontext.Value(text); !value.IsValid() {
		w.put(jsontext.String(text))
	} else if w.err == nil {
		w.err = w.WriteValue(value)
	}
}

// float always writes a point, since HedgeSet takes a number without one for an integer.
func (w *hsonWriter) float(text string) {
	if !strings.ContainsAny(text, ".NI") {
		text += ".0"
	}
	w.literal(text)
}

func (w *hsonWriter) floats(key string, floats ...float32) {
	w.put(jsontext.String(key), jsontext.BeginArray)
	for _, f := range floats {
		w.float(structs.SpellFloat(f))
	}
	w.put(jsontext.EndArray)
}

// placement is the transform that HSON has: the relative one of a child, and else the world's.
func (s *stage) placement(o *object) transform {
	if s.Has(o.parent) {
		return o.local
	}
	return o.world
}

func (w *hsonWriter) object(s *stage, o *object) {
	w.put(jsontext.BeginObject)
	w.text("id", o.id.String())
	if o.name != "" {
		w.text("name", o.name)
	}
	if o.parent != (structs.ID{}) {
		w.text("parentId", o.parent.String())
	}
	w.text("type", o.typeName)
	place := s.placement(o)
	if place.position != (vector{}) {
		w.floats("position", place.position[:]...)
	}
	if q := quaternionOf(place.rotation); place.rotation != (vector{}) && !math.IsNaN(q.length()) {
		w.floats("rotation", float32(q[0]), float32(q[1]), float32(q[2]), float32(q[3]))
	}
	w.put(jsontext.String("parameters"), jsontext.BeginObject)
	if t := o.tag(rangeTag); t != nil && t.data == nil {
		w.put(jsontext.String("tags"), jsontext.BeginObject, jsontext.String(rangeTag))
		w.value(&floatsNode{nil, rangeTag, rangeSteps, t.ranges[:]})
		w.put(jsontext.EndObject)
	}
	if o.layout != nil {
		w.fields(o.parameters.Node(parametersStep, o.layout, s))
	}
	w.put(jsontext.EndObject, jsontext.EndObject)
}

func (w *hsonWriter) fields(n doc.Node) {
	for part := range n.Parts() {
		name, _ := part.Step().Name()
		w.put(jsontext.String(name))
		w.value(part)
	}
}

func (w *hsonWriter) value(n doc.Node) {
	switch {
	case isHSONArray(n):
		w.put(jsontext.BeginArray)
		for part := range n.Parts() {
			w.value(part)
		}
		w.put(jsontext.EndArray)
	case n.Shape() != doc.Leaf:
		w.put(jsontext.BeginObject)
		w.fields(n)
		w.put(jsontext.EndObject)
	case n.Type() == "string" || n.Type() == "id":
		w.put(jsontext.String(n.Text()))
	case strings.HasPrefix(n.Type(), "float"):
		w.float(n.Text())
	default:
		w.literal(n.Text())
	}
}

func isHSONArray(n doc.Node) bool {
	v, ok := n.(*structs.Value)
	return ok && (v.Layout().IsVector || v.Layout().Element != nil)
}
