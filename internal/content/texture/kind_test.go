package texture

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func rootOf(t *testing.T, p doc.Part) doc.Node {
	t.Helper()
	d, err := p.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return d.Sections[0].Root()
}

func TestRows(t *testing.T) {
	sample, _ := pcctest.Sample("LE3")
	files, exports := draft.New(openSample(t)), draft.New(pcctest.Open(t, sample.Bytes()))
	for want, p := range map[string]doc.Part{
		"size=8x8 format=BC7 mips=2 layers=3 storage=whole pixels=":                                       partOf(t, files, "bc7_array.dds", Options{}),
		"size=8x4 format=BC3 mips=1 storage=whole pixels=":                                                loose(t, "renamed", encodedDDS(t, "BC3", gradient(8, 4)), Options{}),
		"#data.size=1x1 #data.format=PF_A8R8G8B8 #data.mips=1 #data.storage=whole #data.pixels=b63cfbcd ": partOf(t, exports, "Sample.Dot", Options{}),
	} {
		var got string
		for path, leaf := range doc.Leaves(rootOf(t, p)) {
			got += fmt.Sprint(path, "=", leaf.Text(), " ")
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDiffSeesARepaintedStandIn(t *testing.T) {
	const name = "streamed_bc7.dds"
	files, cached := openSample(t), beside(t, samples.Path("pac-members"))
	whole, _ := Open(t.Context(), partOf(t, draft.New(files), name, cached), AllMips)
	unpacked := bytesOf(ddsOf(whole))
	repainted, blank := slices.Clone(unpacked), slices.Concat(whole.header, make([]byte, len(whole.body)))
	repainted[len(whole.header)+9]++
	for _, c := range []struct {
		data []byte
		o    Options
		want string
	}{
		{unpacked, cached, "storage"}, {repainted, cached, "storage pixels"},
		{unpacked, Options{}, "warning storage"}, {blank, Options{}, "storage pixels"},
	} {
		var got []string
		p := partOf(t, draft.New(files), name, c.o)
		p.File.Warnings = func(error) { got = []string{"warning"} }
		changes, err := doc.Compare(t.Context(), p, p.With(c.data))
		for _, change := range changes {
			got = append(got, change.Where())
		}
		if strings.Join(got, " ") != c.want || err != nil {
			t.Errorf("got %v, %v, want %s", got, err, c.want)
		}
	}
}

func TestOnlyAPictureChangesATexture(t *testing.T) {
	p := partOf(t, draft.New(openSample(t)), "bc7_array.dds", Options{})
	at := doc.Address{Member: p.Name(), Path: "mips"}
	if err := p.File.Apply(t.Context(), []doc.Edit{{Op: doc.OpSet, Address: at, Value: "1"}}); !strings.Contains(fmt.Sprint(err), "follows from") {
		t.Errorf("setting the mips: %v", err)
	}
	picture := bytesOf(pngOf(t, gradient(8, 8)))
	err := p.File.Apply(t.Context(), []doc.Edit{{Op: doc.OpPaint, Address: doc.Address{Member: p.Name()}, Value: "layer2", Content: bytes.NewReader(picture)}})
	if got, _ := Image(t.Context(), p, 2); err != nil || distance(got, gradient(8, 8)) > 8 {
		t.Errorf("painting a layer: %v", err)
	}
}

func TestImageSaysWhenItIsNotWhole(t *testing.T) {
	files := draft.New(openSample(t))
	small, err := Image(t.Context(), partOf(t, files, "streamed_bc7.dds", Options{}), 0)
	whole, wholeErr := Image(t.Context(), partOf(t, files, "streamed_bc7.dds", beside(t, samples.Path("pac-members"))), 0)
	if wholeErr != nil || small.Bounds().Dx() != 4 || !strings.Contains(fmt.Sprint(err), fmt.Sprintf("is %dx", whole.Bounds().Dx())) {
		t.Errorf("%v, %v", err, wholeErr)
	}
}

// A merge gives one version of an export the mips of another, with the properties that describe them.
func TestMipsAreTakenWithTheirProperties(t *testing.T) {
	for _, game := range pcctest.Games {
		sample, _ := pcctest.Sample(game)
		a := pcctest.Open(t, sample.Bytes())
		base, mod := draft.New(a), draft.New(a)
		replace(t, mod, "Sample.Wall", pngOf(t, gradient(64, 64)))
		for _, way := range [][2]*draft.Draft{{draft.New(a), mod}, {mod, base}} {
			to, from := partOf(t, way[0], "Sample.Wall", Options{}), partOf(t, way[1], "Sample.Wall", Options{})
			edits := doc.Patch(rootOf(t, to), rootOf(t, from))
			for i := range edits {
				edits[i].Member = to.Name()
			}
			err := to.File.Apply(t.Context(), edits)
			got, e := tagsOf(t, way[0], "Sample.Wall")
			want, other := tagsOf(t, way[1], "Sample.Wall")
			if err != nil || !slices.Equal(got, want) || !bytes.Equal(e.Data[e.End:], other.Data[other.End:]) {
				t.Errorf("%s: %v, with %v, want %v", game, err, got, want)
			}
		}
	}
}
