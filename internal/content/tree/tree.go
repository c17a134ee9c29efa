package tree

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/parse/schema"
)

// shownBytes is how much of a byte string the folded tree shows.
const shownBytes = 24

// ANSI styles.
const (
	bold  = "1"
	faint = "2"
	red   = "1;31"
	green = "32"
	cyan  = "36"
)

// treePrinter writes a row for each field: its bytes, its name and its value.
type treePrinter struct {
	*dumper
	out       *bufio.Writer
	folder    folder
	foldedAny bool

	current *layer
	target  *node
	digits  int // of an offset
	folding bool
}

func newTreePrinter(d *dumper, out *bufio.Writer) *treePrinter {
	return &treePrinter{dumper: d, out: out, folder: folder{map[shape]bool{}}}
}

func (p *treePrinter) style(style, text string) string {
	if !p.Colour || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *treePrinter) begin(name, format string) {
	if p.Field == "" {
		fmt.Fprintf(p.out, "%s: %s\n", p.style(bold, safetext.Line(name)), format)
	}
}

func (p *treePrinter) end() {
	if p.foldedAny {
		fmt.Fprintf(p.out, "\n%s\n", p.style(faint, "... marks what is folded. --all unfolds everything, and --field LAYER.PATH one part."))
	}
}

func (p *treePrinter) missingLayer(l *decompress.Layer, err error) {
	fmt.Fprintf(p.out, "\n%s %s\n", p.style(bold, "layer "+l.Name), p.flawText(err))
}

func (p *treePrinter) layer(l *layer, target *node) {
	p.current, p.target, p.digits = l, target, len(fmt.Sprintf("%X", l.Size))
	p.folding = !p.All && !hasAtMostRows(target, smallLayer)
	if target != l.top {
		p.show(target, 0)
		return
	}
	if p.Field == "" {
		p.out.WriteByte('\n')
	}
	fmt.Fprintf(p.out, "%s: %s.ksy, %d bytes\n", p.style(bold, "layer "+l.Name), l.Spec, l.Size)
	for child := range target.children() {
		p.show(child, 0)
	}
}

func (p *treePrinter) show(n *node, depth int) {
	if p.ctx.Err() != nil {
		return
	}
	switch {
	case n.isLeaf():
		p.row(n, depth, p.leafText(n))
		if n == p.target && n.isPayload() {
			p.hexDump(n.span)
		}
	case n.isList():
		p.showList(n, depth)
	case n != p.target && !p.All && (p.folding && !p.folder.unfolds(n) || isFlags(n) && n.flaw == nil):
		p.showFolded(n, depth)
	default:
		p.row(n, depth, p.title(n))
		for child := range n.children() {
			p.show(child, depth+1)
		}
	}
	if n.isFlaw() {
		p.line("", depth+1, p.flawText(n.flaw.err))
	}
}

func (p *treePrinter) showList(list *node, depth int) {
	p.row(list, depth, p.style(faint, plural(int64(list.length()), "item")))
	if !p.folding {
		for item := range list.children() {
			p.show(item, depth+1)
		}
		return
	}
	limit := shownItems
	if list == p.target {
		limit = shownTargetItems
	}
	if omitted := p.folder.showItems(list, limit, func(item *node) { p.show(item, depth+1) }); omitted > 0 {
		p.foldedAny = true
		p.line("", depth+1, p.style(faint, fmt.Sprintf("... %d more", omitted)))
	}
}

// showFolded gives a value one row, with the labels of the values that it points
// to. Lists of records stay in view below it.
func (p *treePrinter) showFolded(n *node, depth int) {
	text := p.title(n)
	if isFlags(n) {
		p.row(n, depth, text) // which says all there is
		return
	}
	var below []*node
	for child := range n.children() {
		switch {
		case child.field.Load == nil:
		case leadsToRecords(child):
			below = append(below, child)
		case child.typ != nil && child.typ.Label != "":
			text += " " + child.key() + ": " + p.title(child)
		}
	}
	p.foldedAny = true
	p.row(n, depth, strings.TrimLeft(text+" "+p.style(faint, "{...}"), " "))
	for _, child := range below {
		p.show(child, depth+1)
	}
}

// title sums up a value that has fields.
func (p *treePrinter) title(n *node) string {
	text := strings.TrimSpace(label(n))
	if path := n.typ.Path; path != nil {
		// The label starts with the last part of the path.
		text = p.refs.name(n) + strings.TrimPrefix(text, label(n.child(path.Name)))
	} else if name, ok := p.refs.text(n.child(n.typ.Title)); ok {
		text = name + ", " + text
	}
	return p.style(green, safetext.Line(text))
}

func (p *treePrinter) leafText(n *node) string {
	if n.isPayload() {
		return p.style(faint, "("+plural(n.span.End-n.span.Start, "byte")+" of payload)")
	}
	text := fmt.Sprint(n.value)
	switch value := n.value.(type) {
	case nil:
		return ""
	case string:
		return p.style(green, `"`+safetext.Line(value)+`"`)
	case []byte:
		return p.bytesText(n, value)
	}
	number, isInteger := n.integer()
	switch {
	case n.enumName() != "":
		text = fmt.Sprintf("%s (%d)", n.enumName(), number)
	case schema.EnumOf(n.value) != nil:
		text += " (unknown)"
	case isInteger && n.field.Format == "hex" && !strings.HasPrefix(text, "-"):
		text = fmt.Sprintf("0x%X", n.value)
	}
	if target, ok := p.refs.text(n); ok && target != "" {
		text += " -> " + p.style(green, safetext.Line(target))
	}
	return text
}

func (p *treePrinter) bytesText(n *node, value []byte) string {
	if n.field.Format == "guid" && len(value) == 16 {
		return guidText(value)
	}
	if len(value) > shownBytes && !p.All && n != p.target {
		p.foldedAny = true
		return fmt.Sprintf("% x ... %d more", value[:shownBytes], len(value)-shownBytes)
	}
	text := fmt.Sprintf("% x", value)
	if len(value) > 0 && !strings.ContainsFunc(string(value), func(r rune) bool { return r < ' ' || r > '~' }) {
		text += " " + p.style(green, `"`+string(value)+`"`)
	}
	return text
}

func (p *treePrinter) hexDump(span schema.Range) {
	dumper := hex.Dumper(p.out)
	_, err := io.Copy(dumper, io.NewSectionReader(p.current, span.Start, span.End-span.Start))
	dumper.Close()
	p.note(err)
}

func (p *treePrinter) flawText(err error) string {
	e := fault.From(err)
	e.File = ""
	return p.style(red, "!! "+safetext.Line(e.Error()))
}

func (p *treePrinter) row(n *node, depth int, text string) {
	span, key := "", n.key()
	if n.hasSpan {
		span = fmt.Sprintf("0x%0*X..0x%0*X", p.digits, n.span.Start, p.digits, n.span.End)
	}
	switch {
	case n == p.target:
		key = p.current.Name + "." + n.path()
	case n.index >= 0:
		key = "[" + key + "]"
	}
	p.line(span, depth, strings.TrimRight(p.style(cyan, key)+": "+text, " "))
}

func (p *treePrinter) line(span string, depth int, text string) {
	indent := 2*(p.digits+3) - len(span) + 2 + 2*depth
	p.out.WriteString(p.style(faint, span))
	p.out.WriteString(strings.Repeat(" ", max(indent, 1)))
	p.out.WriteString(text)
	p.out.WriteByte('\n')
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
