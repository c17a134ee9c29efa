package pixels

import (
	"context"
	"image"
	"math"
	"math/bits"
	"sync"
)

// A Filter says what an image's channels mean, and so how to average them. The zero
// Filter averages each channel as it is, which suits masks and other data.
type Filter struct {
	// SRGB averages colours as light, so that fine patterns keep their brightness.
	SRGB bool
	// Normal takes red, green and blue for a direction, and gives each average the
	// length 1. It overrides SRGB.
	Normal bool
	// Transparent weighs colours by their alpha, so that hidden ones do not bleed into
	// an edge. It is wrong where alpha holds other data, such as gloss.
	Transparent bool

	// ignoresBlue works out a normal's Z, since many tools leave blue empty for a format that does not store it.
	ignoresBlue bool
}

// MipCount returns the length of a chain of mips that ends at 1x1.
func MipCount(width, height int) int { return bits.Len(uint(max(width, height))) }

// EncodeMips encodes an image and its halvings: count mips, or fewer if they reach 1x1.
func (f *Format) EncodeMips(ctx context.Context, img image.Image, count int, filter Filter, workers int) ([]Mip, error) {
	count = min(count, MipCount(img.Bounds().Dx(), img.Bounds().Dy()))
	filter.ignoresBlue = filter.Normal && f.TwoChannels
	var mips []Mip
	for {
		mip, err := f.Encode(ctx, img, workers)
		if err != nil {
			return nil, err
		}
		mips = append(mips, mip)
		if len(mips) >= count {
			return mips, nil
		}
		if img, err = filter.Halve(ctx, img, workers); err != nil {
			return nil, err
		}
		filter.ignoresBlue = false // from here on, blue is our own
	}
}

// Halve returns the next mip of an image. Each of its pixels is the average of the area
// that it covers. It has 16 bits, so that rounding errors do not add up along a chain.
func (f Filter) Halve(ctx context.Context, img image.Image, workers int) (*image.NRGBA64, error) {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	half := image.NewNRGBA64(image.Rect(0, 0, max(width/2, 1), max(height/2, 1)))
	var light *[full + 1]float32
	if f.SRGB && !f.Normal {
		light = lightOfLevel()
	}
	err := eachRow(ctx, half.Rect.Dy(), workers, func() func(int) {
		row, sums := make([]deepPixel, width), make([]average, half.Rect.Dx())
		return func(y int) {
			clear(sums)
			for dy, rowShare := range shares(y, height) {
				if rowShare > 0 {
					readRow(row, img, 2*y+dy)
					f.addRow(sums, row, rowShare, light)
				}
			}
			for x := range sums {
				f.pixel(&sums[x]).put(half.Pix[half.PixOffset(x, y):])
			}
		}
	})
	return half, err
}

// shares returns how much of pixel i of a halved side comes from the pixels 2i, 2i+1 and 2i+2.
func shares(i, side int) [3]float64 {
	switch {
	case side == 1:
		return [3]float64{1}
	case side%2 == 0:
		return [3]float64{0.5, 0.5}
	}
	half, whole := side/2, float64(side)
	return [3]float64{float64(half-i) / whole, float64(half) / whole, float64(i+1) / whole}
}

// An average is a weighted sum of pixels, whose channels run from 0 to 1.
type average struct {
	colour        [3]float64
	weight, alpha float64
}

func (f Filter) addRow(sums []average, row []deepPixel, rowShare float64, light *[full + 1]float32) {
	for x := range sums {
		sum := &sums[x]
		for dx, share := range shares(x, len(row)) {
			if share == 0 {
				break
			}
			p, weight := &row[2*x+dx], share*rowShare
			if f.ignoresBlue {
				p[blue] = deepen(normal(uint8(p[red]>>8), uint8(p[green]>>8)))[blue]
			}
			sum.alpha += weight * float64(p[alpha]) * (1.0 / full)
			if f.Transparent {
				weight *= float64(p[alpha]) + 0.001 // an area that is all clear keeps its colour
			}
			sum.weight += weight
			for c := range sum.colour {
				if light != nil {
					sum.colour[c] += weight * float64(light[p[c]])
				} else {
					sum.colour[c] += weight * float64(p[c]) * (1.0 / full)
				}
			}
		}
	}
}

func (f Filter) pixel(sum *average) deepPixel {
	colour := [3]float64{sum.colour[0] / sum.weight, sum.colour[1] / sum.weight, sum.colour[2] / sum.weight}
	if f.Normal {
		colour = renormalise(colour)
	} else if f.SRGB {
		colour = [3]float64{toSRGB(colour[0]), toSRGB(colour[1]), toSRGB(colour[2])}
	}
	level := func(value float64) uint16 { return uint16(min(value*full+0.5, full)) }
	return deepPixel{level(colour[0]), level(colour[1]), level(colour[2]), level(sum.alpha)}
}

func renormalise(colour [3]float64) [3]float64 {
	x, y, z := 2*colour[0]-1, 2*colour[1]-1, 2*colour[2]-1
	length := math.Sqrt(x*x + y*y + z*z)
	if length < 0.01 {
		return [3]float64{0.5, 0.5, 1} // directions that cancel out leave a flat surface
	}
	return [3]float64{(x/length + 1) / 2, (y/length + 1) / 2, (z/length + 1) / 2}
}

// lightOfLevel has the linear light of each 16-bit sRGB level.
var lightOfLevel = sync.OnceValue(func() *[full + 1]float32 {
	var light [full + 1]float32
	for level := range light {
		if value := float64(level) / full; value <= 0.04045 {
			light[level] = float32(value / 12.92)
		} else {
			light[level] = float32(math.Pow((value+0.055)/1.055, 2.4))
		}
	}
	return &light
})

func toSRGB(light float64) float64 {
	if light <= 0.0031308 {
		return light * 12.92
	}
	return 1.055*math.Exp(math.Log(light)/2.4) - 0.055
}
