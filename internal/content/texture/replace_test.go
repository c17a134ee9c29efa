package texture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func replace(t *testing.T, d *draft.Draft, name string, p *Picture) {
	t.Helper()
	if err := Replace(t.Context(), partOf(t, d, name, Options{}), Whole, p); err != nil || d.Replacement(member(t, d.Original, name)) == nil {
		t.Fatalf("%s was not replaced: %v", name, err)
	}
}

// distance returns the greatest difference in red or green, which every format has, where a is not clear.
func distance(a, b image.Image) (greatest int) {
	x, y := rasterOf(a), rasterOf(b)
	for i := range x.samples() {
		if i%channels < blue && x.at(i|alpha) != 0 {
			difference := int(x.at(i)>>8) - int(y.at(i)>>8)
			greatest = max(greatest, difference, -difference)
		}
	}
	return greatest
}

// checkOwnPictures wants nothing that can be written of an archive to change it.
func checkOwnPictures(t *testing.T, a *decompress.Archive, withCaches Options) {
	d := draft.New(a)
	for _, exported := range []Options{withCaches, {}} {
		textures, err := readAll(t, a, exported)
		if err != nil || len(textures) == 0 {
			t.Fatal(len(textures), err)
		}
		for _, tex := range textures {
			img := imageOf(t, tex, 0)
			pictures := []*Picture{ddsOf(tex), pngOf(t, img)}
			DropAlpha(img)
			for _, p := range append(pictures, pngOf(t, img)) {
				if err := Replace(t.Context(), partOf(t, d, tex.Name, withCaches), Whole, p); err != nil || !d.IsUnchanged() {
					t.Fatalf("%s: %v", tex.Name, err)
				}
			}
		}
	}
}

func TestOwnPicturesChangeNothing(t *testing.T) {
	checkOwnPictures(t, openSample(t), beside(t, samples.Path("pac-members")))
	p, cache := pcctest.Sample("LE3")
	checkOwnPictures(t, pcctest.Open(t, p.Bytes()), beside(t, folderWith(t, map[string][]byte{"Textures_Sample.tfc": cache})))
}

func TestPNGTakesTheMembersFormat(t *testing.T) {
	archive := openSample(t)
	for _, c := range []struct {
		name       string
		side, mips int
	}{
		{"bc1.dds", 16, 5}, {"bc1.dds", 64, 7}, {"bc1_odd.dds", 16, 1}, {"bc3.dds", 8, 4}, {"bc4.dds", 16, 5}, {"bc5.dds", 32, 6},
		{"bc5_dx10.dds", 8, 1}, {"bc7.dds", 32, 6}, {"bc7_srgb.dds", 8, 1}, {"bgra8_srgb.dds", 4, 3}, {"streamed_bc7.dds", 32, 6},
	} {
		d, want := draft.New(archive), gradient(c.side, c.side)
		old := readDraft(t, d, c.name)
		d.Anyway = old.MissingCache != "" // whose alpha is not at hand
		replace(t, d, c.name, pngOf(t, want))
		tex := readDraft(t, d, c.name)
		if tex.Format != old.Format || tex.Shape != flat(c.side, c.side, c.mips) || distance(imageOf(t, tex, 0), want) > 8 || tex.MissingCache != "" {
			t.Errorf("%+v: %s %+v, off by %d", c, tex.Format, tex.Shape, distance(imageOf(t, tex, 0), want))
		}
		if tex.Full == old.Full && !bytes.Equal(tex.header, old.fullHeader) {
			t.Errorf("%+v: the header has changed", c)
		}
	}
}

func TestMipsAreFilteredByMeaning(t *testing.T) {
	stripes := func(even, odd color.NRGBA) image.Image {
		return paint(4, 4, func(x, _ int) color.NRGBA { return []color.NRGBA{even, odd}[x%2] })
	}
	blackAndWhite := stripes(color.NRGBA{0, 0, 0, 255}, color.NRGBA{255, 255, 255, 255})
	// A surface that is flat, and one that faces right, average to 45 degrees. Blue is left empty.
	slopes := stripes(color.NRGBA{128, 128, 0, 255}, color.NRGBA{255, 128, 0, 255})
	for _, c := range []struct {
		name, format string
		picture      image.Image
		red          int
	}{
		{"a.dds", "BGRA8_SRGB", blackAndWhite, 188}, {"a_abd.dds", "BGRA8", blackAndWhite, 188}, {"a_prm.dds", "BGRA8", blackAndWhite, 128},
		{"a_nrm.dds", "BC5", slopes, 218}, {"a_flw.dds", "BC5", slopes, 191},
	} {
		tex := &Texture{format: pixels.Named(c.format), limit: 1 << 20}
		tex.meaning = meaningOfFile(tex.format, c.name)
		mips, err := tex.encodeMips(t.Context(), c.picture, 2, 1)
		if err != nil {
			t.Fatal(err)
		}
		tex.setMips(mips)
		if got := int(rasterOf(imageOf(t, tex, 1)).pix[red]); got < c.red-1 || got > c.red+1 {
			t.Errorf("%s in %s: the second mip's red is %d, want %d", c.name, c.format, got, c.red)
		}
	}
}

func TestOneFaceIsReplacedAlone(t *testing.T) {
	d, want := draft.New(openSample(t)), gradient(8, 8)
	old := readDraft(t, d, "bc7_array.dds")
	if err := Replace(t.Context(), partOf(t, d, old.Name, Options{}), 1, pngOf(t, want)); err != nil {
		t.Fatal(err)
	}
	tex := readDraft(t, d, "bc7_array.dds")
	got, _ := tex.Part(1)
	const layer = 64 + 16
	if distance(got, want) > 4 || !bytes.Equal(tex.body[:layer], old.body[:layer]) || !bytes.Equal(tex.body[2*layer:], old.body[2*layer:]) {
		t.Errorf("the layer is off by %d, or the others have changed", distance(got, want))
	}
}

func TestRefusals(t *testing.T) {
	files := openSample(t)
	sample, _ := pcctest.Sample("LE2")
	exports := pcctest.Open(t, sample.Bytes())
	file := func(name string) *Picture { return NewPicture(name, contentOf(t, member(t, files, name))) }
	square := pngOf(t, gradient(8, 8))
	squareFile := bytesOf(square)
	for _, c := range []struct {
		archive *decompress.Archive
		name    string
		picture *Picture
		reason  string
	}{
		{files, "bc6h.dds", square, "cannot encode BC6H, the format of bc6h.dds; give a DDS"},
		{files, "p8.dds", square, "cannot encode P8"},
		{files, "bc7_array.dds", square, "is one image, but bc7_array.dds has 3 layers"},
		{files, "bc1.dds", file("no_entry.dds"), "only stands in"},
		{files, "bc1.dds", NewPicture("a.jpg", []byte("\xFF\xD8\xFF")), "neither a PNG nor a DDS"},
		{files, "bc1.dds", NewPicture("cut.dds", contentOf(t, member(t, files, "bc7.dds"))[:1200]), "cut.dds: is cut short"},
		{files, "bc1.dds", NewPicture("cut.png", squareFile[:60]), "cut.png: "},
		{files, "bc1.dds", pngOf(t, gradient(16385, 1)), "no game takes a side over 16384"},
		{exports, "Sample.Wall", pngOf(t, gradient(12, 12)), "powers of two"},
		{exports, "Sample.Wall", pngOf(t, gradient(16, 8)), "aspect ratio"},
		{exports, "Sample.Wall", file("bc6h_cube.dds"), "has 6 faces"},
		{exports, "Sample.DeskLamp", square, "is not a texture"},
	} {
		d := draft.New(c.archive)
		err := Replace(t.Context(), partOf(t, d, c.name, Options{}), Whole, c.picture)
		if !strings.Contains(fmt.Sprint(err), c.reason) || !d.IsUnchanged() {
			t.Errorf("%s: got %v, want %q", c.name, err, c.reason)
		}
	}
}

func tagsOf(t *testing.T, d *draft.Draft, name string) (tags []string, e *props.Export) {
	e, err := props.Read(t.Context(), partOf(t, d, name, Options{}))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range e.Properties {
		tags = append(tags, fmt.Sprint(p.Name, "=", p.Value))
	}
	slices.Sort(tags)
	return tags, e
}

func TestExportGetsItsMipsAndTags(t *testing.T) {
	for _, game := range pcctest.Games {
		p, _ := pcctest.Sample(game)
		d, want := draft.New(pcctest.Open(t, p.Bytes())), gradient(64, 64)
		replace(t, d, "Sample.Wall", pngOf(t, want))
		tex := readDraft(t, d, "Sample.Wall")
		if tex.Shape != flat(64, 64, 7) || tex.MissingCache != "" || distance(imageOf(t, tex, 0), want) > 8 {
			t.Errorf("%s: %+v", game, tex)
		}
		wantTags := "Format=PF_DXT1 MipTailBaseIdx=6 NeverStream=true OriginalSizeX=64 OriginalSizeY=64 SizeX=64 SizeY=64"
		if p.IsOld() {
			wantTags = "Format=PF_DXT1 MipTailBaseIdx=6 NeverStream=true SizeX=64 SizeY=64"
		}
		tags, e := tagsOf(t, d, "Sample.Wall")
		if strings.Join(tags, " ") != wantTags {
			t.Errorf("%s: %s", game, tags)
		}
		var records [][]byte
		for _, mip := range mipsOf(tex) {
			records = append(records, pcctest.Mip(0, max(mip.Width, 4), max(mip.Height, 4), mip.Data, nil))
		}
		if binary := p.Texture("PF_DXT1", "", 0, 0, records...); !bytes.HasSuffix(binary, e.Data[e.End:]) {
			t.Errorf("%s: the binary data is not laid out as the game's", game)
		}

		d.Anyway = true
		replace(t, d, "Sample.Dot", pngOf(t, gradient(4, 4)))
		if tex := readDraft(t, d, "Sample.Dot"); tex.Shape != flat(4, 4, 1) {
			t.Errorf("%s: a texture with one mip now has %+v", game, tex.Shape)
		}
	}
}

func TestDDSIntoExport(t *testing.T) {
	const x, y = "XXXXXXXX", "YYYYYYYY"
	dds := func(format *pixels.Format, side, mips int, block string) *Picture {
		shape := flat(side, side, mips)
		return NewPicture("a.dds", slices.Concat(format.DDSHeader(shape), bytes.Repeat([]byte(block), int(bodySize(format, shape))/len(block))))
	}
	for name, c := range map[string]struct {
		format  string
		picture *Picture
		mips    int
		starts  string
	}{
		"as it is":             {"PF_BC7", dds(pixels.Named("BC7_SRGB"), 8, 4, x+y), 4, x + y},
		"a chain that ends":    {"PF_DXT1", dds(pixels.Named("BC1"), 16, 3, x), 3, x},
		"without mips":         {"PF_DXT1", dds(pixels.Named("BC1"), 16, 1, x), 5, x},
		"ATI2 has Y first":     {"PF_NormalMap_HQ", dds(pixels.Formats["PF_NormalMap_HQ"], 8, 4, y+x), 4, y + x},
		"BC5 has X first":      {"PF_NormalMap_HQ", dds(pixels.Named("BC5"), 8, 4, x+y), 4, y + x},
		"in another format":    {"PF_A8R8G8B8", dds(pixels.Named("RGBA8"), 8, 1, "RGBA"), 4, "BGRA"},
		"Mass Effect Modder's": {"PF_R8G8B8", dds(pixels.Named("RGBA8"), 8, 1, "RGBA"), 4, "BGRBGR"},
	} {
		p := pcctest.New("ME2")
		mip := func(side int) []byte {
			return pcctest.Mip(0, side, side, pattern(int(pixels.Formats[c.format].Size(side, side))), nil)
		}
		p.Object(0, "T", "Texture2D", p.Texture(c.format, "", 8, 8, mip(8), mip(4)))
		d := draft.New(pcctest.Open(t, p.Bytes()))
		replace(t, d, "T", c.picture)
		if tex := readDraft(t, d, "T"); tex.Format != c.format || tex.Mips != c.mips || !bytes.HasPrefix(tex.body, []byte(c.starts)) {
			t.Errorf("%s: %d mips of %s that start with %q", name, tex.Mips, tex.Format, tex.body[:16])
		}
	}
}

func TestOnePictureIsEncodedOnce(t *testing.T) {
	picture, encodings := pngOf(t, gradient(16, 16)), 0
	picture.Store = func(data []byte) (draft.Content, error) {
		encodings++
		return bytes.NewReader(data), nil
	}
	for range 2 {
		replace(t, draft.New(openSample(t)), "bc1.dds", picture)
	}
	if encodings != 1 {
		t.Errorf("two copies took %d encodings", encodings)
	}
}

// TestEveryRealExportTakesAPicture replaces each texture by a small one, which is quick.
func TestEveryRealExportTakesAPicture(t *testing.T) {
	for path := range pcctest.Expectations(t, ".mips.tsv.gz") {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := decompress.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			d := draft.New(archive)
			d.Anyway = true // small pictures, and no caches
			textures, _ := readAll(t, archive, Options{Need: Header})
			for _, old := range textures {
				shrink := max(min(old.Full.Width, old.Full.Height)/8, 1)
				want := gradient(old.Full.Width/shrink, old.Full.Height/shrink)
				replace(t, d, old.Name, pngOf(t, want))
				tex := readDraft(t, d, old.Name)
				if tex.Width != want.Rect.Dx() || tex.MissingCache != "" || tex.Format != old.Format || distance(imageOf(t, tex, 0), want) > 12 {
					t.Errorf("%s: %+v, off by %d", old.Name, tex.Shape, distance(imageOf(t, tex, 0), want))
				}
			}
		})
	}
}
