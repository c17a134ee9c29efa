package leviathan

import "math/bits"

const (
	maxCodeLength = 11
	huffmanSize   = 1 << maxCodeLength
	huffmanMask   = huffmanSize - 1

	errHuffmanTable = corrupt("a Huffman table is invalid")
)

// huffmanTable maps the next maxCodeLength bits of a stream to an entry with
// the code's length in its low byte and its symbol in its high byte.
type huffmanTable [huffmanSize]uint16

// codeLengths lists, for each code length, its symbols in ascending order.
type codeLengths struct {
	count   [maxCodeLength + 1]int
	symbols [maxCodeLength + 1][256]uint8
}

// add reports whether length is valid. Symbols must be added in ascending order.
func (c *codeLengths) add(symbol uint8, length int) bool {
	if length < 1 || length > maxCodeLength {
		return false
	}
	c.symbols[length][uint8(c.count[length])] = symbol
	c.count[length]++
	return true
}

// readSparse reads a table that spells out each of its n symbols.
func (c *codeLengths) readSparse(r *bitReader, n int) bool {
	width := r.bits(3)
	if width > 4 {
		return false
	}
	previous := -1
	for range n {
		symbol := r.bits(8)
		if symbol <= previous || !c.add(uint8(symbol), r.bits(width)+1) {
			return false
		}
		previous = symbol
	}
	return true
}

// initialAverage starts the running average from which both dense tables
// predict each length. It is kept in quarter bits.
const initialAverage = 8 * 4

// readOlder reads the dense table that interleaves runs and lengths.
func (c *codeLengths) readOlder(r *bitReader) bool {
	lowBits := r.bits(2)
	average := initialAverage
	for symbol, present := 0, r.bits(1) == 1; symbol < 256; present = !present {
		class := r.unary()
		if class > 7 {
			return false
		}
		end := symbol + r.lead(class+1) - 1
		if end > 256 {
			return false
		}
		for ; present && symbol < end; symbol++ {
			high := r.unary()
			length := (average+2)>>2 + signed(high<<lowBits+r.bits(lowBits))
			if high > maxUnary || !c.add(uint8(symbol), length) {
				return false
			}
			average = length + (3*average+2)>>2
		}
		symbol = end
	}
	return true
}

// readNewer reads the dense table that keeps each kind of field together.
func (c *codeLengths) readNewer(r *bitReader) bool {
	lowBits := uint(r.bits(2))
	var set symbolSet
	if !set.readHead(r) {
		return false
	}
	low := *r
	r.pos += uint(set.count) * lowBits
	if !set.readRuns(r) {
		return false
	}

	const fieldsPerWindow = 16 // of at most 3 bits
	average := initialAverage
	var window uint64
	for i, symbol := range set.symbols[:set.count] {
		if i%fieldsPerWindow == 0 {
			window = low.peek()
			low.pos += fieldsPerWindow * lowBits
		}
		delta := signed(int(set.unaries[i])<<(lowBits&3) + int(topBits(window, lowBits)))
		window <<= lowBits & 3
		if !c.add(symbol, (average+2)>>2+delta) {
			return false
		}
		average += delta
	}
	return true
}

// reversedCodes holds each index with its maxCodeLength bits in reverse order.
var reversedCodes = func() (t [huffmanSize]uint16) {
	for i := range t {
		t[i] = bits.Reverse16(uint16(i)) >> (16 - maxCodeLength)
	}
	return t
}()

// build fills t with the canonical code for c, and reports whether that code
// is complete.
func (t *huffmanTable) build(c *codeLengths) bool {
	// Doubling the table before each length repeats the shorter codes, so
	// every code is stored only once.
	code := 0 // padded on the right to maxCodeLength bits
	for length := 1; length <= maxCodeLength; length++ {
		if code != 0 {
			half := 1 << (length - 1)
			copy(t[half:], t[:half])
		}
		step := huffmanSize >> length
		for _, symbol := range c.symbols[length][:c.count[length]] {
			t[reversedCodes[code&huffmanMask]&huffmanMask] = uint16(symbol)<<8 | uint16(length)
			code += step
		}
	}
	return code == huffmanSize
}
