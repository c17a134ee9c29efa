package leviathan

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestCorruptionIsNamed(t *testing.T) {
	const size = 1000
	array := func(kind int, payload ...byte) []byte { return blockOf(arrayOf(kind, size, payload...)) }
	none, first := rawArray(), []byte("8 bytes.")
	// lz has plain literals and distances of scale 1.
	lz := func(distances, lengths, literals, commands []byte, extra ...byte) []byte {
		return blockOf(lzHalf(modePlain, first, []byte{0x80}, distances, lengths, literals, commands, extra))
	}
	const (
		noLong  = 0x80 // extra bits that announce no long lengths
		oneLong = 0x40
		useNew  = newDistance << 5
	)
	// Two symbols with 1-bit codes, and two with half of 256 states each.
	huffman := bitString("00 00000010 000 00000001 00000010")
	tans := bitString("0 00 0 000 1000 00000001 10000000 00000010")
	// A multi-array with one source that fills the output.
	multi := func(rest ...[]byte) []byte {
		return array(kindComposite, cat([]byte{0xC1}, arrayOf(kindRLE, size, 0), cat(rest...))...)
	}

	tests := []struct {
		name   string
		stream []byte
		want   string
	}{
		{"no input", nil, "input ends"},
		{"zlib header", []byte{0x78, 0x9C, 0, 0, 0, 0}, "Oodle header"},
		{"cut checksum", []byte{0x8C, 0x8C, 0, 0, 5, 1}, "input ends"},
		{"reserved body size", []byte{0x8C, 0x0C, 0x03, 0xFF, 0xFF, 0}, "larger than its output"},
		{"spare input", []byte{0x8C, 0x0C, 0x07, 0xFF, 0xFF, 0, 0}, "left over after"},
		{"spare body", blockOf(arrayOf(kindRLE, size, 0), none), "block has bytes left"},
		{"short array", blockOf(arrayOf(kindRLE, size-1, 0)), "shorter than"},
		{"long array", blockOf(arrayOf(kindRLE, size+1, 0)), "too long"},
		{"kind 6", array(6, 0), "unknown kind"},
		{"no payload", array(kindRLE), "no data"},
		{"deep nesting", blockOf(nested(maxDepth+1, size)), "nested too deeply"},
		{"wasteful nesting", array(kindRLE, arrayOf(kindRLE, halfSize, 1)...), "far more"},

		{"Huffman form 3", array(kindHuffman3, 0xC0, 0, 0), "Huffman table"},
		{"no Huffman symbols", array(kindHuffman3, 0, 0, 0, 0), "Huffman table"},
		{"incomplete code", array(kindHuffman3, bitString("00 00000010 001 00000001 0 00000010 1")...), "Huffman table"},
		{"overfull code", array(kindHuffman3, bitString("00 00000011 000 00000001 00000010 00000011")...), "Huffman table"},
		{"endless unary", array(kindHuffman3, 0x80, 0xF0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), "Huffman table"},
		{"stream A outside", array(kindHuffman3, cat(huffman, []byte{0xFF, 0xFF}, make([]byte, 20))...), "Huffman data"},
		{"Huffman overrun", array(kindHuffman3, cat(huffman, []byte{4, 0}, make([]byte, 20))...), "Huffman data"},
		{"group outside", array(kindHuffman6, cat(huffman, []byte{9, 0, 0, 0})...), "Huffman data"},

		{"tANS reserved bit", array(kindTANS, 0x80, 0), "tANS table"},
		{"repeated tANS symbol", array(kindTANS, bitString("0 00 0 000 1000 00000001 10000000 00000001")...), "tANS table"},
		{"tANS overrun", array(kindTANS, cat(tans, make([]byte, 20))...), "tANS data"},

		{"runs too short", array(kindRLE, 0, 0xFF), "run-length"},
		{"runs too long", array(kindRLE, 0, 0xFF, 0x0F), "run-length"},
		{"copy crosses commands", array(kindRLE, 0, 1, 2, 0x30), "run-length"},
		{"half a command", array(kindRLE, 0, 0x10), "run-length"},

		{"one part", array(kindComposite, 1), "fewer than two"},
		{"parts too short", array(kindComposite, cat([]byte{2}, none, none)...), "do not add up"},
		{"unknown source", multi([]byte{2, 0x80}, rawArray(0x02, 0), []byte{0, 0}), "pieces"},
		{"piece too long", multi([]byte{2, 0x80}, rawArray(0xF1, 0), []byte{0, 0}), "pieces"},
		{"source not used up", multi([]byte{0, 0x80}, rawArray(0x01, 0)), "pieces"},
		{"piece too wide", multi([]byte{0, 0}, rawArray(1, 0), rawArray(17)), "pieces"},
		{"missing width", multi([]byte{0, 0}, rawArray(1, 0), none), "pieces"},

		{"mode 6", blockOf(lzHalf(6, first)), "literal mode"},
		{"no first bytes", blockOf(lzHalf(modePlain, first[:7])), "cut short"},
		{"missing remainder", blockOf(lzHalf(modePlain, first, []byte{0x81}, rawArray(1), none)), "remainders"},
		{"command layout", lz(none, none, none, []byte{0x82}), "unknown layout"},
		{"no extra bits", lz(none, none, none, none), "long lengths"},
		{"spare extra bits", lz(none, none, none, none, 0, noLong), "extra bits"},
		{"unannounced long length", lz(none, rawArray(255), none, none, noLong), "long lengths"},
		{"unused long length", lz(none, none, none, none, 0x80, oneLong), "long lengths"},
		{"distance 0", lz(rawArray(0), none, none, rawArray(useNew), noLong), "reaches back"},
		{"distance 9 at 8", lz(rawArray(8), none, none, rawArray(useNew), 0x80, noLong), "reaches back"},
		{"distance code 255", lz(rawArray(255), none, none, rawArray(useNew), noLong), "reaches back"},
		{"distance of 2^32+8", blockOf(lzHalf(modePlain, first, []byte{0xFF}, rawArray(22<<3), rawArray(8),
			none, none, rawArray(useNew), []byte{0, 0, 8 << 2, noLong})), "reaches back"},
		{"missing distance", lz(none, none, none, rawArray(useNew), noLong), "do not use exactly"},
		{"missing length", lz(none, none, none, rawArray(longMatch), noLong), "do not use exactly"},
		{"missing literals", lz(none, none, none, none, noLong), "do not use exactly"},
		{"matches too long", lz(none, rawArray(bytes.Repeat([]byte{254}, 4)...), none,
			rawArray(bytes.Repeat([]byte{longMatch}, 4)...), noLong), "past the end"},
	}
	c := newChecker(t, size)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := c.decode(t, test.stream, size)
			if !errors.Is(err, ErrCorrupt) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want ErrCorrupt with %q", err, test.want)
			}
		})
	}
}

// TestLongestOverrun drives every unchecked position as far as it can go: the
// most commands a half can have, none with its literals or its distance.
func TestLongestOverrun(t *testing.T) {
	c := newChecker(t, halfSize)
	for mode := range literalModes {
		for _, command := range []byte{0, 2 << 3, newDistance << 5} {
			// All literals and all commands are in the first string, so the
			// others start at the very end.
			literals := arrayOf(kindRLE, halfSize, 0xFF)
			if n := literalStrings[mode]; n > 1 {
				literals = cat([]byte{0x80}, literals, bytes.Repeat(rawArray(), n-1))
			}
			one := arrayOf(kindRLE, maxCommands, command)
			for _, commands := range [][]byte{one, cat([]byte{0x83, 0x80}, one, bytes.Repeat(rawArray(), 7))} {
				stream := blockOf(lzHalf(mode, make([]byte, 8), rawArray(), rawArray(), literals, commands, []byte{0x80}))
				for _, d := range []*decoder{c.portable, c.fast} {
					for i := range d.lz.distances {
						d.lz.distances[i] = 1 // valid leftovers keep the loop going
					}
				}
				if _, err := c.decode(t, stream, halfSize); !errors.Is(err, ErrCorrupt) {
					t.Errorf("mode %d, command %#x: got %v", mode, command, err)
				}
			}
		}
	}
}

func TestTruncation(t *testing.T) {
	for _, v := range smallVectors(t) {
		out := make([]byte, v.size)
		for n := 0; n < len(v.stream); n += 1 + n/16 {
			if err := Decode(out, v.stream[:n]); !errors.Is(err, ErrCorrupt) {
				t.Errorf("%s cut to %d bytes: got %v", v.name, n, err)
			}
		}
	}
}

// TestDamage expects only what the checker does: with no checksum, many
// damaged streams are still valid.
func TestDamage(t *testing.T) {
	c := newChecker(t, smallLimit)
	rng := rand.New(rand.NewPCG(1, 2))
	for _, v := range append(smallVectors(t), commandVectors()...) {
		t.Run(v.name, func(t *testing.T) {
			c.decode(t, v.stream, v.size-1)
			c.decode(t, v.stream, v.size+1)
			for range min(200, 2<<20/v.size) {
				stream := slices.Clone(v.stream)
				// Headers and tables, near the start, get most of the damage.
				stream[rng.IntN(1+rng.IntN(len(stream)))] ^= 1 << rng.IntN(8)
				c.decode(t, stream, v.size)
			}
		})
	}
}
