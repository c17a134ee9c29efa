package pixels

import (
	"encoding/binary"
	"math/bits"
)

// bc7Mode gives a mode's number of subsets, and the widths of its fields in bits.
type bc7Mode struct {
	subsets                       int
	partition, rotation, selector int
	colour, alpha                 int
	endpointLowBit, subsetLowBit  int // a further bit for all channels of an endpoint, or of both
	index, secondIndex            int
}

func (m *bc7Mode) widths() [4]int { return [4]int{m.colour, m.colour, m.colour, m.alpha} }

var bc7Modes = [8]bc7Mode{
	{subsets: 3, partition: 4, colour: 4, endpointLowBit: 1, index: 3},
	{subsets: 2, partition: 6, colour: 6, subsetLowBit: 1, index: 3},
	{subsets: 3, partition: 6, colour: 5, index: 2},
	{subsets: 2, partition: 6, colour: 7, endpointLowBit: 1, index: 2},
	{subsets: 1, rotation: 2, selector: 1, colour: 5, alpha: 6, index: 2, secondIndex: 3},
	{subsets: 1, rotation: 2, colour: 7, alpha: 8, index: 2, secondIndex: 2},
	{subsets: 1, colour: 7, alpha: 7, endpointLowBit: 1, index: 4},
	{subsets: 2, partition: 6, colour: 5, alpha: 5, endpointLowBit: 1, index: 2},
}

// bc7Weights has the second endpoint's share of 64, by an index's width and value.
var bc7Weights = [5][]int{
	2: {0, 21, 43, 64},
	3: {0, 9, 18, 27, 37, 46, 55, 64},
	4: {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
}

func blend(from, to, weight int) int { return ((64-weight)*from + weight*to + 32) >> 6 }

// blockBits is the rest of a BC6H or BC7 block, which is read from its lowest bit.
type blockBits struct{ low, high uint64 }

func (b *blockBits) take(n int) uint8 {
	value := uint8(b.low & (1<<n - 1))
	b.low, b.high = b.low>>n|b.high<<(64-n), b.high>>n
	return value
}

func decodeBC7(dst *block, src []byte) {
	if src[0] == 0 {
		*dst = block{} // the reserved mode, which is defined as transparent black
		return
	}
	number := bits.TrailingZeros8(src[0])
	mode, in := &bc7Modes[number], blockBits{binary.LittleEndian.Uint64(src), binary.LittleEndian.Uint64(src[8:])}
	in.take(number + 1)
	partition, rotation, selector := in.take(mode.partition), in.take(mode.rotation), in.take(mode.selector)
	endpoints := in.endpoints(mode)
	subsets, anchors := bc7Partition(mode.subsets, partition)

	colourWeights := in.weights(mode.index, anchors)
	alphaWeights := colourWeights
	if mode.secondIndex > 0 {
		alphaWeights = in.weights(mode.secondIndex, anchors)
		if selector == 1 {
			colourWeights, alphaWeights = alphaWeights, colourWeights
		}
	}
	for i := range dst {
		from, to, p := &endpoints[2*subsets[i]], &endpoints[2*subsets[i]+1], &dst[i]
		for c, weight := range [4]int{colourWeights[i], colourWeights[i], colourWeights[i], alphaWeights[i]} {
			p[c] = uint8(blend(int(from[c]), int(to[c]), weight))
		}
		if rotation > 0 {
			p[rotation-1], p[3] = p[3], p[rotation-1]
		}
	}
}

// endpoints reads the two colours of each subset, which come channel by channel.
func (b *blockBits) endpoints(mode *bc7Mode) (all [6][4]uint8) {
	endpoints, widths := all[:2*mode.subsets], mode.widths()
	for c, width := range widths {
		for i := range endpoints {
			endpoints[i][c] = b.take(width)
		}
	}
	extra := mode.endpointLowBit + mode.subsetLowBit
	var lowBit uint8
	for i := range endpoints {
		if i%2 == 0 || mode.subsetLowBit == 0 {
			lowBit = b.take(extra)
		}
		for c, width := range widths {
			if width == 0 {
				endpoints[i][c] = 255
			} else {
				endpoints[i][c] = widen(endpoints[i][c]<<extra|lowBit, width+extra)
			}
		}
	}
	return all
}

// weights reads an index for each pixel. An anchor's top bit is 0, and not stored.
func (b *blockBits) weights(width int, anchors uint16) (weights [16]int) {
	for i := range weights {
		weights[i] = bc7Weights[width][b.take(width-int(anchors>>i&1))]
	}
	return weights
}

// bc7Partition returns each pixel's subset, and a bit for each pixel that is an anchor.
func bc7Partition(count int, partition uint8) (subsets [16]uint8, anchors uint16) {
	switch count {
	case 2:
		for i := range subsets {
			subsets[i] = uint8(twoSubsets[partition] >> i & 1)
		}
		anchors = 1 << secondOfTwo[partition]
	case 3:
		for i := range subsets {
			subsets[i] = uint8(threeSubsets[partition] >> (2 * i) & 3)
		}
		anchors = 1<<secondOfThree[partition] | 1<<thirdOfThree[partition]
	}
	return subsets, anchors | 1
}

// The partitions that the format defines, with one or two bits for each pixel.
var (
	twoSubsets = [64]uint16{
		0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000,
		0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C,
		0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660,
		0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22,
	}
	threeSubsets = [64]uint32{
		0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
		0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
		0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
		0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
		0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
		0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
		0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
		0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254,
	}
)

// The anchor pixel of a subset in each partition. That of the first is pixel 0.
var (
	secondOfTwo = [64]uint8{
		15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2, 8, 2, 2, 8, 8, 15, 2, 8, 2, 2, 8, 8, 2, 2,
		15, 15, 6, 8, 2, 8, 15, 15, 2, 8, 2, 2, 2, 15, 15, 6, 6, 2, 6, 8, 15, 15, 2, 2, 15, 15, 15, 15, 15, 2, 2, 15,
	}
	secondOfThree = [64]uint8{
		3, 3, 15, 15, 8, 3, 15, 15, 8, 8, 6, 6, 6, 5, 3, 3, 3, 3, 8, 15, 3, 3, 6, 10, 5, 8, 8, 6, 8, 5, 15, 15,
		8, 15, 3, 5, 6, 10, 8, 15, 15, 3, 15, 5, 15, 15, 15, 15, 3, 15, 5, 5, 5, 8, 5, 10, 5, 10, 8, 13, 15, 12, 3, 3,
	}
	thirdOfThree = [64]uint8{
		15, 8, 8, 3, 15, 15, 3, 8, 15, 15, 15, 15, 15, 15, 15, 8, 15, 8, 15, 3, 15, 8, 15, 8, 3, 15, 6, 10, 15, 15, 10, 8,
		15, 3, 15, 10, 10, 8, 9, 10, 6, 15, 8, 15, 3, 6, 6, 8, 15, 3, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3, 15, 15, 8,
	}
)
