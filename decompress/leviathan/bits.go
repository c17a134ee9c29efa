package leviathan

import "math/bits"

// The format reads bits in four ways: from either end of a region, and from
// either end of each byte. A reader is no more than a count of consumed bits.
// Past its region it sees zeros, so a stream that overruns is harmless and one
// check of the count, after the last read, catches it.

// windowBits is how many bits of a window are always valid.
const windowBits = 57

// marker, set in a window that is read from its low end, moves down as the
// window is shifted and so counts the bits consumed.
const marker uint64 = 1 << 63

func consumed(window uint64) uint { return uint(bits.LeadingZeros64(window)) }

// forwardWindow returns the 8 bytes from b[i] upward, b[i] lowest.
func forwardWindow(b []byte, i uint) uint64 {
	if i+8 <= uint(len(b)) {
		return load64(b, int(i))
	}
	if len(b) >= 8 {
		return load64(b, len(b)-8) >> (8 * (i + 8 - uint(len(b))))
	}
	var w uint64
	for j := i; j < uint(len(b)); j++ {
		w |= uint64(b[j]) << (8 * (j - i))
	}
	return w
}

// backwardWindow skips the last i bytes of b and returns the 8 bytes from there
// downward, the first of them highest.
func backwardWindow(b []byte, i uint) uint64 {
	if i+8 <= uint(len(b)) {
		return load64(b, len(b)-8-int(i))
	}
	return forwardWindow(b, 0) << (8 * (i + 8 - uint(len(b))))
}

// lowForward returns the bits after the first pos of b, the next bit lowest.
func lowForward(b []byte, pos uint) uint64 {
	return forwardWindow(b, pos>>3) >> (pos & 7)
}

// lowBackward is lowForward from the end of b.
func lowBackward(b []byte, pos uint) uint64 {
	return bits.ReverseBytes64(backwardWindow(b, pos>>3)) >> (pos & 7)
}

// bytesUsed returns how many bytes a reader has touched after pos bits.
func bytesUsed(pos uint) int { return int((pos + 7) >> 3) }

// meet reports whether two readers from opposite ends have used exactly b.
func meet(b []byte, forward, backward uint) bool {
	return bytesUsed(forward)+bytesUsed(backward) == len(b)
}

// topBits returns the highest n bits of w, for n from 0 to 63.
func topBits(w uint64, n uint) uint64 { return w >> 1 >> (^n & 63) }

// topLead is topBits with a 1 bit put in front.
func topLead(w uint64, n uint) uint64 { return (w>>1 | 1<<63) >> (^n & 63) }

// bitReader reads a region with the highest bit of each byte first.
type bitReader struct {
	buf      []byte
	pos      uint
	backward bool
}

// readerPair returns readers for the start and the end of b.
func readerPair(b []byte) [2]bitReader {
	return [2]bitReader{{buf: b}, {buf: b, backward: true}}
}

// peek returns at least windowBits bits, the next one highest.
func (r *bitReader) peek() uint64 {
	if r.backward {
		return backwardWindow(r.buf, r.pos>>3) << (r.pos & 7)
	}
	if i := int(r.pos >> 3); i+8 <= len(r.buf) {
		return load64BE(r.buf, i) << (r.pos & 7)
	}
	return bits.ReverseBytes64(forwardWindow(r.buf, r.pos>>3)) << (r.pos & 7)
}

// bits reads a field of n bits, at most 30.
func (r *bitReader) bits(n int) int {
	v := topBits(r.peek(), uint(n))
	r.pos += uint(n)
	return int(v)
}

// lead reads a field of n bits, at most 30, and puts a 1 bit in front of it.
func (r *bitReader) lead(n int) int { return 1<<n + r.bits(n) }

// maxUnary is the largest unary value that is valid anywhere.
const maxUnary = 32

// unary reads 0 bits up to and including a 1 and returns their number. The
// caller must refuse values over maxUnary, which also covers the region's end.
func (r *bitReader) unary() int {
	n := bits.LeadingZeros64(r.peek())
	r.pos += uint(n) + 1
	return n
}

// unaries reads len(dst) unary values from a forward reader and reports whether
// all are valid.
func (r *bitReader) unaries(dst []uint8) bool {
	for i := 0; i < len(dst); {
		// Reversed, a window gives up its 1 bits by w &= w-1, with no
		// dependence on the value just found.
		w := bits.Reverse64(r.peek())
		if w == 0 {
			return false
		}
		next := 0
		for ; w != 0 && i < len(dst); i++ {
			one := bits.TrailingZeros64(w)
			if one-next > maxUnary {
				return false
			}
			dst[i] = uint8(one - next)
			next = one + 1
			w &= w - 1
		}
		r.pos += uint(next)
	}
	return true
}

// rest returns the bytes after those that a forward reader has used, and false
// if it has overrun its region.
func (r *bitReader) rest() ([]byte, bool) {
	n := bytesUsed(r.pos)
	if n > len(r.buf) {
		return nil, false
	}
	return r.buf[n:], true
}

// signed maps 0, 1, 2, 3, 4… to 0, -1, 1, -2, 2…
func signed(v int) int { return v>>1 ^ -(v & 1) }
