package pac

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"example.com/kdump/internal/write/feed"
)

// placeContents lays out the stream: the tables, the members, the offset table.
//
// Members lie in the order of their entries and back to back, as the games' packer
// has them. But a root can be far larger than any split, and too large to compress
// again for one member. There they keep their order, and long runs of them are
// moved only by whole chunks.
func (im *image) placeContents(offsetTable []byte) {
	var held []int // among the entries
	for i, m := range im.entries {
		if im.holds(m) {
			held = append(held, i)
		}
	}
	placing := feed.Placing{Align: 16, LongRun: math.MaxInt64}
	if old := im.predecessor(); old != nil {
		placing.Old = old.chunks
		if old.layer.Size > largeImage {
			placing.LongRun = 1 << 20
			slices.SortStableFunc(held, func(x, y int) int { return cmp.Compare(im.entries[x].oldOrder(), im.entries[y].oldOrder()) })
		}
	}
	parts := []feed.Part{{Size: int64(len(im.tables)), Content: bytes.NewReader(im.tables)}}
	im.owners = []*member{nil}
	for _, i := range held {
		m := im.entries[i]
		parts = append(parts, feed.Part{Size: m.Size, Content: m.Content, Kept: m.kept, Origin: m.offset})
		im.owners = append(im.owners, m)
	}
	im.stream = placing.Place(parts)
	for n, i := range held {
		le.PutUint64(im.entry(i)[entryContent:], uint64(parts[1+n].Offset))
	}
	last := feed.Part{Offset: align(im.stream.Size, 8), Size: int64(len(offsetTable)), Content: bytes.NewReader(offsetTable)}
	im.stream.Parts, im.owners, im.stream.Size = append(parts, last), append(im.owners, nil), last.Offset+last.Size
}
