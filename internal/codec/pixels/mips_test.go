package pixels

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"testing"
)

func TestHalve(t *testing.T) {
	type row = []color.NRGBA
	black, white := color.NRGBA{0, 0, 0, 255}, color.NRGBA{255, 255, 255, 255}
	for name, c := range map[string]struct {
		filter      Filter
		given, want row
	}{
		"data":                {Filter{}, row{{0, 10, 200, 0}, {100, 20, 100, 100}}, row{{50, 15, 150, 50}}},
		"half of the light":   {Filter{SRGB: true}, row{{0, 0, 7, 0}, {255, 0, 7, 100}}, row{{188, 0, 7, 50}}},
		"an edge":             {Filter{Transparent: true}, row{{255, 0, 0, 0}, {0, 80, 0, 200}}, row{{0, 80, 0, 100}}},
		"all clear":           {Filter{Transparent: true}, row{{100, 0, 0, 0}, {0, 80, 0, 0}}, row{{50, 40, 0, 0}}},
		"a ridge":             {Filter{Normal: true, SRGB: true}, row{{51, 128, 230, 9}, {205, 128, 230, 9}}, row{{128, 128, 255, 9}}},
		"opposite normals":    {Filter{Normal: true}, row{black, white}, row{{128, 128, 255, 255}}},
		"the middle of five":  {Filter{}, row{black, black, white, black, white}, row{{51, 51, 51, 255}, {153, 153, 153, 255}}},
		"the last one counts": {Filter{}, row{black, black, white}, row{{85, 85, 85, 255}}},
	} {
		wide := paint(len(c.given), 1, func(x, _ int) color.NRGBA { return c.given[x] })
		tall := paint(1, len(c.given), func(_, y int) color.NRGBA { return c.given[y] })
		want := paint(len(c.want), 1, func(x, _ int) color.NRGBA { return c.want[x] })
		for _, img := range []*image.NRGBA{wide, tall} {
			half, err := c.filter.Halve(t.Context(), img, 0)
			if err != nil {
				t.Fatal(err)
			}
			if got := roundTrip(t, "RGBA8", half).Pix; !bytes.Equal(got, want.Pix) {
				t.Errorf("%s, %v: got %v, want %v", name, img.Rect.Max, got, c.want)
			}
		}
	}
}

func TestMipChain(t *testing.T) {
	img := paint(10, 4, func(_, _ int) color.NRGBA { return color.NRGBA{A: 255} })
	for count, want := range map[int]string{0: "10x4:24 ", 2: "10x4:24 5x2:16 ", 99: "10x4:24 5x2:16 2x1:8 1x1:8 "} {
		mips, err := Named("BC1").EncodeMips(t.Context(), img, count, Filter{}, 0)
		got := ""
		for _, mip := range mips {
			got += fmt.Sprintf("%dx%d:%d ", mip.Width, mip.Height, len(mip.Data))
		}
		if err != nil || got != want {
			t.Errorf("%d mips: got %q, %v", count, got, err)
		}
	}
}

func TestNormalsNeedNoBlue(t *testing.T) {
	slope := paint(4, 4, func(_, _ int) color.NRGBA { return color.NRGBA{204, 100, 0, 255} })
	mips, err := Named("RG8").EncodeMips(t.Context(), slope, 3, Filter{Normal: true}, 0)
	if err != nil || !bytes.Equal(mips[2].Data, []byte{204, 100}) {
		t.Errorf("got %v, %v", mips, err)
	}
}
