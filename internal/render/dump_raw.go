package render

import (
	"fmt"
	"io"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/tree"
)

// rawPrinter writes exactly the bytes of each field, one after the other.
type rawPrinter struct{ *dumper }

func (rawPrinter) begin()                          {}
func (rawPrinter) end()                            {}
func (rawPrinter) missingLayer(*tree.Layer, error) {}

func (r rawPrinter) Write(p []byte) (int, error) {
	if !r.ToTerminal {
		return r.out.Write(p)
	}
	_, err := r.out.WriteString(safetext.Lines(string(p)))
	return len(p), err
}

func (r rawPrinter) part(p part) {
	limit := r.tree.File().Options().Limits.Shared
	left := min(limit, 1<<60) + p.Size
	write := func(span tree.Range) {
		left -= span.Size()
		if left < 0 {
			r.note(fault.OverLimit("shared", limit, "its fields share too many bytes"))
		}
		if r.err == nil {
			_, err := io.Copy(r, p.Section(span))
			r.note(err)
		}
	}
	write(p.gap)
	r.note(p.Visit(func(n *tree.Node) bool {
		span, ok := n.Range()
		if n.IsDamaged() {
			r.note(p.Walk(tree.Visitor{}, n.Path()))
		} else if !ok {
			r.note(fmt.Errorf("%s is computed, and has no bytes of its own", n.FullPath()))
		}
		write(span)
		return r.err == nil
	}, p.paths...))
}
