package leviathan

import "math/bits"

// symbolSet is the common part of the newer Huffman table and the dense tANS
// table: the byte values that occur, and a unary number for each.
type symbolSet struct {
	count   int
	symbols [256 + 8]uint8 // ascending, with room for addRun's excess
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
	classes := s.runClasses[:s.runCount]
	next, found := 0, 0
	if len(classes)&1 == 1 {
		if classes[0] > 7 {
			return false
		}
		next = r.lead(int(classes[0])+1) - 1
		classes = classes[1:]
	}
	const maxPairBits = 16
	var window uint64
	left := 0 // valid bits in window
	for ; len(classes) >= 2; classes = classes[2:] {
		presentBits, absentBits := uint(classes[0]), uint(classes[1])+1
		if presentBits > 8 || absentBits > 8 {
			return false
		}
		if left < maxPairBits {
			window, left = r.peek(), windowBits
		}
		present := int(topLead(window, presentBits))
		window <<= presentBits
		absent := int(topLead(window, absentBits)) - 1
		window <<= absentBits
		r.pos += presentBits + absentBits
		left -= int(presentBits + absentBits)

		if found+present >= s.count {
			return false
		}
		s.addRun(found, next, present)
		next, found = next+present+absent, found+present
	}
	s.addRun(found, next, s.count-found)
	return next+s.count-found <= 256
}

// addRun stores n consecutive symbols, from first up, at index at. It works in
// whole words, and a later run overwrites the excess.
func (s *symbolSet) addRun(at, first, n int) {
	const ones, ramp = 0x0101010101010101, 0x0706050403020100
	// A byte that passes 255 carries only into later, unused ones.
	word := uint64(first)*ones + ramp
	for i := 0; i < n; i, word = i+8, word+8*ones {
		store64(s.symbols[:], at+i, word)
	}
}
