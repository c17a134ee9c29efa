package pixels

import (
	"image"
	"math"
	"slices"
)

// A pixel with an exponent is linear light: its colour times 2 to the power of
// alpha less this bias. The picture that stands for it is in sRGB, cut off at white.
const exponentBias = 128

// ApplyExponents turns stored pixels into that picture.
func ApplyExponents(img *image.NRGBA) {
	var levels [256]*[256]uint8 // for each exponent that occurs
	for i := 0; i < len(img.Pix); i += 4 {
		pixel := img.Pix[i : i+4]
		exponent := pixel[alpha]
		if levels[exponent] == nil {
			levels[exponent] = new([256]uint8)
			for stored := range levels[exponent] {
				light := math.Ldexp(float64(stored)/255, int(exponent)-exponentBias)
				levels[exponent][stored] = uint8(toSRGB(min(light, 1))*255 + 0.5)
			}
		}
		level := levels[exponent]
		pixel[red], pixel[green], pixel[blue], pixel[alpha] = level[pixel[red]], level[pixel[green]], level[pixel[blue]], 0xFF
	}
}

// HasLightBeyondWhite reports whether ApplyExponents would cut any pixel off.
func HasLightBeyondWhite(img *image.NRGBA) bool {
	for pixel := range slices.Chunk(img.Pix, 4) {
		const white = 256 // WithExponents rounds it up to this
		if math.Ldexp(float64(max(pixel[red], pixel[green], pixel[blue])), int(pixel[alpha])-exponentBias) > white {
			return true
		}
	}
	return false
}

// WithExponents is the reverse of ApplyExponents.
func WithExponents(img image.Image) *image.NRGBA {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	stored, row, light := image.NewNRGBA(image.Rect(0, 0, width, height)), make([]deepPixel, width), lightOfLevel()
	for y := range height {
		readRow(row, img, y)
		for x, p := range row {
			brightest := light[max(p[red], p[green], p[blue])]
			if brightest == 0 {
				continue
			}
			_, exponent := math.Frexp(float64(brightest))
			pixel := stored.Pix[stored.PixOffset(x, y):]
			for c := range alpha {
				pixel[c] = uint8(math.Ldexp(float64(light[p[c]]), -exponent)*255 + 0.5)
			}
			pixel[alpha] = uint8(exponent + exponentBias)
		}
	}
	return stored
}
