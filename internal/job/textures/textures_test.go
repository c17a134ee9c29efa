package textures

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/runner"
)

func put(t *testing.T, name string, data []byte) {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// flatPNG has one level in every channel.
func flatPNG(side int, level byte) []byte {
	img := image.NewGray(image.Rect(0, 0, side, side))
	copy(img.Pix, bytes.Repeat([]byte{level}, side*side))
	var file bytes.Buffer
	_ = png.Encode(&file, img)
	return file.Bytes()
}

// enterGame makes a folder "game" in a new working folder. In it a.pcc and sub/b.pcc share
// the textures Wall and Dot, and c.pcc has another Dot.
func enterGame(t *testing.T) {
	archive, streamed := samples.Read(t, "pac-members/members.pac"), samples.Read(t, "pac-members/ntsp/sample.ntsp")
	t.Chdir(t.TempDir())
	p, cache := pcctest.Sample("LE3")
	other := pcctest.New("LE3")
	other.Object(other.Object(0, "Sample", "Package", other.List()), "Dot", "Texture2D",
		other.Texture("PF_A8R8G8B8", "", 1, 1, pcctest.Mip(0, 1, 1, []byte{9, 9, 9, 9}, nil)))
	for name, data := range map[string][]byte{
		"a.pcc": p.Bytes(), "sub/b.pcc": p.Bytes(), "c.pcc": other.Bytes(), "Textures_Sample.tfc": cache,
		"sonic/members.pac": archive, "sample.ntsp": streamed,
	} {
		put(t, filepath.Join("game", name), data)
	}
}

func search(t *testing.T, path string) (inputs.Found, *game.Finder) {
	finder := game.NewFinder(t.Context(), []string{"game"}, decompress.Options{})
	t.Cleanup(finder.Close)
	return inputs.Search{Inside: true}.Find(t.Context(), []string{path}), finder
}

func export(t *testing.T, path string, asPNG bool) Totals {
	found, finder := search(t, path)
	e := NewExport(found.Inputs, found.Many, ExportOptions{Output: "pictures", PNG: asPNG, Finder: finder, Written: func(*runner.Task, File) {}})
	defer e.Close()
	r := runner.Runner{Options: decompress.Options{Workers: 4}}
	if r.Each(t.Context(), found.Inputs, e.Write) != len(found.Inputs) {
		t.Fatal("an input has failed")
	}
	return e.Totals
}

// importInto returns a line for each change, warning and error.
func importInto(t *testing.T, path string, sources Sources) string {
	found, finder := search(t, path)
	var lines []string
	sources.Archives, sources.Many, sources.Finder = found.Inputs, found.Many, finder
	sources.Warn = func(err error) { lines = append(lines, "warning: "+err.Error()) }
	im, err := NewImport(t.Context(), sources)
	if err != nil {
		return err.Error()
	}
	for _, in := range found.Inputs {
		a, err := in.Open(t.Context(), decompress.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		f := kinds.Open(a, doc.Options{Game: finder.Around(in.Path)})
		if _, err := im.Paint(t.Context(), f, in); err != nil {
			lines = append(lines, err.Error())
			continue
		}
		steps, _ := im.stepsIn(t.Context(), f, in)
		for _, s := range steps {
			if f.Replacement(s.member) != nil {
				lines = append(lines, fmt.Sprint(in.Relative, " ", s.member.Name, " from ", s.picture.Name))
			}
		}
	}
	if err := im.Unused(); err != nil {
		lines = append(lines, err.Error())
	}
	return filepath.ToSlash(strings.Join(lines, "\n"))
}

func TestSharedTexturesAreWrittenOnce(t *testing.T) {
	enterGame(t)
	totals := export(t, "game", false)
	got, _ := fs.Glob(os.DirFS("pictures"), "*/Sample/*")
	want := []string{"a.pcc/Sample/Dot.dds", "a.pcc/Sample/Wall.dds", "c.pcc/Sample/Dot.dds"}
	if _, err := os.Stat("pictures/sub"); !slices.Equal(got, want) || err == nil || totals != (Totals{Selected: 30, Archives: 4, Files: 28, Copies: 2}) {
		t.Errorf("%v, %+v", got, totals)
	}
}

func TestImport(t *testing.T) {
	const wall, dot = "Sample/Wall.Texture2D from ", "Sample/Dot.Texture2D from "
	light, dark := flatPNG(8, 200), flatPNG(8, 50)
	for name, c := range map[string]struct {
		exported, imported string
		files              map[string][]byte
		named              []string
		want               string
	}{
		"nothing changed": {"game", "game", nil, nil, ""},
		"every copy": {"game", "game", map[string][]byte{"a.pcc/Sample/Dot.png": light}, nil,
			"a.pcc " + dot + "pictures/a.pcc/Sample/Dot.png\nsub/b.pcc " + dot + "pictures/a.pcc/Sample/Dot.png"},
		"a copy has its own": {"game", "game", map[string][]byte{"a.pcc/Sample/Wall.png": light, "sub/B.PCC/sample/wall.PNG": dark}, nil,
			"a.pcc " + wall + "pictures/a.pcc/Sample/Wall.png\nsub/b.pcc " + wall + "pictures/sub/B.PCC/sample/wall.PNG"},
		"one layer": {"game", "game", map[string][]byte{"sonic/members.pac/bc7_array@layer2.png": light}, nil,
			"sonic/members.pac bc7_array.dds from pictures/sonic/members.pac/bc7_array@layer2.png"},
		"one archive": {"game/sonic/members.pac", "game/sonic/members.pac", map[string][]byte{"streamed_bc1.png": light}, nil,
			"members.pac streamed_bc1.dds from pictures/streamed_bc1.png"},
		"one archive's pictures for all": {"game/a.pcc", "game", map[string][]byte{"Sample/Wall.png": light}, nil,
			"warning: pictures/Sample/Dot.dds: is unchanged, so it does not replace another texture of its name in game/c.pcc\n" +
				"warning: pictures/Sample/Dot.png: is unchanged, so it does not replace another texture of its name in game/c.pcc\n" +
				"a.pcc " + wall + "pictures/Sample/Wall.png\nsub/b.pcc " + wall + "pictures/Sample/Wall.png"},
		"both kinds changed": {"game/c.pcc", "game/c.pcc", map[string][]byte{"Sample/Dot.png": light, "Sample/Dot.dds": dark}, nil,
			"game/c.pcc: both pictures/Sample/Dot.dds and pictures/Sample/Dot.png differ from Sample/Dot.Texture2D; remove the one that is not meant"},
		"strays": {"game/c.pcc", "game/c.pcc", map[string][]byte{"Dot.png": light, "Sample/Dot@face1.png": light, "Sample/Dot.jpg": nil}, nil,
			"warning: pictures: 1 file passed over as neither PNG nor DDS: pictures/Sample/Dot.jpg\n" +
				"no texture has the name of 2 pictures: pictures/Dot.png, pictures/Sample/Dot@face1.png"},
		"a bad picture stops one file": {"game", "game", map[string][]byte{"c.pcc/Sample/Dot.png": nil, "sonic/members.pac/bc1.png": light}, nil,
			"game/c.pcc: pictures/c.pcc/Sample/Dot.png: is neither a PNG nor a DDS; save it as one of those\n" +
				"sonic/members.pac bc1.dds from pictures/sonic/members.pac/bc1.png"},
		"named": {"", "game", map[string][]byte{"a=b.png": light}, []string{"sample.dot=pictures/a=b.png", "bc1=pictures/a=b.png"},
			"a.pcc " + dot + "pictures/a=b.png\nc.pcc " + dot + "pictures/a=b.png\nsonic/members.pac bc1.dds from pictures/a=b.png\nsub/b.pcc " + dot + "pictures/a=b.png"},
		"named in vain": {"", "game", map[string][]byte{"a.png": light}, []string{"Sample.DeskLamp=pictures/a.png"},
			`pictures/a.png: no texture is named "Sample.DeskLamp"`},
		"named twice": {"", "game/c.pcc", map[string][]byte{"a.png": light, "b.png": dark}, []string{"2=pictures/a.png", "Sample.Dot=pictures/b.png"},
			"game/c.pcc: Sample/Dot.Texture2D is given both pictures/a.png and pictures/b.png"},
		"an index in a folder": {"", "game", nil, []string{"2=a.png"}, "2=a.png: an index means another export in each package; give the object path"},
	} {
		t.Run(name, func(t *testing.T) {
			enterGame(t)
			sources := Sources{Named: c.named}
			if c.exported != "" {
				export(t, c.exported, false)
				export(t, c.exported, true)
				sources.Folders = []string{"pictures"}
			}
			for name, data := range c.files {
				put(t, filepath.Join("pictures", name), data)
			}
			if got := importInto(t, c.imported, sources); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestSpillKeepsLittleInMemory(t *testing.T) {
	s := spill{inMemory: spillMemory - 3}
	for i, text := range []string{"abc", "de", "fgh"} {
		content, err := s.store([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		got := make([]byte, content.Size())
		_, _ = content.ReadAt(got, 0)
		if _, isInMemory := content.(*bytes.Reader); string(got) != text || isInMemory != (i == 0) {
			t.Errorf("%q is kept as %q, in a %T", text, got, content)
		}
	}
}

func TestFileStems(t *testing.T) {
	p := pcctest.New("ME3")
	for _, e := range [][2]string{{"a", "Texture2D"}, {"A", "LightMapTexture2D"}, {"../b", "Texture2D"}, {"NUL", "Texture2D"}} {
		p.Object(0, e[0], e[1], p.List())
	}
	members := texture.Members(pcctest.Open(t, p.Bytes()))
	stems := fileStems(members)
	for i, want := range []string{"a", "A~2", "..%2Fb", "%4EUL"} {
		if got := stems[members[i]]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
