package main

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/kdump/internal/base/mishap"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/safe"
)

// writingCommands run among the files of mishapFiles. Those that write a set
// change all of it or nothing. The others write each file whole or not at all.
var writingCommands = []struct {
	line  string
	isSet bool
}{
	{"pack changed --format frontiers -o new/a.pac", true},
	{"pack changed --format forces -o new/a.pac", true},
	{"pack changed --update lz4.pac -o lz4.pac", true},
	{"pack changed --update deflate.pac -o deflate.pac", true},
	{"pack changed --like lz4.pac -o deflate.pac --force", true},
	{"pack changed --update forces_onesplit.pac -o forces_onesplit.pac", true},
	{"pack changed --update a.pak -o a.pak", true},
	{"pack lz4", true},
	{"pack unpacked --update game -o game", false},
	{"pack exports --update BioGame/a.pcc -o BioGame/a.pcc --anyway", true},
	{"edit BioGame/a.pcc -o BioGame/a.pcc --set Sample.DeskLamp:Watts=60", true},
	{"edit a.tlk -o a.tlk --text lines.csv", true},
	{"edit forces_onesplit.pac -o new/forces_onesplit.pac", true},
	{"merge game/b.pak one/b.pak two/b.pak -o one/b.pak --force", true},
	{"merge forces_onesplit.pac forces_onesplit.pac -o new/a.pac", true},
	{"merge game one two -o new", false},
	{"extract a.pak -o changed --force", false},
	{"extract lz4.pac -o changed --force --dependencies", false},
	{"decompress lz4.pac -o new", false},
	{"cat lz4.pac params.rfl -o changed/icon.dds --force", true},
	{"tlk a.tlk -o new.csv", true},
	{"text a.tlk -o new.csv", true},
	{"texture a.pcc -o new", false},
	{"spec pak_archive -o new", false},
}

func mishapFiles(t *testing.T) snapshot {
	random := rand.NewChaCha8([32]byte{1})
	files := snapshot{}
	for _, name := range []string{"changed/icon.dds", "changed/new.lua", "lz4/icon.dds", "lz4/params.rfl", "unpacked/a.pac/icon.dds", "unpacked/b.pak/new.txt", "exports/Sample/DeskLamp.Lamp"} {
		files[name] = make([]byte, 100+random.Uint64()%2000)
		random.Read(files[name])
	}
	for name, sample := range map[string]string{
		"lz4.pac": "pac/frontiers_parents.pac", "deflate.pac": "pac/ppt2_deflate_onesplit.pac",
		"forces_onesplit.pac": "pac/forces_onesplit.pac", "forces_onesplit.pac.000": "pac/forces_onesplit.pac.000",
		"a.pak": "pak/shared_data.pak", "a.tlk": "tlk/sample_INT.tlk",
		"a.pcc": "pcc/me3_contents.pcc", "Textures_Sample.tfc": "pcc/Textures_Sample.tfc",
		"BioGame/a.pcc": "pcc/me3_contents.pcc",
		"game/a.pac":    "pac/frontiers_parents.pac", "game/b.pak": "pak/minimal.pak",
		"one/b.pak": "pak/utf8_names.pak", "two/b.pak": "pak/latin1_name.pak", "two/c.tlk": "tlk/sample_INT.tlk",
		"two/d.pac": "pac/forces_onesplit.pac", "two/d.pac.000": "pac/forces_onesplit.pac.000",
	} {
		files[name] = samples.Read(t, sample)
	}
	files["lines.csv"] = []byte("id,text\n1,new\n")
	// One bucket, with one entry.
	files["BioGame/PCConsoleTOC.bin"] = pcctest.Join(uint32(0x3AB70C13), 0, 1, 8, 1, uint16(0), uint16(0), len(files["a.pcc"]), [20]byte{}, []byte("a.pcc\x00"))
	return files
}

func TestSomeOperationsFailInTurn(t *testing.T) { failInTurn(t, false) }

// failInTurn has reads, writes, renames and removals of each command fail, as on a
// bad sector. A sweep takes every one, and also has it fail for good, which leaves
// what a kill at that moment would.
func failInTurn(t *testing.T, isSweep bool) {
	all := mishapFiles(t)
	for _, c := range writingCommands {
		t.Run(c.line, func(t *testing.T) {
			t.Chdir(t.TempDir())
			before := all.usedBy(c.line)
			before.restore(t, nil)
			status, operations, messages := runFailing(t, c.line, func(int64) bool { return false })
			after := takeSnapshot(t)
			if after.equal(before) || operations == 0 {
				t.Fatalf("wrote nothing, with status %d: %s", status, messages)
			}
			soundStatus, now := status, after
			for n := range operations {
				if !isSweep && n < operations-12 && n%8 != 0 {
					continue // the renames come last
				}
				for _, forGood := range []bool{false, true} {
					if forGood && (!c.isSet || !isSweep) {
						continue
					}
					before.restore(t, now)
					status, _, messages := runFailing(t, c.line, func(i int64) bool { return i == n || forGood && i > n })
					if _, err := safe.Recover(t.Context(), "."); err != nil {
						t.Fatal(err)
					}
					now = takeSnapshot(t)
					found := now.withoutOwn()
					switch {
					case status == exitOK && !found.equal(after):
						t.Fatalf("operation %d failed unnoticed; %v are not as they should be\n%s", n, found.differences(after), messages)
					case c.isSet && status != soundStatus && !found.equal(before):
						t.Fatalf("operation %d failed (for good: %v), and changed %v\n%s", n, forGood, found.differences(before), messages)
					case !found.isMixOf(before, after):
						t.Fatalf("operation %d failed, and left a file that is neither old nor new among %v\n%s", n, found.differences(before), messages)
					case status != soundStatus && !forGood && len(found) != len(now):
						t.Fatalf("operation %d failed, and left %v behind\n%s", n, found.differences(now), messages)
					}
				}
			}
		})
	}
}

var errMishap = errors.New("a mishap")

// runFailing fails the operations whose numbers fails accepts, and counts all.
func runFailing(t *testing.T, line string, fails func(int64) bool) (status int, operations int64, messages string) {
	var count atomic.Int64
	defer mishap.Install(func(mishap.Op) error {
		if fails(count.Add(1) - 1) {
			return errMishap
		}
		return nil
	})()
	var stdout, stderr bytes.Buffer
	status = run(t.Context(), strings.Fields(line), &stdout, &stderr)
	return status, count.Load(), stderr.String()
}

// A snapshot is the files of the working folder, by their slash-separated names.
type snapshot map[string][]byte

func takeSnapshot(t *testing.T) snapshot {
	files := snapshot{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = os.ReadFile(name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// usedBy returns the files that a command line may touch, since fewer are read faster.
func (f snapshot) usedBy(line string) snapshot {
	used := maps.Clone(f)
	maps.DeleteFunc(used, func(name string, _ []byte) bool {
		isFoundUnnamed := filepath.Ext(name) == ".tfc" || filepath.Ext(name) == ".bin"
		return !isFoundUnnamed && !slices.ContainsFunc(strings.Fields(line), func(word string) bool { return strings.HasPrefix(name, word) })
	})
	return used
}

// restore makes the working folder, which holds now, hold f.
func (f snapshot) restore(t *testing.T, now snapshot) {
	for _, name := range f.differences(now) {
		var err error
		if content, ok := f[name]; ok {
			err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, content, 0o666))
		} else {
			err = os.Remove(name)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func (f snapshot) withoutOwn() snapshot {
	rest := maps.Clone(f)
	maps.DeleteFunc(rest, func(name string, _ []byte) bool { return safe.IsOwn(filepath.Base(name)) })
	return rest
}

func (f snapshot) agrees(other snapshot, name string) bool {
	a, inF := f[name]
	b, inOther := other[name]
	return inF == inOther && bytes.Equal(a, b)
}

func (f snapshot) differences(other snapshot) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(f)), maps.Keys(other))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return f.agrees(other, name) })
}

func (f snapshot) equal(other snapshot) bool { return len(f.differences(other)) == 0 }

func (f snapshot) isMixOf(before, after snapshot) bool {
	return !slices.ContainsFunc(f.differences(before), func(name string) bool { return !f.agrees(after, name) })
}
