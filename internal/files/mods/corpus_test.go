package mods_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/modtest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/mods"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expectedRows(t *testing.T, name string) []string {
	return strings.Split(strings.TrimSuffix(readText(t, samples.Corpus(t, "data/mods/expected/"+name)), "\n"), "\n")[1:]
}

func TestRealIncludes(t *testing.T) {
	want := expectedRows(t, "includes.tsv")
	folders, _ := filepath.Glob(filepath.Join(samples.Corpus(t, "data/mods/sonic"), "*-*"))
	var got []string
	for _, folder := range folders {
		for _, in := range readMod(t, nil, folder).Includes {
			got = append(got, fmt.Sprintf("%s\t%d\t%s\t%d", filepath.Base(folder), in.Slot, in.Folder, map[bool]int{true: 1}[in.IsChosen]))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestRealMounts(t *testing.T) {
	for _, row := range expectedRows(t, "mounts.tsv") {
		name, _, _ := strings.Cut(row, "\t")
		path := samples.Corpus(t, "data/mods/"+name)
		m, err := mods.ReadMount(path)
		flags := fmt.Sprint(m.Flags)
		if m.Game == "" {
			flags = ""
		}
		if got := fmt.Sprintf("%s\t%s\t%d\t%s\t%d\t%s\t%s", name, cmp.Or(m.Game, "ME1/LE1"), m.Priority, flags, m.NameID, m.Folder, m.Title); got != row || err != nil {
			t.Errorf("got %q and %v, want %q", got, err, row)
		}
		// These two have zeros for their GUIDs, as those that kdump writes do.
		if hasNoGUIDs := m.Priority == 24537 || m.Priority == 3025; hasNoGUIDs && string(m.Bytes()) != readText(t, path) {
			t.Errorf("%s: is written as %x", name, m.Bytes())
		}
	}
}

func TestRealModdescs(t *testing.T) {
	game := readGame(t, modtest.Write(t, files{dlc + "DLC_MOD_LCP/x": "", dlc + "DLC_CON_DH1/x": ""}))
	// The counts are of all alternates, and of those that this game's DLC switches on.
	for name, want := range map[string][2]int{
		"LE2-liara": {3, 1}, "ME3-controller": {4, 1}, "ME3-expanded-galaxy": {7, 5}, "ME3-same-gender": {11, 1}, "ME3-zombie": {},
	} {
		text := readText(t, samples.Corpus(t, "data/mods/mass-effect/moddesc/"+name+".ini"))
		m := readMod(t, game, modtest.Write(t, files{"moddesc.ini": text}))
		applied := slices.DeleteFunc(slices.Clone(m.Alternates), func(a mods.Alternate) bool { return !a.IsApplied })
		if got := [2]int{len(m.Alternates), len(applied)}; got != want || m.Game != name[:3] {
			t.Errorf("%s: got %v for %s, want %v", name, got, m.Game, want)
		}
	}
}
