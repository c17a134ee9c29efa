package view

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"

	"example.com/kdump/internal/content/tree"
)

type hexRow struct {
	// Key is the offset.
	Key string `json:"key"`
	// Bytes are hex digits, which end where the layer cannot be read.
	Bytes string `json:"bytes"`
	// Kinds has a letter for each byte: the first of its leaf's kind, g in a gap
	// or z in zero padding. It is a capital where a leaf begins.
	Kinds string `json:"kinds"`
}

// hexRows gives a layer in rows of "width" bytes. "at" is an offset.
func (s *Server) hexRows(r *request) (any, error) {
	layer, err := r.tree.Layer(cmp.Or(r.Get("layer"), r.tree.FirstLayer()))
	if err != nil {
		return nil, err
	}
	width := min(max(r.number("width"), 4), 64)
	list := &rows[hexRow]{Total: (layer.Size + width - 1) / width, At: -1, Size: layer.Size}
	if r.Get("at") != "" && r.number("at") < layer.Size {
		list.At = r.number("at") / width
	}
	from, to := r.stretch(list.Total, list.At)
	window := tree.Range{Start: min(from*width, layer.Size), End: min(to*width, layer.Size)}
	data, err := io.ReadAll(layer.Section(window))
	list.From, list.Error = from, r.explain(err)
	kinds, err := kindsIn(layer, window, data)
	for start := int64(0); start < window.Size(); start += width {
		end, read := min(start+width, window.Size()), int64(len(data))
		list.Rows = append(list.Rows, hexRow{
			Key: strconv.FormatInt(window.Start+start, 10), Bytes: hex.EncodeToString(data[min(start, read):min(end, read)]), Kinds: string(kinds[start:end]),
		})
	}
	return list, err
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
		if end <= int64(len(data)) && len(bytes.Trim(data[start:end], "\x00")) == 0 {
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

// saveRange sends the bytes from "start" up to "end" of a layer. It holds the tree only to find that.
func (s *Server) saveRange(r *request) (any, error) {
	var layer *tree.Layer
	err := r.fileTree.Do(r.ctx, func() error {
		t, err := r.treeOf(r.member)
		if err == nil {
			layer, err = t.Layer(r.Get("layer"))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	span := tree.Range{Start: r.number("start"), End: r.number("end")}
	if span.Start >= span.End || span.End > layer.Size {
		return nil, fmt.Errorf("0x%X to 0x%X is no range of %s, which ends at 0x%X", span.Start, span.End, layer.Name, layer.Size)
	}
	if r.Has("check") { // the browser would not show why a download fails
		_, err := io.Copy(io.Discard, layer.Section(tree.Range{Start: span.Start, End: min(span.End, span.Start+1<<20)}))
		return struct{}{}, err
	}
	name := fmt.Sprintf("%s.%s.%X-%X.bin", path.Base(cmp.Or(r.memberName(), r.name)), layer.Name, span.Start, span.End)
	r.attach(name, func(w io.Writer) error {
		_, err := io.Copy(w, layer.Section(span))
		return err
	})
	return nil, nil
}
