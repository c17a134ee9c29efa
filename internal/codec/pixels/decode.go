package pixels

import (
	"image"
	"slices"
)

// Decode returns the pixels of a mip: an *image.NRGBA64 if the format has more than
// 8 bits for a channel, and else an *image.NRGBA. One channel becomes grey. BC5 and
// signed pairs get the Z of a normal in blue.
func (f *Format) Decode(mip Mip) image.Image {
	bounds := image.Rect(0, 0, mip.Width, mip.Height)
	if f.isDeep() {
		img := image.NewNRGBA64(bounds)
		f.decodeDeep(img.Pix, mip)
		return img
	}
	img := image.NewNRGBA(bounds)
	f.decodeBytes(img.Pix, mip)
	return img
}

// DecodedSize returns the bytes of the image that Decode makes.
func (f *Format) DecodedSize(width, height int) int64 {
	if f.isDeep() {
		return 8 * int64(width) * int64(height)
	}
	return 4 * int64(width) * int64(height)
}

// Clips reports whether Decode cuts off any value of a mip in a format that CanEncode.
func (f *Format) Clips(mip Mip) bool {
	if !f.Float || f.layout == nil {
		return false
	}
	for pixel := range slices.Chunk(mip.Data, f.blockSize) {
		for _, field := range f.layout.fields {
			if value := field.toFloat(field.get(pixel)); value < 0 || value > 1 {
				return true
			}
		}
	}
	return false
}

func (f *Format) isDeep() bool { return f.Float || f.layout != nil && f.layout.fields[red].bits > 8 }

func (f *Format) decodeBytes(pix []byte, mip Mip) {
	switch {
	case f.palette != nil:
		for i, entry := range mip.Data[:len(pix)/4] {
			copy(pix[4*i:][:4], f.palette[4*int(entry):])
		}
	case f.layout != nil:
		for i := range len(pix) / 4 {
			*(*[4]uint8)(pix[4*i:]) = f.layout.decode(mip.Data[i*f.blockSize:]).rounded()
		}
	default:
		var decoded block
		f.eachBlock(mip, func(src []byte, first, columns, rows int) {
			f.decode(&decoded, src)
			for y := range rows {
				row := pix[4*(first+y*mip.Width):]
				for x := range columns {
					*(*[4]uint8)(row[4*x:]) = decoded[4*y+x]
				}
			}
		})
	}
}

func (f *Format) decodeDeep(pix []byte, mip Mip) {
	if f.layout != nil {
		for i := range len(pix) / 8 {
			f.layout.decode(mip.Data[i*f.blockSize:]).put(pix[8*i:])
		}
		return
	}
	f.eachHalfPixel(mip, func(i int, halves [3]uint16) {
		p := deepPixel{alpha: full}
		for c, half := range halves {
			p[c] = floatToLevel(halfToFloat(half))
		}
		p.put(pix[8*i:])
	})
}

// eachHalfPixel visits the pixels of a BC6H mip, each with its index in the image.
func (f *Format) eachHalfPixel(mip Mip, visit func(i int, halves [3]uint16)) {
	var decoded halfBlock
	f.eachBlock(mip, func(src []byte, first, columns, rows int) {
		f.decodeHalves(&decoded, src)
		for y := range rows {
			for x := range columns {
				visit(first+y*mip.Width+x, decoded[4*y+x])
			}
		}
	})
}

// eachBlock visits the blocks of a mip, each with the index of its first pixel and
// with how much of it lies inside the image.
func (f *Format) eachBlock(mip Mip, visit func(src []byte, first, columns, rows int)) {
	data := mip.Data
	for top := 0; top < mip.Height; top += f.side {
		for left := 0; left < mip.Width; left += f.side {
			visit(data[:f.blockSize], top*mip.Width+left, min(f.side, mip.Width-left), min(f.side, mip.Height-top))
			data = data[f.blockSize:]
		}
	}
}

// SwapXY turns the blocks of BC5 into those of PF_NormalMap_HQ, or back, without loss.
func SwapXY(blocks []byte) []byte {
	swapped := make([]byte, 0, len(blocks))
	for b := range slices.Chunk(blocks, 16) {
		swapped = append(append(swapped, b[len(b)/2:]...), b[:len(b)/2]...)
	}
	return swapped
}
