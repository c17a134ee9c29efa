package props_test

import (
	"bufio"
	"strings"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/render"
)

var join = pcctest.Join

func readAll(t testing.TB, a *decompress.Archive, members []*decompress.Member, limits decompress.Limits) (read []*props.Export, err error) {
	err = props.NewReader(a, limits).Each(t.Context(), members, func(e *props.Export, _ *kaitai.Stream) error {
		read = append(read, e)
		return nil
	})
	return read, err
}

// readLast reads the export that was added last.
func readLast(t testing.TB, p *pcctest.Package, limits decompress.Limits) *props.Export {
	t.Helper()
	archive := pcctest.Open(t, p.Bytes())
	read, err := readAll(t, archive, archive.Members()[len(p.Exports)-1:], limits)
	if err != nil {
		t.Fatal(err)
	}
	return read[0]
}

func printed(print func(*bufio.Writer) error) string {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	_ = print(out) // a Builder takes everything
	out.Flush()
	return text.String()
}

func asJSON(e *props.Export) string {
	return printed(func(out *bufio.Writer) error { return render.Props{}.WriteJSON(out, e, "") })
}

func asText(e *props.Export, all bool) string {
	return printed(func(out *bufio.Writer) error { return render.Props{All: all}.WriteText(out, e) })
}

// withDeclarations ends in an object whose class's parent declares its arrays.
func withDeclarations(game string) *pcctest.Package {
	p, _ := pcctest.Sample(game)
	base := p.Add(pcctest.Export{Name: "Base", Data: join(-1)})
	derived := p.Add(pcctest.Export{Name: "Derived", Super: base, Data: join(-1)})
	declaration := func(tail ...any) []byte { return join([8]int32{2: 1}, join(tail...)) }
	declareArray := func(owner int, name, elementType string, binary ...any) {
		p.Object(p.Object(owner, name, "ArrayProperty", p.List()), name, elementType, p.List(), declaration(binary...))
	}
	part := p.Object(base, "Part", "ScriptStruct", p.List())
	declareArray(part, "Weights", "FloatProperty")
	p.Object(base, "Main", "StructProperty", p.List(), declaration(part))
	declareArray(base, "Parts", "StructProperty", part)
	declareArray(base, "Turns", "StructProperty", p.Import(0, "Rotator", "ScriptStruct"))
	declareArray(base, "Modes", "ByteProperty")
	declareArray(base, "Data", "ByteProperty")
	declareArray(base, "Flags", "BoolProperty")
	declareArray(base, "Blanks", "StrProperty")
	declareArray(base, "Stale", "IntProperty")
	weights := p.List(p.Array("Weights", 1, 0.5))
	p.Add(pcctest.Export{Name: "Thing", Class: derived, Data: join(-1, p.List(
		p.Struct("Main", "Part", weights),
		p.Array("Parts", 2, weights, p.List()),
		p.Array("Turns", 1, 1, 2, 3),
		p.Array("Modes", 1, p.Name("LM_Flicker")),
		p.Array("Data", 2, []byte{1, 2}),
		p.Array("Flags", 2, true, false),
		p.Array("Blanks", 1, 0),
		p.Array("Stale", 1, uint16(7)),
		p.Array("Weights", 1, 1),
	))})
	return p
}

// withPrefixes has an export for each kind of prefix, all with the property Found.
func withPrefixes(game string) *pcctest.Package {
	p := pcctest.New(game)
	list := p.List(p.Tag("Found", "IntProperty", 1))
	latentAction, shadowMap := join(uint16(0)), join(2, uint16(7), uint16(8))
	if p.IsOld() {
		latentAction, shadowMap = join(0), nil
	}
	add := func(outer int, name, class string, flags uint64, prefix ...any) int {
		return p.Add(pcctest.Export{Name: name, Class: p.Class(class), Outer: outer, Flags: flags, Data: join(join(prefix...), list)})
	}
	add(0, "Stacked", "Actor", pcctest.HasStack, -1, -1, int64(-1), latentAction, 0, -1, 5)
	template := add(0, "Default__MeshComponent", "MeshComponent", pcctest.ClassDefault, 5)
	between := add(template, "Between", "Object", 0, 5)
	add(between, "Template", "MeshComponent", 0, 0, p.Name("Template"), 5)
	add(0, "Mesh", "MeshComponent", 0, 0, 5)
	add(0, "ComponentByAncestry", "RB_Handle", 0, 0, 5)
	add(0, "ComponentOnlyByName", "BioFSMComponent", 0, 5)
	add(0, "Sun", "DominantDirectionalLightComponent", 0, shadowMap, 0, 5)
	return p
}
