package texture

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

var join = pcctest.Join

func pattern(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(i*7 + size)
	}
	return data
}

func folderWith(t testing.TB, files map[string][]byte) string {
	dir := t.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// beside returns the options for a file that lies in folder.
func beside(t testing.TB, folder string, games ...string) Options {
	finder := game.NewFinder(t.Context(), games, decompress.Options{})
	t.Cleanup(finder.Close)
	return Options{Game: finder.Around(filepath.Join(folder, "file"))}
}

func openWith(t testing.TB, file []byte, limits decompress.Limits) *decompress.Archive {
	t.Helper()
	archive, err := decompress.Options{Salvage: true, Limits: limits}.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func readAll(t testing.TB, a *decompress.Archive, o Options) (textures []*Texture, err error) {
	err = Each(t.Context(), a, Members(a), o, func(tex *Texture) error {
		textures = append(textures, tex)
		return nil
	})
	return textures, err
}

func readOne(t *testing.T, p *pcctest.Package, o Options) *Texture {
	t.Helper()
	textures, err := readAll(t, pcctest.Open(t, p.Bytes()), o)
	if err != nil {
		t.Fatal(err)
	}
	return textures[0]
}

func openSample(t testing.TB) *decompress.Archive {
	return pcctest.Open(t, samples.Read(t, "pac-members/members.pac"))
}

func member(t testing.TB, a *decompress.Archive, name string) *decompress.Member {
	t.Helper()
	m, err := a.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func contentOf(t testing.TB, m *decompress.Member) []byte {
	t.Helper()
	content, err := m.Open()
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(content)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

var table = &doc.Table{Kinds: []*doc.Kind{Kind}}

func partOf(t testing.TB, d *draft.Draft, name string, o Options) doc.Part {
	return table.NewFile(d, doc.Options{Game: o.Game}).Part(member(t, d.Original, name))
}

// loose returns a file that is a texture by itself.
func loose(t testing.TB, name string, data []byte, o Options) doc.Part {
	a, err := decompress.Options{Name: name, IsLoose: table.IsLoose}.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return table.NewFile(draft.New(a), doc.Options{Game: o.Game}).Part(nil)
}

// readDraft wants the texture to be sound without a cache.
func readDraft(t testing.TB, d *draft.Draft, name string) *Texture {
	t.Helper()
	tex, err := Open(t.Context(), partOf(t, d, name, Options{}), AllMips)
	if err != nil || tex.Err != nil {
		t.Fatal(err, tex)
	}
	return tex
}

func imageOf(t testing.TB, tex *Texture, mip int) image.Image {
	t.Helper()
	img, err := tex.Image(mip, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func paint(width, height int, at func(x, y int) color.NRGBA) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	return img
}

// gradient is grey, so that every format can hold it.
func gradient(width, height int) *image.NRGBA {
	return paint(width, height, func(x, y int) color.NRGBA {
		level := uint8(100 + 40*x/width + 20*y/height)
		return color.NRGBA{level, level, level, 255}
	})
}

func pngOf(t testing.TB, img image.Image) *Picture {
	var file bytes.Buffer
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return NewPicture("picture.png", file.Bytes())
}

func ddsOf(tex *Texture) *Picture {
	var file bytes.Buffer
	_ = tex.WriteDDS(&file)
	return NewPicture("picture.dds", file.Bytes())
}

func bytesOf(p *Picture) []byte {
	data, _ := p.Load()
	return data
}

func mipsOf(tex *Texture) (mips []pixels.Mip) {
	for i := range tex.Mips {
		mips = append(mips, tex.mip(i, 0, 0))
	}
	return mips
}

func sizes(tex *Texture) string {
	var list []string
	for _, mip := range mipsOf(tex) {
		list = append(list, fmt.Sprintf("%dx%d", mip.Width, mip.Height))
	}
	return strings.Join(list, " ")
}
