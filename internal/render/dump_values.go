package render

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/tree"
)

// The single values of a dump in JSON or YAML.

func (p *dataPrinter) leaf(n *tree.Node, withPayload bool) {
	if n.IsPayload() {
		p.payload(n, withPayload)
		return
	}
	text, value := p.scratch[:0], n.Value()
	switch v := reflect.ValueOf(value); {
	case value == nil:
		text = append(text, "null"...)
	case v.Kind() == reflect.Int && n.EnumName() != "":
		text = AppendString(text, n.EnumName())
	case v.CanInt():
		text = strconv.AppendInt(text, v.Int(), 10)
	case v.CanUint():
		text = strconv.AppendUint(text, v.Uint(), 10)
	case v.Kind() == reflect.Bool:
		text = strconv.AppendBool(text, v.Bool())
	case v.Kind() == reflect.String:
		text = AppendString(text, v.String())
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		text = fmt.Appendf(text, `"%x"`, v.Bytes())
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		text = strconv.AppendFloat(text, v.Float(), 'f', -1, v.Type().Bits())
	default:
		text = AppendString(text, fmt.Sprint(value))
	}
	p.literal(text)
}

func (p *dataPrinter) payload(n *tree.Node, asHex bool) {
	span, _ := n.Range()
	if asHex && p.isReadable(n.Layer, span) {
		p.note(p.HexFrom(n.Layer.Section(span)))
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

func (p *dataPrinter) literal(text []byte) {
	p.Literal(text)
	p.scratch = text
}

func (p *dataPrinter) textEntry(key, text string) {
	p.key(key)
	p.literal(AppendString(p.scratch[:0], text))
}

func (p *dataPrinter) numberEntry(key string, number int64) {
	p.key(key)
	p.literal(strconv.AppendInt(p.scratch[:0], number, 10))
}

func (p *dataPrinter) span(r tree.Range) {
	p.literal(fmt.Appendf(p.scratch[:0], "[%d,%d]", r.Start, r.End))
}

func (p *dataPrinter) spans(key string, list []tree.Range) {
	p.key(key)
	p.BeginArray()
	for _, r := range list {
		p.span(r)
	}
	p.EndArray()
}
