package tree

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"math"
	"reflect"
	"strconv"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/parse/schema"
)

// dataPrinter writes the dump for programs, as JSON or YAML.
type dataPrinter struct {
	*dumper
	out     *bufio.Writer
	syntax  syntax
	current *layer
	// payloadLeft caps the bytes given for payloads, which may all be the same ones.
	payloadLeft int64
	single      *node // the value that --field names, if it has no parts
	scratch     []byte
}

func newDataPrinter(d *dumper, out *bufio.Writer) *dataPrinter {
	p := &dataPrinter{dumper: d, out: out, syntax: &jsonSyntax{out: out}, payloadLeft: d.Limits.Shared}
	if d.Format == "yaml" {
		p.syntax = &yamlSyntax{out: out}
	}
	return p
}

func (p *dataPrinter) begin(name, format string) {
	p.syntax.open(mapping)
	p.textEntry("file", name)
	p.textEntry("format", format)
	p.syntax.key("layers")
	p.syntax.open(sequence)
}

func (p *dataPrinter) end() {
	p.syntax.close(sequence)
	if p.single != nil {
		p.syntax.key("value")
		p.value(p.single)
	}
	if p.err != nil {
		p.textEntry("error", p.err.Error())
	}
	p.syntax.close(mapping)
	p.out.WriteByte('\n')
}

func (p *dataPrinter) openLayer(l *decompress.Layer) {
	p.syntax.open(mapping)
	p.textEntry("name", l.Name)
	p.textEntry("spec", l.Spec)
	p.numberEntry("size", l.Size)
	p.syntax.key("fields")
}

func (p *dataPrinter) missingLayer(l *decompress.Layer, err error) {
	p.openLayer(l)
	p.syntax.open(mapping)
	p.syntax.close(mapping)
	p.textEntry("error", err.Error())
	p.syntax.close(mapping)
}

func (p *dataPrinter) layer(l *layer, target *node) {
	p.current, p.payloadLeft = l, min(p.payloadLeft, math.MaxInt64-l.Size)+l.Size
	p.openLayer(l.Layer)
	// The way down to the target is kept, with an item's index as its key.
	keys := target.keys()
	for _, key := range keys {
		p.syntax.open(mapping)
		p.syntax.key(key)
	}
	p.value(target)
	for range keys {
		p.syntax.close(mapping)
	}
	if target.isLeaf() && !target.isPayload() {
		p.single = target
	}
	if p.Ranges {
		p.byPath("ranges", target, func(n *node, path string) {
			if n.hasSpan {
				p.syntax.key(path)
				p.raw(fmt.Appendf(p.scratch[:0], "[%d,%d]", n.span.Start, n.span.End))
			}
		})
	}
	if p.Refs {
		p.byPath("refs", target, func(n *node, path string) {
			if text, ok := p.refs.text(n); ok {
				p.textEntry(path, text)
			}
		})
	}
	if l.top.flaw != nil {
		p.textEntry("error", l.top.flaw.err.Error())
	}
	p.syntax.close(mapping)
}

// byPath writes a mapping whose entries visit makes from the nodes at and below start.
func (p *dataPrinter) byPath(key string, start *node, visit func(n *node, path string)) {
	var walk func(n *node, path string)
	walk = func(n *node, path string) {
		if visit(n, path); n.isLeaf() || p.ctx.Err() != nil {
			return
		}
		if path != "" {
			path += "."
		}
		for child := range n.children() {
			walk(child, path+child.key())
		}
	}
	p.syntax.key(key)
	p.syntax.open(mapping)
	walk(start, start.path())
	p.syntax.close(mapping)
}

func (p *dataPrinter) value(n *node) {
	if n.isLeaf() {
		p.leaf(n)
		return
	}
	kind := mapping
	if n.isList() {
		kind = sequence
	}
	p.syntax.open(kind)
	for child := range n.children() {
		if p.ctx.Err() != nil {
			break
		}
		if kind == mapping {
			p.syntax.key(child.field.ID)
		}
		p.value(child)
	}
	p.syntax.close(kind)
}

func (p *dataPrinter) leaf(n *node) {
	if n.isPayload() {
		p.payload(n.span)
		return
	}
	text := p.scratch[:0]
	switch v := reflect.ValueOf(n.value); {
	case n.value == nil:
		text = append(text, "null"...)
	case v.Kind() == reflect.Int && n.enumName() != "":
		text = safetext.AppendQuoted(text, n.enumName())
	case v.CanInt():
		text = strconv.AppendInt(text, v.Int(), 10)
	case v.CanUint():
		text = strconv.AppendUint(text, v.Uint(), 10)
	case v.Kind() == reflect.Bool:
		text = strconv.AppendBool(text, v.Bool())
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		text = strconv.AppendFloat(text, v.Float(), 'f', -1, v.Type().Bits())
	case v.Kind() == reflect.Slice:
		text = append(hex.AppendEncode(append(text, '"'), v.Bytes()), '"')
	default:
		text = safetext.AppendQuoted(text, fmt.Sprint(n.value))
	}
	p.raw(text)
}

func (p *dataPrinter) payload(span schema.Range) {
	size := span.End - span.Start
	if p.All && p.readable(span) {
		p.raw(append(p.scratch[:0], '"'))
		p.note(p.copySpan(hex.NewEncoder(p.out), span))
		p.out.WriteByte('"')
		return
	}
	p.syntax.open(mapping)
	p.numberEntry("offset", span.Start)
	p.numberEntry("size", size)
	p.syntax.close(mapping)
}

// readable tries a payload before it is written, so that a damaged one is given
// by its place and never in part. The blocks then come from the cache.
func (p *dataPrinter) readable(span schema.Range) bool {
	var err error
	if p.payloadLeft -= span.End - span.Start; p.payloadLeft < 0 {
		err = fault.OverLimit("shared", p.Limits.Shared, "its payloads share too many bytes")
	} else {
		err = p.copySpan(io.Discard, span)
	}
	p.note(err)
	return err == nil
}

func (p *dataPrinter) copySpan(w io.Writer, span schema.Range) error {
	size := span.End - span.Start
	_, err := io.CopyBuffer(w, io.NewSectionReader(p.current, span.Start, size), make([]byte, min(size+1, 64<<10)))
	return err
}

func (p *dataPrinter) raw(text []byte) {
	p.syntax.scalar(text)
	p.scratch = text
}

func (p *dataPrinter) textEntry(key, text string) {
	p.syntax.key(key)
	p.raw(safetext.AppendQuoted(p.scratch[:0], text))
}

func (p *dataPrinter) numberEntry(key string, number int64) {
	p.syntax.key(key)
	p.raw(strconv.AppendInt(p.scratch[:0], number, 10))
}
