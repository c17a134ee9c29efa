package render

import (
	"math"
	"slices"

	"example.com/kdump/internal/content/tree"
)

// A document is what the dump needs of JSON, and so of YAML.
type document interface {
	BeginObject()
	EndObject()
	BeginArray()
	EndArray()
	// key takes a spec's id or a path of them, which needs no escapes.
	key(string)
	// value returns the encoder for the next value that stands on one line.
	value() *JSON
	EndLine() error
}

type jsonDocument struct{ *JSON }

func (j jsonDocument) key(key string) { j.Key(key) }
func (j jsonDocument) value() *JSON   { return j.JSON }

// dataPrinter writes the dump for programs, as JSON or YAML.
type dataPrinter struct {
	*dumper
	document
	parts []part // those that were asked for
	// payloadLeft caps the bytes given for payloads, which may all be the same ones.
	payloadLeft int64
}

func newDataPrinter(d *dumper) *dataPrinter {
	p := &dataPrinter{dumper: d, document: jsonDocument{NewJSON(d.out)}, payloadLeft: d.tree.File().Options().Limits.Shared}
	if d.Format == "yaml" {
		p.document = &yamlDocument{out: d.out}
	}
	return p
}

func (p *dataPrinter) begin() {
	p.BeginObject()
	p.textEntry("file", p.name)
	p.textEntry("format", p.tree.File().Format)
	if m := p.tree.OfMember(); m != nil {
		p.textEntry("member", m.Name)
	}
	p.key("layers")
	p.BeginArray()
}

func (p *dataPrinter) end() {
	p.EndArray()
	if len(p.parts) > 0 {
		p.answers()
	}
	if p.err != nil {
		p.textEntry("error", p.err.Error())
	}
	p.EndObject()
	_ = p.EndLine() // the caller's flush reports it
}

// answers gives what was asked for once more, where a script can take it without knowing the way.
func (p *dataPrinter) answers() {
	first := p.parts[0]
	if len(first.paths) == 0 {
		p.key("field")
		p.value().Null()
		p.key("gap")
		p.span(first.gap)
		p.key("is_padding")
		p.value().Bool(p.isPadding(first.Layer, first.gap))
		return
	}
	if p.At != nil {
		p.textEntry("field", first.Name+"."+first.paths[0].String())
	}
	isSingle := len(p.Fields) <= 1 && !slices.Contains(first.paths[0], tree.Every)
	if !isSingle {
		p.key("values")
		p.BeginObject()
		defer p.EndObject()
	}
	for _, part := range p.parts {
		for n := range part.Select(part.paths...) {
			// The payload around an offset may be huge, and was not asked for by name.
			if !n.IsLeaf() || n.IsPayload() && p.At != nil {
				continue
			}
			if isSingle {
				p.key("value")
			} else {
				p.key(n.FullPath())
			}
			p.leaf(n, true)
		}
	}
}

func (p *dataPrinter) openLayer(l *tree.Layer) {
	p.BeginObject()
	p.textEntry("name", l.Name)
	p.textEntry("spec", l.Spec)
	p.numberEntry("size", l.Size)
	p.key("fields")
}

func (p *dataPrinter) missingLayer(l *tree.Layer, err error) {
	p.openLayer(l)
	p.BeginObject()
	p.EndObject()
	p.textEntry("error", err.Error())
	p.EndObject()
}

func (p *dataPrinter) part(part part) {
	if !p.isOfEverything() {
		p.parts = append(p.parts, part)
	}
	p.payloadLeft = min(p.payloadLeft, math.MaxInt64-part.Size) + part.Size
	p.openLayer(part.Layer)
	p.fields(part)
	if p.Ranges {
		p.ranges(part)
	}
	if p.Refs {
		p.byPath("refs", part, func(n *tree.Node, path string) {
			if text, ok := n.RefText(); ok {
				p.textEntry(path, text)
			}
		})
	}
	if p.Hex {
		p.byPath("hex", part, func(n *tree.Node, path string) {
			if span, ok := n.Range(); ok && n.IsLeaf() && !n.IsPayload() {
				p.key(path)
				p.note(p.value().HexFrom(part.Section(span)))
			}
		})
	}
	if err := part.Damage(); err != nil {
		p.textEntry("error", err.Error())
	}
	p.EndObject()
}

// fields writes the values as they are read. The way down to each chosen one is
// kept, with an item's index as its key.
func (p *dataPrinter) fields(part part) {
	var way tree.Path // the objects that are open
	var chosen *tree.Node
	turnTo := func(next tree.Path) {
		for len(way) > len(next) || !slices.Equal(way, next[:len(way)]) {
			p.EndObject()
			way = way[:len(way)-1]
		}
		for _, key := range next[len(way):] {
			p.key(key)
			p.BeginObject()
		}
		way = next
	}
	enter := func(n *tree.Node) {
		switch {
		case n.Parent == nil:
			chosen = n
			return // its object is open already
		case chosen == nil:
			chosen = n
			turnTo(n.Parent.Path())
			p.key(n.Key())
		case n.Index < 0:
			p.key(n.Key())
		}
		p.open(n)
	}
	leave := func(n *tree.Node) {
		if n.IsList() {
			p.EndArray()
		} else if n.IsRecord() && n.Parent != nil {
			p.EndObject()
		}
		if n == chosen {
			chosen = nil
		}
	}
	p.BeginObject()
	p.walk(part, tree.Visitor{Enter: enter, Leave: leave})
	turnTo(nil)
	p.EndObject()
}

func (p *dataPrinter) open(n *tree.Node) {
	switch {
	case n.IsList():
		p.BeginArray()
	case n.IsRecord():
		p.BeginObject()
	default:
		p.leaf(n, p.All)
	}
}

func (p *dataPrinter) ranges(part part) {
	var claimed tree.Coverage
	p.byPath("ranges", part, func(n *tree.Node, path string) {
		if span, ok := n.Range(); ok && n.Parent != nil {
			claimed.Add(n)
			p.key(path)
			p.span(span)
		}
	})
	if !part.isWhole() {
		return
	}
	gaps := claimed.Gaps(tree.Range{End: part.Size})
	p.spans("gaps", gaps)
	p.spans("padding", slices.DeleteFunc(gaps, func(gap tree.Range) bool { return !p.isPadding(part.Layer, gap) }))
}

// byPath writes an object whose entries visit makes from the nodes of a part.
func (p *dataPrinter) byPath(key string, part part, visit func(n *tree.Node, path string)) {
	var walk func(n *tree.Node, path string)
	walk = func(n *tree.Node, path string) {
		visit(n, path)
		if n.IsLeaf() || p.ctx.Err() != nil {
			return
		}
		if path != "" {
			path += "."
		}
		for child := range n.Children() {
			walk(child, path+child.Key())
		}
	}
	p.key(key)
	p.BeginObject()
	for n := range part.Select(part.paths...) {
		walk(n, n.Path().String())
	}
	p.EndObject()
	p.note(part.Exhausted())
}
