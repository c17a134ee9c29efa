package pixels

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
)

// The channels of a pixel. Colours are never multiplied by alpha, where games often keep other data.
const (
	red = iota
	green
	blue
	alpha
)

// A block is the pixels of a square of four by four, row by row.
type block [16][4]uint8

// A deepPixel has 16 bits for each channel, from 0 to full.
type deepPixel [4]uint16

const full = 0xFFFF

func deepen(p [4]uint8) deepPixel {
	return deepPixel{uint16(p[0]) * 0x101, uint16(p[1]) * 0x101, uint16(p[2]) * 0x101, uint16(p[3]) * 0x101}
}

func (p deepPixel) rounded() [4]uint8 {
	round := func(level uint16) uint8 { return uint8((uint32(level) + 0x80) / 0x101) }
	return [4]uint8{round(p[0]), round(p[1]), round(p[2]), round(p[3])}
}

// put stores the pixel as an image.NRGBA64 does.
func (p deepPixel) put(dst []byte) {
	binary.BigEndian.PutUint64(dst, uint64(p[0])<<48|uint64(p[1])<<32|uint64(p[2])<<16|uint64(p[3]))
}

// brightness is what a format with one channel keeps of a colour. A grey stays as it is.
func brightness[T uint8 | uint16](r, g, b T) T {
	return T((299*uint32(r) + 587*uint32(g) + 114*uint32(b) + 500) / 1000)
}

// normal completes a unit vector that points out of the surface. Each channel
// maps -1..1 to 0..255.
func normal(x, y uint8) [4]uint8 {
	// Integers keep the result the same on every processor.
	dx, dy := 2*int(x)-255, 2*int(y)-255
	z := math.Sqrt(float64(max(0, 255*255-dx*dx-dy*dy)))
	return [4]uint8{x, y, uint8((int(z) + 256) / 2), 255}
}

// readRow fills dst with a row of any kind of image, counted from its top. Unlike
// package draw, it keeps the colour of a pixel that is transparent.
func readRow(dst []deepPixel, img image.Image, y int) {
	left, y := img.Bounds().Min.X, img.Bounds().Min.Y+y
	switch img := img.(type) {
	case *image.NRGBA:
		row := img.Pix[img.PixOffset(left, y):]
		for x := range dst {
			dst[x] = deepen([4]uint8(row[4*x:]))
		}
	case *image.NRGBA64:
		for x := range dst {
			c := img.NRGBA64At(left+x, y)
			dst[x] = deepPixel{c.R, c.G, c.B, c.A}
		}
	default:
		for x := range dst {
			dst[x] = fromColour(img.At(left+x, y))
		}
	}
}

func fromColour(c color.Color) deepPixel {
	if c, ok := c.(color.NRGBA); ok {
		return deepen([4]uint8{c.R, c.G, c.B, c.A})
	}
	deep := color.NRGBA64Model.Convert(c).(color.NRGBA64)
	return deepPixel{deep.R, deep.G, deep.B, deep.A}
}
