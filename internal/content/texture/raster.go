package texture

import (
	"image"
	"image/color"
	"math"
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
}

func rasterOf(img image.Image) raster {
	if deep, ok := img.(*image.NRGBA64); ok {
		return raster{deep.Pix, 2}
	}
	return raster{img.(*image.NRGBA).Pix, 1}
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

func (r raster) isOpaque() bool { return r.mean(alpha) == 1 }

// completeNormals works out blue from red and green, since other tools leave it empty.
func (r raster) completeNormals() {
	for i := 0; i < r.samples(); i += channels {
		x, y := float64(r.at(i+red))*2/math.MaxUint16-1, float64(r.at(i+green))*2/math.MaxUint16-1
		z := uint16((math.Sqrt(max(1-x*x-y*y, 0)) + 1) / 2 * math.MaxUint16)
		r.pix[(i+blue+1)*r.depth-1] = byte(z)
		r.pix[(i+blue)*r.depth] = byte(z >> 8)
	}
}

// equals compares with a raster of as many samples, and may leave alpha out.
func (r raster) equals(other raster, withAlpha bool) bool {
	for i := range r.samples() {
		if r.at(i) != other.at(i) && (withAlpha || i%channels != alpha) {
			return false
		}
	}
	return true
}
