package texture

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func TestEveryStorageInEveryGame(t *testing.T) {
	want := pattern(32 * 32)
	for _, game := range pcctest.Games {
		for _, codec := range []int{0, pcctest.Zlib, pcctest.LZO, pcctest.Oodle} {
			for _, flags := range []int{codec, codec | pcctest.External} {
				p, cache := pcctest.New(game), pcctest.NewCache()
				p.Object(p.Import(0, "Walls", "Package"), "T", "Texture2D", p.Texture("PF_G8", "Cache", 32, 32, pcctest.Mip(flags, 32, 32, want, &cache)))
				name := "CACHE.TFC"
				if game == "ME1" {
					name = "walls.UPK"
				}
				tex := readOne(t, p, beside(t, folderWith(t, map[string][]byte{name: cache})))
				if tex.Mips != 1 || !bytes.Equal(tex.body, want) || tex.Err != nil || tex.StaleCache {
					t.Errorf("%s, flags 0x%X: %+v", game, flags, tex)
				}
			}
		}
	}
}

func TestChains(t *testing.T) {
	mip := func(width, height, size int) []byte { return pcctest.Mip(0, width, height, pattern(size), nil) }
	unused := func(side int) []byte { return pcctest.Mip(pcctest.Unused, side, side, nil, nil) }
	chunk := func(stored ...any) []byte {
		return join(pcctest.Zlib, 32, len(join(stored...)), 0, join(stored...), 8, 8)
	}
	const magic = uint32(0x9E2A83C1)
	badSum := pcctest.Pack(pcctest.Zlib, pattern(32))
	badSum[len(badSum)-1]++
	for name, c := range map[string]struct {
		format        string
		side          int
		mips          [][]byte
		want, message string
	}{
		"sides stop at 4":    {"PF_DXT1", 8, [][]byte{mip(8, 4, 16), mip(4, 4, 8), mip(4, 4, 8), mip(4, 4, 8), mip(4, 4, 8)}, "8x4 4x2 2x1 1x1", ""},
		"less than a block":  {"PF_DXT1", 2, [][]byte{mip(4, 4, 8), mip(4, 4, 8)}, "2x2 1x1", ""},
		"odd sides":          {"PF_G8", 5, [][]byte{mip(5, 3, 15), mip(2, 1, 2), mip(1, 1, 1)}, "5x3 2x1 1x1", ""},
		"stripped":           {"PF_DXT1", 8, [][]byte{unused(8), unused(4), mip(4, 4, 8)}, "2x2", ""},
		"gap":                {"PF_DXT1", 8, [][]byte{mip(8, 8, 32), unused(4), mip(4, 4, 8)}, "8x8", ""},
		"short tail":         {"PF_BC5", 4, [][]byte{mip(4, 4, 16), mip(2, 2, 4), mip(1, 1, 1)}, "4x4", "from 2x2 down are too short"},
		"not half":           {"PF_G8", 8, [][]byte{mip(8, 8, 64), mip(8, 8, 64)}, "8x8", "not half"},
		"no mips":            {"PF_DXT1", 8, nil, "", "has no pixels"},
		"all stripped":       {"PF_DXT1", 8, [][]byte{unused(8)}, "", "has no pixels"},
		"unknown format":     {"PF_FloatRGBA", 1, [][]byte{mip(1, 1, 8)}, "", "PF_FloatRGBA is not supported"},
		"wrong size":         {"PF_DXT1", 8, [][]byte{mip(8, 8, 8), mip(4, 4, 8)}, "4x4", "mips.0: has 8 bytes, but 8x8 pixels of PF_DXT1 take 32"},
		"no width":           {"PF_G8", 0, [][]byte{mip(0, 4, 0)}, "", "no image is 0x4"},
		"overflowing sides":  {"PF_A8R8G8B8", 0, [][]byte{mip(-1<<31, -1<<31, 0)}, "", "no image is"},
		"stored size":        {"PF_G8", 2, [][]byte{join(0, 4, 1, 0, byte(1), 2, 2)}, "", "stores 1 bytes for 4"},
		"two codecs":         {"PF_G8", 1, [][]byte{join(0x12, 1, 0, 0, 1, 1)}, "", "several codecs"},
		"LZMA":               {"PF_G8", 1, [][]byte{join(0x100, 1, 0, 0, 1, 1)}, "", "LZMA"},
		"no cache name":      {"PF_G8", 1, [][]byte{join(1, 1, 1, 0, 1, 1)}, "", "no TextureFileCacheName"},
		"no chunk":           {"PF_DXT1", 8, [][]byte{chunk(1, 2, 3, 4), mip(4, 4, 8)}, "4x4", "mips.0.chunk.magic"},
		"chunk is cut":       {"PF_DXT1", 8, [][]byte{chunk(magic, 32, 9, 32, 9, 32, 0)}, "", "its blocks take at least"},
		"bytes from nothing": {"PF_DXT1", 8, [][]byte{chunk(magic, 32, 0, 32, 0, 32)}, "", "cannot give"},
		"bad checksum":       {"PF_DXT1", 8, [][]byte{chunk(badSum)}, "", "mips.0.chunk.blocks.0: zlib"},
	} {
		p := pcctest.New("LE2")
		p.Object(0, "T", "Texture2D", p.Texture(c.format, "", c.side, c.side, c.mips...))
		tex := readOne(t, p, Options{})
		problem := cmp.Or(tex.Err, tex.Warning)
		if sizes(tex) != c.want || (problem == nil) != (c.message == "") || !strings.Contains(fmt.Sprint(problem), c.message) {
			t.Errorf("%s: got %q and %v, want %q and %q", name, sizes(tex), problem, c.want, c.message)
		}
	}
}

func TestUncookedGame3HasSourceArt(t *testing.T) {
	p := pcctest.New("LE3")
	p.Object(0, "T", "Texture2D", p.List(p.Byte("Format", "EPixelFormat", p.Name("PF_G8"))), [16]byte{}, 1, pcctest.Mip(0, 1, 1, []byte{9}, nil), [24]byte{})
	if tex := readOne(t, p, Options{}); sizes(tex) != "1x1" || tex.Err != nil {
		t.Errorf("%+v", tex)
	}
}

func TestFindingCaches(t *testing.T) {
	good := join(pcctest.NewCache(), pattern(4))
	other := join(9, 9, 9, 9, []byte("XXXX"))
	for name, c := range map[string]struct {
		cache          string
		files          map[string][]byte
		want           []byte
		missing, stale bool
	}{
		"deep in a tree":       {"C", map[string][]byte{"tree/a/b/c.tfc": good}, pattern(4), false, false},
		"the guid decides":     {"C", map[string][]byte{"tree/C.tfc": other, "beside/C.tfc": good}, pattern(4), false, false},
		"only another guid":    {"C", map[string][]byte{"beside/C.tfc": other}, []byte("XXXX"), false, true},
		"below the package":    {"C", map[string][]byte{"beside/sub/C.tfc": good}, pattern(1), true, false},
		"a folder of its name": {"C", map[string][]byte{"beside/C.tfc/x": good}, pattern(1), true, false},
		"a path upwards":       {"../C", map[string][]byte{"C.tfc": good, "beside/C.tfc": good}, pattern(1), true, false},
		"a path downwards":     {"sub/C", map[string][]byte{"beside/sub/C.tfc": good, "tree/sub/C.tfc": good}, pattern(1), true, false},
	} {
		p, dir := pcctest.New("ME3"), folderWith(t, c.files)
		p.Object(0, "T", "Texture2D", p.Texture("PF_G8", c.cache, 2, 2, join(pcctest.External, 4, 4, 16, 2, 2), pcctest.Mip(0, 1, 1, pattern(1), nil)))
		tex := readOne(t, p, beside(t, filepath.Join(dir, "beside"), filepath.Join(dir, "tree")))
		if !bytes.Equal(tex.mip(0, 0, 0).Data, c.want) || (tex.MissingCache == c.cache+".tfc") != c.missing || tex.StaleCache != c.stale || tex.Err != nil {
			t.Errorf("%s: %+v", name, tex)
		}
	}
}

func TestLimits(t *testing.T) {
	p, cache := pcctest.New("ME3"), pcctest.NewCache()
	p.Object(0, "T", "Texture2D", p.Texture("PF_G8", "C", 64, 64, pcctest.Mip(pcctest.External|pcctest.Zlib, 64, 64, pattern(4096), &cache)))
	for range 9 {
		p.Add(p.Exports[0])
	}
	o := beside(t, folderWith(t, map[string][]byte{"C.tfc": cache}))
	for want, limits := range map[string]decompress.Limits{"": {}, "shared": {Shared: 20_000}, "block": {Block: 199}, "tables": {Tables: 4000}, "count": {Count: 20}} {
		textures, err := readAll(t, openWith(t, p.Bytes(), limits), o)
		if err = cmp.Or(err, textures[0].Err); pcctest.LimitOf(err) != want || want == "" && err != nil {
			t.Errorf("%+v: got %v, want the limit %q", limits, err, want)
		}
	}
	textures, _ := readAll(t, openWith(t, p.Bytes(), decompress.Limits{Tables: 4*4096 - 1}), o)
	if _, err := textures[0].Image(0, 0, 0); pcctest.LimitOf(err) != "tables" {
		t.Errorf("a PNG over the limit gives %v", err)
	}
}

func TestExpansionIsRefusedBeforeDecoding(t *testing.T) {
	const blocks, blockSize, packed = 256, 1 << 18, 6
	chunk := join(uint32(0x9E2A83C1), blockSize, blocks*packed, blocks*blockSize, bytes.Repeat(join(packed, blockSize), blocks), make([]byte, blocks*packed))
	p := pcctest.New("LE3")
	p.Object(0, "T", "Texture2D", p.Texture("PF_G8", "", 8192, 8192, join(pcctest.Oodle, blocks*blockSize, len(chunk), 0, chunk, 8192, 8192)))
	if _, err := readAll(t, pcctest.Open(t, p.Bytes()), Options{}); pcctest.LimitOf(err) != "expansion" {
		t.Errorf("got %v", err)
	}
}

func TestExportsOfCorpus(t *testing.T) {
	for path, table := range pcctest.Expectations(t, ".mips.tsv.gz") {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := decompress.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer archive.Close()
			textures, err := readAll(t, archive, beside(t, filepath.Dir(path)))
			if err != nil {
				t.Fatal(err)
			}
			// Sides are compared as block formats store them.
			var got, want []string
			for _, tex := range textures {
				if err := cmp.Or(tex.Err, tex.Warning); err != nil {
					t.Error(err)
				}
				if tex.MissingCache != "" {
					got = append(got, fmt.Sprint(tex.Index, " lacks ", tex.MissingCache))
				}
				for _, mip := range mipsOf(tex) {
					got = append(got, fmt.Sprintf("%d %s %dx%d %d %x", tex.Index, tex.Format, max(mip.Width, 4), max(mip.Height, 4), len(mip.Data), sha256.Sum256(mip.Data)))
				}
			}
			for _, row := range samples.Table(t, table) {
				var width, height int
				fmt.Sscan(row["width"]+" "+row["height"], &width, &height)
				switch {
				case row["sha256"] != "":
					want = append(want, fmt.Sprintf("%s %s %dx%d %s %s", row["index"], row["format"], max(width, 4), max(height, 4), row["size"], row["sha256"]))
				case row["flags"] != "0x21":
					name := row["cache"] + ".tfc"
					if member, _ := archive.Find(row["index"]); archive.Game == decompress.GameME1 {
						name = strings.Split(member.Object, ".")[0] + ".upk"
					}
					if lacks := row["index"] + " lacks " + name; !slices.Contains(want, lacks) {
						want = append(want, lacks)
					}
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

func TestCheckCaches(t *testing.T) {
	p, cache := pcctest.New("ME3"), pcctest.NewCache()
	for _, format := range []string{"PF_G8", "PF_Unknown"} {
		p.Object(0, format, "Texture2D", p.Texture(format, "C", 8, 8, pcctest.Mip(pcctest.External|pcctest.Zlib, 8, 8, pattern(64), &cache)))
	}
	archive := pcctest.Open(t, p.Bytes())
	for name, c := range map[string]struct {
		files    map[string][]byte
		found    int
		affected int
	}{
		"sound":          {map[string][]byte{"C.tfc": cache}, 1, 0},
		"missing":        {map[string][]byte{"D.tfc": cache[:20]}, 0, 0},
		"cut short":      {map[string][]byte{"C.tfc": cache[:20]}, 1, 2},
		"a bad checksum": {map[string][]byte{"C.tfc": poke(cache, len(cache)-4, 0)}, 1, 1},
	} {
		report, paths := CheckCaches(t.Context(), archive, beside(t, folderWith(t, c.files)).Game)
		if len(paths) != c.found || len(report) != min(c.affected, 1) {
			t.Errorf("%s: %v in %v", name, report, paths)
		} else if c.affected > 0 && (len(report[0].Members) != c.affected || !strings.Contains(fmt.Sprint(report.Err()), "C.tfc")) {
			t.Errorf("%s: %+v", name, report)
		}
	}
}

func TestExponentIsNoTransparency(t *testing.T) {
	p := pcctest.New("LE1")
	tags := p.List(p.Byte("Format", "EPixelFormat", p.Name("PF_A8R8G8B8")), p.Byte("CompressionSettings", "TextureCompressionSettings", p.Name("TC_HighDynamicRange")))
	// Blue, green, red and the exponent: a quarter of full red, white at twice its strength, and black.
	p.Object(0, "T", "Texture2D", tags, [16]byte{}, 1, pcctest.Mip(0, 3, 1, []byte{0, 0, 255, 126, 255, 255, 255, 129, 0, 0, 0, 0}, nil), [24]byte{})
	img := imageOf(t, readOne(t, p, Options{}), 0)
	want := []byte{137, 0, 0, 255, 255, 255, 255, 255, 0, 0, 0, 255}
	if got := rasterOf(img).pix; !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	d := draft.New(pcctest.Open(t, p.Bytes()))
	greys := paint(3, 1, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(120 * x), uint8(120 * x), uint8(120 * x), 255} })
	d.Anyway = true // the bright pixel is lost
	replace(t, d, "T", pngOf(t, greys))
	if tex := readDraft(t, d, "T"); distance(imageOf(t, tex, 0), greys) > 1 || tex.body[7] != 126 {
		t.Errorf("a picture is stored as %v", tex.body)
	}
}

func TestHeaderOpensNoCache(t *testing.T) {
	p, _ := pcctest.Sample("ME3")
	tex := readOne(t, p, Options{Need: Header})
	if tex.Full != flat(8, 8, 4) || tex.Format != "PF_DXT1" || tex.HasPixels() || tex.MissingCache != "" {
		t.Errorf("%+v", tex)
	}
}
