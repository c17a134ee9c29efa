package layout_test

import (
	"errors"
	"slices"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/format/layout"
)

func TestLinks(t *testing.T) {
	p := pcctest.New("LE2")
	bank := func(flags int) []byte { return pcctest.Join(0, 0, flags, 0, 0, 12345) }
	p.Object(0, "Alias", "ObjectRedirector", p.List(), 1)
	heir := p.Add(pcctest.Export{Name: "Heir", Super: p.Class("BioPawn"), Data: pcctest.Join(-1)})
	p.Add(pcctest.Export{Name: "Pet", Class: heir, Data: pcctest.Join(-1, p.List(), 2, p.Name("None"), 0, p.Name("Core"), -1)})
	p.Object(0, "Inside", "WwiseBank", p.List(), bank(0))
	p.Object(0, "Outside", "WwiseStream", p.List(), bank(1))
	p.Object(0, "Bulb", "PointLightComponent", 7, p.List(), 0, 0) // the first four bytes are its template's class
	p.Object(0, "Odd", "Mystery", p.List(), 1)
	p.Object(0, "Long", "ObjectRedirector", p.List(), 1, 1)
	p.Object(0, "Short", "BioPawn", p.List(), 1)
	p.Add(pcctest.Export{Name: "Default__Heir", Class: heir, Flags: pcctest.ClassDefault, Data: pcctest.Join(-1, p.List(), 0)})
	laidOut := map[string][]layout.Link{
		"Alias":   {{Kind: layout.Object, At: 12, Value: 1}},
		"Heir":    nil,
		"Pet":     {{Kind: layout.Name, At: 16, Value: 1}, {Kind: layout.Name, At: 28}, {Kind: layout.Object, At: 36, Value: -1}},
		"Inside":  {{Kind: layout.FileOffset, At: 32, Value: 36}},
		"Outside": nil,
		"Bulb":    {{Kind: layout.Object, At: 0, Value: -1}},
	}
	a := pcctest.Open(t, p.Bytes())
	reader := layout.NewReader(a.Package, decompress.Limits{})
	for _, m := range a.Members() {
		want, hasLayout := laidOut[m.Object]
		got, err := reader.Links(exportOf(t, m))
		if !slices.Equal(got.Links, want) || hasLayout && err != nil || !hasLayout && !errors.Is(err, layout.ErrNoLayout) {
			t.Errorf("%s has %v, %v; want %v", m.Object, got.Links, err, want)
		}
	}
}

func TestMisfit(t *testing.T) {
	p := pcctest.New("LE2")
	structure := pcctest.Join(0, 0, 0, 0, 0, 0, p.Tag("Size", "IntProperty", 4))
	want := map[int]error{
		p.Object(0, "Alias", "ObjectRedirector", p.List(), 1):               nil,
		p.Object(0, "Odd", "Mystery", p.List(), 1):                          nil,
		p.Object(0, "Tint", "MaterialInstanceConstant", p.List()):           nil,
		p.Object(0, "Whole", "ScriptStruct", p.List(), structure, p.List()): nil,
		p.Object(0, "Endless", "ScriptStruct", p.List(), structure):         layout.ErrNoLayout,
		p.Object(0, "Long", "ObjectRedirector", p.List(), 1, 1):             layout.ErrNoLayout,
		p.Object(0, "Short", "BioPawn", p.List(), 1):                        layout.ErrNoLayout,
		p.Object(0, "Bare", "ObjectRedirector", p.List()):                   layout.ErrNoData,
	}
	a := pcctest.Open(t, p.Bytes())
	reader := layout.NewReader(a.Package, decompress.Limits{})
	for _, m := range a.Members() {
		if err := reader.Misfit(exportOf(t, m)); !errors.Is(err, want[m.Index]) {
			t.Errorf("%s: %v, want %v", m.Object, err, want[m.Index])
		}
	}
}

// FuzzLinks reads any bytes as an export of each class that the sample has, in each game.
func FuzzLinks(f *testing.F) {
	sample := pcctest.Colony()
	for _, class := range []string{"ShaderCache", "StaticMesh", "StaticMeshComponent", "Model", "MaterialInstanceConstant", "State", "Terrain"} {
		sample.Object(0, class, class, sample.List(), make([]byte, 200))
	}
	var packages []*decompress.Package
	for _, sample.Game = range pcctest.Games {
		packages = append(packages, pcctest.Open(f, sample.Bytes()).Package)
	}
	for i, e := range sample.Exports {
		f.Add(uint8(i), uint8(i), e.Data)
	}
	f.Fuzz(func(t *testing.T, game, export uint8, data []byte) {
		reader := layout.NewReader(packages[int(game)%len(packages)], decompress.Limits{})
		e := layout.Export{Ref: 1 + int32(export)%int32(len(sample.Exports)), Data: data}
		_ = reader.Misfit(e) // it must only not panic
		contents, err := reader.Links(e)
		offsets, errOffsets := reader.Offsets(e)
		if !pcctest.IsFault(err) || !pcctest.IsFault(errOffsets) {
			t.Fatal(err, errOffsets)
		}
		for _, links := range [][]layout.Link{contents.Links, offsets} {
			for i, link := range links {
				if link.At+layout.LinkSize > int64(len(data)) || i > 0 && link.At <= links[i-1].At {
					t.Fatalf("the links %v are out of order, or beyond %d bytes", links, len(data))
				}
			}
		}
	})
}
