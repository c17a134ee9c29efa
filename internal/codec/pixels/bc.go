package pixels

import "encoding/binary"

func decodeBC1(dst *block, src []byte) { decodeColours(dst, src, true) }

func decodeBC2(dst *block, src []byte) {
	decodeColours(dst, src[8:], false)
	alphas := binary.LittleEndian.Uint64(src)
	for i := range dst {
		dst[i][alpha] = uint8(alphas>>(4*i)&15) * 17
	}
}

func decodeBC3(dst *block, src []byte) {
	decodeColours(dst, src[8:], false)
	decodeChannel(dst, alpha, src, unsigned)
}

func decodeBC4(dst *block, src []byte)       { decodeGrey(dst, src, unsigned) }
func decodeSignedBC4(dst *block, src []byte) { decodeGrey(dst, src, signed) }
func decodeBC5(dst *block, src []byte)       { decodeNormals(dst, src, src[8:], unsigned) }
func decodeSignedBC5(dst *block, src []byte) { decodeNormals(dst, src, src[8:], signed) }
func decodeYFirst(dst *block, src []byte)    { decodeNormals(dst, src[8:], src, unsigned) }

func decodeGrey(dst *block, src []byte, kind numberKind) {
	decodeChannel(dst, red, src, kind)
	for i, p := range dst {
		dst[i] = [4]uint8{p[red], p[red], p[red], 255}
	}
}

func decodeNormals(dst *block, x, y []byte, kind numberKind) {
	decodeChannel(dst, red, x, kind)
	decodeChannel(dst, green, y, kind)
	for i, p := range dst {
		dst[i] = normal(p[red], p[green])
	}
}

// decodeColours reads two RGB565 colours, and two bits for each pixel. In BC1
// alone, the order of the colours can give up one blend for transparency.
func decodeColours(dst *block, src []byte, mayBeClear bool) {
	first, second := binary.LittleEndian.Uint16(src), binary.LittleEndian.Uint16(src[2:])
	palette := colourPalette(first, second, mayBeClear && first <= second)
	choices := binary.LittleEndian.Uint32(src[4:])
	for i := range dst {
		dst[i] = palette[choices>>(2*i)&3]
	}
}

func colourPalette(first, second uint16, hasClear bool) [4][4]uint8 {
	palette := [4][4]uint8{rgb565(first), rgb565(second)}
	for c := range 4 {
		a, b := uint(palette[0][c]), uint(palette[1][c])
		if hasClear {
			palette[2][c] = uint8((a + b) / 2)
		} else {
			palette[2][c], palette[3][c] = uint8((2*a+b)/3), uint8((a+2*b)/3)
		}
	}
	return palette
}

func rgb565(c uint16) [4]uint8 {
	return [4]uint8{widen(uint8(c>>11), 5), widen(uint8(c>>5&63), 6), widen(uint8(c&31), 5), 255}
}

// widen scales a value of four to eight bits to eight, by repeating its top bits.
func widen(value uint8, bits int) uint8 {
	value <<= 8 - bits
	return value | value>>bits
}

// signBit turns a signed byte into one from 0 to 255, and back.
const signBit = 0x80

// decodeChannel reads two levels, and three bits for each pixel.
func decodeChannel(dst *block, channel int, src []byte, kind numberKind) {
	first, second := src[0], src[1]
	if kind == signed {
		first, second = first^signBit, second^signBit
	}
	palette, choices := channelPalette(first, second), binary.LittleEndian.Uint64(src)>>16
	for i := range dst {
		dst[i][channel] = palette[choices>>(3*i)&7]
	}
}

// channelPalette blends two levels. Their order can give up two of six blends for 0 and 255.
func channelPalette(first, second uint8) [8]uint8 {
	a, b := uint(first), uint(second)
	palette := [8]uint8{0: first, 1: second, 7: 255}
	if a > b {
		for i := uint(1); i < 7; i++ {
			palette[i+1] = uint8(((7-i)*a + i*b) / 7)
		}
	} else {
		for i := uint(1); i < 5; i++ {
			palette[i+1] = uint8(((5-i)*a + i*b) / 5)
		}
	}
	return palette
}
