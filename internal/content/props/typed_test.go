package props_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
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

var table = &doc.Table{Kinds: []*doc.Kind{props.NewKind(nil, nil)}}

func fileOf(a *decompress.Archive, g *game.Game) *doc.File {
	return table.NewFile(draft.New(a), doc.Options{Game: g})
}

// A bench is an export to edit: by default the Rob of a package from pcctest.Robot.
type bench struct{ doc.Part }

func newBench(t testing.TB, p *pcctest.Package, g *game.Game) bench {
	f := fileOf(pcctest.Open(t, p.Bytes()), g)
	return bench{f.Part(f.Original.Members()[2])}
}

func (b bench) read(t testing.TB) *props.Export {
	t.Helper()
	e, err := props.Read(t.Context(), b.Part)
	if err != nil || e.Err != nil {
		t.Fatal(err, e)
	}
	return e
}

// apply takes "PATH=VALUE" to set, or "PATH" to unset.
func (b bench) apply(ctx context.Context, texts ...string) error {
	var edits []doc.Edit
	for _, text := range texts {
		address, value, isSet := doc.ParseAssignment(text, false)
		edits = append(edits, doc.Edit{Op: doc.OpUnset, Address: address, Value: value})
		if isSet {
			edits[len(edits)-1].Op = doc.OpSet
		}
	}
	return b.make(ctx, edits)
}

func (b bench) make(ctx context.Context, edits []doc.Edit) error {
	d, err := table.Kinds[0].Open(ctx, b.Part)
	if err != nil {
		return err
	}
	return d.Apply(ctx, edits)
}

// outcome returns how the export now differs from the original's, or the refusal with its ways out.
func (b bench) outcome(t testing.TB, err error) string {
	if err != nil {
		text := "refused: " + err.Error()
		for _, way := range fault.WaysOut(err) {
			text += "; --" + way.Option + " " + way.Does
		}
		return text
	}
	show := func(c doc.Change, text *string) string {
		if text == nil {
			return ""
		} else if c.IsText {
			return strconv.Quote(*text)
		}
		return *text
	}
	var parts []string
	for c := range doc.Diff(bench{b.File.Fresh().Part(b.Member)}.read(t).Root(), b.read(t).Root()) {
		parts = append(parts, fmt.Sprintf("%s: %s > %s", c.Path, show(c, c.Old), show(c, c.New)))
	}
	return strings.Join(parts, "; ")
}

func leavesOf(e *props.Export) string {
	var leaves []string
	for path, leaf := range doc.Leaves(e.Root()) {
		leaves = append(leaves, string(path)+"="+leaf.Text())
	}
	return strings.Join(leaves, " ")
}

func TestTypesComeFromTheGame(t *testing.T) {
	joint := func(at string) string {
		return strings.ReplaceAll("@.Limits=1 @.Limits[1]=2 @.bLocked=true @.Mood=M_Busy @.Stops[0].X=1 @.Stops[0].Y=2 @.Stops[0].Z=3 @.Tool=Bit", "@", at)
	}
	want := `Count=7 Speed=NaN Note=a� Mood=M_Calm ` + joint("Neck") + ` Tools[0]=Bit Tools[1]=None Memory=0102 Words[0]= Words[1]=w ` +
		`Path[0].X=NaN Path[0].Y=-0 Path[0].Z=3 ` + joint("Joints[0]") + ` Tasks[0].Label=dig Tasks[0].Weights[0]=NaN Tasks[0].Weights[1]=0.5`
	for i, name := range pcctest.Games {
		p := pcctest.Robot(name, robot)
		e := newBench(t, p, installed(t, name)).read(t)
		if got := leavesOf(e); got != want {
			t.Errorf("%s: got  %s\nwant %s", name, got, want)
		}
		const tools = `"count":2,"element_type":"ObjectProperty","value":[{"value":1,"target":"Bit"},{"value":0,"target":null}]}`
		if line := asJSON(e); !strings.Contains(line, tools) || strings.Count(line, `"raw"`) != 1 || strings.Contains(line, "needs") {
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
	const want = "Tools[0]=int32:99 Path[0]=name:None_1 Neck=0100000002000000"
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
		data := p.Bytes()
		a, err := decompress.Options{Limits: decompress.Limits{Count: 10_000}}.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		if err := (bench{fileOf(a, nil).Part(a.Members()[empty-1])}).apply(t.Context(), "Q={}"); pcctest.LimitOf(err) == "" {
			t.Errorf("setting gives %v", err)
		}
	}
}
