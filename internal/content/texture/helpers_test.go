package texture

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/pcctest"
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
