package pixels

import (
	"encoding/binary"
	"slices"
)

// write is the inverse of decodeBC7.
func (fit *bc7Fit) write(dst []byte) {
	mode := &bc7Modes[fit.mode]
	subsets, anchors := bc7Partition(mode.subsets, fit.partition)
	var indexes [2][16]uint8
	if mode.secondIndex == 0 {
		indexes[0] = gatherIndexes(fit.lines[:mode.subsets], subsets, anchors, mode.index)
	} else {
		indexes[0] = gatherIndexes(fit.lines[fit.selector:], subsets, anchors, mode.index)
		indexes[1] = gatherIndexes(fit.lines[1-fit.selector:], subsets, anchors, mode.secondIndex)
		for end := range 2 {
			fit.lines[0].ends[end][alpha] = fit.lines[1].ends[end][alpha]
		}
	}

	var out blockWriter
	out.put(1<<fit.mode, fit.mode+1)
	out.put(fit.partition, mode.partition)
	out.put(fit.rotation, mode.rotation)
	out.put(fit.selector, mode.selector)
	for c, width := range mode.widths() {
		for _, l := range fit.lines[:mode.subsets] {
			out.put(l.ends[0][c]>>(8-width), width)
			out.put(l.ends[1][c]>>(8-width), width)
		}
	}
	for _, l := range fit.lines[:mode.subsets] {
		out.put(l.lowBits[0], mode.endpointLowBit+mode.subsetLowBit)
		out.put(l.lowBits[1], mode.endpointLowBit)
	}
	for set, width := range [2]int{mode.index, mode.secondIndex} {
		for i := 0; i < 16 && width > 0; i++ {
			out.put(indexes[set][i], width-int(anchors>>i&1))
		}
	}
	binary.LittleEndian.PutUint64(dst, out.low)
	binary.LittleEndian.PutUint64(dst[8:], out.high)
}

// gatherIndexes returns each pixel's place on the line of its subset. An anchor must lie in
// the first half of its line, so it turns round the lines where that is not so.
func gatherIndexes(lines []bc7Line, subsets [16]uint8, anchors uint16, width int) (indexes [16]uint8) {
	var taken, flips [3]uint8
	for i, subset := range subsets {
		l := &lines[subset]
		indexes[i] = l.places[taken[subset]]
		taken[subset]++
		if anchors>>i&1 == 1 && indexes[i]>>(width-1) == 1 {
			flips[subset] = 1<<width - 1
			slices.Reverse(l.ends[:])
			slices.Reverse(l.lowBits[:])
		}
	}
	for i, subset := range subsets {
		indexes[i] ^= flips[subset]
	}
	return indexes
}

// A blockWriter shifts values in from the top, so the first lies lowest once all 128 bits are there.
type blockWriter struct{ low, high uint64 }

func (w *blockWriter) put(value uint8, width int) {
	w.low = w.low>>width | w.high<<(64-width)
	w.high = w.high>>width | uint64(value)<<(64-width)
}
