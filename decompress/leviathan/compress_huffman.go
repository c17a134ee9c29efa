package leviathan

import (
	"math/bits"
	"slices"
)

// A huffmanEncoder has the code of one array at a time.
type huffmanEncoder struct {
	lengths [256]uint8
	// codes has each symbol's code, reversed, above its length in 4 bits.
	codes   [256]uint16
	symbols []uint8 // those that occur, ascending
	bits    highBits
}

// build makes a complete code for counts that have two symbols or more.
func (e *huffmanEncoder) build(counts *histogram) {
	var buffer [256]int32
	byCount := buffer[:0]
	e.symbols = e.symbols[:0]
	for symbol, n := range counts {
		if n > 0 {
			byCount, e.symbols = append(byCount, n<<8|int32(symbol)), append(e.symbols, uint8(symbol))
		}
	}
	slices.Sort(byCount)
	perLength := lengthCounts(byCount)
	var next [maxCodeLength + 1]uint16
	for length, code := 1, 0; length <= maxCodeLength; length++ {
		next[length], code = uint16(code), (code+perLength[length])<<1
		for range perLength[length] {
			e.lengths[uint8(byCount[len(byCount)-1])], byCount = uint8(length), byCount[:len(byCount)-1]
		}
	}
	for _, symbol := range e.symbols {
		length := e.lengths[symbol]
		e.codes[symbol] = bits.Reverse16(next[length])>>(16-length)<<4 | uint16(length)
		next[length]++
	}
}

// lengthCounts returns how many codes have each length. byCount ascends, with each count above 8 other bits.
func lengthCounts(byCount []int32) (perLength [maxCodeLength + 1]int) {
	// The leaves come first, and then the inner nodes, which are made in ascending order too.
	var weight [512]int32
	var parent, depth [512]uint16
	n := len(byCount)
	for i, c := range byCount {
		weight[i] = c >> 8
	}
	for made, leaf, inner := n, 0, n; made < 2*n-1; made++ {
		for range 2 {
			lightest := &inner
			if leaf < n && (inner == made || weight[leaf] <= weight[inner]) {
				lightest = &leaf
			}
			weight[made], parent[*lightest] = weight[made]+weight[*lightest], uint16(made)
			*lightest++
		}
	}
	space := 0
	for i := 2*n - 3; i >= 0; i-- {
		if depth[i] = depth[parent[i]] + 1; i < n {
			length := min(depth[i], maxCodeLength)
			perLength[length]++
			space += huffmanSize >> length
		}
	}
	// Codes that were cut to the longest take too much room. Each turn makes one a sibling of a shorter code.
	for ; space > huffmanSize; space-- {
		length := maxCodeLength - 1
		for perLength[length] == 0 {
			length--
		}
		perLength[length]--
		perLength[length+1] += 2
		perLength[maxCodeLength]--
	}
	return perLength
}

// table returns the lengths in the newer dense form, or for a few symbols in the sparse one.
func (e *huffmanEncoder) table() []byte {
	const mostSparse = 4
	w := &e.bits
	w.reset()
	if len(e.symbols) > mostSparse {
		e.putDense(w)
		return w.finish()
	}
	width := bits.Len8(uint8(len(e.symbols) - 2))
	w.put(0, 2)
	w.put(uint32(len(e.symbols)), 8)
	w.put(uint32(width), 3)
	for _, symbol := range e.symbols {
		w.put(uint32(symbol), 8)
		w.put(uint32(e.lengths[symbol]-1), width)
	}
	return w.finish()
}

func (e *huffmanEncoder) putDense(w *highBits) {
	var deltaBuffer [256]uint32
	var sizes [4]int // of the deltas, by how many low bits are written plainly
	deltas, average := deltaBuffer[:len(e.symbols)], initialAverage
	for i, symbol := range e.symbols {
		delta := int(e.lengths[symbol]) - (average+2)>>2
		deltas[i], average = uint32(delta<<1^delta>>31), average+delta
		for low := range sizes {
			sizes[low] += int(deltas[i]>>low) + low
		}
	}
	low := slices.Index(sizes[:], slices.Min(sizes[:]))
	var runBuffer [256]run
	runs := e.runs(runBuffer[:0])

	w.put(2, 2)
	w.put(uint32(low), 2)
	w.put(uint32(len(deltas)-1), 8)
	if count := len(deltas); count < 256 {
		choices := 2 * min(count, 257-count)
		width := bits.Len(uint(choices - 1))
		if shortCodes := 1<<width - choices; len(runs) < shortCodes {
			w.put(uint32(len(runs)), width-1)
		} else {
			w.put(uint32(len(runs)+shortCodes), width)
		}
	}
	for _, delta := range deltas {
		w.putUnary(int(delta >> low))
	}
	for _, r := range runs {
		w.putUnary(r.width() - r.minWidth)
	}
	for _, delta := range deltas {
		w.put(delta&(1<<low-1), low)
	}
	for _, r := range runs {
		w.put(r.value&^(1<<r.width()), r.width())
	}
}

// A run of symbols that are present or absent is written as a value without its first bit.
type run struct {
	value    uint32
	minWidth int
}

func (r run) width() int { return bits.Len32(r.value) - 1 }

// runs appends all but the last run of present symbols, which follows from their count.
func (e *huffmanEncoder) runs(runs []run) []run {
	next, present := 0, 0
	for _, symbol := range e.symbols {
		if absent := int(symbol) - next; absent > 0 {
			if present > 0 {
				runs = append(runs, run{uint32(present), 0})
			}
			runs, present = append(runs, run{uint32(absent + 1), 1}), 0
		}
		next, present = int(symbol)+1, present+1
	}
	return runs
}
