package pack_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/diff"
	"example.com/kdump/internal/job/pack"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

var le = binary.LittleEndian

func TestSamplesSurviveRepacking(t *testing.T) {
	t.Parallel()
	samples.Each(t, func(t *testing.T, sample samples.Sample) {
		if kind := filepath.Base(filepath.Dir(sample.Path)); kind != "pac" && kind != "pak" || strings.Contains(sample.Name, "v5_") {
			t.Skip("cannot be written")
		}
		original, temp := open(t, sample.Path), t.TempDir()
		if original.MemberSize > 4<<20 && !strings.HasPrefix(filepath.Base(sample.Path), "game_") || original.NumMembers > 1000 {
			t.Skip("large, and shows nothing new")
		}
		members := filesIn(t, original)
		dir, output := members.write(t, filepath.Join(temp, "x")), filepath.Join(temp, "same")
		result, _ := mustPack(t, pack.Options{Dir: dir, Output: output, Original: sample.Path})
		if result.Added+result.Changed+result.Removed != 0 {
			t.Errorf("counted changes: %+v", result)
		}
		checkDiff(t, sample.Path, output, nil)

		// That was a copy. To be built anew, every member must count as changed.
		d := draft.New(original)
		for _, m := range original.Members() {
			d.Replace(m, bytes.NewReader(members[m.Name]))
		}
		output = filepath.Join(temp, "rebuilt")
		_, err := write.Save(t.Context(), d, output, write.Options{})
		check(t, err)
		rebuilt := open(t, output)
		if problems := rebuilt.Verify(t.Context()); len(problems) > len(original.Verify(t.Context())) {
			t.Errorf("does not verify: %v", problems[0].Err)
		}
		checkAgainstTable(t, rebuilt, sample.Table)
		checkKeepsStyle(t, original, rebuilt)
		if strings.HasPrefix(filepath.Base(sample.Path), "game_") {
			checkSameImages(t, original, rebuilt)
		}

		want := []difference{{Name: "added.lua", Change: diff.Added}}
		edits := files{"added.lua": []byte("new")}
		names := slices.Sorted(maps.Keys(members))
		if len(names) > 0 {
			edits[names[0]] = append([]byte("edited"), members[names[0]]...)
			want = append(want, difference{Name: names[0], Change: diff.Changed})
		}
		if len(names) > 1 {
			check(t, os.Remove(filepath.Join(dir, names[1])))
			want = append(want, difference{Name: names[1], Change: diff.Removed})
		}
		output = filepath.Join(temp, "edited")
		result, _ = mustPack(t, pack.Options{Dir: edits.write(t, dir), Output: output, Original: sample.Path, Anyway: true})
		if result.Added != 1 || result.Changed != len(edits)-1 || result.Removed != len(want)-len(edits) {
			t.Errorf("counted %+v, want %v", result, want)
		}
		checkDiff(t, sample.Path, output, want)
		if problems := open(t, output).Verify(t.Context()); len(problems) > len(original.Verify(t.Context())) {
			t.Errorf("once edited, it does not verify: %v", problems[0].Err)
		}
	})
}

func checkAgainstTable(t *testing.T, archive *decompress.Archive, table string) {
	t.Helper()
	got, rows := filesIn(t, archive), samples.Table(t, table)
	for _, row := range rows {
		if content, ok := got[row["name"]]; !ok || fmt.Sprintf("%x", sha256.Sum256(content)) != row["sha256"] {
			t.Errorf("%s: missing, or not as in the table", row["name"])
		}
	}
	if len(got) != len(rows) {
		t.Errorf("%d members, want %d", len(got), len(rows))
	}
}

func checkKeepsStyle(t *testing.T, original, rebuilt *decompress.Archive) {
	t.Helper()
	describe := func(a *decompress.Archive) []string {
		facts := []string{a.Version, a.Codec, strings.Join(a.Parents, "|")}
		if file := layer(t, a, "file"); a.Version == "301" {
			facts = append(facts, fmt.Sprintf("id %x, flags %x", file[8:12], file[0x28:0x2C]))
		} else if a.Format == "pac" {
			root := layer(t, a, "root")
			facts = append(facts, fmt.Sprintf("id %x, flags %x, root %x, flags %x", file[8:12], file[0x1C:0x20], root[:12], root[0x28:0x2C]))
		}
		for _, m := range a.Members() {
			facts = append(facts, m.StoredName+" "+m.Type)
		}
		slices.Sort(facts)
		return facts
	}
	if got, want := describe(rebuilt), describe(original); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

type difference struct{ Name, Change string }

func checkDiff(t *testing.T, a, b string, want []difference) {
	t.Helper()
	var got []difference
	job := diff.Job{Report: func(p decompress.Problem) { check(t, decompress.Report{p}.Err()) }}
	check(t, job.Compare(t.Context(), inputs.Named(a), inputs.Named(b), func(f diff.Finding) { got = append(got, difference{f.Name, f.Change}) }))
	slices.SortFunc(want, func(x, y difference) int { return strings.Compare(x.Name, y.Name) })
	if !slices.Equal(got, want) {
		t.Errorf("differences %v, want %v", got, want)
	}
}

// checkSameImages compares all but what depends on the compressor.
func checkSameImages(t *testing.T, original, rebuilt *decompress.Archive) {
	t.Helper()
	for _, name := range []string{"file", "root", "split0", "split1"} {
		got, want := layer(t, rebuilt, name), layer(t, original, name)
		switch name {
		case "file":
			got, want = containerHeader(got), containerHeader(want)
		case "root":
			clearBlobFields(got)
			clearBlobFields(want)
		}
		if !bytes.Equal(got, want) {
			t.Errorf("%s: its %d bytes are not the game's %d", name, len(got), len(want))
		}
	}
}

func containerHeader(file []byte) []byte {
	chunks := 0x30 + le.Uint32(file[0x20:])
	clearPackedSizes(file[chunks+4:], le.Uint32(file[chunks:]))
	clear(file[0x0C:0x18])
	return file[:chunks+le.Uint32(file[0x24:])+le.Uint32(file[0x28:])+le.Uint32(file[0x2C:])]
}

func clearBlobFields(root []byte) {
	for i := range le.Uint32(root[0x2C:]) {
		split := root[0x30+le.Uint32(root[0x10:])+16+32*i:]
		clear(split[0x08:0x0C])
		clear(split[0x10:0x14])
		clearPackedSizes(root[le.Uint64(split[0x18:]):], le.Uint32(split[0x14:]))
	}
}

func clearPackedSizes(pairs []byte, count uint32) {
	for i := range count {
		clear(pairs[8*i:][:4])
	}
}

// Without an original, the types and the layout come from kdump's own rules alone.
func TestFormatAloneGivesTheGamesImages(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(samples.Corpus(t, "real/pac"), "game_*.pac"))
	if len(paths) != 23 {
		t.Fatalf("found %d archives that a game wrote, want 23", len(paths))
	}
	for _, path := range paths {
		original, temp := open(t, path), t.TempDir()
		output := filepath.Join(temp, "out.pac")
		mustPack(t, pack.Options{Dir: filesIn(t, original).write(t, filepath.Join(temp, "x")), Output: output, Format: "frontiers"})
		name := "split0"
		if layer(t, original, name) == nil {
			name = "root" // which otherwise has the split's label
		}
		got, want := layer(t, open(t, output), name), layer(t, original, name)
		copy(got[8:12], want[8:12])
		if !bytes.Equal(got, want) {
			t.Errorf("%s: %s differs in more than its id", path, name)
		}
	}
}

// HedgeArcPack wrote these. It files an extension that it does not know under ResTextMeta.
func TestTypesAgreeWithHedgeArcPack(t *testing.T) {
	for format, name := range map[string]string{"tokyo": "pac/tokyo1_types.pac", "frontiers": "pac/frontiers_types.pac"} {
		original, temp := open(t, samples.Path(name)), t.TempDir()
		output := filepath.Join(temp, "out.pac")
		mustPack(t, pack.Options{Dir: filesIn(t, original).write(t, filepath.Join(temp, "x")), Output: output, Format: format})
		rebuilt := open(t, output)
		for _, m := range original.Members() {
			got, err := rebuilt.Find(m.Name)
			check(t, err)
			if got.Type != m.Type && m.Name != "notes.txt" {
				t.Errorf("%s: %s is %s, want %s", name, m.Name, got.Type, m.Type)
			}
		}
	}
}
