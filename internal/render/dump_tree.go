package render

import (
	"fmt"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/base/safetext"
	"example.com/kdump/internal/content/tree"
)

// shownBytes is how much of a byte string the folded tree shows.
const shownBytes = 24

// treePrinter writes a row for each field: its bytes, its name and its value.
type treePrinter struct {
	*dumper
	rows
	seen      shapes
	foldedAny bool
	// gapsRead is the size of the layers whose gaps have all been read.
	gapsRead int64

	target  *tree.Node
	folding bool
}

func newTreePrinter(d *dumper) *treePrinter {
	return &treePrinter{dumper: d, rows: rows{to: d.out, colour: d.Colour, withHex: d.Hex, allHex: d.All}, seen: shapes{}}
}

func (p *treePrinter) begin() {
	if !p.isOfEverything() {
		return
	}
	fmt.Fprintf(p.out, "%s: %s", p.style(boldStyle, safetext.Line(p.name)), p.tree.File().Format)
	if m := p.tree.OfMember(); m != nil {
		fmt.Fprintf(p.out, ", member %s", safetext.Line(m.Name))
	}
	p.out.WriteByte('\n')
}

func (p *treePrinter) end() {
	if p.foldedAny {
		fmt.Fprintf(p.out, "\n%s\n", p.style(faintStyle, "... marks what is folded. --all unfolds everything, and --field LAYER.PATH one part."))
	}
}

func (p *treePrinter) missingLayer(l *tree.Layer, err error) {
	fmt.Fprintf(p.out, "\n%s %s\n", p.style(boldStyle, "layer "+l.Name), p.flawText(err))
}

func (p *treePrinter) part(part part) {
	p.startLayer(part.Layer)
	// The walk comes first, so that a fault is found even where the tree is folded.
	var claimed tree.Coverage
	p.walk(part, tree.Visitor{Enter: claimed.Add})
	if p.At != nil {
		p.showAt(part)
		return
	}
	for p.target = range part.Select(part.paths...) {
		p.folding = !p.All && !hasAtMostRows(p.target, smallLayer)
		if p.target.Parent != nil {
			p.show(p.target, 0)
		} else {
			p.showLayer(part.Layer, &claimed)
		}
	}
	p.note(part.Exhausted())
}

func (p *treePrinter) showLayer(l *tree.Layer, claimed *tree.Coverage) {
	if p.isOfEverything() {
		p.out.WriteByte('\n')
	}
	spec := l.Spec + ".ksy"
	if l.Spec == "" && l.Name == p.tree.FirstLayer() {
		spec = "of no known kind"
	} else if l.Spec == "" {
		spec = "its blocks decoded and joined"
	}
	fmt.Fprintf(p.out, "%s: %s, %d bytes\n", p.style(boldStyle, "layer "+l.Name), spec, l.Size)
	for child := range l.Root().Children() {
		p.show(child, 0)
	}
	if !l.IsCutOff() {
		p.showGaps(l, claimed.Gaps(tree.Range{End: l.Size}))
	}
	if err := l.Root().Damage(); err != nil {
		p.line(p.spanText(tree.Range{Start: l.Size, End: l.Size}), 0, p.flawText(err))
	}
}

// showAt gives a row to each field on the way down to the one that holds the byte.
func (p *treePrinter) showAt(part part) {
	where := p.style(boldStyle, fmt.Sprintf("%s:0x%X", part.Name, p.At.Byte))
	if len(part.paths) == 0 {
		fmt.Fprintf(p.out, "%s is in no field\n", where)
		p.showGap(part.Layer, part.gap)
	}
	for leaf := range part.Select(part.paths...) {
		span, _ := leaf.Range()
		fmt.Fprintf(p.out, "%s is byte 0x%X of %s\n", where, p.At.Byte-span.Start, leaf.FullPath())
		for depth, n := range leaf.Chain() {
			p.row(n, depth, p.summary(n))
		}
	}
	for _, link := range p.tree.LinksAt(part.Layer, p.At.Byte) {
		where := fmt.Sprintf("%s:0x%X", link.Layer, link.Start)
		if link.Relation != tree.SameByte {
			where += fmt.Sprintf("..0x%X", link.End)
		}
		if link.Member != nil {
			where += " of " + p.fromFile(link.Member.Name)
		}
		fmt.Fprintf(p.out, "%s %s.\n", linkWords[link.Relation], where)
	}
}

var linkWords = map[tree.Relation]string{
	tree.SameByte: "The same byte is",
	tree.Decoded:  "Its block decodes to",
	tree.Stored:   "Its block is stored at",
}

func (p *treePrinter) show(n *tree.Node, depth int) {
	if p.ctx.Err() != nil {
		return
	}
	switch {
	case n.IsLeaf():
		p.row(n, depth, p.summary(n))
		if n == p.target && n.IsPayload() {
			span, _ := n.Range()
			p.note(hexDump(p.out, n.Layer, span))
		}
	case n.IsList():
		p.showList(n, depth)
	case n != p.target && !p.All && (p.folding && !p.seen.unfolds(n) || n.IsFlags() && !n.IsDamaged()):
		p.showFolded(n, depth)
	default:
		p.row(n, depth, p.summary(n))
		for child := range n.Children() {
			p.show(child, depth+1)
		}
	}
	if err := n.Damage(); err != nil {
		p.line("", depth+1, p.flawText(err))
	}
}

func (p *treePrinter) showList(list *tree.Node, depth int) {
	p.row(list, depth, p.summary(list))
	if !p.folding {
		for item := range list.Children() {
			p.show(item, depth+1)
		}
		return
	}
	limit := shownItems
	switch isInMember := p.tree.OfMember() != nil; {
	case list == p.target, isInMember && depth == 0:
		limit = shownTargetItems
	case isInMember:
		limit = shownMemberItems
	}
	if omitted := p.seen.showItems(list, limit, func(item *tree.Node) { p.show(item, depth+1) }); omitted > 0 {
		p.foldedAny = true
		p.line("", depth+1, p.style(faintStyle, fmt.Sprintf("... %d more", omitted)))
	}
}

// showFolded gives a record one row, with the labels of the records that it points
// to. Lists of records stay in view below it.
func (p *treePrinter) showFolded(n *tree.Node, depth int) {
	text := p.summary(n)
	if n.IsFlags() {
		p.row(n, depth, text) // which says all there is
		return
	}
	var below []*tree.Node
	for child := range n.Children() {
		switch {
		case !child.IsInstance():
		case leadsToRecords(child):
			below = append(below, child)
		case child.HasLabel():
			text += " " + child.Key() + ": " + p.summary(child)
		}
	}
	p.foldedAny = true
	p.row(n, depth, strings.TrimLeft(text+" "+p.style(faintStyle, "{...}"), " "))
	for _, child := range below {
		p.show(child, depth+1)
	}
}

// summary is what a node's row says after its key.
func (p *treePrinter) summary(n *tree.Node) string {
	switch {
	case n.IsRecord():
		return p.fromFile(n.Title())
	case n.IsList():
		return p.style(faintStyle, plural.Count(n.Len(), "item"))
	case n.IsPayload():
		span, _ := n.Range()
		return p.style(faintStyle, "("+plural.Count(span.Size(), "byte")+" of payload)")
	}
	switch value := n.Value().(type) {
	case string:
		return p.fromFile(`"` + value + `"`)
	case []byte:
		return p.bytesText(n, value)
	}
	if target, _ := n.RefText(); target != "" {
		return n.Text() + " -> " + p.fromFile(target)
	}
	return n.Text()
}

func (p *treePrinter) bytesText(n *tree.Node, value []byte) string {
	switch {
	case n.IsGUID():
	case len(value) > shownBytes && !p.All && n != p.target:
		p.foldedAny = true
		return fmt.Sprintf("% x ... %d more", value[:shownBytes], len(value)-shownBytes)
	case len(value) > 0 && !strings.ContainsFunc(string(value), func(r rune) bool { return r < ' ' || r > '~' }):
		return n.Text() + " " + p.fromFile(`"`+string(value)+`"`)
	}
	return n.Text()
}

func (p *treePrinter) flawText(err error) string {
	e := fault.From(err)
	e.File = ""
	return p.style(flawStyle, "!! "+safetext.Line(e.Error()))
}

func (p *treePrinter) row(n *tree.Node, depth int, text string) {
	key := n.Key()
	switch {
	case n == p.target:
		key = n.FullPath()
	case n.Index >= 0:
		key = "[" + key + "]"
	}
	text = strings.TrimRight(p.style(keyStyle, key)+": "+text, " ")
	span, ok := n.Range()
	switch {
	case !ok:
		p.line("", depth, text)
	case n.IsLeaf() || n.IsFlags():
		p.note(p.bytesLine(n.Layer, span, n.IsPayload(), depth, text))
	default:
		p.line(p.spanText(span), depth, text)
	}
}
