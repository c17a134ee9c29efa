package props_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
)

func changesText(changes []props.Change, err error) string {
	if err != nil {
		return "refused: " + strings.TrimPrefix(err.Error(), "export 3 (Rob): ")
	}
	var parts []string
	for _, c := range changes {
		parts = append(parts, fmt.Sprintf("%s: %s > %s", c.Property, c.Old, c.New))
	}
	return strings.Join(parts, "; ")
}

// apply takes "PATH=VALUE" to set, or "PATH" to unset.
func (b bench) apply(ctx context.Context, edit string) ([]props.Change, error) {
	if path, value, isSet := strings.Cut(edit, "="); isSet {
		return b.Set(ctx, b.rob, path, value)
	}
	return b.Unset(ctx, b.rob, edit)
}

// checkOutcome wants all the changes, or the beginning of a refusal.
func checkOutcome(t *testing.T, b bench, label, got, want string) {
	t.Helper()
	isRefusal := strings.HasPrefix(want, "refused")
	if isRefusal && !strings.HasPrefix(got, want) || !isRefusal && got != want {
		t.Errorf("%s\ngot  %s\nwant %s", label, got, want)
	}
	if b.draft.IsUnchanged() != (isRefusal || want == "") {
		t.Errorf("%s: the draft is unchanged: %v", label, b.draft.IsUnchanged())
	}
}

func testEdits(t *testing.T, hasGame bool, wants map[string]string) {
	for _, name := range pcctest.Games {
		var g *game.Game
		if hasGame {
			g = installed(t, name)
		}
		p := pcctest.Robot(name, robot)
		for edit, want := range wants {
			b := newBench(t, p, g)
			got := strings.ReplaceAll(changesText(b.apply(t.Context(), edit)), "Engine.u", "Engine.pcc")
			checkOutcome(t, b, name+": "+edit, got, want)
		}
	}
}

func TestEditsWithTheGame(t *testing.T) {
	testEdits(t, true, map[string]string{
		"count=-8":                  "Count: 7 > -8",
		"Count=7":                   "",
		"Speed=NaN":                 "",
		"Note=a�":                   "",
		"Note=C:\\new, é":           `Note: "a�" > "C:\\new, é"`,
		`Note="世\n"`:                `Note: "a�" > "世\n"`,
		"Mood=m_busy":               "Mood: M_Calm > M_Busy",
		"bAwake=TRUE":               "bAwake:  > true",
		"Level=255":                 "Level:  > 255",
		"Mask=3":                    "Mask:  > 3",
		"Tag=Light_3":               "Tag:  > Light_3",
		`Title=12 "Hi"`:             "Title:  > 12",
		"Gears[2]=1":                "Gears[2]:  > 1",
		"Held=bit":                  "Held:  > Bit (1)",
		"Held=Bit (1)":              "Held:  > Bit (1)",
		"Held=Engine.SpareDrill":    "Held:  > Engine.SpareDrill (-5)",
		"Wants=Engine.Drill":        "Wants:  > Engine.Drill (-2)",
		"Wants=Engine.Tool":         "Wants:  > Engine.Tool (-5)",
		"Owner=2":                   "Owner:  > Press (2)",
		"OnDone=Rest of Press":      "OnDone:  > Rest of Press (2)",
		"Scale.Y=2":                 "Scale.X:  > 1; Scale.Y:  > 2; Scale.Z:  > 1",
		"Path[0]={Z=4}":             "Path[0].Z: 3 > 4",
		"Path[1].Y=1":               "Path[1].X:  > 0; Path[1].Y:  > 1; Path[1].Z:  > 0",
		"Neck.Limits[1]=5":          "Neck.Limits[1]: 2 > 5",
		"Joints[0].Stops[0]":        "Joints[0].Stops[0]: {X=1, Y=2, Z=3} > ",
		"Chore.Weights=[1, 2.5]":    "Chore.Weights[0]:  > 1; Chore.Weights[1]:  > 2.5",
		`Tasks[1]={Label="a, }"}`:   `Tasks[1].Label:  > "a, }"`,
		"Tasks[0].Label":            `Tasks[0].Label: "dig" > `,
		"Moods[0]=M_Busy":           "Moods[0]:  > M_Busy",
		"Memory[1]=9":               "Memory: 0102 > 0109",
		"Memory=ff00aa":             "Memory: 0102 > ff00aa",
		"Tools[0]":                  "Tools[0]: Bit (1) > ",
		"Count":                     "Count: 7 > ",
		"Count=1.5":                 `refused: Count: expected a whole number from -2147483648 to 2147483647, found "1.5"`,
		"Level=256":                 "refused: Level: expected a whole number from 0 to 255",
		"Speed=1,5":                 "refused: Speed: expected a number",
		"Speed=1e39":                "refused: Speed: expected a number",
		"bAwake=yes":                "refused: bAwake: expected true or false",
		"Tag=":                      "refused: Tag: a name cannot be empty",
		"Mood=M_Sad":                `refused: Mood: "M_Sad" is no value of EMood; it has M_Calm, M_Busy`,
		"Joints[0].Mood=1":          `refused: Joints[0].Mood: "1" is no value of EMood`,
		"Held=Press":                "refused: Held: expected an object of class Tool, found Press (2) of class Machine; it takes Bit (1), None",
		"Held=Engine.Tool":          "refused: Held: expected an object of class Tool, found Engine.Tool (-5) of class Class",
		"Wants=Engine.Robot":        "refused: Wants: expected the class Tool or one derived from it",
		"Tools[1]=9":                "refused: Tools[1]: there is no object 9",
		"Held=Press (1)":            "refused: Held: object 1 is Bit, not Press",
		"Held=Nothing":              `refused: Held: the package has no object "Nothing"`,
		"Gears[3]=1":                "refused: Gears[3]: it is declared with the indices 0 to 2",
		"Cuont=1":                   "refused: Cuont: Robot has no such property; it has Count, Gears",
		"Count.X=1":                 "refused: Count: Int has no parts",
		"Path.X=1":                  "refused: Path: it is an array of 1 element; name one, as in [0].X",
		"Path[2].X=1":               "refused: Path: it has 1 element; [1] adds one",
		"Path[0].W=1":               "refused: Path[0]: Vector has no field W; it has X, Y, Z",
		"Path[0].X":                 "refused: Path[0]: Vector always has all its fields",
		"Path[1]":                   "refused: Path: it has 1 element, and no [1]",
		"Chore.Label":               "refused: Chore is not stored; there are Count, Speed",
		"Path[x]=1":                 `refused: "Path[x]" is no property`,
		"Chore={Label=a, Label=b}":  "refused: Chore: Label is given twice",
		"Chore={Label=a, Weights=[": "refused: Chore: expected a struct",
	})
}

func TestEditsWithoutTheGame(t *testing.T) {
	testEdits(t, false, map[string]string{
		"Count=8":                           "Count: 7 > 8",
		"Mood=M_Any":                        "Mood: M_Calm > M_Any",
		"Tools[2]=-1":                       "Tools: 1 0 > 1 0 -1",
		"Tools=2 1":                         "Tools: 1 0 > 2 1",
		"Tasks[1].Label=x":                  `Tasks[1].Label:  > "x"`,
		"Path[0]=000000000000000000000001":  "Path: 3412c0ff0000008000004040 > 000000000000000000000001",
		"Path[0]=00":                        "refused: Path[0]: expected 12 bytes in hex",
		"Mood=1":                            "refused: Mood: expected the name of a value",
		"Level=1":                           "refused: Level: it is not stored, and its type is not known; give --game the folder that has Engine.pcc",
		"Count[1]=1":                        "refused: Count[1]: it is not stored, and its type is not known",
		"Tasks[0].Target=Bit":               "refused: Tasks[0].Target: it is not stored, and its type is not known; give --game",
		"Neck.bLocked=false":                "refused: Neck: its fields are not known; give --game",
		"Path[0].X=1":                       "refused: Path[0]: the type of the array's elements is not known; give --game",
		"Tasks[1]={Label=x, Weights=[0.5]}": "refused: Tasks[1].Weights[0]: the type of the array's elements is not known",
	})
}

// The expected bytes are put together by pcctest, which shares no code with the encoder.
func TestEditsChangeOnlyTheirBytes(t *testing.T) {
	for _, name := range pcctest.Games {
		p := pcctest.Robot(name, robot)
		tags := robot(p)
		tags[7] = p.Array("Words", 2, -2, uint16('w'), uint16(0), p.String("é"))
		tags[8] = p.Array("Path", 1, oddNaN, uint32(1<<31), 4.0)
		tags[10] = p.Array("Tasks", 1, p.List(p.Tag("Label", "StrProperty", p.String("世")), p.Array("Weights", 2, oddNaN, 0.5)))
		tags = append(tags[1:], p.Bool("bAwake", true), p.Byte("Level", "None", byte(3)), p.Tag("Tag", "NameProperty", p.Numbered("Light", 4)))
		want := join(-1, p.List(tags...), []byte("tail"))
		b := newBench(t, p, installed(t, name))
		for _, edit := range []string{"Count", "Words[0]", "Words[1]=é", "Path[0].Z=4", "Tasks[0].Label=世", "bAwake=true", "Level=3", "Tag=Light_3"} {
			if _, err := b.apply(t.Context(), edit); err != nil {
				t.Fatal(err)
			}
		}
		if got := b.read(t).Data; !bytes.Equal(got, want) {
			t.Errorf("%s: got\n%x, want\n%x", name, got, want)
		}
	}
}

func TestImportsAreComplete(t *testing.T) {
	b := newBench(t, pcctest.Robot("ME2", robot), installed(t, "ME2"))
	if _, err := b.apply(t.Context(), "Held=engine.sparedrill"); err != nil {
		t.Fatal(err)
	}
	names, added := b.draft.Names(), b.draft.AddedImports()
	if got := fmt.Sprintln(len(added), names[added[0].ClassPackage.Index], names[added[0].Class.Index], added[0].Outer, names[added[0].Object.Index]); !strings.EqualFold(got, "1 Engine Drill -1 SpareDrill\n") {
		t.Error(got)
	}
}

func TestPut(t *testing.T) {
	b := newBench(t, pcctest.Robot("LE1", robot), nil)
	got := changesText(b.Put(t.Context(), b.rob, []props.Property{
		{Name: props.Name{Text: "Mood"}, Type: "ByteProperty", Value: props.Name{Text: "M_Busy"}},
		{Name: props.Name{Text: "NeverStream"}, Type: "BoolProperty", Value: true},
	}, "count", "Absent"))
	checkOutcome(t, b, "put", got, "Mood: M_Calm > M_Busy; NeverStream:  > true; Count: 7 > ")
	if line := asJSON(b.read(t)); !strings.Contains(line, `"enum":"EMood"`) {
		t.Error(line)
	}
}

func TestCopy(t *testing.T) {
	g := installed(t, "LE2")
	// The mod has an export more, and its names and imports have other numbers.
	mod := pcctest.Robot("LE2", func(p *pcctest.Package) [][]byte {
		p.Import(0, "Unused", "Package")
		return [][]byte{
			p.Tag("Tag", "NameProperty", p.Numbered("Light", 2)),
			p.Tag("Held", "ObjectProperty", p.Import(p.Import(0, "Shed", "Package"), "Saw", "Drill")),
			p.Tag("Owner", "InterfaceProperty", 4),
			p.Array("Tools", 2, -7, 1),
			p.Array("Lines", 1, 500_000),
			p.Struct("Chore", "Task", p.List(p.Array("Weights", 1, 0.25))),
		}
	})
	mod.Object(0, "New", "Drill", mod.List())
	for _, c := range []struct {
		path string
		game *game.Game
		want string
	}{
		{"Tag", nil, "Tag:  > Light_1"},
		{"Held", g, "Held:  > Shed.Saw (-6)"},
		{"Tools[1]", g, "Tools[1]: None > Bit (1)"},
		{"Tools", g, "Tools[0]: Bit (1) > Shed.Saw (-6); Tools[1]: None > Bit (1)"},
		{"Chore.Weights[0]", g, "Chore.Weights[0]:  > 0.25"},
		{"Lines", nil, "Lines:  > 500000"},
		{"Count", nil, "Count: 7 > "},
		{"Level", nil, ""},
		{"Owner", g, "refused: Owner: it refers to the export New, which this package lacks"},
		{"Tools", nil, "refused: Tools: it has raw bytes"},
	} {
		b := newBench(t, pcctest.Robot("LE2", robot), c.game)
		checkOutcome(t, b, c.path, changesText(b.Copy(t.Context(), b.rob, c.path, newBench(t, mod, c.game).read(t))), c.want)
	}
}

func TestCompareGoesByResolvedValue(t *testing.T) {
	read := func(extraImports int, tag string) *props.Export {
		return newBench(t, pcctest.Robot("ME1", func(p *pcctest.Package) [][]byte {
			for range extraImports {
				p.Import(0, "Unused", "Package")
			}
			return [][]byte{p.Tag("Held", "ObjectProperty", p.Import(0, "Saw", "Drill")), p.Tag("Tag", "NameProperty", p.Name(tag))}
		}), nil).read(t)
	}
	if got := changesText(props.Compare(read(0, "A"), read(2, "B")), nil); got != "Tag: A > B" {
		t.Error(got)
	}
}

func TestSplitSet(t *testing.T) {
	for argument, want := range map[string]props.Setting{
		"12:Location.X=1":    {Export: "12", Property: "Location.X", Value: "1"},
		"a:b.c:Note=x:y=z":   {Export: "a:b.c", Property: "Note", Value: "x:y=z"},
		"12:Note=":           {Export: "12", Property: "Note"},
		"12:Note":            {},
		"Note=1":             {},
		":Note=1":            {},
		"12:Links[.Target=1": {},
	} {
		if got, err := props.SplitSet(argument); (err != nil) != (want == props.Setting{}) || err == nil && got != want {
			t.Errorf("%s gives %q, %v", argument, got, err)
		}
	}
	if _, err := props.SplitUnset("12:Note=1"); err == nil {
		t.Error("--unset took a value")
	}
}

func TestClassesAndDamagedListsAreRefused(t *testing.T) {
	p, _ := pcctest.Sample("ME3")
	p.Exports[2].Data = p.Exports[2].Data[:40]
	b := newBench(t, p, nil)
	for index, want := range map[int]string{3: "cut short", 4: "Default__"} {
		if _, err := b.Set(t.Context(), b.draft.Original.Members()[index-1], "SizeX", "2"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("export %d: %v", index, err)
		}
	}
	var warnings []error
	b.Warn = func(err error) { warnings = append(warnings, err) }
	if _, err := b.Set(t.Context(), b.draft.Original.Members()[1], "SizeX", "2"); err != nil || len(warnings) != 1 {
		t.Errorf("a texture's size gives %v and the warnings %v", err, warnings)
	}
	if _, err := props.NewDraftReader(b.draft, decompress.Limits{}).Bounds(b.rob, p.Exports[2].Data); err == nil {
		t.Error("a cut list has an end")
	}
}
