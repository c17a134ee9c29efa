package pixels

import "encoding/binary"

func decodeBC1(dst *block, src []byte) { decodeColours(dst, src, true) }

func decodeBC2(dst *block, src []byte) {
	decodeColours(dst, src[8:], false)
	alphas := binary.LittleEndian.Uint64(src)
	for i := range dst {
		dst[i][3] = uint8(alphas>>(4*i)&15) * 17
	}
}

func decodeBC3(dst *block, src []byte) {
	decodeColours(dst, src[8:], false)
	decodeChannel(dst, 3, src)
}

func decodeBC5(dst *block, src []byte) { decodeNormals(dst, src, src[8:]) }

// decodeATI2 is for the Direct3D 9 forerunner of BC5, which has Y first.
func decodeATI2(dst *block, src []byte) { decodeNormals(dst, src[8:], src) }

func decodeNormals(dst *block, x, y []byte) {
	decodeChannel(dst, 0, x)
	decodeChannel(dst, 1, y)
	for i, p := range dst {
		dst[i] = normal(p[0], p[1])
	}
}

// decodeColours reads two RGB565 colours, and two bits for each pixel. In BC1
// alone, the order of the colours can give up one blend for transparency.
func decodeColours(dst *block, src []byte, mayBeClear bool) {
	first, second := binary.LittleEndian.Uint16(src), binary.LittleEndian.Uint16(src[2:])
	palette := [4][4]uint8{rgb565(first), rgb565(second)}
	for c := range 4 {
		a, b := int(palette[0][c]), int(palette[1][c])
		if mayBeClear && first <= second {
			palette[2][c] = uint8((a + b) / 2)
		} else {
			palette[2][c], palette[3][c] = uint8((2*a+b)/3), uint8((a+2*b)/3)
		}
	}
	choices := binary.LittleEndian.Uint32(src[4:])
	for i := range dst {
		dst[i] = palette[choices>>(2*i)&3]
	}
}

func rgb565(c uint16) [4]uint8 {
	return [4]uint8{widen(uint8(c>>11), 5), widen(uint8(c>>5&63), 6), widen(uint8(c&31), 5), 255}
}

// widen scales a value of four to eight bits to eight, by repeating its top bits.
func widen(value uint8, bits int) uint8 {
	value <<= 8 - bits
	return value | value>>bits
}

// decodeChannel reads two levels, and three bits for each pixel. The order of the
// levels can give up two of six blends for 0 and 255.
func decodeChannel(dst *block, channel int, src []byte) {
	a, b := int(src[0]), int(src[1])
	palette, steps := [8]uint8{0: src[0], 1: src[1], 7: 255}, 5
	if a > b {
		steps = 7
	}
	for i := 1; i < steps; i++ {
		palette[i+1] = uint8(((steps-i)*a + i*b) / steps)
	}
	choices := binary.LittleEndian.Uint64(src) >> 16
	for i := range dst {
		dst[i][channel] = palette[choices>>(3*i)&7]
	}
}
