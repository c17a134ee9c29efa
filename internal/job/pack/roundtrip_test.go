package pack_test

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/job/pack"
)

func TestMain(m *testing.M) {
	// Flags on the command line are parsed later, and so override these.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "8", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func randomFiles(t *rapid.T, nested bool) files {
	stems := rapid.StringMatching(`[ab_0]{1,4}`)
	extensions := rapid.SampledFrom([]string{".dds", ".model", ".lua", ".anm.pxd", ".skl.pxd", ""})
	boundaries := rapid.Custom(func(t *rapid.T) int {
		// The tables before a PAC's first member take a few hundred bytes.
		near := rapid.OneOf(rapid.IntRange(-1, 1), rapid.IntRange(-600, 0))
		return rapid.SampledFrom([]int{64 << 10, 256 << 10}).Draw(t, "boundary") + near.Draw(t, "off by")
	})
	sizes := rapid.OneOf(rapid.Just(0), rapid.IntRange(1, 40), rapid.IntRange(1, 3000), boundaries)
	drawn := files{}
	for range rapid.IntRange(0, 10).Draw(t, "count") {
		name := stems.Draw(t, "stem") + extensions.Draw(t, "extension")
		if nested {
			name = rapid.SampledFrom([]string{"", "d/", "d/é f/"}).Draw(t, "folder") + name
		}
		size, period := sizes.Draw(t, "size"), rapid.SampledFrom([]int{1, 300, 1 << 20}).Draw(t, "period")
		drawn[name] = bytes.Repeat(noise(uint64(len(drawn)), min(size, period)), size/period+1)[:size]
	}
	return drawn
}

func TestRandomFoldersRoundTrip(t *testing.T) {
	t.Parallel()
	for _, format := range pack.Formats {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(r *rapid.T) {
				want, temp := randomFiles(r, format == "pak"), t.TempDir()
				o := pack.Options{Dir: want.write(r, filepath.Join(temp, "x")), Format: format, Report: func(decompress.Problem) {}}
				build := func(folder string, workers int) (written, members files) {
					o.Output, o.Reading.Workers = filepath.Join(temp, folder, "out"), workers
					_, err := pack.Pack(t.Context(), o)
					check(r, err)
					archive, err := decompress.Open(o.Output)
					check(r, err)
					defer archive.Close()
					if problems := archive.Verify(t.Context()); len(problems) > 0 {
						r.Fatalf("does not verify: %v", problems[0].Err)
					}
					return filesIn(r, os.DirFS(filepath.Dir(o.Output))), filesIn(r, archive)
				}
				first, members := build("one", 1)
				members.mustEqual(r, want)
				second, _ := build("many", 7)
				second.mustEqual(r, first)

				o.Dir, o.Format, o.Original, o.Update = files{}.write(r, filepath.Join(temp, "none")), "", o.Output, true
				updated, _ := build("updated", 3)
				updated.mustEqual(r, first)
			})
		})
	}
}

// Its entries alone span several chunks and batches, and several stored blocks of deflate.
func TestManyMembers(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	want := files{}
	for i := range 3000 {
		stem := strings.Map(func(r rune) rune { return 'a' + r%16 }, string(noise(uint64(i), 12))) + string(rune(0x4E00+i))
		want[stem+[]string{".dds", ".lua"}[i%2]] = noise(uint64(i), i%50)
	}
	dir := want.write(t, t.TempDir())
	for _, format := range []string{"frontiers", "ppt2", "pak"} {
		output := filepath.Join(t.TempDir(), "out")
		mustPack(t, pack.Options{Dir: dir, Output: output, Format: format})
		archive := open(t, output)
		if problems := archive.Verify(t.Context()); len(problems) > 0 {
			t.Errorf("%s does not verify: %v", format, problems[0].Err)
		}
		filesIn(t, archive).mustEqual(t, want)
	}
}

func TestSplitBoundary(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const threshold = 31_457_280
	// The first is rounded up to 16, so the second just fits and the third does not.
	want := files{"a.dds": make([]byte, threshold-17), "b.dds": noise(1, 16), "c.dds": {1}, "r.lua": {2}}
	dir := want.write(t, t.TempDir())
	for _, format := range []string{"forces", "tokyo", "ppt2", "shadow"} {
		output := filepath.Join(t.TempDir(), "out.pac")
		mustPack(t, pack.Options{Dir: dir, Output: output, Format: format})
		archive := open(t, output)
		second := layer(t, archive, "split1")
		split, err := decompress.NewReader(bytes.NewReader(second), int64(len(second)))
		check(t, err)
		filesIn(t, split).mustEqual(t, files{"c.dds": {1}})
		filesIn(t, archive).mustEqual(t, want)
		if entry := second[0x30+le.Uint32(second[0x10:]):]; format == "shadow" && !bytes.Equal(entry[0x28:0x2C], []byte{4, 0, 1, 0}) {
			t.Errorf("flags and split index are % X, want flag 4 and split 1", entry[0x28:0x2C])
		}
	}
}

// Noise grows under LZ4, and each byte of it that becomes a zero shortens the
// blob by about one, so the two sizes must meet.
func TestBlobAsLongAsItsImageIsStored(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	temp, want := t.TempDir(), files{"a.lua": noise(1, 60_000)}
	for zeros := range 400 {
		want["a.lua"][zeros] = 0
		output := filepath.Join(temp, fmt.Sprint(zeros))
		mustPack(t, pack.Options{Dir: want.write(t, filepath.Join(temp, "x")), Output: output, Format: "tokyo"})
		file, err := os.ReadFile(output)
		check(t, err)
		if le.Uint32(file[0x14:]) == le.Uint32(file[0x18:]) {
			filesIn(t, open(t, output)).mustEqual(t, want)
			return
		}
	}
	t.Error("no blob came out as long as its image")
}

func TestNewArchiveID(t *testing.T) {
	texture, script := noise(1, 600_001), noise(2, 5)
	temp := t.TempDir()
	output := filepath.Join(temp, "out.pac")
	mustPack(t, pack.Options{Dir: files{"a.dds": texture, "b.lua": script, "c.lua": nil}.write(t, filepath.Join(temp, "x")), Output: output, Format: "forces"})
	// ResLuaData sorts before ResTexture.
	want := crc32.ChecksumIEEE(slices.Concat([]byte("b.lua\x00"), script, []byte("c.lua\x00a.dds\x00"), texture))
	for _, name := range []string{"file", "split0"} {
		image := layer(t, open(t, output), name)
		firstEntry := 0x30 + le.Uint32(image[0x10:]) + le.Uint32(image[0x14:])
		if id, entryID := le.Uint32(image[8:]), le.Uint32(image[firstEntry:]); id != want || entryID != want {
			t.Errorf("%s: archive id %08X and entry id %08X, want %08X", name, id, entryID, want)
		}
	}
}

func TestPAKLayout(t *testing.T) {
	temp := t.TempDir()
	output := filepath.Join(temp, "out.pak")
	content := files{"a.txt": noise(1, 65536), "123456789": noise(2, 100)}
	mustPack(t, pack.Options{Dir: content.write(t, filepath.Join(temp, "x")), Output: output, Format: "pak"})
	file := layer(t, open(t, output), "file")
	var got []uint32
	for _, at := range []int{4, 8, 24, 40, 44, 64, 68, 72, 76} {
		got = append(got, le.Uint32(file[at:]))
	}
	// Ascending CRCs, stored names, a stream padded to two blocks, and the first of them stored.
	if want := []uint32{2, 0x58E3FA20, 0xADDEA33A, 16, 16, 65536, 131072, 84, 84 + 65536}; !slices.Equal(got, want) {
		t.Errorf("fields are %X, want %X", got, want)
	}
}
