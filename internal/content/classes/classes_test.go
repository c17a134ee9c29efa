package classes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func setIn(t testing.TB, folder string, p *pcctest.Package) *Set {
	finder := game.NewFinder(t.Context(), nil, decompress.Options{})
	t.Cleanup(finder.Close)
	return New(draft.New(pcctest.Open(t, p.Bytes())), finder.Around(filepath.Join(folder, "Level.pcc")), decompress.Limits{})
}

func names(fields []*Field) string {
	var list []string
	for _, f := range fields {
		list = append(list, f.Name)
	}
	return strings.Join(list, " ")
}

func TestDefinitionsAcrossPackages(t *testing.T) {
	for _, name := range pcctest.Games {
		p := pcctest.New(name)
		ref := p.DefineClass("Butler", p.Class("Robot"))
		butler := setIn(t, pcctest.Install(t, name), p).Class(int32(ref))
		speed, _ := butler.Field("SPEED")
		mood, _ := butler.Field("Mood")
		joints, _ := butler.Field("Joints")
		joint := joints.Element().Struct()
		got := fmt.Sprintln(butler.IsComplete(), speed.Type, speed.IsForeign, mood.EnumValues(), joint.IsBinary(), names(joint.Layout(false)), "/", names(joint.Layout(true)),
			butler.DerivesFrom("Machine") == Yes, butler.DerivesFrom("Tool") != No)
		if got != "true FloatProperty true [M_Calm M_Busy M_MAX] true Limits bLocked Mood Stops Tool / Limits Wear bLocked Mood Stops Tool true false\n" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	for _, c := range []struct{ game, packageName, class, want string }{
		{"LE2", "SFXGame", "BioPawn", "SFXGame.pcc"},
		{"ME1", "BIOC_Base", "BioPawn", "BIOC_Base.u"},
		{"ME3", "SFXGameContent", "Husk", "a package that defines SFXGameContent.Husk"},
		{"ME3", "Engine", "Level", ""}, // the game's program defines it
		{"ME3", "Engine", "Robot", ""},
	} {
		p := pcctest.New(c.game)
		ref := p.Import(p.Import(0, c.packageName, "Package"), c.class, "Class")
		if field, needs := setIn(t, pcctest.Install(t, c.game), p).Class(int32(ref)).Field("Unheard"); field != nil || needs != c.want {
			t.Errorf("%v: got %v, %q", c, field, needs)
		}
	}
}

func TestCopiedClassesAreFoundInStartupPackages(t *testing.T) {
	startup, p, folder := pcctest.New("LE2"), pcctest.New("LE2"), t.TempDir()
	group := startup.Object(0, "SFXGameContent", "Package", startup.List())
	husk := startup.DefineClass("Husk", 0)
	startup.Exports[husk-1].Outer = group
	startup.Declare(husk, pcctest.Field{Name: "Rage", Type: "Int"})
	if err := os.WriteFile(filepath.Join(folder, "Startup_INT.pcc"), startup.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
	ref := p.Import(p.Import(0, "SFXGameContent", "Package"), "Husk", "Class")
	if field, needs := setIn(t, folder, p).Class(int32(ref)).Field("Rage"); field == nil {
		t.Errorf("not found; needs %q", needs)
	}
}

func TestRealDefinitionsAreSound(t *testing.T) {
	for _, name := range []string{"ME1/Core.u", "ME2/GameFramework.pcc", "ME3/Core.pcc", "LE1/SFXStrategicAI.pcc", "LE2/Core.pcc", "LE3/Engine.pcc"} {
		a, err := decompress.Open(samples.Corpus(t, "real/pcc/"+name))
		if err != nil {
			t.Fatal(err)
		}
		defer a.Close()
		s, scopes := newSource(draft.New(a)), 0
		for _, m := range a.Members() {
			if m.Class == "Class" || m.Class == "ScriptStruct" {
				scopes++
				if !s.membersOf(int32(m.Index)).areAll {
					t.Errorf("%s: the members of %s do not form a chain", name, m.Object)
				}
			}
		}
		if scopes == 0 {
			t.Errorf("%s has no class", name)
		}
	}
}

// FuzzDefinitions gives one export of a class package the fuzzer's bytes, and asks all that can be asked.
func FuzzDefinitions(f *testing.F) {
	for i, name := range []string{"ME2", "LE3"} {
		_, engine := pcctest.Classes(name)
		for j, e := range engine.Exports {
			f.Add(i == 0, uint8(j), e.Data)
		}
	}
	f.Fuzz(func(t *testing.T, isOld bool, export uint8, data []byte) {
		_, engine := pcctest.Classes(map[bool]string{true: "ME2", false: "LE3"}[isOld])
		engine.Exports[int(export)%len(engine.Exports)].Data = data
		set := New(draft.New(pcctest.Open(t, engine.Bytes())), nil, decompress.Limits{Depth: 8})
		for i := range engine.Exports {
			class := set.Class(int32(i + 1))
			class.DerivesFrom(class.Needs())
			for _, field := range slices.Concat(slices.Collect(class.Fields()), class.Layout(false)) {
				field.Element().Struct().IsBinary()
				field.Class()
				field.EnumValues()
				if found, _ := class.Field(field.Name); found == nil {
					t.Errorf("%s has %s, and does not find it", class.Name, field.Name)
				}
			}
		}
	})
}
