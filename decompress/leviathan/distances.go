package leviathan

import "math"

const maxDistance = math.MaxInt32

// A distanceCode stands for base plus step times a field of width extra bits.
type distanceCode struct {
	base        uint32
	width, step uint8
}

// value returns the distance for the extra bits at the top of window.
func (c *distanceCode) value(window uint64) uint64 {
	return uint64(c.base) + topBits(window, uint(c.width))*uint64(c.step)
}

var classicCodes, scaledCodes = func() (classic, scaled [256]distanceCode) {
	for k := range 256 {
		if k < 0xF0 {
			width := k>>4 + 4
			classic[k] = distanceCode{uint32(16<<width + k&15 - 248), uint8(width), 16}
		} else {
			width := k - 0xE0
			classic[k] = distanceCode{1<<width + 8322816, uint8(width), 1}
		}
		if width := k >> 3; width <= 26 {
			scaled[k] = distanceCode{uint32((8+k&7)<<width - 8), uint8(width), 1}
		} else {
			scaled[k] = distanceCode{base: maxDistance + 1} // an invalid code
		}
	}
	return classic, scaled
}()

// distanceStream turns distance codes into distances, with extra bits from the
// two ends of src in turn.
type distanceStream struct {
	dst               []uint32
	codes, src        []byte
	table             *[256]distanceCode
	done              int    // an even number of codes
	forward, backward uint   // bit positions
	union             uint64 // all distances so far, ORed together
}

// unpackDistances reports whether every distance is at most maxDistance. The
// command loop checks each against the position where it is used.
func (d *decoder) unpackDistances(dst []uint32, c *matchCodes, readers *[2]bitReader) bool {
	s := distanceStream{
		dst: dst, codes: c.distances, src: readers[0].buf, table: &scaledCodes,
		forward: readers[0].pos, backward: readers[1].pos,
	}
	if c.scale == 0 {
		s.table = &classicCodes
	}
	if d.assembly {
		distancesAsm(&s)
	} else {
		s.unpackPairs()
	}
	readers[0].pos, readers[1].pos = s.forward, s.backward
	for i := s.done; i < len(dst); i++ {
		r, code := &readers[i&1], &s.table[s.codes[i]]
		v := code.value(r.peek())
		r.pos += uint(code.width)
		dst[i] = uint32(v)
		s.union |= v
	}
	return s.union|applyScale(dst, c.remainders, uint64(c.scale)) <= maxDistance
}

// unpackPairs unpacks two distances at a time for as long as both windows lie
// inside s.src.
func (s *distanceStream) unpackPairs() {
	src, codes, dst, table := s.src, s.codes, s.dst[:len(s.codes)], s.table
	forward, backward, i := s.forward, s.backward, s.done
	for last := len(src) - 8; i+1 < len(codes) && int(max(forward, backward)>>3) <= last; i += 2 {
		first, second := &table[codes[i]], &table[codes[i+1]]
		u := first.value(load64BE(src, int(forward>>3)) << (forward & 7))
		v := second.value(load64(src, last-int(backward>>3)) << (backward & 7))
		forward += uint(first.width)
		backward += uint(second.width)
		dst[i], dst[i+1] = uint32(u), uint32(v)
		s.union |= u | v
	}
	s.forward, s.backward, s.done = forward, backward, i
}

// applyScale multiplies each distance that has a remainder by scale, adds the
// remainder, and returns the results ORed together.
func applyScale(distances []uint32, remainders []byte, scale uint64) (union uint64) {
	distances = distances[:len(remainders)]
	for i, remainder := range remainders {
		v := uint64(distances[i])*scale + uint64(remainder)
		distances[i] = uint32(v)
		union |= v
	}
	return union
}
