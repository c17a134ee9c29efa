package cnvrs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/parse/stream"
)

func read(t testing.TB, data []byte) (*Sheet, error) {
	return Read(t.Context(), data, stream.Bounded(int64(len(data)), 1<<24, 1<<20))
}

func membersOf(t testing.TB, path string) map[string][]byte {
	archive, err := decompress.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	members := map[string][]byte{}
	for _, m := range archive.Members() {
		if strings.HasSuffix(m.Name, Extension) {
			if members[m.Name], err = fs.ReadFile(archive, m.Name); err != nil {
				t.Fatal(err)
			}
		}
	}
	return members
}

func sampleMembers(t testing.TB) map[string][]byte {
	return membersOf(t, samples.Path("pac-members/members.pac"))
}

// describe gives an entry's cells as the expected tables have them.
func describe(s *Sheet, e *Entry) []string {
	name := func(style *Style) string {
		if style == nil {
			return ""
		}
		return style.Name
	}
	var parameters []string
	for _, p := range e.Parameters {
		parameters = append(parameters, p.Name+"="+p.Value)
	}
	text := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`).Replace(Spell(e.Text))
	return []string{s.Language, e.Key, fmt.Sprint(e.ID), text, name(e.Font), name(e.Layout), strings.Join(parameters, ";")}
}

func checkArchive(t *testing.T, path, table string) {
	want := map[string][][]string{}
	for _, row := range samples.Table(t, table) {
		want[row["member"]] = append(want[row["member"]], []string{row["language"], row["key"], row["id"], row["text"], row["font"], row["layout"], row["parameters"]})
	}
	for name, data := range membersOf(t, path) {
		s, err := read(t, data)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var got [][]string
		for _, e := range s.Entries {
			got = append(got, describe(s, e))
			if e.Text, err = Unspell(Spell(e.Text)); err != nil {
				t.Errorf("%s: %s: %v", name, e.Key, err)
			}
		}
		if !slices.EqualFunc(got, want[name], slices.Equal) {
			t.Errorf("%s: got %q\nwant %q", name, got, want[name])
		}
		delete(want, name)
		// This one is from a tool with a layout of its own.
		if written := checkRewrite(t, s); bytes.Equal(written, data) == (name == "TutorialText.cnvrs-text") {
			t.Errorf("%s: %d bytes are rebuilt as %d", name, len(data), len(written))
		}
	}
	if len(want) > 0 {
		t.Errorf("%d members were not found", len(want))
	}
}

// checkRewrite returns what Write gives, which must read as the same sheet.
func checkRewrite(t *testing.T, s *Sheet) []byte {
	written, err := s.Write()
	if err != nil {
		t.Fatal(err)
	}
	again, err := Read(t.Context(), written, stream.Options{})
	same := func(a, b *Entry) bool { return a.Key == b.Key && slices.Equal(a.Text, b.Text) && a.SameBesidesText(b) }
	if err != nil || again.Unwritable != nil || again.Language != s.Language || !slices.EqualFunc(again.Entries, s.Entries, same) {
		t.Errorf("what is written reads as another sheet: %v", err)
	}
	return written
}

func TestSample(t *testing.T) {
	checkArchive(t, samples.Path("pac-members/members.pac"), samples.Path("expected/pac-members/members.pac.text.tsv"))
}

func TestCorpus(t *testing.T) {
	tables, _ := filepath.Glob(samples.Corpus(t, "expected/real/pac/*.text.tsv"))
	if len(tables) == 0 {
		t.Fatal("the corpus has no tables of text")
	}
	for _, table := range tables {
		name := strings.TrimSuffix(filepath.Base(table), ".text.tsv")
		t.Run(name, func(t *testing.T) { checkArchive(t, samples.Corpus(t, "real/pac/"+name), table) })
	}
}

func TestRefusals(t *testing.T) {
	sound := sampleMembers(t)["dialogue_en.cnvrs-text"]
	lastKind := headerSize + int(le.Uint32(sound[0x18:])) - 2*pointerSize
	for message, c := range map[string]struct {
		at    int
		value byte
		kind  error
	}{
		"only text of version 6":     {headerSize, 3, fault.ErrUnsupported},
		"content of BINA210L":        {5, '0', fault.ErrUnsupported},
		"0x58 belongs to no record":  {headerSize + 24, 1, fault.ErrUnsupported},
		"of the unknown type 7":      {lastKind, 7, fault.ErrUnsupported},
		"entries.0.num_units":        {headerSize + sheetSize + 36, 1, fault.ErrCorrupt},
		"at most the size of the me": {11, 1, fault.ErrCorrupt},
	} {
		data := bytes.Clone(sound)
		data[c.at] = c.value
		s, err := read(t, data)
		if err == nil {
			_, err = s.Write()
		}
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func TestSpellingIsLossless(t *testing.T) {
	awkward := rapid.SampledFrom([]uint16{0, '\r', '\n', 'a', ':', '{', '}', 0xD83D, 0xDE80, 0xFFFD, 0xE010, 0xE014, 0xE021, 0xE041, 0xE045, 0xE060, 0xE080, 0xE031, 0xE02F, 0xE000})
	rapid.Check(t, func(t *rapid.T) {
		units := rapid.SliceOfN(awkward, 0, 60).Draw(t, "units")
		if got, err := Unspell(Spell(units)); err != nil || !slices.Equal(got, units) {
			t.Fatalf("%q gives %X, %v", Spell(units), got, err)
		}
	})
}

func TestMisspellings(t *testing.T) {
	for text, message := range map[string]string{
		"a {var:x": "not closed", "{var:x {var:y}": "not closed", "{": "not closed",
		"{name}": "is none of", "{}": "is none of", "{:}": "is none of", "{/var}": "is none of", "{/color:x}": "is none of", "{tag10:0001}": "is none of",
		"{u:D}": "four hex digits", "{tag4:}": "four hex digits", "{color:F80:x}": "eight hex digits",
		"{var:" + strings.Repeat("n", 127) + "}": "at most 127", "\uE141": "U+E141",
	} {
		if _, err := Unspell(text); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%.20q: got %v, want %q", text, err, message)
		}
	}
}

func FuzzSheet(f *testing.F) {
	for _, data := range sampleMembers(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := read(t, data)
		if !pcctest.IsFault(err) {
			t.Fatalf("an error of no kind: %v", err)
		}
		if err == nil && s.Unwritable == nil {
			checkRewrite(t, s)
		}
	})
}
