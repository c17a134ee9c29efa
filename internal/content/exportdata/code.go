package exportdata

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/script"
	"example.com/kdump/internal/content/specdoc"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/parsed"
)

const codePath = doc.Path(Step) + ".code"

// code is the listing of a function, a state or a class.
type code struct {
	step  doc.Step
	of    *document
	value parsed.Value
	ctx   context.Context // of the document's opening, for a class package that a native may need

	lines  []script.Line
	damage error
}

func (c *code) Source() (*specdoc.Doc, parsed.Value) { return c.of.values, c.value }

func (c *code) Step() doc.Step            { return c.step }
func (c *code) Shape() doc.Shape          { return doc.Whole }
func (c *code) Type() string              { return "code" }
func (c *code) Text() string              { return "" }
func (c *code) Parts() iter.Seq[doc.Node] { return doc.PartsOf(c) }
func (c *code) At(i int) doc.Node         { return line{c, &c.listing()[i], i} }

func (c *code) Len() int { return len(c.listing()) }

// listing has one line for code that cannot be read.
func (c *code) listing() []script.Line {
	program := c.value.Any.(*fragment.PccDefinition_Program)
	if c.lines == nil && len(program.Bytecode) > 0 {
		natives := func(index int) string { return script.NativeIn(c.ctx, c.of.Game, c.of.Original, index) }
		if c.lines, c.damage = script.List(program.Bytecode, program.Game, c.of.Limits(), c.of.objects.Objects, natives); c.damage != nil {
			c.lines = []script.Line{{Text: fmt.Sprintf("<%s, that cannot be listed: %v>", sumUp(program.Bytecode), fault.From(c.damage).Err)}}
		}
	}
	return c.lines
}

// Matches goes by the bytecode, with names and objects by their text. The listing leaves some of that out.
func (c *code) Matches(other doc.Node) bool {
	o, ok := other.(*code)
	return ok && c.value.Size() == o.value.Size() && bytes.Equal(c.resolved(), o.resolved())
}

func (c *code) resolved() (out []byte) {
	d, done := c.of, c.value.Start
	contents, _ := d.layouts.Links(d.Export) // code that cannot be read has none, and is compared as it is
	for _, link := range contents.Links {
		if link.At < c.value.Start || link.At >= c.value.End {
			continue
		}
		out, done = append(out, d.Data[done:link.At]...), link.At+layout.LinkSize
		text, ok := d.objects.Objects.Path(int32(link.Value))
		if link.Kind == layout.Name {
			text, ok = d.objects.Name(uint32(link.Value), int32(le.Uint32(d.Data[done:])))
			done += layout.LinkSize
		}
		if !ok {
			text = strconv.FormatInt(link.Value, 10)
		}
		out = append(append(out, text...), 0)
	}
	return append(out, d.Data[done:c.value.End]...)
}

// A line is one statement.
type line struct {
	code *code
	*script.Line
	index int
}

func (l line) Step() doc.Step            { return doc.Index(l.index) }
func (l line) Shape() doc.Shape          { return doc.Leaf }
func (l line) Type() string              { return "statement" }
func (l line) Text() string              { return l.Line.Text }
func (l line) Parts() iter.Seq[doc.Node] { return func(func(doc.Node) bool) {} }

func (l line) About() doc.About {
	about := doc.About{IsReadOnly: true, IsUntyped: l.code.damage != nil}
	for _, ref := range l.Objects {
		if path, ok := l.code.of.objects.Objects.Path(ref); ok && !slices.Contains(about.Target, path) {
			about.Target = append(about.Target, path)
		}
	}
	for _, id := range l.StringIDs {
		about.Target = append(about.Target, strconv.Itoa(int(id)))
	}
	return about
}
