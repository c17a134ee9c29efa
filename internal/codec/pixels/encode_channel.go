package pixels

import (
	"encoding/binary"
	"slices"
)

func encodeBC4(dst []byte, src *block)       { encodeChannel(dst, src.greys(), unsigned) }
func encodeSignedBC4(dst []byte, src *block) { encodeChannel(dst, src.greys(), signed) }
func encodeBC5(dst []byte, src *block)       { encodeNormals(dst, dst[8:], src, unsigned) }
func encodeSignedBC5(dst []byte, src *block) { encodeNormals(dst, dst[8:], src, signed) }
func encodeYFirst(dst []byte, src *block)    { encodeNormals(dst[8:], dst, src, unsigned) }

func encodeNormals(x, y []byte, src *block, kind numberKind) {
	encodeChannel(x, src.channel(red), kind)
	encodeChannel(y, src.channel(green), kind)
}

// levels are one channel of a block.
type levels [16]uint8

func (b *block) channel(c int) (values levels) {
	for i := range b {
		values[i] = b[i][c]
	}
	return values
}

func (b *block) greys() (values levels) {
	for i, p := range b {
		values[i] = brightness(p[red], p[green], p[blue])
	}
	return values
}

// A channelFit is a way to store one channel of a block.
type channelFit struct {
	ends    [2]uint8
	codes   uint64
	squares int // the error
}

// encodeChannel is the inverse of decodeChannel.
func encodeChannel(dst []byte, values levels, kind numberKind) {
	lowest := 0
	if kind == signed {
		lowest = 1 // -128 means the same as -127, and decoders differ on its blends
	}
	low, high := max(int(slices.Min(values[:])), lowest), max(int(slices.Max(values[:])), lowest)
	fit := values.place(low, high, 8)
	if fit.squares > 0 {
		fit = values.improve(fit, 8, lowest)
	}
	// Six steps come with 0 and 255, which keeps the edge of a cut-out exact.
	if fit.squares > 0 && (low <= lowest || high == 255) {
		low, high = 255, lowest
		for _, v := range values {
			if int(v) > lowest && v < 255 {
				low, high = min(low, int(v)), max(high, int(v))
			}
		}
		if six := values.improve(values.place(min(low, high), high, 6), 6, lowest); six.squares <= fit.squares {
			fit = six
		}
	}
	if kind == signed {
		fit.ends = [2]uint8{fit.ends[0] ^ signBit, fit.ends[1] ^ signBit}
	}
	binary.LittleEndian.PutUint64(dst, uint64(fit.ends[0])|uint64(fit.ends[1])<<8|fit.codes<<16)
}

// improve moves the ends by ever smaller strides, for as long as that helps.
func (values *levels) improve(fit channelFit, steps, lowest int) channelFit {
	low, high := int(slices.Min(fit.ends[:])), int(slices.Max(fit.ends[:]))
	for stride := 1 + (high-low)/24; stride > 0 && fit.squares > 0; {
		before := fit.squares
		for _, move := range [...][2]int{{1, 0}, {0, -1}, {-1, 0}, {0, 1}} {
			newLow, newHigh := low+stride*move[0], high+stride*move[1]
			if newLow < lowest || newLow >= newHigh || newHigh > 255 {
				continue
			}
			if next := values.place(newLow, newHigh, steps); next.squares < fit.squares {
				fit, low, high = next, newLow, newHigh
			}
		}
		if fit.squares == before {
			stride /= 2
		}
	}
	return fit
}

// place gives each value the nearest of 6 or 8 steps from low to high.
func (values *levels) place(low, high, steps int) channelFit {
	fit, codes := channelFit{ends: [2]uint8{uint8(high), uint8(low)}}, [8]uint8{1, 7, 6, 5, 4, 3, 2, 0}
	if steps == 6 || low == high {
		steps, fit.ends, codes = 6, [2]uint8{uint8(low), uint8(high)}, [8]uint8{0, 2, 3, 4, 5, 1}
	}
	palette := channelPalette(fit.ends[0], fit.ends[1])
	scale := (steps - 1) << 16 / max(high-low, 1)
	for i, value := range values {
		v := int(value)
		// Blends are rounded down, so the step below may not be the nearer of its two.
		below := clamp((v-low)*scale>>16, 0, steps-2)
		code, miss := codes[below], square(v-int(palette[codes[below]]))
		if other := square(v - int(palette[codes[below+1]])); other < miss {
			code, miss = codes[below+1], other
		}
		if steps == 6 && square(v) < miss {
			code, miss = 6, square(v)
		} else if steps == 6 && square(255-v) < miss {
			code, miss = 7, square(255-v)
		}
		fit.codes |= uint64(code) << (3 * i)
		fit.squares += miss
	}
	return fit
}

func square(n int) int { return n * n }
