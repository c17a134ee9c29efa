package texture

import (
	"image"
	"math"
)

// A TC_HighDynamicRange pixel is linear light: its colour times 2 to the power of
// alpha less this bias. The picture that stands for it is in sRGB, cut off at white.
const exponentBias = 128

// applyExponents turns stored pixels into that picture.
func applyExponents(img *image.NRGBA) {
	var levels [256]*[256]uint8 // for each exponent that occurs
	for i := 0; i < len(img.Pix); i += channels {
		pixel := img.Pix[i : i+channels]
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

// withExponents is the reverse of applyExponents.
func withExponents(img image.Image) *image.NRGBA {
	from, stored := rasterOf(img), image.NewNRGBA(img.Bounds())
	for i := 0; i < len(stored.Pix); i += channels {
		var light [alpha]float64
		for c := range light {
			light[c] = fromSRGB(float64(from.at(i+c)) / math.MaxUint16)
		}
		brightest := max(light[red], light[green], light[blue])
		if brightest == 0 {
			continue
		}
		_, exponent := math.Frexp(brightest)
		for c := range light {
			stored.Pix[i+c] = uint8(math.Ldexp(light[c], -exponent)*255 + 0.5)
		}
		stored.Pix[i+alpha] = uint8(exponent + exponentBias)
	}
	return stored
}

func toSRGB(light float64) float64 {
	if light <= 0.0031308 {
		return light * 12.92
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}

func fromSRGB(level float64) float64 {
	if level <= 0.04045 {
		return level / 12.92
	}
	return math.Pow((level+0.055)/1.055, 2.4)
}
