package config_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/dev/samples"
)

var sampleNames = []string{"Coalesced.ini", "Coalesced_INT.bin", "Coalesced.bin"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// edited makes each ADDRESS=VALUE, and unsets each ADDRESS.
func edited(t *testing.T, name string, settings ...string) (*doc.File, error) {
	f := kinds.Open(must(kinds.Loose(name, bytes.NewReader(samples.Read(t, "config/"+name)), decompress.Options{})), doc.Options{})
	var edits []doc.Edit
	for _, setting := range settings {
		address, value, hasValue := doc.ParseAssignment(setting, false)
		edits = append(edits, doc.Edit{Op: map[bool]doc.Op{true: doc.OpSet, false: doc.OpUnset}[hasValue], Address: address, Value: value})
	}
	return f, f.Apply(t.Context(), edits)
}

func documentOf(t *testing.T, f *doc.File) doc.Node { return must(f.Part(nil).Open(t.Context())) }

func rowsOf(root doc.Node) (rows []string) {
	for path, leaf := range doc.Leaves(root) {
		rows = append(rows, strings.ToLower(strings.ReplaceAll(string(path), `"`, "")+"="+leaf.Text()))
	}
	slices.Sort(rows)
	return rows
}

func TestEdits(t *testing.T) {
	want := []string{
		"biogame.ini.game.new.key=é", "biogame.ini.game.pawn.slots[0]=7", "biogame.ini.game.pawn.speed[0]=2", "biogame.ini.game.pawn.speed[1]=3",
		"bioinput.ini.game.input.bindings[0]=(name=\"b\")", "bioinput.ini.game.input.bindings[1]=(name=\"c\")", "bioinput.ini.game.input.bindings[2]=x",
	}
	for _, name := range sampleNames {
		f, err := edited(t, name, `"BIOGame.ini"."Game.Pawn".Speed=2`, "biogame.game.pawn.speed[1]=3", "BIOGame.ini.Game.Pawn.Slots[0]=7",
			"BIOGame.Game.Pawn.Health", "BIOGame.Game.New.Key=é", "BIOInput.Game.Input.Bindings[0]", "BIOInput.Game.Input.Bindings[2]=x")
		if got := rowsOf(documentOf(t, f)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: error %v, rows %q", name, err, got)
		}
		if f, err := edited(t, name, "BIOGame.Game.Pawn.Speed=1.5"); err != nil || !f.IsUnchanged() {
			t.Errorf("%s: its own value is a change, or error %v", name, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for setting, says := range map[string]string{
		"BIOGaem.Game.Pawn.Speed=1":         "has no file BIOGaem.ini",
		"BIOInput.Game.Input.Bindings=1":    "has 3 values",
		"BIOInput.Game.Input.Bindings[4]=1": "the next is [3]",
		"BIOGame.Game.Pawn=1":               "a path in a config is like",
		"BIOGame.Game.Pawn.Missing":         "no such value",
		`BIOGame.Game.Pawn.Speed="a\nb"`:    "line break",
		"BIOGame.Game.Pawn.Speed=日本":        "Latin-1",
		`BIOGame."Game.Pawn".";x"=1`:        "would not read that line",
	} {
		if f, err := edited(t, "Coalesced.ini", setting); err == nil || !strings.Contains(err.Error(), says) || !f.IsUnchanged() {
			t.Errorf("%s: error %v, want %q", setting, err, says)
		}
	}
}

func TestCommentsStay(t *testing.T) {
	f := must(edited(t, "Coalesced.ini", "BIOGame.Game.Pawn.Speed", "BIOGame.Game.Pawn.Armour=2"))
	if want := "[Game.Pawn]\n; metres a second\nHealth=100\nSlots[0]=1\nArmour=2\n\x00"; !bytes.Contains(f.Whole, []byte(want)) {
		t.Errorf("got %q", f.Whole)
	}
}

func TestAKeyMergesAsOneThing(t *testing.T) {
	for _, name := range sampleNames {
		version := func(settings ...string) doc.Node { return documentOf(t, must(edited(t, name, settings...))) }
		one, two := []string{"BIOGame.Game.Pawn.Speed=2", "BIOGame.Added.A=1"}, []string{"BIOGame.Added.B=2", "BIOInput.Game.Input.Bindings[0]"}
		var conflicts []doc.Path
		settle := func(c doc.Conflict) int {
			conflicts = append(conflicts, c.Path)
			return c.Mods[0]
		}
		merged := doc.Merge(version(), []doc.Node{version(one...), version(two...), version("BIOInput.Game.Input.Bindings[2]=z")}, settle)
		f := must(edited(t, name))
		if err := f.Apply(t.Context(), doc.Patch(version(), merged)); err != nil {
			t.Fatal(err)
		}
		if got := rowsOf(documentOf(t, f)); len(conflicts) != 1 || !slices.Equal(got, rowsOf(version(slices.Concat(one, two)...))) {
			t.Errorf("%s: conflicts %q, rows %q", name, conflicts, got)
		}
	}
}
