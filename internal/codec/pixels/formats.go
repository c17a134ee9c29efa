// Package pixels knows the pixel formats of Mass Effect's textures: their sizes,
// how to decode them, and how a DDS file names them.
package pixels

import (
	"image"
	"math"
)

// A Format stores an image as rows of square blocks, from the top.
type Format struct {
	side, blockSize int // in pixels, and in bytes
	decode          func(dst *block, src []byte)
	dds             ddsFormat
}

// A block is R, G, B and A for each pixel, row by row.
type block [16][4]uint8

// Formats has the formats by the games' names for them.
var Formats = map[string]*Format{
	"PF_DXT1":         {4, 8, decodeBC1, fourCC("DXT1")},
	"PF_DXT3":         {4, 16, decodeBC2, fourCC("DXT3")},
	"PF_DXT5":         {4, 16, decodeBC3, fourCC("DXT5")},
	"PF_NormalMap_HQ": {4, 16, decodeATI2, fourCC("ATI2")},
	"PF_BC5":          {4, 16, decodeBC5, dxgi(83)},
	"PF_BC7":          {4, 16, decodeBC7, dxgi(98)},
	"PF_A8R8G8B8":     {1, 4, decodeBGRA, masks(ddsRGB|ddsAlpha, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)},
	"PF_G8":           {1, 1, decodeGrey, masks(ddsLuminance, 8, 0xFF, 0, 0, 0)},
	"PF_V8U8":         {1, 2, decodeV8U8, masks(ddsSignedUV, 16, 0xFF, 0xFF00, 0, 0)},
}

// MaxSide is the greatest width or height, which keeps every size within an int64.
const MaxSide = 1 << 20

// Size returns the bytes of an image whose sides are at most MaxSide.
func (f *Format) Size(width, height int) int64 {
	return int64(f.blocks(width)) * int64(f.blocks(height)) * int64(f.blockSize)
}

func (f *Format) blocks(pixels int) int { return (pixels + f.side - 1) / f.side }

// A Mip is an image with exactly the Size that its format gives.
type Mip struct {
	Width, Height int
	Data          []byte
}

// Decode returns the pixels of a mip.
func (f *Format) Decode(mip Mip) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, mip.Width, mip.Height))
	var decoded block
	data := mip.Data
	for top := 0; top < mip.Height; top += f.side {
		for left := 0; left < mip.Width; left += f.side {
			f.decode(&decoded, data[:f.blockSize])
			data = data[f.blockSize:]
			for y := range min(f.side, mip.Height-top) {
				row := img.Pix[img.PixOffset(left, top+y):]
				for x := range min(f.side, mip.Width-left) {
					*(*[4]uint8)(row[4*x:]) = decoded[4*y+x]
				}
			}
		}
	}
	return img
}

func decodeBGRA(dst *block, src []byte) { dst[0] = [4]uint8{src[2], src[1], src[0], src[3]} }
func decodeGrey(dst *block, src []byte) { dst[0] = [4]uint8{src[0], src[0], src[0], 255} }
func decodeV8U8(dst *block, src []byte) { dst[0] = normal(src[0]+128, src[1]+128) }

// normal completes a unit vector that points out of the surface. Each channel
// maps -1..1 to 0..255.
func normal(x, y uint8) [4]uint8 {
	// Integers keep the result the same on every processor.
	dx, dy := 2*int(x)-255, 2*int(y)-255
	z := math.Sqrt(float64(max(0, 255*255-dx*dx-dy*dy)))
	return [4]uint8{x, y, uint8((int(z) + 256) / 2), 255}
}
