package pixels

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"example.com/kdump/internal/base/fault"
)

func encode(t testing.TB, f *Format, img image.Image) Mip {
	t.Helper()
	mip, err := f.Encode(t.Context(), img, 1)
	if err != nil {
		t.Fatal(err)
	}
	return mip
}

func roundTrip(t *testing.T, name string, img image.Image) *image.NRGBA {
	t.Helper()
	return named(name).Decode(encode(t, named(name), img)).(*image.NRGBA)
}

func paint(width, height int, colourAt func(x, y int) color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, colourAt(i%width, i/width))
	}
	return img
}

// scene has waves, hard edges and grain, and blocks that its sides cut.
func scene(opaque bool) *image.NRGBA {
	random := rand.New(rand.NewPCG(1, 2))
	return paint(126, 61, func(x, y int) color.NRGBA {
		wave := func(across, down float64) uint8 {
			return uint8(120+100*math.Sin(across*float64(x)+down*float64(y))) + uint8(random.IntN(5))
		}
		c := color.NRGBA{wave(0.05, 0.02), wave(0.04, 0.03), wave(0.02, -0.07), wave(-0.03, 0.05)}
		if (3*x+5*y)%90 < 20 {
			c.R, c.G = c.G/2, 255-c.R
		}
		if opaque {
			c.A = 255
		}
		return c
	})
}

func psnr(a, b *image.NRGBA, channels ...int) float64 {
	var squares int
	for i := 0; i < len(a.Pix); i += 4 {
		for _, c := range channels {
			squares += square(int(a.Pix[i+c]) - int(b.Pix[i+c]))
		}
	}
	return 10 * math.Log10(255*255*float64(len(a.Pix)/4*len(channels))/float64(squares))
}

// The floors start from what other encoders reach on the same picture: "nvcompress -fast"
// for BC5, and ImageMagick's BC3 with cluster fit for the rest.
func TestQuality(t *testing.T) {
	for _, c := range []struct {
		format   string
		opaque   bool
		channels []int
		floor    float64
	}{
		{"BC1", true, []int{red, green, blue}, 36.54 - 0.3},
		{"BC2", false, []int{red, green, blue}, 36.54 - 0.3},
		{"BC3", false, []int{red, green, blue, alpha}, 37.74 - 0.3},
		{"BC7", false, []int{red, green, blue, alpha}, 37.74 + 3},
		{"BC7", true, []int{red, green, blue}, 36.54 + 4},
		{"BC5", true, []int{red, green}, 43.28},
		{"BC5_SNORM", true, []int{red, green}, 43.28},
		{"PF_NormalMap_HQ", true, []int{red, green}, 43.28},
	} {
		img := scene(c.opaque)
		if got := psnr(img, roundTrip(t, c.format, img), c.channels...); got < c.floor {
			t.Errorf("%s: %.2f dB, want %.2f", c.format, got, c.floor)
		}
	}
}

func TestFlatColoursStayClose(t *testing.T) {
	colours := paint(4*256, 4, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(x / 4), uint8(x / 4 * 7), uint8(255 - x/4), 255} })
	greys := paint(4*256, 4, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(x / 4), uint8(x / 4), uint8(x / 4), 255} })
	for _, c := range []struct {
		format string
		img    *image.NRGBA
		most   int
	}{{"BC1", colours, 1}, {"BC3", colours, 1}, {"BC7", colours, 1}, {"BC4", greys, 0}, {"BC4_SNORM", greys, 1}, {"R8", greys, 0}} {
		for i, got := range roundTrip(t, c.format, c.img).Pix {
			if square(int(got)-int(c.img.Pix[i])) > square(c.most) {
				t.Fatalf("%s: %d became %d", c.format, c.img.Pix[i], got)
			}
		}
	}
}

func TestAlpha(t *testing.T) {
	levels := noise(64 * 64 * 4)
	withAlpha := func(alphaOf func(uint8) uint8) *image.NRGBA {
		return paint(64, 64, func(x, y int) color.NRGBA {
			p := levels[4*(64*y+x):]
			return color.NRGBA{p[0], p[1], p[2], alphaOf(p[3] >> (y / 60))} // the last blocks are under a half
		})
	}
	same := func(a uint8) uint8 { return a }
	opaque := func(uint8) uint8 { return 255 }
	cutOut := func(a uint8) uint8 { return a / 128 * 255 }
	softEdge := func(a uint8) uint8 { return [4]uint8{0, 100, 110, 255}[a%4] }
	for _, c := range []struct {
		format      string
		given, want func(uint8) uint8
	}{
		{"BC1", same, cutOut}, {"BC1", opaque, opaque}, {"BC7", opaque, opaque},
		{"BC2", same, func(a uint8) uint8 { return 17 * uint8(math.Round(float64(a)/17)) }},
		{"BC3", cutOut, cutOut}, {"BC3", softEdge, softEdge},
	} {
		if got := psnr(withAlpha(c.want), roundTrip(t, c.format, withAlpha(c.given)), alpha); !math.IsInf(got, 1) {
			t.Errorf("%s: alpha is not exact, but has %.1f dB", c.format, got)
		}
	}
}

// The search keeps the error of each fit, which must be that of the block as it is written.
func TestBC7WritesWhatItFits(t *testing.T) {
	data := noise(64 * 64)
	for partition := range uint8(64) {
		for number, mode := range bc7Modes {
			s := bc7Search{best: bc7Fit{squares: math.MaxFloat32}}
			for i := range s.points {
				s.points[i] = vectorOf([4]uint8(data[64*int(partition)+4*i:]))
			}
			if mode.secondIndex > 0 {
				s.trySeparate(number, partition%4, partition/4%(1<<mode.selector))
			} else {
				s.trySubsets(number, partition%(1<<mode.partition))
			}
			var stored [16]byte
			var decoded block
			s.best.write(stored[:])
			decodeBC7(&decoded, stored[:])
			var squares float32
			for i, p := range decoded {
				squares += vectorOf(p).minus(s.points[i]).squaredLength()
			}
			if bits.TrailingZeros8(stored[0]) != number || squares != s.best.squares {
				t.Errorf("mode %d, partition %d: %x has the error %v, not %v", number, partition, stored, squares, s.best.squares)
			}
		}
	}
}

func TestSwapXY(t *testing.T) {
	img := scene(true)
	if !bytes.Equal(SwapXY(encode(t, Named("BC5"), img).Data), encode(t, yFirst, img).Data) {
		t.Error("BC5 with its halves swapped is not PF_NormalMap_HQ")
	}
}

func TestFloatsComeBack(t *testing.T) {
	// 0, 0.5, 1 and about a third.
	for name, data := range map[string][]byte{"RGBA16F": {0, 0, 0, 0x38, 0, 0x3C, 0x55, 0x35}, "RG32F": {0, 0, 0, 0x3F, 0, 0, 0x80, 0x3F}} {
		if got := encode(t, Named(name), Named(name).Decode(Mip{1, 1, data})).Data; !bytes.Equal(got, data) {
			t.Errorf("%s: got %x", name, got)
		}
	}
}

// These are the kinds of image that a PNG file can give.
func TestAnyImageKeepsItsHiddenColours(t *testing.T) {
	hidden, area := color.NRGBA{10, 20, 30, 0}, image.Rect(3, 5, 4, 6)
	shallow, deep, grey := image.NewNRGBA(area), image.NewNRGBA64(area), image.NewGray16(area)
	shallow.SetNRGBA(3, 5, hidden)
	deep.SetNRGBA64(3, 5, color.NRGBA64{0x0A0A, 0x1400, 0x1E80, 0})
	grey.SetGray16(3, 5, color.Gray16{0x4040})
	for img, want := range map[image.Image]color.NRGBA{
		shallow: hidden, deep: hidden, image.NewPaletted(area, color.Palette{hidden}): hidden, grey: {64, 64, 64, 255},
	} {
		if got := roundTrip(t, "BGRA8", img).NRGBAAt(0, 0); got != want {
			t.Errorf("%T: got %v", img, got)
		}
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	img := scene(false)
	for _, name := range []string{"BC1", "BC3", "BC5", "BC7", "BGR8"} {
		mip, err := Named(name).Encode(t.Context(), img, 7)
		if err != nil || !bytes.Equal(mip.Data, encode(t, Named(name), img).Data) {
			t.Errorf("%s differs with 7 workers: %v", name, err)
		}
	}
}

func TestEncodeFails(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx    context.Context
		format string
		img    image.Image
		want   error
	}{
		{cancelled, "BC7", scene(true), context.Canceled},
		{t.Context(), "BC6H", scene(true), fault.ErrUnsupported},
		{t.Context(), "P8", scene(true), fault.ErrUnsupported},
		{t.Context(), "BC1", &image.NRGBA{}, fault.ErrUnsupported},
	} {
		if _, err := Named(c.format).EncodeMips(c.ctx, c.img, 3, Filter{}, 0); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.format, err, c.want)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	img := scene(true)
	for _, name := range []string{"BC1", "BC3", "BC5", "BC7", "BGRA8"} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(img.Pix)))
			for b.Loop() {
				encode(b, Named(name), img)
			}
		})
	}
}
