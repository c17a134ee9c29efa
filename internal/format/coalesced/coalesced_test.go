package coalesced

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(data []byte) *Config { return must(Read(data, decompress.Limits{})) }

var escaper = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func rowsOf(c *Config) (rows []string) {
	for _, f := range c.Files {
		for _, s := range f.Sections {
			for _, e := range s.Entries {
				if e.Action != Comment {
					rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%d\t%s", escaper.Replace(f.Path), escaper.Replace(s.Name), escaper.Replace(e.Key), e.Action, escaper.Replace(e.Value)))
				}
			}
		}
	}
	return rows
}

func TestRealConfigs(t *testing.T) {
	mods := samples.Corpus(t, "data/mods")
	paths := slices.Concat(must(filepath.Glob(mods+"/coalesced/*.[bi][in][ni]")), must(filepath.Glob(mods+"/mass-effect/*/*/*/Default_*.bin")))
	if len(paths) < 7 {
		t.Fatalf("only %q", paths)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data := must(os.ReadFile(path))
			table := must(os.ReadFile(filepath.Join(mods, "expected", filepath.Base(path)+".tsv.gz")))
			want := strings.Split(strings.TrimSuffix(string(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(table)))))), "\n"), "\n")[1:]
			c := read(data)
			got := rowsOf(c)
			for i := range max(len(got), len(want)) {
				if i >= min(len(got), len(want)) || got[i] != want[i] {
					t.Fatalf("row %d of %d is %q, want %q", i, len(want), got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
				}
			}
			if written := must(c.Write()); !bytes.Equal(written, data) {
				t.Errorf("written back as %d other bytes of %d: % X", len(written), len(data), written[:32])
			}
			// The stored tree has the letters of the first, and not of the second.
			for _, value := range []string{"e", "þ¤"} {
				s := c.Files[slices.IndexFunc(c.Files, func(f *File) bool { return len(f.Sections) > 0 && len(f.Sections[0].Entries) > 0 })].Sections[0]
				s.Entries[0] = s.Entries[0].With(Add, value)
				if !slices.Equal(rowsOf(read(must(c.Write()))), rowsOf(c)) {
					t.Errorf("with %q, it reads back as something else", value)
				}
			}
		})
	}
}

func TestHash(t *testing.T) {
	if got := hashOf("core.system"); got != 0xD80E6A66 {
		t.Errorf("got 0x%08X", got)
	}
}

func TestTextKeepsEveryLine(t *testing.T) {
	for _, text := range []string{"", "\n", "a=1", "; note\r\n[S] \r\nk = v ; w\r\n\r\nno entry\n[T]\n[S]\nk=2\n"} {
		if got := parseText(text).text(); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

const gamePath = `..\..\biogame\config\biogame.ini`

func configOf(format Format, keys map[string][]string) []byte {
	c := New(format)
	section := c.Section(gamePath, "s")
	for _, key := range []string{"a", "b"} {
		for _, value := range keys[key] {
			section.Add(Entry{Key: key, Action: Add, Value: value})
		}
	}
	return must(c.Write())
}

func TestTextOfADLC(t *testing.T) {
	game := configOf(LE, map[string][]string{"a": {"1"}, "b": {"x", "y", "z"}})
	edited := configOf(LE, map[string][]string{"a": {"2"}, "b": {"x", "z", "new"}})
	for name, c := range map[string]struct {
		dlc  DLC
		want string
	}{
		"ConfigDelta-X.m3cd": {DLC{"DLC_MOD_X", fstest.MapFS{}, true}, "[biogame.ini s]\n>a=2\n-b=y\n+b=new\n"},
		"BIOGame.ini": {DLC{"DLC_MOD_X", fstest.MapFS{"BIOGame.ini": {Data: []byte("; mine\r\n[S]\r\n+A=old\r\n")}}, false},
			"; mine\r\n[S]\r\n!a=CLEAR\r\n+a=2\r\n-b=y\r\n+b=new\r\n"},
	} {
		if files := must(c.dlc.Files(game, edited)); len(files) != 1 || string(files[name]) != c.want {
			t.Errorf("got %q, want %s as %q", files, name, c.want)
		}
	}
}

// Whatever a DLC said before, the game then loads exactly the edited values.
func TestDLCGivesTheEditedConfig(t *testing.T) {
	lists := rapid.MapOf(rapid.SampledFrom([]string{"a", "b"}), rapid.SliceOfN(rapid.SampledFrom([]string{"1", "2", "3", "é"}), 0, 5))
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]Format{ME2, LE, Game3}).Draw(t, "format")
		cooked := fstest.MapFS{}
		dlc := DLC{"DLC_MOD_X", cooked, format == LE && rapid.Bool().Draw(t, "delta")}
		game := configOf(format, lists.Draw(t, "game"))
		for range 3 {
			edited := configOf(format, lists.Draw(t, "edited"))
			for name, data := range must(dlc.Files(game, edited)) {
				cooked[name] = &fstest.MapFile{Data: data}
			}
			if wrong := differing(read(must(dlc.Overlay(game))).settings(), read(edited).settings()); wrong != nil {
				t.Fatalf("%v differ", wrong)
			}
		}
	})
}

func FuzzConfig(f *testing.F) {
	for _, format := range []Format{ME2, LE, Game3} {
		data := configOf(format, map[string][]string{"a": {"1"}, "b": {"x", "y"}})
		for i := range data {
			damaged := slices.Clone(data)
			damaged[i] ^= 0x81
			f.Add(damaged)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Read(data, decompress.Limits{})
		if !pcctest.IsFault(err) {
			t.Fatal(err)
		}
		if err == nil {
			c.Section(gamePath, "s").Add(Entry{Key: "a", Action: Add, Value: "1"})
			_, _ = c.Write() // it may refuse, but not panic
		}
	})
}

func BenchmarkRead(b *testing.B) {
	data := must(os.ReadFile(samples.Corpus(b, "data/mods/coalesced/LE3-Coalesced.bin")))
	for b.Loop() {
		read(data)
	}
}
