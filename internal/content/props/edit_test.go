package props_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/pcctest"
)

// checkOutcome wants all the changes, or the beginning of a refusal.
func checkOutcome(t *testing.T, b bench, label, got, want string) {
	t.Helper()
	isRefusal := strings.HasPrefix(want, "refused")
	if isRefusal && !strings.HasPrefix(got, want) || !isRefusal && got != want {
		t.Errorf("%s\ngot  %s\nwant %s", label, got, want)
	}
	if b.File.IsUnchanged() != (isRefusal || want == "") {
		t.Errorf("%s: the draft is unchanged: %v", label, b.File.IsUnchanged())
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
			got := strings.ReplaceAll(b.outcome(t, b.apply(t.Context(), edit)), "Engine.u", "Engine.pcc")
			path, _, _ := strings.Cut(edit, "=")
			checkOutcome(t, b, name+": "+edit, got, strings.Replace(want, "@", path, 1))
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
		"Held=bit":                  "Held:  > Bit",
		"Held=Bit (1)":              "Held:  > Bit",
		"Held=Engine.SpareDrill":    "Held:  > Engine.SpareDrill",
		"Wants=Engine.Drill":        "Wants:  > Engine.Drill",
		"Wants=Engine.Tool":         "Wants:  > Engine.Tool",
		"Owner=2":                   "Owner:  > Press",
		"OnDone=Rest of Press":      "OnDone:  > Rest of Press",
		"Scale.Y=2":                 "Scale.X:  > 1; Scale.Y:  > 2; Scale.Z:  > 1",
		"Path[0]={Z=4}":             "Path[0].Z: 3 > 4",
		"Path[1].Y=1":               "Path[1].X:  > 0; Path[1].Y:  > 1; Path[1].Z:  > 0",
		"Neck.Limits[1]=5":          "Neck.Limits[1]: 2 > 5",
		"Joints[0].Stops[0]":        "Joints[0].Stops[0].X: 1 > ; Joints[0].Stops[0].Y: 2 > ; Joints[0].Stops[0].Z: 3 > ",
		"Chore.Weights=[1, 2.5]":    "Chore.Weights[0]:  > 1; Chore.Weights[1]:  > 2.5",
		`Tasks[1]={Label="a, }"}`:   `Tasks[1].Label:  > "a, }"`,
		"Tasks[0].Label":            `Tasks[0].Label: "dig" > `,
		"Moods[0]=M_Busy":           "Moods[0]:  > M_Busy",
		"Memory[1]=9":               "Memory: 0102 > 0109",
		"Memory=ff00aa":             "Memory: 0102 > ff00aa",
		"Tools[0]":                  "Tools[0]: Bit > ",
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
		"Count.X=1":                 "refused: @: Count: Int has no parts",
		"Path.X=1":                  "refused: @: Path: it is an array of 1 element; name one, as in [0].X",
		"Path[2].X=1":               "refused: @: Path: it has 1 element; [1] adds one",
		"Path[0].W=1":               "refused: @: Path[0]: Vector has no field W; it has X, Y, Z",
		"Path[0].X":                 "refused: @: Path[0]: Vector always has all its fields",
		"Path[1]":                   "refused: @: Path: it has 1 element, and no [1]",
		"Chore.Label":               "refused: @: Chore is not stored; there are Count, Speed",
		"Path[x]=1":                 "refused: Path[x]: expected a property such as",
		"Chore={Label=a, Label=b}":  "refused: Chore: Label is given twice",
		"Chore={Label=a, Weights=[": "refused: Chore: expected a struct",
	})
}

func TestEditsWithoutTheGame(t *testing.T) {
	testEdits(t, false, map[string]string{
		"Count=8":                           "Count: 7 > 8",
		"Mood=m_busy":                       "Mood: M_Calm > M_Busy",
		"Mood=M_Bussy":                      `refused: Mood: "M_Bussy" may be no value of`,
		"Tools[2]=int32:-1":                 "Tools[2]:  > int32:-1",
		"Tools[0]=20.0":                     "Tools[0]: int32:1 > int32:1101004800",
		"Tools[0]=Press":                    "Tools[0]: int32:1 > int32:2",
		"Tools[0]=0":                        "Tools[0]: int32:1 > int32:0",
		"Tools[0]=1":                        "",
		"Tools=1 0":                         "",
		"Tools=[int32:7, None]":             "Tools[0]: int32:1 > int32:7",
		"Tools[0]=20":                       "refused: Tools[0]: the type of the array's elements is not known; write 20.0 for a float, int32:20 for a whole number",
		"Tools=2 0":                         "refused: Tools: Tools[0]: the type of the array's elements is not known; write 2.0",
		"Memory[0]=20":                      "refused: Memory[0]: the type of the array's elements is not known; give 1 byte as in hex:1f",
		"Memory[0]=hex:20":                  "Memory: 0102 > 2002",
		"Memory=030405":                     "Memory: 0102 > 030405",
		"Tasks[1].Label=x":                  `Tasks[1].Label:  > "x"`,
		"Path[0]=000000000000000000000001":  "Path: 3412c0ff0000008000004040 > 000000000000000000000001",
		"Path=000000000000000000000001":     "Path: 3412c0ff0000008000004040 > 000000000000000000000001",
		"Path[0]=00":                        "refused: Path[0]: expected 12 bytes in hex",
		"Mood=1":                            "refused: Mood: expected the name of a value",
		"Level=1":                           `refused: Level: it is not stored, and its type is not known; --game DIR finds Engine.pcc, which may tell; --props FILE takes it with its "type"`,
		"Count[1]=1":                        "refused: Count[1]: it is not stored, and its type is not known",
		"Tasks[0].Target=Bit":               "refused: Tasks[0].Target: it is not stored, and its type is not known; --game",
		"Neck.bLocked=false":                "refused: @: Neck: its fields are not known; --game",
		"Path[0].X=1":                       "refused: @: Path[0]: the type of the array's elements is not known; --game",
		"Tasks[1]={Label=x, Weights=[0.5]}": "refused: @: Tasks[1].Weights[0]: the type of the array's elements is not known",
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
			if err := b.apply(t.Context(), edit); err != nil {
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
	if err := b.apply(t.Context(), "Held=engine.sparedrill"); err != nil {
		t.Fatal(err)
	}
	names, added := b.File.Names(), b.File.AddedImports()
	if got := fmt.Sprintln(len(added), names[added[0].ClassPackage.Index], names[added[0].Class.Index], added[0].Outer, names[added[0].Object.Index]); !strings.EqualFold(got, "1 Engine Drill -1 SpareDrill\n") {
		t.Error(got)
	}
}

func TestPut(t *testing.T) {
	b := newBench(t, pcctest.Robot("LE1", robot), nil)
	got := b.outcome(t, props.Put(t.Context(), b.Part, []props.Property{
		{Name: props.Name{Text: "Mood"}, Type: "ByteProperty", Value: props.Name{Text: "M_Busy"}},
		{Name: props.Name{Text: "NeverStream"}, Type: "BoolProperty", Value: true},
	}, "count", "Absent"))
	checkOutcome(t, b, "put", got, "Count: 7 > ; Mood: M_Calm > M_Busy; NeverStream:  > true")
	if line := asJSON(b.read(t)); !strings.Contains(line, `"enum":"EMood"`) {
		t.Error(line)
	}
}

func TestValuesOfAnotherPackage(t *testing.T) {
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
		{"Held", g, "Held:  > Shed.Saw"},
		{"Tools[1]", g, "Tools[1]: None > Bit"},
		{"Tools", g, "Tools[0]:  > Shed.Saw; Tools[1]: None > "},
		{"Chore.Weights[0]", g, "Chore.Weights[0]:  > 0.25"},
		{"Lines", nil, "Lines[0]:  > int32:500000"},
		{"Tools[0]", nil, "refused: Tools[0]: it has raw bytes"},
		{"Owner", g, "refused: Owner: it refers to the export New, which this package lacks"},
		{"Tools", nil, "refused: Tools: it has raw bytes"},
	} {
		b := newBench(t, pcctest.Robot("LE2", robot), c.game)
		e := doc.Edit{Op: doc.OpSet, Address: doc.Address{Path: doc.Path(c.path)}}
		e.Node = doc.Find(newBench(t, mod, c.game).read(t).Root(), e.Path)
		checkOutcome(t, b, c.path, b.outcome(t, b.make(t.Context(), []doc.Edit{e})), c.want)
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
	if got := slices.Collect(doc.Diff(read(0, "A").Root(), read(2, "B").Root())); len(got) != 1 || got[0].Path != "Tag" {
		t.Error(got)
	}
}

func TestClassesAndDamagedListsAreRefused(t *testing.T) {
	p, _ := pcctest.Sample("ME3")
	p.Exports[2].Data = p.Exports[2].Data[:40]
	f := newBench(t, p, nil).File
	for index, want := range map[int]string{3: "cut short", 4: "Default__"} {
		if err := (bench{f.Parts()[index-1]}).apply(t.Context(), "SizeX=2"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("export %d: %v", index, err)
		}
	}
}
