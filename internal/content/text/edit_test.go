package text

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func open(t testing.TB, path string) *decompress.Archive {
	t.Helper()
	a, err := decompress.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return a
}

func sampleSheets(t testing.TB) (*decompress.Archive, *decompress.Member) {
	a := open(t, samples.Path("pac-members/members.pac"))
	m, _ := a.Find("dialogue_en.cnvrs-text")
	return a, m
}

func TestEditsStackAndReadBack(t *testing.T) {
	pac, _ := sampleSheets(t)
	archives := []*decompress.Archive{pac, pcctest.Open(t, pcctest.SampleTalkFile()), pcctest.Open(t, packageWith(pcctest.TalkTable(line(100, "a"), pcctest.Line{ID: 101})))}
	for _, name := range []string{"ME1", "LE1"} {
		p, _ := pcctest.Sample(name)
		archives = append(archives, pcctest.Open(t, p.Bytes()))
	}
	rapid.Check(t, func(r *rapid.T) {
		a := rapid.SampledFrom(archives).Draw(r, "archive")
		d, m := draft.New(a), rapid.SampledFrom(Members(a)).Draw(r, "member")
		original := mustRead(t, d, m)
		want := original.texts()
		for range 3 {
			before := mustRead(t, d, m)
			var edits []Edit
			for _, id := range rapid.SliceOfDistinct(rapid.Int32Range(99, 108), rapid.ID).Draw(r, "ids") {
				edit := Edit{Entry: TalkEntry(id, false, rapid.StringOf(rapid.RuneFrom([]rune("ab \n世🚀"))).Draw(r, "text")), Remove: rapid.Bool().Draw(r, "remove")}
				if i := int(id - 99); original.Keyed && i < len(original.Entries)/2 {
					edit.Key = original.Entries[i].Key
				}
				edits, want[edit.Key] = append(edits, edit), edit.Text
				if edit.Remove {
					delete(want, edit.Key)
				}
			}
			changes, err := Apply(t.Context(), d, m, edits)
			if err != nil {
				r.Fatal(err)
			}
			after := mustRead(t, d, m)
			if !maps.Equal(after.texts(), want) || !slices.Equal(summary(changes), summary(Compare(before, after))) {
				r.Fatalf("got %q and %q, want %q", after.texts(), summary(changes), want)
			}
		}
	})
}

func summary(changes []Change) (lines []string) {
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s %s: %s > %s", c.Kind, c.Key, c.Old, c.New))
	}
	slices.Sort(lines)
	return lines
}

func TestANewEntryBringsItsStyleAlong(t *testing.T) {
	a, from := sampleSheets(t)
	to, _ := a.Find("edges.cnvrs-text")
	d := draft.New(a)
	before, greeting := mustRead(t, d, to), mustRead(t, d, from).Entries[2]
	if _, err := Apply(t.Context(), d, to, []Edit{{Entry: greeting}, {Entry: Entry{Key: "menu_title", Text: "New"}}}); err != nil {
		t.Fatal(err)
	}
	after := mustRead(t, d, to)
	entries := after.store.(sheet).byKey()
	if got := entries["greeting"]; !got.SameBesidesText(greeting.record) || got.Font.Name != "body" || len(got.Parameters) != 2 {
		t.Errorf("got %+v", got)
	}
	if entries["menu_title"].ID != 3658669464 || !slices.IsSortedFunc(after.Entries, func(a, b Entry) int { return cmp.Compare(a.ID, b.ID) }) {
		t.Errorf("the ids are wrong or out of order: %v", after.Entries)
	}
	// The other sheet's menu_title has a font.
	if !SameBesidesText(before, after) || SameBesidesText(after, mustRead(t, d, from)) {
		t.Error("SameBesidesText is wrong")
	}
}

func TestAnExportsPropertyCountsItsSlots(t *testing.T) {
	p := pcctest.New("ME1")
	p.Object(0, "with", "BioTlkFile", p.List(p.Tag("m_nHashTableSize", "IntProperty", 1)), pcctest.TalkTable(line(1, "a")), []byte("tail"))
	p.Object(0, "without", "BioTlkFile", p.List(), pcctest.TalkTable(line(1, "a")), []byte("tail"))
	want := join(p.List(p.Tag("m_nHashTableSize", "IntProperty", 4)), 4)
	d := draft.New(pcctest.Open(t, p.Bytes()))
	for _, m := range Members(d.Original) {
		_, err := Apply(t.Context(), d, m, []Edit{{Entry: TalkEntry(2, false, "b")}, {Entry: TalkEntry(3, false, "c")}})
		data, _ := d.Bytes(t.Context(), m, decompress.Limits{})
		if err != nil || !bytes.HasPrefix(data[4:], want) || !bytes.HasSuffix(data, []byte("tail")) {
			t.Errorf("%s: got % x, %v", m.Name, data, err)
		}
	}
}

func TestLanguageInName(t *testing.T) {
	for name, want := range map[string]string{
		"BIOGame_INT": "INT", "biogame_deu": "deu", "BIOGame_FRA (2)": "FRA", "BIOGame_ITA - Copy": "ITA", "BIOGame_POL_old": "POL",
		"tlk_M_PLPC": "PLPC", "tlk_M": "", "GlobalTlk": "", "DLC_MOD_It_Works": "", "de": "",
	} {
		if got := languageInName(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestStrings(t *testing.T) {
	withTables := func(game string, tables map[string][]pcctest.Line) []byte {
		p := pcctest.New(game)
		for name, lines := range tables {
			p.Object(0, name, "BioTlkFile", p.List(), pcctest.TalkTable(lines...))
		}
		return p.Bytes()
	}
	root := t.TempDir()
	for name, data := range map[string][]byte{
		"one/level.pcc":       withTables("LE1", map[string][]pcctest.Line{"tlk": {line(1, "own")}, "tlk_DE": {line(1, "eigen")}}),
		"one/Startup_INT.pcc": withTables("LE1", map[string][]pcctest.Line{"GlobalTlk_tlk": {line(1, "hidden"), line(2, "global")}}),
		"one/Startup_DE.pcc":  withTables("LE1", map[string][]pcctest.Line{"GlobalTlk_tlk": {line(2, "überall")}}),
		"two/BIOGame_INT.tlk": pcctest.TalkFile([]pcctest.Line{line(1, "game"), line(2, "he")}, []pcctest.Line{line(2, "she")}),
		"two/BIOGame_DEU.tlk": pcctest.TalkFile([]pcctest.Line{line(1, "Spiel")}, nil),
		"mod/DLC_INT.tlk":     pcctest.TalkFile([]pcctest.Line{line(1, "mod")}, nil),
		"mod/level.pcc":       withTables("LE2", nil),
	} {
		path := filepath.Join(root, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	finder := game.NewFinder(t.Context(), []string{filepath.Join(root, "two")}, decompress.Options{})
	defer finder.Close()
	for _, c := range []struct{ folder, language, want string }{
		{"one", "", "own global -"}, {"one", "DEU", "eigen überall -"}, {"one", "fr", "- - -"}, {"mod", "en", "mod he -"}, {"mod", "de", "Spiel - -"},
	} {
		path := filepath.Join(root, c.folder, "level.pcc")
		s := NewStrings(t.Context(), open(t, path), finder.Around(path), c.language)
		var got []string
		for id := range int32(3) {
			text, _ := s.Lookup(id + 1)
			got = append(got, cmp.Or(text, "-"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
