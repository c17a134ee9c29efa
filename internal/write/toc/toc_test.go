package toc

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

func table(flags uint16, size int, sha1 byte) []byte {
	first := pcctest.Join(uint16(44), uint16(0), 5, [20]byte{}, []byte(`Movies\Core.pcc`+"\x00"))
	second := pcctest.Join(uint16(0), flags, size, bytes.Repeat([]byte{sha1}, 20), []byte(`BioGame\Cooked\Core.pcc`+"\x00"))
	return pcctest.Join(uint32(0x3AB70C13), 0, 1, 8, 2, first, second)
}

func TestUpdateChangesOnlyItsEntry(t *testing.T) {
	game := t.TempDir()
	path, file := filepath.Join(game, Name), filepath.Join(game, "COOKED", "core.PCC")
	if err := os.WriteFile(path, table(9, 100, 0xAB), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := Around(file); len(got) != 1 || got[0] != path {
		t.Fatalf("tables around: %q", got)
	}
	entry, err := Find(path, file)
	if err != nil || entry == nil || entry.Size != 100 {
		t.Fatalf("entry %v, error %v", entry, err)
	}
	if got, want := entry.Updated(4096), table(8, 4096, 0); !bytes.Equal(got, want) {
		t.Errorf("got\n% X\nwant\n% X", got, want)
	}
	if entry, err := Find(path, filepath.Join(game, "Core.pcc")); entry != nil || err != nil {
		t.Errorf("a file in another folder has entry %v, error %v", entry, err)
	}
}

func TestHash(t *testing.T) {
	if got := hash("Core.pcc"); got != 0x42DDC8CB {
		t.Errorf("got 0x%08X", got)
	}
}

// The paths are taken from the bytes of each real table, without the spec.
func TestRealTablesAreFoundByHash(t *testing.T) {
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
		found := 0
		for _, match := range listed.FindAllIndex(data, 40) {
			if data[match[0]-1] == '\\' {
				continue // the tail of a DLC's path
			}
			file := strings.ReplaceAll(string(data[match[0]:match[1]]), `\`, "/")
			if entry, err := lookUp(data, file); entry == nil {
				t.Errorf("%s: no entry for %s: %v", path, file, err)
			}
			found++
		}
		if found == 0 {
			t.Errorf("%s: no paths", path)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add(table(1, 100, 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := lookUp(data, "Cooked/Core.pcc")
		if !pcctest.IsFault(err) || entry != nil && len(entry.Updated(1)) != len(data) {
			t.Fatal(entry, err)
		}
	})
}
