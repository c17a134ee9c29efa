package texture

import (
	"image"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

var fuzzFormats = []string{"PF_DXT1", "PF_DXT3", "PF_DXT5", "PF_NormalMap_HQ", "PF_BC5", "PF_BC7", "PF_A8R8G8B8", "PF_G8", "PF_V8U8"}

// fuzzPackage has every name that the seeds use, and a texture of each format.
func fuzzPackage(game string) (p *pcctest.Package, cache []byte) {
	p, cache = pcctest.New(game), pcctest.NewCache()
	for i, name := range fuzzFormats {
		codec := []int{pcctest.Zlib, pcctest.LZO, pcctest.Oodle}[i%3]
		mip := func(flags, side int) []byte {
			return pcctest.Mip(flags, side, side, pattern(int(pixels.Formats[name].Size(side, side))), &cache)
		}
		p.Object(0, "Cache", "Texture2D", p.Texture(name, "Cache", 16, 16, mip(pcctest.Unused, 16), mip(pcctest.External|codec, 8), mip(codec, 4), mip(0, 2)))
	}
	return p, cache
}

func FuzzTexture(f *testing.F) {
	var cache []byte
	var packages []*pcctest.Package
	for i, game := range pcctest.Games {
		var p *pcctest.Package
		p, cache = fuzzPackage(game)
		for _, e := range p.Exports {
			f.Add(uint8(i), e.Data)
		}
		p.Exports, packages = p.Exports[:1], append(packages, p)
	}
	o := beside(f, folderWith(f, map[string][]byte{"Cache.tfc": cache, "Cache.upk": cache}))
	f.Fuzz(func(t *testing.T, game uint8, data []byte) {
		p := packages[int(game)%len(packages)]
		p.Exports[0].Data = data
		textures, err := readAll(t, openWith(t, p.Bytes(), fuzzLimits), o)
		if err != nil {
			if pcctest.LimitOf(err) == "" {
				t.Fatal(err)
			}
			return
		}
		exercise(t, textures[0])
	})
}

// FuzzFile reads a member and its streaming package, and takes the member as a picture too.
func FuzzFile(f *testing.F) {
	archive, streamed := openSample(f), samples.Read(f, "pac-members/ntsp/sample.ntsp")
	for _, m := range Members(archive) {
		f.Add(contentOf(f, m), streamed)
	}
	f.Add(bytesOf(pngOf(f, gradient(8, 8))), []byte{})
	target, _ := archive.Find("streamed_bc1.dds")
	f.Fuzz(func(t *testing.T, member, streamed []byte) {
		d := draft.New(openWith(t, samples.Read(t, "pac-members/members.pac"), fuzzLimits))
		m := d.Original.Members()[target.Index-1]
		o := beside(t, folderWith(t, map[string][]byte{"sample.ntsp": streamed}))
		if err := Replace(t.Context(), partOf(t, d, m.Name, o), Whole, NewPicture("picture", member)); err == nil && !d.IsUnchanged() {
			if tex := readDraft(t, d, m.Name); tex.Shape != tex.Full {
				t.Fatalf("a texture of %+v has only %+v", tex.Full, tex.Shape)
			}
		}
		d.SetBytes(m, member)
		tex, err := Open(t.Context(), partOf(t, d, m.Name, o), o.Need)
		if err != nil {
			t.Fatal(err)
		}
		exercise(t, tex)
	})
}

var fuzzLimits = decompress.Limits{Tables: 1 << 20}

// exercise wants a texture to have pixels or say why not, and each of its images to decode.
func exercise(t *testing.T, tex *Texture) {
	if !pcctest.IsFault(tex.Err) || !tex.HasPixels() && tex.Err == nil && tex.Warning == nil && tex.MissingCache == "" {
		t.Fatalf("%d mips, and %v", tex.Mips, tex.Err)
	}
	tex.Identity()
	for mip := range tex.Mips {
		want := MipOf(tex.Shape, mip)
		img, err := tex.Image(mip, tex.Layers-1, want.Depth-1)
		if !pcctest.IsFault(err) || err == nil && img.Bounds() != image.Rect(0, 0, want.Width, want.Height) {
			t.Fatalf("mip %d of %+v: %v", mip, tex.Shape, err)
		}
	}
}
