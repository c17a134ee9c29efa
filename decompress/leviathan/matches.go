package leviathan

import "math"

// matchCodes is the entropy-coded part of a half's distances and lengths. The
// extra bits at the end of the half complete them.
type matchCodes struct {
	scale      int // 0 for the classic coding of distances
	distances  []byte
	remainders []byte // if scale is over 1
	lengths    []byte
}

const (
	maxLongLengths = 512
	maxDistance    = math.MaxInt32

	errDistance    = corrupt("a match reaches back before the start of the output")
	errLongLengths = corrupt("the list of long lengths is invalid")
)

// unpackMatches fills z.distances and z.lengths.
func (z *lzState) unpackMatches(c *matchCodes, extra []byte) error {
	readers := readerPair(extra)
	class := readers[1].unary()
	if class > 9 {
		return errLongLengths
	}
	longCount := readers[1].lead(class) - 1
	if longCount > maxLongLengths {
		return errLongLengths
	}

	z.nextDistance, z.distanceCount = 0, len(c.distances)
	if !unpackDistances(z.distances[:z.distanceCount], c, &readers) {
		return errDistance
	}
	z.lengthFront, z.lengthBack = 1, 1+len(c.lengths)
	if !unpackLengths(z.lengths[z.lengthFront:z.lengthBack], c.lengths, longCount, &readers) {
		return errLongLengths
	}
	if !meet(extra, readers[0].pos, readers[1].pos) {
		return corrupt("the extra bits of distances and lengths do not match their size")
	}
	return nil
}

// A distanceCode stands for base plus its extra bits shifted left by shift.
type distanceCode struct {
	base         uint32
	width, shift uint8
}

var classicCodes, scaledCodes = func() (classic, scaled [256]distanceCode) {
	for k := range 256 {
		if k < 0xF0 {
			width := k>>4 + 4
			classic[k] = distanceCode{uint32(16<<width + k&15 - 248), uint8(width), 4}
		} else {
			width := k - 0xE0
			classic[k] = distanceCode{1<<width + 8322816, uint8(width), 0}
		}
		if width := k >> 3; width <= 26 {
			scaled[k] = distanceCode{uint32((8+k&7)<<width - 8), uint8(width), 0}
		} else {
			scaled[k] = distanceCode{base: maxDistance + 1} // an invalid code
		}
	}
	return classic, scaled
}()

// unpackDistances reports whether every distance is at most maxDistance. The
// command loop checks each against the position where it is used.
func unpackDistances(dst []uint32, c *matchCodes, readers *[2]bitReader) bool {
	table := &scaledCodes
	if c.scale == 0 {
		table = &classicCodes
	}
	var all uint64
	for i, k := range c.distances {
		r, code := &readers[i&1], table[k]
		v := uint64(code.base) + topBits(r.peek(), uint(code.width))<<(code.shift&63)
		r.pos += uint(code.width)
		if c.scale > 1 {
			v = v*uint64(c.scale) + uint64(c.remainders[i])
		}
		all |= v
		dst[i] = uint32(v)
	}
	return all <= maxDistance
}

// unpackLengths reports whether exactly longCount codes call for a long length
// and all of those are valid.
func unpackLengths(dst []uint32, codes []byte, longCount int, readers *[2]bitReader) bool {
	const minLength, longCode = 3, 255
	dst = dst[:len(codes)]
	long := 0
	for i, k := range codes {
		dst[i] = uint32(k) + minLength
		if k == longCode {
			r := &readers[long&1]
			class := r.unary()
			if class > 12 {
				return false
			}
			dst[i] += uint32(r.lead(class+6) - 64)
			long++
		}
	}
	return long == longCount
}
