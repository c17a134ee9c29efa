package safe

import (
	"encoding/gob"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/kdump/internal/format/toc"
)

const table = toc.Name

func tableWith(entries ...toc.Entry) string {
	data, _ := toc.Build(entries)
	return string(data)
}

// tableOf lists d/a alone.
func tableOf(size int64) string { return tableWith(toc.Entry{Path: "d/a", Size: size}) }

func sizesIn(t *testing.T, path string) map[string]int64 {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	entries, err := toc.Read(data)
	must(t, err)
	sizes := map[string]int64{}
	for _, e := range entries {
		sizes[e.Path] = e.Size
	}
	return sizes
}

func writeOne(t *testing.T, path, text string) error {
	set, err := Begin(t.Context(), path)
	if err != nil {
		return err
	}
	defer set.Discard()
	if _, err := set.Main().WriteAt([]byte(text), 0); err != nil {
		return err
	}
	return set.Commit(t.Context())
}

func plantJournal(t *testing.T, main string, entries ...entry) *journal {
	file, err := os.Create(journalOf(main))
	must(t, err)
	defer file.Close()
	must(t, gob.NewEncoder(file).Encode(entries))
	return &journal{main, entries}
}

var twoFiles = contents{"d/a": "old", "d/b": "old", table: tableWith(toc.Entry{Path: "d/a", Size: 3}, toc.Entry{Path: "d/b", Size: 3})}

func TestRecoveryKeepsALaterChangeOfTheTable(t *testing.T) {
	for step, killed := 0, true; killed; step++ {
		twoFiles.enter(t)
		killed = killedAfter(step, func() { writeOne(t, "d/a", "newer") })
		must(t, writeOne(t, "d/b", "a later edit"))
		_, err := Recover(t.Context(), "d/a")
		must(t, err)
		want := map[string]int64{"d/a": int64(len(found(t, false)["d/a"])), "d/b": 12}
		if got := sizesIn(t, table); !maps.Equal(got, want) {
			t.Errorf("step %d: the table says %v, want %v", step, got, want)
		}
	}
}

// The first journals set the table aside like any other file.
func TestJournalThatListsTheTable(t *testing.T) {
	for _, wasReplaced := range []bool{false, true} {
		twoFiles.enter(t)
		must(t, os.Chtimes(table, time.Time{}, time.Now().Add(-time.Hour)))
		j := plantJournal(t, "d/a", entry{"a", true, 5}, entry{"../" + table, true, int64(len(twoFiles[table]))})
		for i := range j.entries {
			must(t, os.Rename(j.paths(i)))
		}
		if wasReplaced {
			must(t, os.WriteFile(table, []byte(tableWith(toc.Entry{Path: "d/a", Size: 5}, toc.Entry{Path: "d/b", Size: 3})), 0o666))
		}
		must(t, writeOne(t, "d/b", "a later edit"))
		_, err := Recover(t.Context(), "d/a")
		must(t, err)
		if got := sizesIn(t, table); !maps.Equal(got, map[string]int64{"d/a": 3, "d/b": 12}) || len(found(t, true)) != 3 {
			t.Errorf("replaced %v: the table says %v, among %q", wasReplaced, got, found(t, true))
		}
	}
}

func TestEveryTableAroundAFile(t *testing.T) {
	const inner, outer = "BioGame/DLC/X/pcconsoleTOC.BIN", "BioGame/" + table
	own := tableWith(toc.Entry{Path: "C/a.tfc", Size: 1})
	contents{inner: own, outer: tableWith(toc.Entry{Path: "BioGame/DLC/X/C/a.tfc", Size: 1}, toc.Entry{Path: "BioGame/DLC/X/" + table, Size: int64(len(own))})}.enter(t)
	must(t, writeOne(t, "BioGame/DLC/X/C/a.tfc", "12"))
	must(t, writeOne(t, "BioGame/DLC/X/C/new.pcc", "123"))
	must(t, writeOne(t, "BioGame/DLC/X/C/notes.csv", "1234"))
	if got := sizesIn(t, inner); !maps.Equal(got, map[string]int64{"C/a.tfc": 2, "C/new.pcc": 3}) {
		t.Errorf("the DLC's table says %v", got)
	}
	if got := sizesIn(t, outer); !maps.Equal(got, map[string]int64{"BioGame/DLC/X/C/a.tfc": 2, "BioGame/DLC/X/" + table: int64(len(found(t, false)[inner]))}) {
		t.Errorf("the game's table says %v", got)
	}
}

func TestDamagedTableStopsTheWrite(t *testing.T) {
	contents{table: "junk"}.enter(t)
	if err := writeOne(t, "a.pcc", "new"); err == nil || !strings.Contains(err.Error(), table) || exists("a.pcc") {
		t.Errorf("error %v", err)
	}
	must(t, writeOne(t, "a.pac", "of another game"))
}

func TestLinkedTableIsNotWrittenThrough(t *testing.T) {
	contents{"game/" + table: tableOf(3), "mod/d/a": "old"}.enter(t)
	if os.Symlink("../game/"+table, "mod/"+table); !exists("mod/" + table) {
		t.Skip("no symbolic links")
	}
	must(t, writeOne(t, "mod/d/a", "newer"))
	if got := found(t, false); got["game/"+table] != tableOf(3) || got["mod/"+table] != tableOf(5) {
		t.Errorf("found %q", got)
	}
}

func TestDirKeepsOnlyTablesThatItDidNotWrite(t *testing.T) {
	listing := func(size int64) string { return tableWith(toc.Entry{Path: "d/a.pcc", Size: size}) }
	for want, files := range map[string]contents{listing(5): {"d/a.pcc": "newer"}, listing(1): {"d/a.pcc": "newer", table: listing(1)}} {
		contents{table: listing(3)}.enter(t)
		dir, err := Open(".", Options{Force: true})
		must(t, err)
		for name, text := range files {
			file := dir.Create(name, -1)
			_, err := file.Write([]byte(text))
			must(t, file.Finish(err))
		}
		must(t, dir.Close())
		if got := found(t, false)[table]; got != want {
			t.Errorf("after %q the table says %v", files, sizesIn(t, table))
		}
	}
}
