package pcc_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
	"example.com/kdump/internal/write/pcc"
)

// A holder makes the binary data of a class, which starts at the given offset of the package.
type holder func(p *pcctest.Package, at int) []byte

func shaderCache(p *pcctest.Package, at int) []byte {
	data := pcctest.Join(byte(0), 1, p.Name("Shader"), 7)
	if p.Game != "ME2" {
		data = pcctest.Join(data, 0)
	}
	data = pcctest.Join(data, 1, p.Name("Shader"), [16]byte{})
	data = pcctest.Join(data, at+len(data)+4+5, []byte("first"))
	if p.Game != "ME1" {
		data = pcctest.Join(data, 0)
	}
	data = pcctest.Join(data, 1, [16]byte{}, 1, [32]byte{}, 0)
	if !p.IsOld() {
		data = pcctest.Join(data, 1, [29]byte{}, [8]byte{})
	}
	return pcctest.Join(data, at+len(data)+4+3, []byte("map"))
}

func record(before int) holder {
	return func(_ *pcctest.Package, at int) []byte {
		return pcctest.Join(make([]byte, before), 0, 5, 5, at+before+16, []byte("sound"))
	}
}

func wwiseStream(p *pcctest.Package, at int) []byte {
	return record(map[string]int{"ME2": 32, "LE2": 8}[p.Game])(p, at)
}

func externalRecord(*pcctest.Package, int) []byte { return pcctest.Join(1, 5, 5, 1234) }

// build returns a package whose second export holds offsets, which are off by stale.
func build(game, class string, hold holder, padding, ownPadding, stale int) []byte {
	file := func(at int) *pcctest.Package {
		p := pcctest.New(game)
		p.Object(0, "Before", "Object", p.List(), make([]byte, padding))
		tags := p.List(p.Array("Padding", ownPadding, make([]byte, ownPadding)))
		p.Object(0, "Holder", class, tags, hold(p, at))
		return p
	}
	first := file(0)
	return file(len(first.Bytes()) - len(hold(first, 0)) + stale).Bytes()
}

// The expected package is built anew by the test's own code, with each offset worked out for its place.
func TestOffsetsFollowTheirExport(t *testing.T) {
	for name, c := range map[string]struct {
		class string
		hold  holder
		stale int
	}{
		"shader cache":        {"ShaderCache", shaderCache, 0},
		"stale sound":         {"WwiseStream", wwiseStream, 99},
		"sound in a file":     {"WwiseStream", externalRecord, 0},
		"record in a mesh":    {"StaticMesh", record(21), 0},
		"no record in a list": {"Level", func(*pcctest.Package, int) []byte { return pcctest.Join(0, 0, 0, 300) }, 0},
	} {
		for _, game := range pcctest.Games {
			if c.class == "WwiseStream" && (game == "ME1" || game == "LE1") {
				continue // their sound is not Wwise's
			}
			for _, grown := range [][2]int{{11, 0}, {0, 6}, {11, 6}} {
				want := build(game, c.class, c.hold, grown[0], grown[1], 0)
				original := pcctest.Open(t, build(game, c.class, c.hold, 0, 0, c.stale))
				d := draft.New(original)
				// An editor moves the binary data, and leaves its offsets as they were.
				edited := pcctest.Open(t, build(game, c.class, c.hold, grown[0], grown[1], c.stale-grown[0]-grown[1]))
				for i, m := range original.Members() {
					d.SetBytes(m, memberBytes(t, edited.Members()[i]))
				}
				saved, _ := save(t, d)
				if got, _ := layerBytes(t, saved); !bytes.Equal(got, want) {
					t.Errorf("%s, %s, grown by %v:\n got %x\nwant %x", name, game, grown, got[len(got)-60:], want[len(want)-60:])
				}
			}
		}
	}
}

// A large texture is not read whole, unless its properties are too long to be found otherwise.
func TestMipsOfALargeTextureFollowIt(t *testing.T) {
	const size = 1 << 18
	mip := func(_ *pcctest.Package, at int) []byte {
		return pcctest.Join(1, 0, size, size, at+20, make([]byte, size), 256, 256, [28]byte{})
	}
	for _, ownPadding := range []int{0, 5000} {
		original := pcctest.Open(t, build("LE3", "Texture2D", mip, 0, ownPadding, 99))
		want := build("LE3", "Texture2D", mip, 11, ownPadding, 0)
		d := draft.New(original)
		d.SetBytes(original.Members()[0], memberBytes(t, pcctest.Open(t, want).Members()[0]))
		saved, _ := save(t, d)
		if got, _ := layerBytes(t, saved); !bytes.Equal(got, want) {
			t.Errorf("after %d bytes of properties, the mip's offset is not set", ownPadding)
		}
	}
}

func TestRefusals(t *testing.T) {
	me1, _ := pcctest.Sample("ME1")
	me2, _ := pcctest.Sample("ME2")
	for _, c := range []struct {
		name, output string
		file         []byte
		want         string
	}{
		{"a.pcc", "b.pcc", build("LE3", "ShaderCache", shaderCache, 0, 0, 5000), "shader cache"},
		{"A.UPK", "b.sfm", me1.Bytes(), "mips of Sample.Wall"},
		{"a.sfm", "b.upk", me1.Bytes(), "mips of Sample.Wall"},
		{"renamed", "b.bak", me1.Bytes(), "mips of Sample.Wall"},
		{"a.sfm", "b.sfm", me1.Bytes(), ""},
		{"a.upk", "b.upk", me2.Bytes(), ""},
	} {
		a, err := decompress.Options{Name: c.name}.NewReader(bytes.NewReader(c.file), int64(len(c.file)))
		if err != nil {
			t.Fatal(err)
		}
		_, err = pcc.Plan(t.Context(), draft.New(a), c.output)
		if c.want == "" && err != nil || c.want != "" && !(errors.Is(err, decompress.ErrUnsupported) && strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s to %s: got %v, want %q", c.name, c.output, err, c.want)
		}
	}
}

func TestNamesAndImportsAreAppended(t *testing.T) {
	for _, game := range pcctest.Games {
		p, _ := pcctest.Sample(game)
		a := pcctest.Open(t, append(p.Bytes(), "ThisIsMEMEndOfFileMarker"...))
		d := draft.New(a)
		outer := d.AddImport(draft.Import{ClassPackage: d.Name("core"), Class: d.Name("Package"), Object: d.Name("Café")})
		inner := d.AddImport(draft.Import{ClassPackage: d.Name("Core"), Class: d.Name("Class"), Outer: outer, Object: d.Name("世界_3")})
		saved, _ := save(t, d)
		if path, _ := saved.Package.Path(inner); path != "Café.世界_3" || saved.Package.NumNames() != a.Package.NumNames()+2 {
			t.Errorf("%s: the import is %q, among %d names", game, path, saved.Package.NumNames())
		}
		if stored, _ := layerBytes(t, saved); !bytes.HasSuffix(stored, []byte("ThisIsMEMEndOfFileMarker")) {
			t.Errorf("%s: the trailer is lost", game)
		}
	}
}

func TestOnlyChangedBlocksAreEncoded(t *testing.T) {
	for _, name := range []string{"LE1/BIOA_NOR10_01escape_DSG.pcc", "ME3/BioD_CitCas_530GoodbyeFem_LOC_INT.pcc"} {
		a, err := decompress.Open(samples.Corpus(t, "real/pcc/"+name))
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		d, last := draft.New(a), a.Members()[a.NumMembers-1]
		data := memberBytes(t, last)
		data[0]++
		d.SetBytes(last, data)
		saved, _ := save(t, d)
		before, after := storedBlocks(t, a), storedBlocks(t, saved)
		if fresh := slices.DeleteFunc(after, func(b string) bool { return slices.Contains(before, b) }); len(fresh) != 1 {
			t.Errorf("%s: %d of %d blocks are new, want 1", name, len(fresh), len(before))
		}
		if !bytes.Equal(memberBytes(t, saved.Members()[last.Index-1]), data) {
			t.Errorf("%s: the change is lost", name)
		}
	}
}

func storedBlocks(t *testing.T, a *decompress.Archive) (blocks []string) {
	stored, _ := layerBytes(t, a)
	plain, err := a.Layer("plain")
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range plain.Blocks() {
		blocks = append(blocks, string(stored[b.StoredOffset:][:b.StoredSize]))
	}
	return blocks
}
