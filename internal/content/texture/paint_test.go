package texture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func filled(side int, c color.NRGBA) *image.NRGBA {
	return paint(side, side, func(int, int) color.NRGBA { return c })
}

func encodedDDS(t *testing.T, format string, img image.Image) []byte {
	var file bytes.Buffer
	mip, err := pixels.Named(format).Encode(t.Context(), img, 1)
	if err != nil || pixels.Named(format).WriteDDS(&file, []pixels.Mip{mip}) != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func painted(t *testing.T, p doc.Part, img image.Image) *image.NRGBA {
	t.Helper()
	if err := Replace(t.Context(), p, Whole, PictureOf("picture", img)); err != nil {
		t.Fatal(err)
	}
	got, err := Image(t.Context(), p, 0)
	if err != nil {
		t.Fatal(err)
	}
	return got.(*image.NRGBA)
}

func TestOpaquePictureKeepsAlphaAndUnpaintedBlocks(t *testing.T) {
	glossy := paint(16, 16, func(x, y int) color.NRGBA { return color.NRGBA{uint8(x * y), 90, uint8(9 * y), uint8(16 * x)} })
	for format, tolerance := range map[string]int{"BGRA8": 0, "BC1": 0, "BC2": 0, "BC3": 0, "BC7": 8} {
		p := loose(t, "a.dds", encodedDDS(t, format, glossy), Options{})
		before, _ := Image(t.Context(), p, 0)
		picture, _ := Image(t.Context(), p, 0)
		DropAlpha(picture)
		picture.(*image.NRGBA).SetNRGBA(13, 1, color.NRGBA{255, 0, 0, 255})
		after := painted(t, p, picture)
		for i := range 16 * 16 {
			x, y := i%16, i/16
			was, is := before.(*image.NRGBA).NRGBAAt(x, y), after.NRGBAAt(x, y)
			if off := int(was.A) - int(is.A); max(off, -off) > tolerance || (x < 12 || y > 3) && was != is {
				t.Fatalf("%s: pixel %d,%d was %v, and is %v", format, x, y, was, is)
			}
		}
		if after.NRGBAAt(13, 1).R < 128 {
			t.Errorf("%s: the painted pixel is %v", format, after.NRGBAAt(13, 1))
		}
	}
}

func TestAlphaIsScaledToThePicture(t *testing.T) {
	halves := paint(16, 16, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(40 + x/8*100)} })
	for _, side := range []int{4, 12, 64} {
		got := painted(t, loose(t, "a.dds", encodedDDS(t, "BGRA8", halves), Options{}), gradient(side, side))
		if left, right := got.NRGBAAt(0, 0).A, got.NRGBAAt(side-1, side-1).A; left != 40 || right != 140 {
			t.Errorf("%d: alpha runs from %d to %d", side, left, right)
		}
	}
}

func TestSoftAlphaLeavesOpaqueBC1Opaque(t *testing.T) {
	got := painted(t, loose(t, "a.dds", encodedDDS(t, "BC1", gradient(8, 8)), Options{}), filled(8, color.NRGBA{255, 0, 0, 100}))
	if !bytes.Equal(got.Pix, filled(8, color.NRGBA{255, 0, 0, 255}).Pix) {
		t.Errorf("the first pixel is %v", got.At(0, 0))
	}
}

func TestClearPixelsOfAnExportAreOnlyBlack(t *testing.T) {
	clear := []byte{0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF}
	for settings, want := range map[string]color.NRGBA{"TC_Default": {255, 0, 0, 255}, "TC_OneBitAlpha": {}} {
		p := pcctest.New("LE1")
		tags := p.List(p.Byte("Format", "EPixelFormat", p.Name("PF_DXT1")), p.Byte("CompressionSettings", "TextureCompressionSettings", p.Name(settings)))
		p.Object(0, "T", "Texture2D", tags, [16]byte{}, 1, pcctest.Mip(0, 4, 4, clear, nil), [24]byte{})
		got := painted(t, partOf(t, draft.New(pcctest.Open(t, p.Bytes())), "T", Options{}), filled(4, color.NRGBA{255, 0, 0, 255}))
		if got.NRGBAAt(0, 0) != want {
			t.Errorf("%s: got %v", settings, got.At(0, 0))
		}
	}
}

func TestRisks(t *testing.T) {
	files, cached := openSample(t), beside(t, samples.Path("pac-members"))
	inPAC := func(name string, o Options) doc.Part { return partOf(t, draft.New(files), name, o) }
	inPackage := func(game, name string) doc.Part {
		p, _ := pcctest.Sample(game)
		return partOf(t, draft.New(pcctest.Open(t, p.Bytes())), name, Options{})
	}
	looseOf := func(format string, img image.Image) doc.Part {
		return loose(t, "a.dds", encodedDDS(t, format, img), Options{})
	}
	grey := func(side int) *Picture { return pngOf(t, gradient(side, side)) }
	exported := func(p *Picture) *Picture {
		p.WasExported = true
		return p
	}
	standIn, wall := readDraft(t, draft.New(files), "streamed_bc1.dds"), inPackage("LE2", "Sample.Wall")
	smallWall, _ := Open(t.Context(), wall, AllMips)
	bright := slices.Concat(pixels.Named("R16F").DDSHeader(flat(1, 1, 1)), []byte{0x00, 0x40}) // 2.0
	for name, c := range map[string]struct {
		part    doc.Part
		picture *Picture
		reason  string
	}{
		"small mip":               {inPAC("streamed_bc1.dds", Options{}), grey(4), "like the small mip"},
		"small mip with the game": {inPAC("streamed_bc1.dds", cached), grey(4), "like the small mip"},
		"small mip as DDS":        {inPAC("streamed_bc1.dds", cached), NewPicture("a.dds", encodedDDS(t, "BC1", gradient(4, 4))), "like the small mip"},
		"small mip of an export":  {wall, grey(smallWall.Width), "like the small mip"},
		"small mip, made whole":   {looseOf("BC1", gradient(64, 64)), exported(grey(4)), "like the small mip"},
		"not comparable":          {inPAC("streamed_bc1.dds", Options{}), exported(grey(standIn.Full.Width)), "cannot be compared"},
		"alpha in the cache":      {inPAC("streamed_bc7.dds", Options{}), grey(64), "cannot be kept"},
		"half a block":            {inPAC("bc7.dds", Options{}), grey(10), "multiples of 4"},
		"half a block as DDS":     {inPAC("bgra8.dds", Options{}), NewPicture("a.dds", encodedDDS(t, "BC3", gradient(6, 8))), "multiples of 4"},
		"half a block, exported":  {inPackage("ME2", "Sample.Wall"), grey(2), "multiples of 4"},
		"flat for a cube":         {inPAC("bc6h_cube.dds", Options{}), NewPicture("a.dds", encodedDDS(t, "BC1", gradient(8, 8))), "expects 6 faces"},
		"holes in opaque BC1":     {looseOf("BC1", gradient(8, 8)), pngOf(t, filled(8, color.NRGBA{R: 9})), "would be black"},
		"beyond white":            {loose(t, "a.dds", bright, Options{}), grey(1), "would be cut off"},
		"one mip in ME3":          {inPackage("ME3", "Sample.Dot"), grey(4), "has crashed ME3"},
	} {
		err := Replace(t.Context(), c.part, Whole, c.picture)
		if !strings.Contains(fmt.Sprint(err), c.reason) || !slices.Contains(fault.WaysOut(err), fault.Anyway) || !c.part.File.IsUnchanged() {
			t.Errorf("%s: got %v, want %q", name, err, c.reason)
		}
		c.part.File.Anyway = true
		if err := Replace(t.Context(), c.part, Whole, c.picture); err != nil || c.part.File.IsUnchanged() {
			t.Errorf("%s, anyway: %v", name, err)
		}
	}
}

func TestCheckDraft(t *testing.T) {
	files := openSample(t)
	small := bytesOf(ddsOf(readDraft(t, draft.New(files), "streamed_bc7.dds")))
	png := bytesOf(pngOf(t, gradient(4, 4)))
	for _, c := range []struct {
		name   string
		data   []byte
		reason string
	}{
		{"streamed_bc7.dds", small, "like the small mip"},
		{"bc1.dds", png, "is a PNG under the name of a DDS"},
		{"new.DDS", png, "is a PNG under the name of a DDS"},
		{"BC1.PNG", png, "go on loading the .dds"},
		{"bc7_array@layer1.png", png, "go on loading the .dds"},
		{"bc1.dds", encodedDDS(t, "BC1", gradient(6, 6)), "multiples of 4"},
		{"other.png", png, "<nil>"},
		{"streamed_bc7.dds", encodedDDS(t, "BC1", gradient(8, 8)), "<nil>"},
	} {
		d := draft.New(files)
		if m, err := files.Find(c.name); err == nil {
			d.SetBytes(m, c.data)
		} else {
			d.Added = []draft.Addition{{Label: c.name, StoredName: c.name, Content: bytes.NewReader(c.data)}}
		}
		if err := CheckDraft(t.Context(), d); !strings.Contains(fmt.Sprint(err), c.reason) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.reason)
		}
	}
}

func TestGreatestShown(t *testing.T) {
	for _, c := range []struct {
		group    string
		le1, le3 int
	}{
		{"", 1024, 1024}, {"TEXTUREGROUP_World", 1024, 1024}, {"TEXTUREGROUP_ProcBuilding_LightMap", 256, 256}, {"TEXTUREGROUP_UI", 4096, 4096},
		{"TEXTUREGROUP_Character_Diff", 4096, 2048}, {"TEXTUREGROUP_VFX_64", 4096, 256}, {"TEXTUREGROUP_Character_1024", 4096, 4096},
	} {
		if le1, le3 := greatestShown(c.group, 1), greatestShown(c.group, 3); le1 != c.le1 || le3 != c.le3 {
			t.Errorf("%+v: got %d and %d", c, le1, le3)
		}
	}
}

// cubeAndFlat returns a package with the 8x8 textures Cube.A, Cube.B and Flat, whose group shows 256 pixels.
func cubeAndFlat(t *testing.T, game string) *draft.Draft {
	p := pcctest.New(game)
	cube := p.Object(0, "Cube", "TextureCube", p.List())
	mip := func(side int) []byte { return pcctest.Mip(0, side, side, bytes.Repeat([]byte{77}, side*side), nil) }
	for name, outer := range map[string]int{"A": cube, "B": cube, "Flat": 0} {
		p.Object(outer, name, "Texture2D", p.Texture("PF_G8", "", 8, 8, mip(8), mip(4)))
	}
	d := draft.New(pcctest.Open(t, p.Bytes()))
	for _, m := range Members(d.Original) {
		group := props.Property{Name: props.Name{Text: "LODGroup"}, Type: "NameProperty", Value: props.Name{Text: "TEXTUREGROUP_ProcBuilding_LightMap"}}
		if err := props.Put(t.Context(), partOf(t, d, m.Name, Options{}), []props.Property{group}); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func TestBiasFollowsFromThePictureAlone(t *testing.T) {
	for _, c := range []struct {
		game, name string
		sides      []int
		want       any
	}{
		{"LE2", "Flat", []int{512}, int64(-1)}, {"LE2", "Flat", []int{512, 16, 512}, int64(-1)}, {"LE2", "Flat", []int{512, 256}, nil},
		{"ME3", "Flat", []int{512}, nil}, {"LE2", "Cube.A", []int{512}, nil},
	} {
		d := cubeAndFlat(t, c.game)
		for _, side := range c.sides {
			replace(t, d, c.name, pngOf(t, gradient(side, side)))
		}
		if _, e := tagsOf(t, d, c.name); props.Find(e.Properties, "InternalFormatLODBias") != c.want {
			t.Errorf("%+v: got %v", c, props.Find(e.Properties, "InternalFormatLODBias"))
		}
	}
}

func TestFacesOfACubeKeepOneSize(t *testing.T) {
	d := cubeAndFlat(t, "LE1")
	if err := Replace(t.Context(), partOf(t, d, "Cube.A", Options{}), Whole, pngOf(t, gradient(4, 4))); !strings.Contains(fmt.Sprint(err), "shrink") {
		t.Errorf("a smaller face: %v", err)
	}
	replace(t, d, "Cube.A", pngOf(t, gradient(16, 16)))
	other, flat := readDraft(t, d, "Cube.B"), readDraft(t, d, "Flat")
	if other.Width != 16 || bytes.Count(other.body, []byte{77}) != len(other.body) || flat.Width != 8 {
		t.Errorf("the other face is %+v, and the flat texture %+v", other.Shape, flat.Shape)
	}
}
