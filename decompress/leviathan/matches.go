package leviathan

import "bytes"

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

	errDistance    = corrupt("a match reaches back before the start of the output")
	errLongLengths = corrupt("the list of long lengths is invalid")
)

// unpackMatches fills the lists of distances and lengths in d.lz.
func (d *decoder) unpackMatches(c *matchCodes, extra []byte) error {
	z := &d.lz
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
	if !d.unpackDistances(z.distances[:z.distanceCount], c, &readers) {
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

// unpackLengths reports whether exactly longCount codes call for a long length
// and all of those are valid.
func unpackLengths(dst []uint32, codes []byte, longCount int, readers *[2]bitReader) bool {
	const minLength, longCode = 3, 255
	dst = dst[:len(codes)]
	for i, k := range codes {
		dst[i] = uint32(k) + minLength
	}
	for long := range longCount {
		i := bytes.IndexByte(codes, longCode)
		r := &readers[long&1]
		class := r.unary()
		if i < 0 || class > 12 {
			return false
		}
		dst[i] += uint32(r.lead(class+6) - 64)
		dst, codes = dst[i+1:], codes[i+1:]
	}
	return bytes.IndexByte(codes, longCode) < 0
}
