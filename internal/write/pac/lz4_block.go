package pac

import (
	"math/bits"
	"sync"
)

const (
	minMatch = 4
	// The block format wants its last 5 bytes to be literals, and no match to
	// start within the last 12. A search also tries the two bytes after its own.
	endLiterals = 5
	endSearch   = 12 + 2

	// The table of positions fits the first-level cache.
	hashBits = 14
	// slack lets loads and short copies run past the data.
	slack = 16
)

// An lz4Encoder compresses one chunk at a time. It trades a little size for
// speed against pierrec/lz4, which BenchmarkLZ4 measures. It needs no window: any
// uint16 is a position in its input, which also spares it most bounds checks.
type lz4Encoder struct {
	in     [chunkSize + slack]byte
	out    [2*chunkSize + slack]byte
	recent [1 << hashBits]uint16
}

var lz4Encoders = sync.Pool{New: func() any { return new(lz4Encoder) }}

// appendLZ4 appends the block for at most chunkSize bytes.
func appendLZ4(out, plain []byte) []byte {
	z := lz4Encoders.Get().(*lz4Encoder)
	defer lz4Encoders.Put(z)
	clear(z.recent[:])
	size, covered := z.sequences(copy(z.in[:chunkSize], plain))
	out = appendToken(append(out, z.out[:size]...), len(plain)-covered, 0)
	return append(out, plain[covered:]...)
}

func (z *lz4Encoder) load(at int) uint64 { return le.Uint64(z.in[uint16(at):]) }

// hash6 spreads the low six bytes of v over the table.
func hash6(v uint64) uint64 { return v << 16 * 0xCF1BBCDCBF9B >> (64 - hashBits) }

// sequences encodes the first n bytes up to the end of their last match.
func (z *lz4Encoder) sequences(n int) (size, covered int) {
	const outMask = 2*chunkSize - 1 // never reached, but the compiler cannot know
	for at := 1; at < n-endSearch; {
		v := z.load(at)
		h0, h1, h2 := hash6(v), hash6(v>>8), hash6(v>>16)
		from, from1, from2 := int(z.recent[h0]), int(z.recent[h1]), int(z.recent[h2])
		z.recent[h0], z.recent[h1], z.recent[h2] = uint16(at), uint16(at+1), uint16(at+2)
		switch {
		case uint32(z.load(from)) == uint32(v):
		case uint32(z.load(from1)) == uint32(v>>8):
			from, at = from1, at+1
		case uint32(z.load(from2)) == uint32(v>>16):
			from, at = from2, at+2
		default:
			at += 4 + (at-covered)>>6 // ever faster through what does not compress
			continue
		}
		end, distance := at+minMatch, at-from
		for ; end < n-endLiterals; end += 8 {
			if differing := z.load(end) ^ z.load(end-distance); differing != 0 {
				end += bits.TrailingZeros64(differing) >> 3
				break
			}
		}
		end = min(end, n-endLiterals)
		// Back over the literals too, eight bytes at a time.
		for at > covered && at-distance >= 8 {
			same := min(bits.LeadingZeros64(z.load(at-8)^z.load(at-8-distance))>>3, at-covered)
			at -= same
			if same < 8 {
				break
			}
		}

		literals, match := at-covered, end-at-minMatch
		z.out[size&outMask] = byte(min(literals, 15)<<4 | min(match, 15))
		size++
		if literals < 15 {
			*(*[16]byte)(z.out[size&outMask:]) = *(*[16]byte)(z.in[uint16(covered):])
		} else {
			size = len(appendLength(z.out[:size], literals))
			copy(z.out[size:], z.in[covered:at])
		}
		size += literals
		le.PutUint16(z.out[size&outMask:], uint16(distance))
		size += 2
		if match < 15+255 {
			// Whether this byte counts is too hard to predict for a branch.
			z.out[size&outMask] = byte(match - 15)
			size += 1 + (match-15)>>(bits.UintSize-1)
		} else {
			size = len(appendLength(z.out[:size], match))
		}
		at, covered = end, end
		z.recent[hash6(z.load(end-2))] = uint16(end - 2)
	}
	return size, covered
}

func appendToken(out []byte, literals int, matchNibble byte) []byte {
	return appendLength(append(out, byte(min(literals, 15))<<4|matchNibble), literals)
}

// appendLength appends what a token's nibble cannot hold of a length.
func appendLength(out []byte, length int) []byte {
	for rest := length - 15; rest >= 0; rest -= 255 {
		out = append(out, byte(min(rest, 255)))
	}
	return out
}
