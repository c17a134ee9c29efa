package toc

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

func table(flags uint16, size int, sha1 byte) []byte {
	first := pcctest.Join(uint16(44), uint16(0), 5, [20]byte{}, []byte(`Movies\Core.pcc`+"\x00"))
	second := pcctest.Join(uint16(0), flags, size, bytes.Repeat([]byte{sha1}, 20), []byte(`BioGame\Cooked\Core.pcc`+"\x00"))
	return pcctest.Join(uint32(0x3AB70C13), 0, 1, 8, 2, first, second)
}

func TestUpdateChangesOnlyItsEntry(t *testing.T) {
	old := table(9, 100, 0xAB)
	for _, c := range []struct {
		change Change
		want   []byte
	}{
		{Change{Name: "COOKED/core.PCC", Size: 4096}, table(8, 4096, 0)},
		{Change{Name: "Cooked/Core.pcc", Size: 100, IsWritten: true}, table(8, 100, 0)},
		{Change{Name: "Cooked/Core.pcc", Size: 100}, old},
		{Change{Name: "Core.pcc", Size: 1, IsWritten: true}, old},
		{Change{Name: "Cooked/Other.pcc", Size: Gone}, old},
	} {
		if got, _, err := Update(old, []Change{c.change}); err != nil || !bytes.Equal(got, c.want) {
			t.Errorf("%v: error %v, and\n% X, want\n% X", c.change, err, got, c.want)
		}
	}
}

func TestEntriesComeAndGo(t *testing.T) {
	updated, unlisted, err := Update(table(9, 100, 0xAB), []Change{
		{Name: "cooked/sub/New.pcc", Size: 7, MayAdd: true},
		{Name: "Cooked/old/Core.pcc", Size: 1, MayAdd: true},
		{Name: "Backup/Other.pcc", Size: 1, MayAdd: true},
		{Name: "Movies/Core.pcc", Size: Gone},
	})
	if want := []string{"Cooked/old/Core.pcc", "Backup/Other.pcc"}; err != nil || !slices.Equal(unlisted, want) {
		t.Fatalf("error %v, unlisted %q", err, unlisted)
	}
	want := []Entry{{"BioGame/Cooked/Core.pcc", 100, 9, [20]byte(bytes.Repeat([]byte{0xAB}, 20))}, {Path: "BioGame/Cooked/sub/New.pcc", Size: 7}}
	if got, err := Read(updated); err != nil || !slices.Equal(got, want) {
		t.Errorf("entries %v, error %v", got, err)
	}
}

func TestTableOfAFolder(t *testing.T) {
	entries, err := OfFolder(fstest.MapFS{"C/A.pcc": {Data: []byte("12345")}, "C/notes.md": {}, "pcconsoletoc.bin": {}})
	if err != nil {
		t.Fatal(err)
	}
	want := pcctest.Join(uint32(0x3AB70C13), 0, 1, 8, 1, uint16(0), uint16(0), 5, [20]byte{}, []byte(`C\A.pcc`+"\x00"))
	if got, err := Build(entries); err != nil || !bytes.Equal(got, want) {
		t.Errorf("error %v, and\n% X, want\n% X", err, got, want)
	}
	if _, err := Build([]Entry{{Path: "日本.pcc"}}); err == nil {
		t.Error("a path outside Latin-1 was listed")
	}
}

func TestHash(t *testing.T) {
	if got := hash("Core.pcc"); got != 0x42DDC8CB {
		t.Errorf("got 0x%08X", got)
	}
}

// The paths are taken from the bytes of each real table, without the spec.
func TestRealTables(t *testing.T) {
	tables, _ := filepath.Glob(samples.Corpus(t, "real/pcc/extra/toc/*.bin"))
	if len(tables) == 0 {
		t.Fatal("no tables")
	}
	listed := regexp.MustCompile(`(BioGame\\)?CookedPCConsole\\[\w\\]+\.pcc`)
	for _, path := range tables {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var changes []Change
		for _, match := range listed.FindAllIndex(data, 40) {
			if data[match[0]-1] != '\\' { // or else it is the tail of a DLC's path
				changes = append(changes, Change{Name: strings.ReplaceAll(string(data[match[0]:match[1]]), `\`, "/"), Size: 0x7654321})
			}
		}
		updated, _, err := Update(data, changes)
		if found := bytes.Count(updated, []byte{0x21, 0x43, 0x65, 0x07}); err != nil || found == 0 || found != len(changes) {
			t.Errorf("%s: %d of %d entries were found by their hash: %v", path, found, len(changes), err)
		}
		if strings.Contains(path, "-mod-") {
			continue // a tool wrote it, with other buckets
		}
		entries, _ := Read(data)
		if built, err := Build(entries); !bytes.Equal(built, data) {
			t.Errorf("%s: its %d entries give other bytes: %v", path, len(entries), err)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add(table(1, 100, 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		updated, _, err := Update(data, []Change{{Name: "Cooked/Core.pcc", Size: 1}})
		if !pcctest.IsFault(err) || err == nil && len(updated) != len(data) {
			t.Fatal(len(updated), err)
		}
		if _, err := Read(data); !pcctest.IsFault(err) {
			t.Fatal(err)
		}
	})
}
