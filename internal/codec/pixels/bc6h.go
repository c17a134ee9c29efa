package pixels

import (
	"encoding/binary"
	"strconv"
	"strings"
	"sync"
)

// A halfBlock is R, G and B for each pixel, as 16-bit floats.
type halfBlock [16][3]uint16

// bc6hLayouts lists, for each mode's number, the endpoint bits that follow it. "g2:0-3" is
// bits 0 to 3 of the green of endpoint 2. The format scatters them so that modes share positions.
var bc6hLayouts = [32]string{
	0:  "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	1:  "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5",
	2:  "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	6:  "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3",
	10: "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 r2:0-3 b3:1-2 r3:0-3 b3:4-3",
	14: "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	18: "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-5 r3:0-5",
	22: "r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	26: "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3",
	30: "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5",
	3:  "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9",
	7:  "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10",
	11: "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10",
	15: "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10",
}

// A bc6hMode is a parsed layout. That of a reserved mode has no bits.
type bc6hMode struct {
	bits   []bc6hBit
	widths [4][3]int // by endpoint and channel
}

type bc6hBit struct{ endpoint, channel, position uint8 }

var bc6hModes = sync.OnceValue(func() *[32]bc6hMode {
	var modes [32]bc6hMode
	for number, layout := range bc6hLayouts {
		for run := range strings.FieldsSeq(layout) {
			modes[number].add(run)
		}
	}
	return &modes
})

func (m *bc6hMode) add(run string) {
	channel, endpoint := strings.IndexByte("rgb", run[0]), run[1]-'0'
	ends := strings.Split(run[3:], "-")
	first, _ := strconv.Atoi(ends[0]) // the layouts are our own
	last, _ := strconv.Atoi(ends[len(ends)-1])
	step := 1
	if last < first {
		step = -1
	}
	for position := first; position != last+step; position += step {
		m.bits = append(m.bits, bc6hBit{endpoint, uint8(channel), uint8(position)})
		m.widths[endpoint][channel]++
	}
}

func decodeBC6H(dst *halfBlock, src []byte)       { decodeHalves(dst, src, unsigned) }
func decodeSignedBC6H(dst *halfBlock, src []byte) { decodeHalves(dst, src, signed) }

func decodeHalves(dst *halfBlock, src []byte, kind numberKind) {
	in := blockBits{binary.LittleEndian.Uint64(src), binary.LittleEndian.Uint64(src[8:])}
	number := in.take(2)
	if number > 1 {
		number |= in.take(3) << 2
	}
	mode := &bc6hModes()[number]
	if mode.bits == nil {
		*dst = halfBlock{} // a reserved mode is defined as black
		return
	}
	endpoints := mode.endpoints(&in, kind)
	count, partition, indexWidth := 1, uint8(0), 4
	if mode.widths[2][red] > 0 {
		count, partition, indexWidth = 2, in.take(5), 3
	}
	subsets, anchors := bc7Partition(count, partition)
	for i, weight := range in.weights(indexWidth, anchors) {
		from, to := &endpoints[2*subsets[i]], &endpoints[2*subsets[i]+1]
		for c := range dst[i] {
			dst[i][c] = bc6hHalf(blend(from[c], to[c], weight), kind)
		}
	}
}

// endpoints reads the endpoints, and scales them to 16 bits.
func (m *bc6hMode) endpoints(in *blockBits, kind numberKind) (endpoints [4][3]int) {
	for _, bit := range m.bits {
		endpoints[bit.endpoint][bit.channel] |= int(in.take(1)) << bit.position
	}
	base, width := endpoints[0], m.widths[0][red]
	for e := range endpoints {
		for c, value := range endpoints[e] {
			// An endpoint that is narrower than the first is a difference from it.
			if own := m.widths[e][c]; own > 0 && own < width {
				value = (base[c] + extendSign(value, own)) & (1<<width - 1)
			}
			if kind == signed {
				endpoints[e][c] = widenSigned(extendSign(value, width), width)
			} else {
				endpoints[e][c] = widenUnsigned(value, width, 16)
			}
		}
	}
	return endpoints
}

func extendSign(value, width int) int { return value - value>>(width-1)<<width }

// widenUnsigned takes the middle of the range that a value stands for, but keeps both extremes.
func widenUnsigned(value, from, to int) int {
	switch {
	case from >= to || value == 0:
		return value
	case value >= 1<<from-1:
		return 1<<to - 1
	}
	return (2*value + 1) << (to - from - 1)
}

func widenSigned(value, width int) int {
	if value < 0 {
		return -widenUnsigned(-value, width-1, 15)
	}
	return widenUnsigned(value, width-1, 15)
}

// bc6hHalf scales a blend so that the greatest is the greatest finite half.
func bc6hHalf(value int, kind numberKind) uint16 {
	switch {
	case kind == unsigned:
		return uint16(value * 31 >> 6)
	case value < 0:
		return 0x8000 | uint16(-value*31>>5)
	}
	return uint16(value * 31 >> 5)
}
