package texture

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"slices"

	"example.com/kdump/internal/content/doc"
)

// A pixelsNode stands for all the pixels. Its text is a checksum of those that the part
// itself stores, so that showing it reads no cache. Comparing it does.
type pixelsNode struct{ *document }

func (n pixelsNode) Step() doc.Step            { return doc.Name("pixels") }
func (n pixelsNode) Shape() doc.Shape          { return doc.Leaf }
func (n pixelsNode) Type() string              { return "checksum" }
func (n pixelsNode) Parts() iter.Seq[doc.Node] { return func(func(doc.Node) bool) {} }
func (n pixelsNode) About() doc.About          { return doc.About{IsReadOnly: true} }

func (n pixelsNode) Text() string {
	sum := crc32.NewIEEE()
	for _, run := range n.stored {
		sum.Write(run)
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// Matches compares the real pixels, wherever they are stored.
func (n pixelsNode) Matches(other doc.Node) bool {
	o, ok := other.(pixelsNode)
	if !ok || n.described.Full != o.described.Full || n.described.Format != o.described.Format {
		return false
	}
	if n.storage == o.storage && slices.EqualFunc(n.stored, o.stored, bytes.Equal) {
		return true
	}
	a, errA := Open(n.ctx, n.part, AllMips)
	b, errB := Open(o.ctx, o.part, AllMips)
	if errA != nil || errB != nil || a.format == nil || !a.HasPixels() || !b.HasPixels() {
		return false
	}
	if a.MissingCache == "" && b.MissingCache == "" {
		return a.Shape == b.Shape && bytes.Equal(a.body, b.body)
	}
	small, whole, file := a, b, n.part
	if a.MissingCache == "" {
		small, whole, file = b, a, o.part
	}
	if whole.MissingCache != "" || !whole.hasMipsOf(small) {
		return false
	}
	file.File.Warn(small.withCacheWayOut(small.Locate(errors.New("its small mips are the same, and its larger ones could not be compared"))))
	return true
}

// hasMipsOf reports whether the texture's first layer has all the mips of a smaller version.
func (t *Texture) hasMipsOf(small *Texture) bool {
	for i := range t.Mips {
		if sameSides(MipOf(t.Shape, i), small.Shape) {
			return bytes.HasPrefix(t.body[mipsSize(t.format, t.Shape, i):], small.body)
		}
	}
	return false
}
