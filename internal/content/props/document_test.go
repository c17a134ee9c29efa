package props_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
)

func TestARefusalUndoesTheWholeBatch(t *testing.T) {
	b := newBench(t, pcctest.Robot("LE2", robot), installed(t, "LE2"))
	err := b.apply(t.Context(), "Tag=Novel", "Held=Engine.SpareDrill", "Count=x", "Tools[0]", "Level=300")
	if !b.File.IsUnchanged() || strings.Count(fmt.Sprint(err), "expected a whole number") != 2 {
		t.Errorf("got %v, and the names %q", err, b.File.AddedNames())
	}
}

func TestModsMergeOntoEitherPackage(t *testing.T) {
	for _, c := range []struct {
		hasGame    bool
		a, b, want string
	}{
		{true, "Words[2]=a", "Words[2]=b", "Words[0]= Words[1]=w Words[2]=a Words[3]=b Path"},
		{true, "Words[0]", "Words[2]=b", "Words[0]=w Words[1]=b Path"},
		{true, "Tag=Ant", "Held=Engine.SpareDrill", "Held=Engine.SpareDrill"},
		{true, "Chore.Label=a", "Chore.Weights=[2]", "Chore.Weights[0]=2"},
		{true, "Tasks[1].Label=a", "Tasks[0].Weights[1]=9", "Tasks[0].Weights[1]=9 Tasks[1].Label=a"},
		{true, "Tasks[1].Label=a", "Tasks[1].Label=b", "conflict at Tasks[1]"}, // an index may refer to either
		{true, "Tasks[0].Weights[2]=1", "Tasks[0].Weights[2]=2", "conflict at Tasks[0].Weights[2]"},
		{false, "Tools[2]=int32:700000", "Tools[2]=2.5", "Tools[2]=int32:1075838976 Tools[3]=int32:700000"},
	} {
		open := func(edits ...string) bench {
			b := newBench(t, pcctest.Robot("LE2", robot), nil)
			if c.hasGame {
				b.File.Game = installed(t, "LE2")
			}
			if err := b.apply(t.Context(), edits...); err != nil {
				t.Fatal(err)
			}
			return b
		}
		got := ""
		merged := doc.Merge(open().read(t).Root(), []doc.Node{open(c.a).read(t).Root(), open(c.b).read(t).Root()}, func(c doc.Conflict) int {
			got = "conflict at " + string(c.Path)
			return c.Mods[0]
		})
		for _, host := range []bench{open(), open(c.a), open(c.b)} {
			err := host.make(t.Context(), doc.Patch(host.read(t).Root(), merged))
			if all := got + " " + leavesOf(host.read(t)); err != nil || !strings.Contains(all, c.want) || doc.Patch(host.read(t).Root(), merged) != nil {
				t.Errorf("%v: got %s, %v", c, all, err)
			}
		}
	}
}

func TestRawNumbersOfTwoPackagesMayDiffer(t *testing.T) {
	read := func(added string) doc.Node {
		p := pcctest.Robot("LE2", func(p *pcctest.Package) [][]byte { return [][]byte{p.Array("Tools", 1, 4)} })
		p.Object(0, added, "Drill", p.List())
		return newBench(t, p, nil).read(t).Root()
	}
	if !doc.Same(read("Saw"), read("Saw")) || doc.Same(read("Saw"), read("Axe")) {
		t.Error("equal bytes count as equal objects, or equal objects do not")
	}
}

func TestRowsOfOddLists(t *testing.T) {
	p := pcctest.Robot("LE1", func(p *pcctest.Package) [][]byte {
		return [][]byte{
			p.Tag("N", "IntProperty", 1), p.Tag("N", "IntProperty", 2), p.Tag("a.b", "IntProperty", 3), p.Array("Empty", 0),
			p.Array("Cast", 2, p.Name("Ann"), p.Numbered("Bob", 3)), p.Array("SequenceObjects", 1, 2), p.Array("Modules", 1, 99),
			p.Array("LookupTable", 1, 1.0, 2.0, 3.0), p.Array("TriangleSorting", 1, p.Name("TRISORT_None")),
		}
	})
	const rows = `N#1=1 N=2 "a.b"=3 Empty=[] Cast[0]=name:Ann Cast[1]=name:Bob_2 SequenceObjects[0]=Press Modules[0]=int32:99 ` +
		`LookupTable[0].X=1 LookupTable[0].Y=2 LookupTable[0].Z=3 TriangleSorting[0]=TRISORT_None`
	if got := leavesOf(newBench(t, p, nil).read(t)); got != rows {
		t.Errorf("got %s", got)
	}
	for edit, want := range map[string]string{
		"N#1=5": "N#1: 1 > 5", "N=5": "N: 2 > 5", "N#1": "N#1: 1 > ", `"a.b"=4`: `"a.b": 3 > 4`, "Empty=[]": "",
		"Cast[2]=name:Cy": "Cast[2]:  > name:Cy", "SequenceObjects[1]=Bit": "SequenceObjects[1]:  > Bit",
	} {
		b := newBench(t, p, nil)
		checkOutcome(t, b, edit, b.outcome(t, b.apply(t.Context(), edit)), want)
	}
}

func TestARowTypesWhatNothingElseDoes(t *testing.T) {
	b := newBench(t, pcctest.Robot("LE1", robot), nil)
	row := func(path doc.Path, typeName, value string) doc.Edit {
		return doc.Edit{Op: doc.OpSet, Address: doc.Address{Path: path}, Type: typeName, Value: value}
	}
	err := b.make(t.Context(), []doc.Edit{row("Tools[0]", "Float", "20"), row("Volts", "Float", "2.5"), row("Other", "EMood", "M_Busy")})
	checkOutcome(t, b, "rows", b.outcome(t, err), "Tools[0]: int32:1 > int32:1101004800; Volts:  > 2.5; Other:  > M_Busy")
}

func TestSettingAPartKeepsTheRestOfItsDefault(t *testing.T) {
	for _, c := range []struct {
		archetype  string
		edit, want string
	}{
		{"Model", "Scale.X=9", "Scale.X:  > 9; Scale.Y:  > 5; Scale.Z:  > 6"},
		{"Model", "Lines[0]=1", "refused: Lines[0]: Lines: it is not stored, and would replace the 2 elements of its default"},
		{"Model", "Lines=[1]", "Lines[0]:  > 1"},
		{"Far", "Scale.X=9", "refused: Scale.X: Scale: Y would become zero"},
		{"Far", "Scale={X=1, Y=2, Z=3}", "Scale.X:  > 1; Scale.Y:  > 2; Scale.Z:  > 3"},
	} {
		p := pcctest.Robot("LE2", func(*pcctest.Package) [][]byte { return nil })
		p.Exports[2].Archetype = map[string]int{
			"Model": p.Object(0, "Model", "Robot", p.List(p.Struct("Scale", "Vector", 4.0, 5.0, 6.0), p.Array("Lines", 2, 7, 8))),
			"Far":   p.Import(p.Import(0, "Elsewhere", "Package"), "Far", "Robot"),
		}[c.archetype]
		b := newBench(t, p, installed(t, "LE2"))
		checkOutcome(t, b, c.edit, b.outcome(t, b.apply(t.Context(), c.edit)), c.want)
	}
}

func TestRawBytesOfAnUnknownPackageAreARisk(t *testing.T) {
	const tools = `"properties":[{"name":"Tools","type":"ArrayProperty","value":null,"as_int32":[2]}]}`
	b := newBench(t, pcctest.Robot("LE2", robot), nil)
	checkOutcome(t, b, "no index", b.outcome(t, b.replace(t, `{"object":"Rob",`+tools)), "refused: p.jsonl: line 1: Rob.Robot: Tools: its raw bytes may be")
	if err := b.replace(t, `{"index":3,`+tools); err != nil {
		t.Error(err)
	}
}

func TestNegativeZeroIsAFloatInJSON(t *testing.T) {
	if line := asJSON(newBench(t, pcctest.Robot("LE2", robot), installed(t, "LE2")).read(t)); !strings.Contains(line, `"value":-0.0}`) {
		t.Error(line)
	}
}

func TestSkimFindsDamageAtTheTop(t *testing.T) {
	for ref, want := range map[int]string{1: "<nil>", 99: "refers to object 99"} {
		p := pcctest.Robot("LE2", func(p *pcctest.Package) [][]byte { return append(robot(p), p.Tag("Held", "ObjectProperty", ref)) })
		d, _ := table.Kinds[0].Open(t.Context(), newBench(t, p, nil).Part)
		if got := fmt.Sprint(d.(*props.Document).Skim()); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
