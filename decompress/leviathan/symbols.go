package leviathan

import "math/bits"

// symbolSet is the common part of the newer Huffman table and the dense tANS
// table: the byte values that occur, and a unary number for each.
type symbolSet struct {
	count   int
	symbols [256]uint8 // ascending
	unaries [256]uint8

	// The symbols are coded as alternating runs of present and absent values.
	// A run's class is the width of the field that gives its size.
	runCount   int
	runClasses [256]uint8
}

// readHead reads everything up to the run sizes, which a Huffman table puts
// after fields of its own. It reports whether the data is valid.
func (s *symbolSet) readHead(r *bitReader) bool {
	s.count = r.bits(8) + 1
	s.runCount = 0
	if s.count < 256 {
		// The run count is in truncated binary.
		choices := 2 * min(s.count, 257-s.count)
		width := bits.Len(uint(choices - 1))
		shortCodes := 1<<width - choices
		if s.runCount = r.bits(width - 1); s.runCount >= shortCodes {
			s.runCount = 2*s.runCount + r.bits(1) - shortCodes
		}
	}
	return r.unaries(s.unaries[:s.count]) && r.unaries(s.runClasses[:s.runCount])
}

// readRuns reads the run sizes and fills in the symbols. It reports whether
// the data is valid.
func (s *symbolSet) readRuns(r *bitReader) bool {
	next, found := 0, 0
	for i, class := range s.runClasses[:s.runCount] {
		// The last coded run is always of absent symbols.
		if absent := (s.runCount-i)&1 == 1; absent {
			if class > 7 {
				return false
			}
			next += r.lead(int(class)+1) - 1
			continue
		}
		if class > 8 {
			return false
		}
		n := r.lead(int(class))
		if found+n >= s.count {
			return false
		}
		s.addRun(found, next, n)
		next, found = next+n, found+n
	}
	s.addRun(found, next, s.count-found)
	return next+s.count-found <= 256
}

// addRun stores n consecutive symbols, from first up, at index at.
func (s *symbolSet) addRun(at, first, n int) {
	for i := range n {
		s.symbols[uint8(at+i)] = uint8(first + i)
	}
}
