package render

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/tree"
)

// maxGapsRead is the size of the layers up to which the folded tree reads every
// gap. They lie between the members, so reading them decodes all the content.
const maxGapsRead = 64 << 20

// showGaps ends a layer with the bytes that no field claims. Of many, it shows
// those with data before padding, and the large before the small.
func (p *treePrinter) showGaps(l *tree.Layer, gaps []tree.Range) {
	shown := gaps
	if p.folding && len(gaps) > shownItems+1 {
		shown = slices.Clone(gaps)
		slices.SortStableFunc(shown, func(a, b tree.Range) int { return cmp.Compare(b.Size(), a.Size()) })
		var withData []tree.Range
		if p.gapsRead+l.Size <= maxGapsRead {
			p.gapsRead += l.Size
			withData = slices.DeleteFunc(slices.Clone(gaps), func(gap tree.Range) bool { return p.isPadding(l, gap) })
		}
		shown = append(withData, shown[:shownItems]...)[:shownItems]
		slices.SortFunc(shown, func(a, b tree.Range) int { return cmp.Compare(a.Start, b.Start) })
		shown = slices.Compact(shown)
	}
	for _, gap := range shown {
		p.showGap(l, gap)
	}
	if omitted := len(gaps) - len(shown); omitted > 0 {
		p.foldedAny = true
		p.line("", 0, p.style(faintStyle, fmt.Sprintf("... %d more gaps", omitted)))
	}
}

func (p *treePrinter) showGap(l *tree.Layer, gap tree.Range) {
	size := plural.Count(gap.Size(), "byte")
	isPadding, err := l.IsPadding(gap)
	switch {
	case err != nil:
		p.line(p.spanText(gap), 0, p.style(gapStyle, "(gap: "+size+" that cannot be read)"))
	case isPadding:
		p.note(p.bytesLine(l, gap, true, 0, p.style(faintStyle, "(gap: "+size+" of zero padding)")))
	default:
		p.note(p.bytesLine(l, gap, true, 0, p.style(gapStyle, "(gap: "+size+" of data)")))
	}
}

// isPadding takes a gap that cannot be read for data. Finding damaged content is left to verify.
func (d *dumper) isPadding(l *tree.Layer, gap tree.Range) bool {
	isPadding, _ := l.IsPadding(gap)
	return isPadding
}
