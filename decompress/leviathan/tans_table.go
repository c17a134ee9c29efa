package leviathan

import "math/bits"

const (
	maxStateBits = 11
	tansSize     = 1 << maxStateBits
	tansMask     = tansSize - 1
)

// tansTable has an entry for each state: the number of bits to read in its low
// byte, its symbol in the next, and the base of the next state in the top two.
type tansTable [tansSize]uint32

// tansWeights says how many states each symbol has.
type tansWeights struct {
	set    symbolSet
	weight [256]int32 // parallel to set.symbols
}

// readDense reads weights that are predicted from a running average, and
// reports whether they are valid.
func (w *tansWeights) readDense(r *bitReader, stateBits int) bool {
	minWidth := r.bits(3)
	if !w.set.readHead(r) || w.set.count < 2 || !w.set.readRuns(r) {
		return false
	}
	average, total := 6, 0
	var window uint64
	left := 0 // valid bits in window
	for i, extra := range w.set.unaries[:w.set.count] {
		width := minWidth + int(extra)
		if width > 15 {
			return false
		}
		if left < width {
			window, left = r.peek(), windowBits
		}
		v := 1<<(width&15) + int(topBits(window, uint(width))) - 1<<(minWidth&15)
		window, left = window<<(width&15), left-width
		r.pos += uint(width)

		guess := average >> 2
		if near := guess + signed(v); v <= 2*guess {
			v = near
		}
		average += min(v, 2*guess) - guess
		w.weight[i] = int32(v + 1)
		total += v + 1
	}
	return total == 1<<stateBits
}

// readSparse reads a few symbols in order of rising weight, and reports whether
// they are valid.
func (w *tansWeights) readSparse(r *bitReader, stateBits int) bool {
	listed, width := r.bits(3)+1, r.bits(4)
	if width < 1 || width > stateBits {
		return false
	}
	weight, left := 0, 1<<stateBits
	for range listed {
		symbol := uint8(r.bits(8))
		weight += r.bits(width)
		if weight == 0 || !w.insert(symbol, weight) {
			return false
		}
		left -= weight
	}
	return left >= max(2, weight) && w.insert(uint8(r.bits(8)), left)
}

// insert adds a symbol in its sorted place, and reports whether it is new.
func (w *tansWeights) insert(symbol uint8, weight int) bool {
	symbols := &w.set.symbols
	i := w.set.count
	for ; i > 0 && symbols[i-1] > symbol; i-- {
		symbols[i], w.weight[i] = symbols[i-1], w.weight[i-1]
	}
	symbols[i], w.weight[i] = symbol, int32(weight)
	w.set.count++
	return i == 0 || symbols[i-1] != symbol
}

// build fills t from weights that add up to 1<<stateBits. Every entry then
// leads to a state below that number, whatever bits are read.
func (t *tansTable) build(w *tansWeights, stateBits int) {
	weights := w.weight[:w.set.count]
	states := 1 << stateBits

	// Symbols of weight 1 take the last states. The states before them form
	// four lanes, which are dealt in turn to the other symbols.
	single := states
	for _, weight := range weights {
		if weight == 1 {
			single--
		}
	}
	var next [4]int // the first free state of each lane
	for lane := range 3 {
		next[lane+1] = next[lane] + (single+3-lane)>>2
	}

	dealt := 0
	for i, weight := range weights {
		symbol := uint32(w.set.symbols[i]) << 8
		if weight == 1 {
			t[single&tansMask] = symbol | uint32(stateBits)
			single++
			continue
		}
		x := int(weight)
		for lane := range next {
			n := (dealt+int(weight)+3-lane)>>2 - (dealt+3-lane)>>2
			for j := range n {
				width := stateBits + 1 - bits.Len(uint(x))
				t[(next[lane]+j)&tansMask] = uint32(x<<(width&15)-states)<<16 | symbol | uint32(width)
				x++
			}
			next[lane] += n
		}
		dealt += int(weight)
	}
}
