package view

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/kdump/internal/content/tree"
)

type hexRow struct {
	// Key is the offset.
	Key string `json:"key"`
	// Bytes are hex digits, with ?? for a byte that cannot be read.
	Bytes string `json:"bytes"`
	// Kinds has a letter for each byte: the first of its leaf's kind, g in a gap
	// or z in zero padding. It is a capital where a leaf begins.
	Kinds string `json:"kinds"`
}

// hexRows gives a layer in rows of "width" bytes. "at" is an offset.
func (s *Server) hexRows(r *request) (any, error) {
	layer, err := r.layer()
	if err != nil {
		return nil, err
	}
	width := min(max(r.number("width"), 4), 64)
	list := rows[hexRow]{Total: (layer.Size + width - 1) / width, At: -1, Size: layer.Size}
	if r.Get("at") != "" && r.number("at") < layer.Size {
		list.At = r.number("at") / width
	}
	from, to := r.stretch(list.Total, list.At)
	window := tree.Range{Start: min(from*width, layer.Size), End: min(to*width, layer.Size)}
	data, isRead, err := r.readAround(layer, window)
	list.From, list.Error = from, r.explain(err)
	digits := bytes.Repeat([]byte("??"), len(data))
	for i, b := range data {
		if isRead[i] {
			copy(digits[2*i:], fmt.Sprintf("%02x", b))
		}
	}
	kinds, err := kindsIn(layer, window, data)
	for start := int64(0); start < window.Size(); start += width {
		end := min(start+width, window.Size())
		list.Rows = append(list.Rows, hexRow{
			Key: strconv.FormatInt(window.Start+start, 10), Bytes: string(digits[2*start : 2*end]), Kinds: string(kinds[start:end]),
		})
	}
	return revised[hexRow]{list, r.studyRevision()}, err
}

func kindsIn(layer *tree.Layer, window tree.Range, data []byte) ([]byte, error) {
	kinds := bytes.Repeat([]byte{'p'}, int(window.Size()))
	paint := func(span tree.Range, letter byte) {
		for at := max(span.Start, window.Start); at < min(span.End, window.End); at++ {
			kinds[at-window.Start] = letter
		}
	}
	leaves, gaps, err := layer.Window(window)
	// Where leaves overlap, the smallest is the one that a click selects.
	slices.SortStableFunc(leaves, func(a, b *tree.Node) int { return cmp.Compare(spanOf(b).Size(), spanOf(a).Size()) })
	for _, leaf := range leaves {
		span, letter := spanOf(leaf), kindOf(leaf)[0]
		paint(span, letter)
		paint(tree.Range{Start: span.Start, End: span.Start + 1}, letter-'a'+'A')
	}
	for _, gap := range gaps {
		start, end := gap.Start-window.Start, gap.End-window.Start
		if len(bytes.Trim(data[start:end], "\x00")) == 0 {
			paint(gap, 'z')
		} else {
			paint(gap, 'g')
		}
	}
	return kinds, err
}

func spanOf(n *tree.Node) tree.Range {
	span, _ := n.Range()
	return span
}
