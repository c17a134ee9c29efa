package delta

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/text"
	"example.com/kdump/internal/content/texture"
)

// BesidesText is the Where of what differs between two tables, other than their entries' texts.
const BesidesText = "fonts, layouts or other settings"

// noText is shown for an id that a talk table lists without one.
const noText = "(no text)"

// Entries compares the texts of two tables, and the ids that they list without one.
func Entries(old, new *text.Table) []Detail {
	list := func(t *text.Table) []fact {
		facts := make([]fact, len(t.Entries))
		for i, e := range t.Entries {
			facts[i] = fact{e.Key, e.Text}
		}
		for _, key := range t.Blanks() {
			facts = append(facts, fact{key, noText})
		}
		return facts
	}
	return compareFacts(Text, list(old), list(new))
}

// Tables is Entries, and also tells whether anything else differs.
func Tables(old, new *text.Table) []Detail {
	details := Entries(old, new)
	if !text.SameBesidesText(old, new) {
		details = append(details, changed(Header, BesidesText, "as they were", "changed"))
	}
	return details
}

// Files tells how two contents differ whose bytes do: in the size or format of a
// texture, or else in which bytes.
func Files(ctx context.Context, old, new Content) ([]Detail, error) {
	a, b := describeTexture(ctx, old), describeTexture(ctx, new)
	if a == nil || b == nil {
		return CompareBytes(ctx, old, new, 0)
	}
	if details := compareFacts(Texture, a, b); details != nil {
		return details, nil
	}
	ranges, err := CompareBytes(ctx, old, new, 0)
	return asPixels(ranges), err
}

// describeTexture returns nil for what is neither a DDS nor a stand-in.
func describeTexture(ctx context.Context, content Content) []fact {
	t, isStandIn := texture.Describe(ctx, io.NewSectionReader(content, 0, content.Size()))
	if t == nil {
		return nil
	}
	size, storage := fmt.Sprintf("%dx%d", t.Full.Width, t.Full.Height), "whole"
	if t.Full.Depth > 1 {
		size += fmt.Sprint("x", t.Full.Depth)
	}
	if isStandIn {
		storage = "stand-in"
	}
	return []fact{
		{"texture size", size}, {"texture format", t.Format}, {"texture storage", storage},
		{"mips", strconv.Itoa(t.Full.Mips)}, {"layers", strconv.Itoa(t.Full.Layers)},
	}
}

// asPixels makes one range of the many in which a repainted texture differs.
func asPixels(ranges []Detail) []Detail {
	const few = 4
	if len(ranges) <= few {
		return ranges
	}
	all := ranges[0]
	all.End = ranges[len(ranges)-1].End
	all.Where = "pixels, " + Range{all.Start, all.End}.String()
	for _, excerpt := range []*string{all.Old, all.New} {
		*excerpt = strings.TrimSuffix(*excerpt, "...") + "..."
	}
	return []Detail{all}
}
