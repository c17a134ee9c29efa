package texture

import (
	"context"
	"image"
	"image/color"
	"math"
	"slices"

	"example.com/kdump/internal/codec/pixels"
)

// The channels of a pixel.
const (
	red = iota
	green
	blue
	alpha
	channels
)

// A raster is the samples of an *image.NRGBA or an *image.NRGBA64, without gaps between rows.
type raster struct {
	pix   []byte
	depth int // the bytes of a sample, the high one first
	width int
}

// opaque is the alpha of such a pixel, as at gives it.
const opaque = math.MaxUint16

func rasterOf(img image.Image) raster {
	if deep, ok := img.(*image.NRGBA64); ok {
		return raster{deep.Pix, 2, img.Bounds().Dx()}
	}
	return raster{img.(*image.NRGBA).Pix, 1, img.Bounds().Dx()}
}

// straighten returns a decoded PNG as one of the two types that a raster has.
// Unlike image/draw, it keeps the colours of clear pixels.
func straighten(img image.Image) image.Image {
	switch img := img.(type) {
	case *image.NRGBA, *image.NRGBA64:
		return img
	case *image.RGBA: // a PNG gives these two only if it is opaque
		return (*image.NRGBA)(img)
	case *image.RGBA64:
		return (*image.NRGBA64)(img)
	}
	bounds := img.Bounds()
	_, isDeep := img.(*image.Gray16)
	var straight interface {
		image.Image
		Set(x, y int, c color.Color)
	}
	if isDeep {
		straight = image.NewNRGBA64(bounds)
	} else {
		straight = image.NewNRGBA(bounds)
	}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			straight.Set(x, y, img.At(x, y))
		}
	}
	return straight
}

func (r raster) samples() int { return len(r.pix) / r.depth }

// at returns a sample, widened to 16 bits.
func (r raster) at(i int) uint16 {
	return uint16(r.pix[i*r.depth])<<8 | uint16(r.pix[(i+1)*r.depth-1])
}

// set is the reverse of at.
func (r raster) set(i int, value uint16) {
	r.pix[(i+1)*r.depth-1] = byte(value)
	r.pix[i*r.depth] = byte(value >> 8)
}

// fill sets every byte of one channel.
func (r raster) fill(channel int, value byte) {
	for i := channel; i < r.samples(); i += channels {
		r.pix[i*r.depth], r.pix[(i+1)*r.depth-1] = value, value
	}
}

// mean returns the average of a channel, from 0 to 1.
func (r raster) mean(channel int) float64 {
	var sum uint64
	for i := channel; i < r.samples(); i += channels {
		sum += uint64(r.at(i))
	}
	return float64(sum) / (float64(r.samples()/channels) * math.MaxUint16)
}

func (r raster) leastAlpha() uint16 {
	least := uint16(opaque)
	for i := alpha; i < r.samples(); i += channels {
		least = min(least, r.at(i))
	}
	return least
}

func (r raster) alphaUse() (use alphaUse) {
	for i := alpha; i < r.samples(); i += channels {
		if level := r.at(i); level == 0 {
			use = cutOut
		} else if level != opaque {
			return blended
		}
	}
	return use
}

// copyAlpha takes the alpha of a raster with the same sides. With onlyToBlack, other pixels become opaque.
func (r raster) copyAlpha(from raster, onlyToBlack bool) {
	for i := 0; i < r.samples(); i += channels {
		if onlyToBlack && r.at(i+red)|r.at(i+green)|r.at(i+blue) != 0 {
			r.set(i+alpha, opaque)
		} else {
			r.set(i+alpha, from.at(i+alpha))
		}
	}
}

// completeNormals works out blue from red and green, since other tools leave it empty.
func (r raster) completeNormals() {
	for i := 0; i < r.samples(); i += channels {
		x, y := float64(r.at(i+red))*2/math.MaxUint16-1, float64(r.at(i+green))*2/math.MaxUint16-1
		r.set(i+blue, uint16((math.Sqrt(max(1-x*x-y*y, 0))+1)/2*math.MaxUint16))
	}
}

// equals compares a run of samples with those of a raster with the same sides, and may leave alpha out.
func (r raster) equals(other raster, start, end int, withAlpha bool) bool {
	for i := start; i < end; i++ {
		if r.at(i) != other.at(i) && (withAlpha || i%channels != alpha) {
			return false
		}
	}
	return true
}

// equalBlocks is equals for each square of the given side, row by row.
func (r raster) equalBlocks(other raster, side int, withAlpha bool) []bool {
	height, across := r.samples()/channels/r.width, (r.width+side-1)/side
	equal := slices.Repeat([]bool{true}, across*((height+side-1)/side))
	for y := range height {
		for x := 0; x < r.width; x += side {
			start, block := (y*r.width+x)*channels, y/side*across+x/side
			equal[block] = equal[block] && r.equals(other, start, start+min(side, r.width-x)*channels, withAlpha)
		}
	}
	return equal
}

// resize scales an Image smoothly. Unlike image/draw, it treats alpha as one more channel, since it may hold other data.
func resize(ctx context.Context, img image.Image, width, height int) (_ image.Image, err error) {
	for img.Bounds().Dx() >= 2*width && img.Bounds().Dy() >= 2*height {
		if img, err = (pixels.Filter{}).Halve(ctx, img, 1); err != nil {
			return nil, err
		}
	}
	size := img.Bounds().Size()
	if size == image.Pt(width, height) {
		return img, nil
	}
	// between returns the two pixels of a side that surround a new pixel's centre, and the second one's share.
	between := func(i, newSide, side int) (first, second int, share float64) {
		centre := max((float64(i)+0.5)*float64(side)/float64(newSide)-0.5, 0)
		return int(centre), min(int(centre)+1, side-1), centre - math.Floor(centre)
	}
	resized := image.NewNRGBA(image.Rect(0, 0, width, height))
	from := rasterOf(img)
	for y := range height {
		top, bottom, down := between(y, height, size.Y)
		for x := range width {
			left, right, across := between(x, width, size.X)
			for c := range channels {
				inRow := func(y int) float64 {
					return float64(from.at((y*size.X+left)*channels+c))*(1-across) + float64(from.at((y*size.X+right)*channels+c))*across
				}
				resized.Pix[(y*width+x)*channels+c] = uint8((inRow(top)*(1-down)+inRow(bottom)*down)/0x101 + 0.5)
			}
		}
	}
	return resized, nil
}
