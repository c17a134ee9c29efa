package render

import (
	"fmt"
	"io"
	"reflect"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/tree"
)

// The single values of a dump in JSON or YAML.

func (p *dataPrinter) leaf(n *tree.Node, withPayload bool) {
	if n.IsPayload() {
		p.payload(n, withPayload)
		return
	}
	switch j, v := p.value(), reflect.ValueOf(n.Value()); {
	case v.Kind() == reflect.Int && n.EnumName() != "":
		j.String(n.EnumName())
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		j.Hex(v.Bytes())
	case v.CanFloat():
		j.Fixed(v.Float(), v.Type().Bits())
	case !v.IsValid() || v.CanInt() || v.CanUint() || v.Kind() == reflect.Bool || v.Kind() == reflect.String:
		j.value(v)
	default:
		j.String(fmt.Sprint(v))
	}
}

func (p *dataPrinter) payload(n *tree.Node, asHex bool) {
	span, _ := n.Range()
	if asHex && p.isReadable(n.Layer, span) {
		p.note(p.value().HexFrom(n.Layer.Section(span)))
		return
	}
	p.BeginObject()
	p.numberEntry("offset", span.Start)
	p.numberEntry("size", span.Size())
	p.EndObject()
}

// isReadable tries a payload before it is written, so that a damaged one is given
// by its place and never in part. The blocks then come from the cache.
func (p *dataPrinter) isReadable(l *tree.Layer, span tree.Range) bool {
	p.payloadLeft -= span.Size()
	err := fault.OverLimit("shared", p.tree.File().Options().Limits.Shared, "its payloads share too many bytes")
	if p.payloadLeft >= 0 {
		_, err = io.Copy(io.Discard, l.Section(span))
	}
	p.note(err)
	return err == nil
}

func (p *dataPrinter) textEntry(key, text string) {
	p.key(key)
	p.value().String(text)
}

func (p *dataPrinter) numberEntry(key string, number int64) {
	p.key(key)
	p.value().Int(number)
}

func (p *dataPrinter) span(r tree.Range) {
	j := p.value()
	j.BeginArray()
	j.Int(r.Start)
	j.Int(r.End)
	j.EndArray()
}

func (p *dataPrinter) spans(key string, list []tree.Range) {
	p.key(key)
	p.BeginArray()
	for _, r := range list {
		p.span(r)
	}
	p.EndArray()
}
