package write_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/safe"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

type members map[string][]byte

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *decompress.Archive {
	a := must(decompress.Open(path))
	t.Cleanup(func() { a.Close() })
	return a
}

// text returns bytes that compress, and of which no two blocks are alike.
func text(r *rand.Rand, size int) []byte {
	var data []byte
	for len(data) < size {
		data = fmt.Appendf(data, "%08x: the quick brown fox jumps over the lazy dog, again and again\n", r.Uint32())
	}
	return data[:size]
}

// save applies changes to an original, which may be nil. A nil content removes.
func save(t *testing.T, original *decompress.Archive, format string, changes members) (path, warnings string) {
	t.Helper()
	d := draft.New(original)
	for name, content := range changes {
		var m *decompress.Member
		if original != nil {
			m, _ = original.Find(name)
		}
		switch {
		case m == nil:
			d.Added = append(d.Added, draft.Addition{StoredName: name, Content: bytes.NewReader(content)})
		case content == nil:
			d.Remove(m)
		default:
			d.Replace(m, bytes.NewReader(content))
		}
	}
	path = filepath.Join(t.TempDir(), "out")
	_, err := write.Save(t.Context(), d, path, write.Options{Format: format, Warn: func(err error) { warnings += err.Error() + "\n" }})
	if err != nil {
		t.Fatal(err)
	}
	return path, warnings
}

func (want members) check(t *testing.T, a *decompress.Archive) {
	t.Helper()
	if problems := a.Verify(t.Context()); len(problems) > 0 || a.NumMembers != len(want) {
		t.Fatalf("%d members of %d, and %v", a.NumMembers, len(want), problems)
	}
	for _, m := range a.Members() {
		if !bytes.Equal(must(fs.ReadFile(a, m.Name)), want[m.Name]) {
			t.Fatalf("%s is not as it was given", m.Name)
		}
	}
}

func TestNoChangeGivesTheSameBytes(t *testing.T) {
	for _, name := range []string{"pac/forces_onesplit.pac", "pac/frontiers_splits.pac", "pac/ppt2_deflate_parents.pac", "pak/small_blocks.pak", "pak-wrong/bad_crc.pak", "tlk/sample_INT.tlk"} {
		output := filepath.Join(t.TempDir(), filepath.Base(name))
		result := must(write.Save(t.Context(), draft.New(open(t, samples.Path(name))), output, write.Options{}))
		if want := len(must(filepath.Glob(samples.Path(name) + "*"))); len(result.Files) != want {
			t.Errorf("%s: wrote %v, want %d files", name, result.Files, want)
		}
		for _, file := range result.Files {
			if !bytes.Equal(must(os.ReadFile(file)), samples.Read(t, name+strings.TrimPrefix(file, output))) {
				t.Errorf("%s differs from its original", file)
			}
		}
	}
}

// The other tool cut this archive into splits that are far smaller than ours.
func TestMembersStayInTheirSplits(t *testing.T) {
	original := open(t, samples.Path("pac/frontiers_splits.pac"))
	changed := original.Members()[slices.IndexFunc(original.Members(), func(m *decompress.Member) bool { return m.Layer().Name == "split1" })]
	path, _ := save(t, original, "", members{changed.Name: []byte("new")})
	written, copied := open(t, path), 0
	for _, m := range original.Members() {
		if got := must(written.Find(m.Name)).Layer().Name; got != m.Layer().Name {
			t.Errorf("%s moved from %s to %s", m.Name, m.Layer().Name, got)
		}
		for _, b := range m.Layer().Blocks() {
			stored := samples.Read(t, "pac/frontiers_splits.pac")[b.StoredOffset:][:b.StoredSize]
			if m.Layer().Name != "root" && m.Layer() != changed.Layer() {
				copied++
				if !bytes.Contains(must(os.ReadFile(path)), stored) {
					t.Errorf("a block of %s was compressed again", m.Layer().Name)
				}
			}
		}
	}
	if copied == 0 {
		t.Error("the sample has no other split")
	}
}

func TestRandomChangesOfLargeArchives(t *testing.T) {
	for _, c := range []struct {
		format, extension string
		size, rounds      int
	}{
		{"pak", "bin", 60 << 10, 6},
		{"forces", "dds", 20 << 10, 6},
		{"shadow", "dds", 60 << 10, 6},
		{"ppt2", "lua", 200 << 10, 6},
		{"frontiers", "lua", 2 << 20, 2}, // a root that is larger than any split
	} {
		t.Run(c.format, func(t *testing.T) {
			if testing.Short() && c.size > 1<<20 {
				t.Skip("large")
			}
			r, want := rand.New(rand.NewPCG(1, uint64(c.size))), members{"first.model": []byte("in a split")}
			name := func() string { return fmt.Sprintf("m%02d.%s", r.IntN(40), c.extension) }
			for len(want) < 22 {
				want[name()] = text(r, c.size/2+r.IntN(c.size))
			}
			want["zz."+c.extension] = text(r, 4*c.size)
			path, _ := save(t, nil, c.format, want)
			for round := range c.rounds {
				original, changed := open(t, path), name()
				changes := members{changed: text(r, r.IntN(3000)+1)}
				switch old := want[changed]; {
				case round%3 == 1:
					changed = "first.model"
					changes = members{changed: text(r, r.IntN(100)+1)}
				case old != nil && r.IntN(2) == 0:
					changes[changed] = nil
				}
				path, _ = save(t, original, "", changes)
				want[changed] = changes[changed]
				if want[changed] == nil {
					delete(want, changed)
				}
				written := open(t, path)
				want.check(t, written)
				if c.format == "pak" || c.format == "frontiers" {
					checkKeepsBlocks(t, must(original.Find("zz."+c.extension)), must(written.Find("zz."+c.extension)))
				}
			}
		})
	}
}

// checkKeepsBlocks wants a member to have moved by whole blocks, which can then be copied.
func checkKeepsBlocks(t *testing.T, old, now *decompress.Member) {
	t.Helper()
	if moved := now.Offset() - old.Offset(); moved%(64<<10) != 0 {
		t.Errorf("%s moved by %d bytes", old.Name, moved)
	}
}

// A block that cannot be decoded can only have been copied.
func TestUnchangedChunksAreCopiedUnread(t *testing.T) {
	path, _ := save(t, nil, "frontiers", members{"a.lua": text(rand.New(rand.NewPCG(1, 2)), 300<<10), "b.lua": []byte("b")})
	file, block := must(os.ReadFile(path)), must(open(t, path).Layer("root")).Blocks()[2]
	clear(file[block.StoredOffset:][:block.StoredSize])
	path = filepath.Join(t.TempDir(), "damaged")
	os.WriteFile(path, file, 0o666)
	path, _ = save(t, open(t, path), "", members{"b.lua": []byte("longer than before")})
	if problems := open(t, path).Verify(t.Context()); problems.Err() == nil || problems[0].Members[0].Name != "a.lua" {
		t.Errorf("verify finds %v", problems)
	}
}

// The other tool's encoder gives other bytes than ours, so these can only be copies.
func TestUnchangedPAKBlocksAreCopied(t *testing.T) {
	const name = "pak/many_blocks.pak"
	original := open(t, samples.Path(name))
	path, _ := save(t, original, "", members{"0 goes first": []byte("new")})
	written, blocks, copied := must(os.ReadFile(path)), original.Members()[0].Layer().Blocks(), 0
	for _, b := range blocks {
		if bytes.Contains(written, samples.Read(t, name)[b.StoredOffset:][:b.StoredSize]) {
			copied++
		}
	}
	if copied < len(blocks)-2 {
		t.Errorf("%d of %d blocks were copied", copied, len(blocks))
	}
}

func TestDamageDoesNotComeToLookSound(t *testing.T) {
	noise := make([]byte, 300)
	rand.NewChaCha8([32]byte{}).Read(noise)
	for _, format := range []string{"frontiers", "tokyo"} {
		path, _ := save(t, nil, format, members{"a.lua": noise, "b.lua": []byte("b"), "c.lua": []byte("c")})
		file := must(os.ReadFile(path))
		file[bytes.Index(file, noise[100:120])] ^= 1
		os.WriteFile(path, file, 0o666)
		path, warnings := save(t, open(t, path), "", members{"b.lua": []byte("longer"), "0.lua": []byte("first")})
		problems := open(t, path).Verify(t.Context())
		if len(problems) != 1 || len(problems[0].Members) != 1 || problems[0].Members[0].Name != "a.lua" || !strings.Contains(warnings, "a.lua") {
			t.Errorf("%s: verify finds %v, after the warnings %q", format, problems, warnings)
		}
	}
	for _, name := range []string{"bad_crc.pak", "no_trailer.pak", "standard_crc32c.pak"} {
		d := draft.New(open(t, samples.Path("pak-wrong/"+name)))
		d.Added = []draft.Addition{{StoredName: "new", Content: bytes.NewReader(nil)}}
		if _, err := write.Save(t.Context(), d, filepath.Join(t.TempDir(), "out"), write.Options{}); !errors.Is(err, decompress.ErrCorrupt) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

func TestBytesAfterTheEndAreKept(t *testing.T) {
	const tail = "signed by the author"
	for _, format := range []string{"forces", "frontiers", "ppt2", "pak"} {
		for _, changed := range []string{"a.dds", "b.lua"} {
			path, _ := save(t, nil, format, members{"a.dds": []byte("a"), "b.lua": []byte("b")})
			for _, file := range must(filepath.Glob(path + "*")) {
				os.WriteFile(file, append(must(os.ReadFile(file)), tail...), 0o666)
			}
			path, _ = save(t, open(t, path), "", members{changed: []byte("changed")})
			for _, file := range must(filepath.Glob(path + "*")) {
				if data := must(os.ReadFile(file)); !bytes.HasSuffix(data, []byte(tail)) || bytes.Count(data, []byte(tail)) != 1 {
					t.Errorf("%s, changing %s: %s does not end in its tail", format, changed, filepath.Base(file))
				}
			}
		}
	}
}

func TestAnotherRunsChangeIsNotLost(t *testing.T) {
	path, _ := save(t, nil, "frontiers", members{"a.lua": []byte("a")})
	read := must(os.Stat(path))
	old := must(os.ReadFile(path))
	add := func(name string) error {
		d := draft.New(must(decompress.Options{Name: path}.NewReader(bytes.NewReader(old), read.Size())))
		d.Added = []draft.Addition{{StoredName: name, Content: strings.NewReader(name)}}
		_, err := write.Save(t.Context(), d, path, write.Options{Read: read})
		return err
	}
	if first, second := add("b.lua"), add("c.lua"); first != nil || !errors.Is(second, safe.ErrChanged) {
		t.Errorf("errors %v and %v", first, second)
	}
	members{"a.lua": []byte("a"), "b.lua": []byte("b.lua")}.check(t, open(t, path))
}

func TestDiscardLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	d := draft.New(open(t, samples.Path("pac/forces_onesplit.pac")))
	must(write.Stage(t.Context(), d, filepath.Join(folder, "new", "out"), write.Options{})).Discard()
	if left := must(os.ReadDir(folder)); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}

func TestSaveLeavesTheOriginalOpen(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows replaces no open file")
	}
	path, _ := save(t, nil, "pak", members{"a.lua": []byte("a")})
	d := draft.New(open(t, path))
	d.Added = []draft.Addition{{StoredName: "b.lua", Content: strings.NewReader("b")}}
	must(write.Save(t.Context(), d, path, write.Options{}))
	members{"a.lua": []byte("a")}.check(t, d.Original)
}

func TestWhatCannotBeWrittenSaysTheWayOut(t *testing.T) {
	for _, name := range []string{"pac201/synthetic_plain.pac", "sfar/synthetic_lzma.sfar", "pak/v5_stored.pak"} {
		err := write.Can(open(t, samples.Path(name)))
		if !errors.Is(err, decompress.ErrUnsupported) || len(fault.WaysOut(err)) == 0 || fault.WaysOut(err)[0].Command != "extract" {
			t.Errorf("%s: error %v", name, err)
		}
	}
}
