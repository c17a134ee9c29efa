package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

// A modEdit is one change that a modder makes with kdump.
type modEdit struct {
	// apply changes a file in place.
	apply func(t *testing.T, path string)
	// shown is what diff --deep must report of it, as differences spells that.
	shown []string
}

// A modFamily is a format that kdump writes, with edits of which no two touch the same thing.
type modFamily struct {
	name, file string
	create     func(t *testing.T, path string)
	edits      []modEdit
	// contents tells all that a file holds without the code of diff and merge.
	contents func(t *testing.T, path string) []string
}

// Edits are dealt to three mods at random. Whatever their order, the merged mods
// must equal the base with all edits made in turn.
func TestMergeEqualsEditingInTurn(t *testing.T) {
	families := []modFamily{talkFileFamily()}
	for _, format := range []string{"forces", "tokyo", "ppt2", "frontiers", "shadow", "pak"} {
		families = append(families, archiveFamily(format))
	}
	for _, game := range pcctest.Games {
		families = append(families, packageFamily(game))
	}
	for i, family := range families {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(family.name, "/", seed), func(t *testing.T) {
				t.Parallel()
				family.checkMerging(t, rand.New(rand.NewPCG(seed, uint64(i))))
			})
		}
	}
}

func (f modFamily) checkMerging(t *testing.T, random *rand.Rand) {
	dir := t.TempDir()
	path := func(folder string) string { return filepath.Join(dir, folder, f.file) }
	f.create(t, path("base"))
	shown := map[string][]string{}
	for _, folder := range []string{"a", "b", "c", "all"} {
		noError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(dir, "base"))))
	}
	for n, i := range random.Perm(len(f.edits))[random.IntN(3):] {
		for _, folder := range []string{"abc"[n%3:][:1], "all"} {
			f.edits[i].apply(t, path(folder))
			shown[folder] = append(shown[folder], f.edits[i].shown...)
		}
	}
	for folder, want := range shown {
		sameLines(t, "diff of "+folder, differences(t, path("base"), path(folder)), want)
	}
	want := f.contents(t, path("all"))
	for n, order := range []string{"abc", "acb", "bac", "bca", "cab", "cba"} {
		name := path
		if n%2 == 1 { // as a game and mod folders
			name = func(folder string) string { return filepath.Join(dir, folder) }
		}
		kdump(t, "merge", name("base"), name(order[:1]), name(order[1:2]), name(order[2:]), "-o", name(order), "--bytes")
		sameLines(t, "contents of "+order, f.contents(t, path(order)), want)
		sameLines(t, "diff of "+order, differences(t, path("base"), path(order)), shown["all"])
	}
}

func archiveFamily(format string) modFamily {
	f := modFamily{name: format, file: "stage.pac"}
	sample := samples.Path("pac-members/members.pac")
	f.create = func(t *testing.T, path string) {
		dir := t.TempDir()
		kdump(t, "extract", sample, "-o", dir, "-i", "dialogue_en*", "-i", "bc1.dds", "-i", "bc3.dds")
		for _, name := range []string{"params.dat", "kept.lua", "gone.lua", "grown.dat"} {
			writeFile(t, filepath.Join(dir, name), "0000111122223333")
		}
		kdump(t, "pack", dir, "--format", format, "-o", path)
	}
	f.contents = func(t *testing.T, path string) (lines []string) {
		for _, m := range records(t, "ls", "--json", "--sha256", path) {
			// New entries of dialogue are stored in the order in which they came.
			if m["name"] != "dialogue_en.cnvrs-text" {
				lines = append(lines, fmt.Sprint(m["name"], m["type"], m["sha256"]))
			}
		}
		return append(append(lines, fmt.Sprint(records(t, "info", "--json", path)[0]["parents"])), textEntries(t, path)...)
	}
	repack := func(change func(t *testing.T, dir string), shown ...string) modEdit {
		return modEdit{func(t *testing.T, path string) {
			dir := t.TempDir()
			kdump(t, "extract", path, "-o", dir)
			change(t, dir)
			kdump(t, "pack", dir, "--like", path, "-o", path, "--force")
		}, shown}
	}
	replace := func(name, old, new string, shown ...string) modEdit {
		return repack(func(t *testing.T, dir string) {
			data, _ := os.ReadFile(filepath.Join(dir, name)) // a new member has no file yet
			writeFile(t, filepath.Join(dir, name), strings.Replace(string(data), old, new, 1))
		}, shown...)
	}
	f.edits = []modEdit{
		replace("params.dat", "0000", "A000", "changed params.dat: byte 0: 30 -> 41"),
		replace("params.dat", "2222", "22BB", "changed params.dat: bytes 10-11: 3232 -> 4242"),
		replace("grown.dat", "3333", "3333C", "changed grown.dat: size: 16 -> 17", "changed grown.dat: byte 16: none -> 43"),
		replace("new.lua", "", "print()", "added new.lua"),
		replace("new.dds", "", "a member of a split", "added new.dds"),
		repack(func(t *testing.T, dir string) { noError(t, os.Remove(filepath.Join(dir, "gone.lua"))) }, "removed gone.lua"),
		repack(func(t *testing.T, dir string) { noError(t, os.Remove(filepath.Join(dir, "bc3.dds"))) }, "removed bc3.dds"),
	}
	if format == "pak" {
		return f // it has no dialogue
	}
	f.edits = append(f.edits,
		textEdit("key,text\nmenu_title,Start", "changed dialogue_en.cnvrs-text: menu_title: Main menu -> Start"),
		textEdit("key,text\nhint_jump,Hop!", "changed dialogue_en.cnvrs-text: hint_jump: Press {image:button_jump} to jump. -> Hop!"),
		textEdit("key,text\nextra,More", "changed dialogue_en.cnvrs-text: extra: none -> More"),
		textEdit("key,text\nbonus,Ещё", "changed dialogue_en.cnvrs-text: bonus: none -> Ещё"))
	if slices.Contains([]string{"ppt2", "frontiers", "shadow"}, format) {
		f.edits = append(f.edits, replace("!DEPENDENCIES.txt", "", "common", "changed stage.pac: parents: none -> common"))
	}
	return f
}

func talkFileFamily() modFamily {
	return modFamily{
		name: "tlk", file: "lines_INT.tlk", contents: textEntries,
		create: func(t *testing.T, path string) { writeFile(t, path, string(pcctest.SampleTalkFile())) },
		edits: []modEdit{
			textEdit("id,table,text\n100,female,Gone.", "changed lines_INT.tlk: 100 (female): She left. -> Gone."),
			textEdit("id,text\n101,Now said", "changed lines_INT.tlk: 101: (no text) -> Now said"),
			textEdit("id,text\n102,Two", "changed lines_INT.tlk: 102: =1+1 -> Two"),
			textEdit("id,text\n103,Full", "changed lines_INT.tlk: 103:  -> Full"),
			textEdit("id,text\n7,First", "changed lines_INT.tlk: 7: none -> First"),
			textEdit("id,text\n900,Last 🚀", "changed lines_INT.tlk: 900: none -> Last 🚀"),
		},
	}
}

func packageFamily(game string) modFamily {
	f := modFamily{name: game, file: "Level.pcc"}
	f.create = func(t *testing.T, path string) {
		p, _ := pcctest.Sample(game)
		writeFile(t, path, string(p.Bytes()))
	}
	f.contents = func(t *testing.T, path string) (lines []string) {
		for _, export := range records(t, "props", "--json", path) {
			for _, property := range export["properties"].([]any) {
				lines = append(lines, fmt.Sprint(export["object"], property))
			}
		}
		dir := t.TempDir()
		kdump(t, "texture", path, "Sample/Dot.Texture2D", "-o", dir)
		picture, err := os.ReadFile(filepath.Join(dir, "Sample", "Dot.dds"))
		noError(t, err)
		return append(append(lines, string(picture)), textEntries(t, path)...)
	}
	lamp := func(flag, setting, shown string) modEdit {
		return modEdit{func(t *testing.T, path string) { kdump(t, "edit", path, "-o", path, flag, "Sample.DeskLamp:"+setting) },
			[]string{"changed Sample/DeskLamp.Lamp: " + shown}}
	}
	repaint := func(t *testing.T, path string) {
		var encoded strings.Builder
		noError(t, png.Encode(&encoded, &image.NRGBA{Pix: []byte{7, 8, 9, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}))
		picture := filepath.Join(t.TempDir(), "dot.png")
		writeFile(t, picture, encoded.String())
		kdump(t, "edit", path, "-o", path, "--texture", "Sample/Dot.Texture2D="+picture)
	}
	repainted := []string{"changed Sample/Dot.Texture2D: #data.pixels: b63cfbcd -> 1a7393f0"}
	if game != "ME1" && game != "ME2" {
		repainted = append(repainted, "changed Sample/Dot.Texture2D: OriginalSizeX: none -> 1", "changed Sample/Dot.Texture2D: OriginalSizeY: none -> 1")
	}
	f.edits = []modEdit{
		lamp("--set", "Watts=60", "Watts: 40 -> 60"),
		lamp("--set", "bEnabled=false", "bEnabled: true -> false"),
		// Each mod gives its new name the same number.
		lamp("--set", "Tag=Dim_2", "Tag: Light_0 -> Dim_2"),
		lamp("--set", "Location.X=4", "Location.X: 1.5 -> 4"),
		lamp("--set", "Location.Z=8", "Location.Z: 0 -> 8"),
		lamp("--set", "Shade.Tint.R=99", "Shade.Tint.R: 30 -> 99"),
		lamp("--set", "Skins[1]=Sample.Dot", "Skins[1]: None -> Sample.Dot"),
		lamp("--set", "Words[0]=brighter", "Words[0]: on -> brighter"),
		lamp("--set", "Words[2]=dim", "Words[2]: none -> dim"),
		lamp("--set", "Links[0]=int32:3", "Links[0]: int32:7 -> int32:3"),
		lamp("--unset", "Radius", "Radius: Infinity -> none"),
		{repaint, repainted},
	}
	if game == "ME1" || game == "LE1" {
		f.edits = append(f.edits,
			textEdit("id,text\n100,Floor lamp", "changed Sample/tlk.BioTlkFile: 100: Desk lamp -> Floor lamp"),
			textEdit("id,text\n200,Bulb", "changed Sample/tlk.BioTlkFile: 200: none -> Bulb"),
			textEdit("id,text\n201,Cord", "changed Sample/tlk.BioTlkFile: 201: none -> Cord"))
	}
	return f
}

func textEdit(csv, shown string) modEdit {
	return modEdit{func(t *testing.T, path string) {
		lines := filepath.Join(t.TempDir(), "lines.csv")
		writeFile(t, lines, csv)
		kdump(t, "edit", path, "-o", path, "--text", lines)
	}, []string{shown}}
}

func textEntries(t *testing.T, path string) (lines []string) {
	var stdout strings.Builder
	run(t.Context(), []string{"text", "-f", "json", path}, &stdout, io.Discard) // it fails for a file that can have none
	for _, entry := range parseRecords(t, stdout.String()) {
		delete(entry, "file")
		lines = append(lines, fmt.Sprint(entry))
	}
	return lines
}

// differences returns a line for each detail that diff --deep reports, or for the member if it has none.
func differences(t *testing.T, a, b string) (lines []string) {
	t.Helper()
	for _, d := range records(t, "diff", "--deep", "--json", a, b) {
		line, details := fmt.Sprint(d["change"], " ", d["name"]), d["details"].([]any)
		if len(details) == 0 {
			lines = append(lines, line)
		}
		for _, detail := range details {
			detail := detail.(map[string]any)
			if detail["where"] == "m_nHashTableSize" {
				continue // it follows from how many lines the edits so far have added
			}
			if detail["kind"] == "bytes" && filepath.Ext(a) == ".pcc" {
				detail["where"] = "bytes" // their place in an export depends on the game
			}
			lines = append(lines, fmt.Sprintf("%s: %s: %s -> %s", line, detail["where"], cmp.Or[any](detail["old"], "none"), cmp.Or[any](detail["new"], "none")))
		}
	}
	return lines
}

// kdump runs a command that must not fail, and returns its output.
func kdump(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, &stdout, &stderr)
	if status != exitOK && (args[0] != "diff" || status != exitDifferent) {
		t.Fatalf("kdump %s: status %d\n%s%s", strings.Join(args, " "), status, &stdout, &stderr)
	}
	return stdout.String()
}

// records is kdump for a command that prints JSON Lines.
func records(t *testing.T, args ...string) []map[string]any {
	t.Helper()
	return parseRecords(t, kdump(t, args...))
}

func parseRecords(t *testing.T, lines string) (all []map[string]any) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var record map[string]any
		noError(t, json.Unmarshal([]byte(line), &record))
		all = append(all, record)
	}
	return all
}

func sameLines(t *testing.T, what string, got, want []string) {
	t.Helper()
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	if !slices.Equal(got, want) {
		t.Fatalf("%s:\n\t%s\nwant:\n\t%s", what, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	noError(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)))
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
