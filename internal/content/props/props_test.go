package props_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
	"pgregory.net/rapid"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
)

// valueJSON is the JSON of an export's one property, from after its array_index.
func valueJSON(e *props.Export) string {
	_, text, _ := strings.Cut(asJSON(e), `"array_index":0,`)
	text, _, _ = strings.Cut(text[:max(0, strings.LastIndex(text, `}],"trailing_bytes"`))], `,"needs"`)
	return text
}

func TestValues(t *testing.T) {
	type pkg = *pcctest.Package
	tag := func(propertyType string, value ...any) func(pkg) []byte {
		return func(p pkg) []byte { return p.Tag("P", propertyType+"Property", value...) }
	}
	fields := func(propertyType string, namesAndValues ...any) string {
		var list []string
		for pair := range slices.Chunk(namesAndValues, 2) {
			list = append(list, fmt.Sprintf(`{"name":%q,"type":"%sProperty","array_index":0,"value":%v}`, pair[0], propertyType, pair[1]))
		}
		return "[" + strings.Join(list, ",") + "]"
	}
	for _, c := range []struct {
		property     func(pkg) []byte
		want, damage string
	}{
		{tag("Int", -5), `"value":-5`, ""},
		{tag("Float", 0.1), `"value":0.1`, ""},
		{tag("Float", math.NaN()), `"value":"NaN"`, ""},
		{tag("Float", math.Inf(-1)), `"value":"-Infinity"`, ""},
		{func(p pkg) []byte { return p.Bool("P", true) }, `"value":true`, ""},
		{func(p pkg) []byte { return p.Bool("P", false) }, `"value":false`, ""},
		{func(p pkg) []byte { return p.Byte("P", "None", byte(200)) }, `"value":200`, ""},
		{tag("BioMask4", byte(9)), `"value":9`, ""},
		{func(p pkg) []byte { return p.Tag("P", "NameProperty", p.Numbered("N", 3)) }, `"value":"N_2"`, ""},
		{tag("Str", 0), `"value":""`, ""},
		{tag("Str", 4, []byte("\xE9\x00b\x00")), `"value":"é\u0000b"`, ""},
		{tag("Str", -2, uint16('世'), uint16(0)), `"value":"世"`, ""},
		{tag("Object", 0), `"value":0,"target":null`, ""},
		{tag("Interface", 1), `"value":1,"target":"O"`, ""},
		{tag("Class", -2), `"value":-2,"target":"Engine.Object"`, ""},
		{tag("Delegate", 1, 0, 0), `"value":{"object":1,"target":"O","function":"Core"}`, ""},
		{tag("Map", 1), `"value":null,"raw":"01000000"`, ""},

		{func(p pkg) []byte { return p.Struct("P", "Plane", 1.0, 2.0, 3.0, 4.0) }, `"struct":"Plane","value":` + fields("Float", "W", 1, "X", 2, "Y", 3, "Z", 4), ""},
		{func(p pkg) []byte { return p.Struct("P", "Color", []byte{1, 2, 3, 4}) }, `"struct":"Color","value":` + fields("Byte", "B", 1, "G", 2, "R", 3, "A", 4), ""},
		{func(p pkg) []byte { return p.Struct("P", "Guid", -1, 2, 3, 4) }, `"struct":"Guid","value":` + fields("Int", "A", uint32(math.MaxUint32), "B", 2, "C", 3, "D", 4), ""},
		{func(p pkg) []byte { return p.Struct("P", "Vector", p.List(p.Tag("X", "FloatProperty", 1.0))) }, `"struct":"Vector","value":` + fields("Float", "X", 1), ""},
		{func(p pkg) []byte { return p.Struct("P", "S", p.List()) }, `"struct":"S","value":[]`, ""},
		{func(p pkg) []byte { return p.Struct("P", "S", p.List(), byte(0)) }, `"struct":"S","value":null,"raw":"010000000000000000"`, ""},

		{tag("Array", 0), `"count":0,"value":[]`, ""},
		{tag("Array", 2, 1, -1), `"count":2,"element_size":4,"value":null,"raw":"01000000ffffffff","as_int32":[1,-1]`, ""},
		{tag("Array", 1, 0), `"count":1,"element_size":4,"value":null,"raw":"00000000","as_int32":[0]`, ""},
		{tag("Array", 2, []byte{1, 2, 3}), `"count":2,"value":null,"raw":"010203"`, ""},
		{tag("Array", 2, 2, []byte("a\x00"), 0), `"count":2,"element_type":"StrProperty","value":["a",""]`, ""},
		// The name None, which is also an empty struct; and name 4, which is also a string of NULs.
		{tag("Array", 1, 1, 0), `"count":1,"element_size":8,"value":null,"raw":"0100000000000000"`, ""},
		{tag("Array", 1, 4, 0), `"count":1,"element_size":8,"value":null,"raw":"0400000000000000"`, ""},
		{func(p pkg) []byte { return p.Array("P", 2, p.List(), p.List(p.Tag("I", "IntProperty", 1))) },
			`"count":2,"element_type":"StructProperty","value":[[],` + fields("Int", "I", 1) + "]", ""},

		{tag("Int", byte(1)), `"value":null,"raw":"01"`, "export 1 (O): P.value at 0x1C: needs 4 bytes"},
		{tag("Int", 1, byte(2)), `"value":null,"raw":"0100000002"`, "1 of the 5 bytes"},
		{tag("Name", 99, 0), `"value":null,"raw":"6300000000000000"`, "found 99, expected an index into the name table"},
		{tag("Str", 1, byte('a')), `"value":null,"raw":"0100000061"`, "does not end in a NUL"},
		{tag("Str", math.MinInt32), `"value":null,"raw":"00000080"`, "a string that ends before the value does"},
		{tag("Object", math.MinInt32), `"value":-2147483648,"target":null`, "P: refers to object -2147483648"},
		{tag("Array", -1), `"value":null,"raw":"ffffffff"`, "no more elements"},
	} {
		for _, game := range pcctest.Games {
			p := pcctest.New(game)
			p.Object(0, "O", "Object", p.List(c.property(p)))
			e := readLast(t, p, decompress.Limits{})
			if got := valueJSON(e); got != c.want || e.End != e.Size {
				t.Errorf("%s: got  %s\nwant %s", game, got, c.want)
			}
			if errors.Is(e.Err, decompress.ErrCorrupt) != (c.damage != "") || !strings.Contains(fmt.Sprint(e.Err), c.damage) {
				t.Errorf("%s: %s: got %v, want %q", game, c.want, e.Err, c.damage)
			}
		}
	}
}

func TestFloatsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := math.Float32frombits(rapid.Uint32().Draw(t, "bits"))
		got, err := strconv.ParseFloat(new(props.Objects).Show(want), 32)
		if err != nil || math.Float32bits(float32(got)) != math.Float32bits(want) && !math.IsNaN(got) {
			t.Fatalf("%v came back as %v, %v", want, got, err)
		}
	})
}

func TestLayoutsAreUsedOnlyInTheirGames(t *testing.T) {
	for game, want := range map[string]string{"ME2": "Nav: Object = O (1)\n    Guid: Guid = {A=2, B=3, C=4, D=5}", "LE3": "20 raw bytes"} {
		p := pcctest.New(game)
		p.Object(0, "O", "Object", p.List(p.Struct("P", "NavReference", 1, 2, 3, 4, 5)))
		if e := readLast(t, p, decompress.Limits{}); !strings.Contains(asText(e, false), want) {
			t.Errorf("%s: got %s", game, asText(e, false))
		}
	}
}

func TestDeclaredArrays(t *testing.T) {
	const want = `
  Main: Part
    Weights: Array of 1 Float
      [0] 0.5
  Parts: Array of 2 Part
    [0]
      Weights: Array of 1 Float
        [0] 0.5
    [1] {}
  Turns: Array of 1 Rotator
    [0] {Pitch=1, Yaw=2, Roll=3}
  Modes: Array of 1 Byte
    [0] LM_Flicker
  Data: Array of 2 Byte: 0102
  Flags: Array of 2 Bool
    [0] true
    [1] false
  Blanks: Array of 1 Str
    [0] ""
  Stale: Array of 1 x 2 bytes, type unknown: 0700
  Weights: Array of 1 x 4 bytes, type unknown, as int32: 1
`
	for _, game := range pcctest.Games {
		e := readLast(t, withDeclarations(game), decompress.Limits{})
		if _, got, _ := strings.Cut(asText(e, false), "(Derived)"); got != want || e.Err != nil {
			t.Errorf("%s: got %s%v", game, got, e.Err)
		}
	}
}

func TestClassThatIsItsOwnParent(t *testing.T) {
	p := pcctest.New("ME3")
	class := p.Add(pcctest.Export{Name: "Loop", Super: 1, Data: join(-1)})
	p.Add(pcctest.Export{Name: "O", Class: class, Data: join(-1, p.List(p.Array("P", 0)))})
	if e := readLast(t, p, decompress.Limits{}); len(e.Properties) != 1 || e.Err != nil {
		t.Errorf("%+v", e)
	}
}

func TestPrefixes(t *testing.T) {
	for _, game := range pcctest.Games {
		archive := pcctest.Open(t, withPrefixes(game).Bytes())
		read, err := readAll(t, archive, archive.Members(), decompress.Limits{})
		if err != nil || len(read) != archive.NumMembers {
			t.Fatal(len(read), err)
		}
		for _, e := range read {
			if props.Find(e.Properties, "Found") != int64(1) || e.End != e.Size || e.Err != nil {
				t.Errorf("%s, %s: %+v", game, e.Object, e)
			}
		}
	}
}

func TestCutListKeepsItsBeginning(t *testing.T) {
	p := pcctest.New("LE1")
	first, second := p.Tag("A", "IntProperty", 1), p.Tag("B", "IntProperty", 2)
	p.Object(0, "Cut", "Object", first, second[:len(second)-1])
	p.Object(0, "Sound", "Object", p.List(second))
	archive := pcctest.Open(t, p.Bytes())
	read, err := readAll(t, archive, archive.Members(), decompress.Limits{})
	if err != nil || len(read) != 2 {
		t.Fatal(len(read), err)
	}
	if cut := read[0]; len(cut.Properties) != 1 || cut.End != -1 || !errors.Is(cut.Err, decompress.ErrCorrupt) {
		t.Errorf("%+v", cut)
	}
	if sound := read[1]; props.Find(sound.Properties, "B") != int64(2) || sound.Err != nil {
		t.Errorf("%+v", sound)
	}
}

func TestLongRawValuesFold(t *testing.T) {
	p := pcctest.New("LE1")
	p.Object(0, "O", "Object", p.List(p.Array("P", 6, bytes.Repeat([]byte{0xAB}, 72))))
	e := readLast(t, p, decompress.Limits{})
	element := " " + strings.Repeat("ab", 12)
	if got := asText(e, false); !strings.Contains(got, ":"+strings.Repeat(element, 5)+" ... (12 bytes more; --all shows them)\n") {
		t.Error(got)
	}
	if got := asText(e, true); !strings.Contains(got, ":"+strings.Repeat(element, 6)+"\n") {
		t.Error(got)
	}
}

// nested wraps an int in depth arrays, each of which goes on with after.
func nested(depth int, after []byte) *pcctest.Package {
	p := pcctest.New("LE2")
	property := p.Tag("P", "IntProperty", 1)
	for range depth {
		property = p.Array("P", 1, p.List(property), after)
	}
	p.Object(0, "O", "Object", p.List(property))
	return p
}

// Allocations count the tags that are read, and so stand in for time.
func TestWorkIsLinearInNesting(t *testing.T) {
	for name, after := range map[string][]byte{"lists": nil, "lists that fail at their end": {0}} {
		work := func(depth int) float64 {
			archive := pcctest.Open(t, nested(depth, after).Bytes())
			return testing.AllocsPerRun(1, func() { _, _ = readAll(t, archive, archive.Members(), decompress.Limits{}) })
		}
		if shallow, deep := work(50), work(200); deep > 5*shallow {
			t.Errorf("%s: %v allocations at depth 50, and %v at 200", name, shallow, deep)
		}
	}
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("n", 1000)
	repeated := func(property func(*pcctest.Package) []byte) *pcctest.Package {
		p := pcctest.New("LE2")
		p.Object(0, "O", "Object", p.List(bytes.Repeat(property(p), 100)))
		return p
	}
	longNames := repeated(func(p *pcctest.Package) []byte { return p.Tag("P", "NameProperty", p.Name(long)) })
	longPaths := repeated(func(p *pcctest.Package) []byte {
		return p.Tag("P", "ObjectProperty", p.Import(p.Import(0, long, "Package"), long, "Class"))
	})
	strs := repeated(func(p *pcctest.Package) []byte { return p.Array("P", 10, bytes.Repeat(p.String("a"), 10)) })
	sharing := nested(100, nil)
	for range 100 {
		sharing.Add(pcctest.Export{Name: "O", Class: sharing.Class("Object"), SharesData: true})
	}
	for i, c := range []struct {
		p      *pcctest.Package
		limits decompress.Limits
		want   string
	}{
		{nested(299, nil), decompress.Limits{}, ""},
		{nested(300, nil), decompress.Limits{}, "depth"},
		{nested(300, nil), decompress.Limits{Depth: 301}, ""},
		{longNames, decompress.Limits{Count: 100, Shared: math.MaxInt64}, ""},
		{longNames, decompress.Limits{Count: 99}, "count"},
		{strs, decompress.Limits{Count: 1000}, "count"},
		{longNames, decompress.Limits{Tables: 1000}, "tables"},
		{longNames, decompress.Limits{Shared: 50_000}, "shared"},
		{longPaths, decompress.Limits{Shared: 150_000}, "shared"},
		{longPaths, decompress.Limits{Block: 2000}, "block"},
		{sharing, decompress.Limits{}, ""},
		{sharing, decompress.Limits{Shared: 10 << 20}, "shared"},
	} {
		archive := pcctest.Open(t, c.p.Bytes())
		read, err := readAll(t, archive, archive.Members(), c.limits)
		if err == nil {
			err = read[0].Err
		}
		if pcctest.LimitOf(err) != c.want || c.want == "" && err != nil {
			t.Errorf("case %d: got %v, want the limit %q", i, err, c.want)
		}
	}
}

func TestInterruption(t *testing.T) {
	archive := pcctest.Open(t, withPrefixes("ME3").Bytes())
	ctx, cancel := context.WithCancel(t.Context())
	visits := 0
	err := props.NewReader(archive, decompress.Limits{}).Each(ctx, archive.Members(), func(*props.Export, *kaitai.Stream) error { visits++; cancel(); return nil })
	if cancel(); visits != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("%d visits, and %v", visits, err)
	}
}

func TestElementsOverTheLimitAreNotKept(t *testing.T) {
	const count = 200_000
	p := pcctest.New("LE2")
	p.Object(0, "O", "Object", p.List(p.Array("P", count, p.String("a"), make([]byte, 4*(count-1)))))
	archive := pcctest.Open(t, p.Bytes())
	allocated := func(limit int64, want string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read, err := readAll(t, archive, archive.Members(), decompress.Limits{Count: limit})
		runtime.ReadMemStats(&after)
		if err != nil || pcctest.LimitOf(read[0].Err) != want {
			t.Fatal(err, read[0].Err)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	// Parsing leaves the same garbage either way, and keeping takes 16 bytes for each.
	if refused, kept := allocated(count-1, "count"), allocated(count+1, ""); refused+16*count > kept {
		t.Errorf("refusing allocates %d bytes, and keeping %d", refused, kept)
	}
}

// The export's raw array and its references are stepped over.
func TestSift(t *testing.T) {
	p, _ := pcctest.Sample("LE3")
	archive := pcctest.Open(t, p.Bytes())
	var found []string
	r := props.NewReader(archive, decompress.Limits{})
	r.Sift([]int32{100})
	err := r.Each(t.Context(), archive.Members()[6:7], func(e *props.Export, _ *kaitai.Stream) error {
		for path, node := range doc.Leaves(e.Root()) {
			leaf := node.(*props.Node)
			if id, ok := leaf.StringID(); ok || leaf.IsRaw() || leaf.Object() < 0 {
				found = append(found, fmt.Sprint(path, " ", id, " ", leaf.Text()))
			}
		}
		found = append(found, e.Object)
		return nil
	})
	if got := strings.Join(found, ", "); err != nil || got != "Title 100 100, Sample.DeskLamp" {
		t.Error(got, err)
	}
}
