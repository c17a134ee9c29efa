package props_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/write/draft"
)

// installed returns a game with the classes of pcctest.
func installed(t testing.TB, name string) *game.Game {
	finder := game.NewFinder(t.Context(), nil, decompress.Options{})
	folder := pcctest.Install(t, name)
	t.Cleanup(finder.Close)
	return finder.Around(filepath.Join(folder, "Level.pcc"))
}

// oddNaN is not the NaN that parsing gives.
const oddNaN = uint32(0xFFC01234)

// robot has values of most kinds, some stored in ways that printing loses.
func robot(p *pcctest.Package) [][]byte {
	joint := join(1, 2, true, p.Name("M_Busy"), 1, 1.0, 2.0, 3.0, 1)
	return [][]byte{
		p.Tag("Count", "IntProperty", 7),
		p.Tag("Speed", "FloatProperty", oddNaN),
		p.Tag("Note", "StrProperty", -3, uint16('a'), uint16(0xD800), uint16(0)),
		p.Byte("Mood", "EMood", p.Name("M_Calm")),
		p.Struct("Neck", "Joint", joint),
		p.Array("Tools", 2, 1, 0),
		p.Array("Memory", 2, []byte{1, 2}),
		p.Array("Words", 2, 1, byte(0), -2, uint16('w'), uint16(0)),
		p.Array("Path", 1, oddNaN, math.Copysign(0, -1), 3.0),
		p.Array("Joints", 1, joint),
		p.Array("Tasks", 1, p.List(p.Tag("Label", "StrProperty", p.String("dig")), p.Array("Weights", 2, oddNaN, 0.5))),
	}
}

// A bench is an editor of a package from pcctest.Robot.
type bench struct {
	*props.Editor
	draft *draft.Draft
	rob   *decompress.Member
}

func newBench(t testing.TB, p *pcctest.Package, g *game.Game) bench {
	d := draft.New(pcctest.Open(t, p.Bytes()))
	return bench{props.NewEditor(d, g, decompress.Limits{}), d, d.Original.Members()[2]}
}

func (b bench) read(t testing.TB) *props.Export {
	t.Helper()
	e, err := b.Read(t.Context(), b.rob)
	if err != nil || e.Err != nil {
		t.Fatal(err, e)
	}
	return e
}

func leavesOf(e *props.Export) string {
	var leaves []string
	for leaf := range e.Leaves() {
		leaves = append(leaves, leaf.Path()+"="+leaf.Shown())
	}
	return strings.Join(leaves, " ")
}

func TestTypesComeFromTheGame(t *testing.T) {
	joint := func(at string) string {
		return strings.ReplaceAll("@.Limits=1 @.Limits[1]=2 @.bLocked=true @.Mood=M_Busy @.Stops[0].X=1 @.Stops[0].Y=2 @.Stops[0].Z=3 @.Tool=Bit (1)", "@", at)
	}
	want := `Count=7 Speed=NaN Note="a�" Mood=M_Calm ` + joint("Neck") + ` Tools[0]=Bit (1) Tools[1]=None Memory=0102 Words[0]="" Words[1]="w" ` +
		`Path[0].X=NaN Path[0].Y=-0 Path[0].Z=3 ` + joint("Joints[0]") + ` Tasks[0].Label="dig" Tasks[0].Weights[0]=NaN Tasks[0].Weights[1]=0.5`
	for i, name := range pcctest.Games {
		p := pcctest.Robot(name, robot)
		e := newBench(t, p, installed(t, name)).read(t)
		if got := leavesOf(e); got != want {
			t.Errorf("%s: got  %s\nwant %s", name, got, want)
		}
		const tools = `"count":2,"element_type":"ObjectProperty","element_size":4,"value":[{"value":1,"target":"Bit"},{"value":0,"target":null}],"raw":"0100000000000000","as_int32":[1,0]}`
		if line := asJSON(e); !strings.Contains(line, tools) || strings.Count(line, `"raw"`) != 6 || strings.Contains(line, "needs") {
			t.Errorf("%s: got %s", name, line)
		}
		another := installed(t, pcctest.Games[(i+1)%len(pcctest.Games)])
		if e := newBench(t, p, another).read(t); strings.Count(asJSON(e), `"needs":"Engine.`) != 6 {
			t.Errorf("%s with another game's classes: %s", name, asJSON(e))
		}
	}
}

func TestWhatDoesNotFitItsDeclarationStaysRaw(t *testing.T) {
	p := pcctest.Robot("LE3", func(p *pcctest.Package) [][]byte {
		return [][]byte{p.Array("Tools", 1, 99), p.Array("Path", 1, 1, 2), p.Struct("Neck", "Joint", 1, 2)}
	})
	const want = "Tools=99 Path=0100000002000000 Neck=0100000002000000"
	if got := leavesOf(newBench(t, p, installed(t, "LE3")).read(t)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestClassDefaultsHaveTransientFields(t *testing.T) {
	p := pcctest.Robot("ME3", func(p *pcctest.Package) [][]byte {
		return [][]byte{p.Struct("Neck", "Joint", 1, 2, 0.25, true, p.Name("M_Busy"), 0, 0)}
	})
	p.Exports[2].Flags = pcctest.ClassDefault
	if got := leavesOf(newBench(t, p, installed(t, "ME3")).read(t)); !strings.Contains(got, "Neck.Wear=0.25 Neck.bLocked=true") {
		t.Errorf("got %s", got)
	}
}

func TestEndlessDefinitions(t *testing.T) {
	for want, field := range map[string]func(self int) pcctest.Field{
		"depth": func(self int) pcctest.Field { return pcctest.Field{Name: "Self", Type: "Struct", Target: self} },
		"":      func(int) pcctest.Field { return pcctest.Field{Name: "Many", Type: "Int", Count: math.MaxInt32} },
	} {
		p := pcctest.New("LE1")
		class := p.DefineClass("C", 0)
		endless := p.DefineStruct(class, "S", 0, true)
		p.Declare(endless, field(endless))
		p.Declare(class, pcctest.Field{Name: "P", Type: "Struct", Target: endless}, pcctest.Field{Name: "Q", Type: "Struct", Target: endless})
		p.Add(pcctest.Export{Name: "O", Class: class, Data: join(-1, p.List(p.Struct("P", "S", 1)))})
		if e := readLast(t, p, decompress.Limits{}); pcctest.LimitOf(e.Err) != want {
			t.Errorf("reading gives %v, want the limit %q", e.Err, want)
		}
		empty := p.Add(pcctest.Export{Name: "Empty", Class: class, Data: join(-1, p.List())})
		a := pcctest.Open(t, p.Bytes())
		if _, err := props.NewEditor(draft.New(a), nil, decompress.Limits{Count: 10_000}).Set(t.Context(), a.Members()[empty-1], "Q", "{}"); pcctest.LimitOf(err) == "" {
			t.Errorf("setting gives %v", err)
		}
	}
}
