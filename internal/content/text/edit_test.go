package text

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/write/draft"
)

func openPath(t testing.TB, path string) *decompress.Archive {
	t.Helper()
	a, err := decompress.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return a
}

func sampleSheets(t testing.TB) *decompress.Archive {
	return openPath(t, samples.Path("pac-members/members.pac"))
}

func fileOf(a *decompress.Archive) *doc.File {
	return (&doc.Table{Kinds: []*doc.Kind{Kind}}).NewFile(draft.New(a), doc.Options{})
}

// changesOf returns a file's pending changes as sorted lines.
func changesOf(t testing.TB, f *doc.File) (lines []string) {
	t.Helper()
	changes, err := f.Changes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range changes {
		verb := "changed"
		if c.Old == nil {
			verb = "added"
		} else if c.New == nil {
			verb = "removed"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s > %s", verb, c.Path, *cmp.Or(c.Old, new("")), *cmp.Or(c.New, new(""))))
	}
	slices.Sort(lines)
	return lines
}

func TestEdits(t *testing.T) {
	pac, tlk := sampleSheets(t), pcctest.Open(t, pcctest.TalkFile([]pcctest.Line{said(1, "he"), {ID: 3}}, []pcctest.Line{said(1, "she")}))
	const en = "dialogue_en.cnvrs-text:"
	for _, c := range []struct {
		archive *decompress.Archive
		edits   []string // without a value, each removes
		want    string
	}{
		{pac, []string{en + "shout=a", en + "shout=b"}, "changed shout: {tag4:002D}Run!{/tag4} Now. > b"},
		{pac, []string{en + "new=a", en + "new"}, ""},
		{pac, []string{en + "shout.Speaker=tails", en + "shout.Spoken To=amy"}, "added shout.listener:  > amy\nchanged shout.speaker: fox > tails"},
		{pac, []string{en + `"a.b"=x`, en + "a.b=y"}, `added "a.b":  > y`},
		{pac, []string{en + "shout.speaker=é"}, "refused: must be plain ASCII"},
		{pac, []string{en + "shout.mood=x"}, "refused: a line has no mood"},
		{pac, []string{en + "nobody.speaker=x"}, "refused: the table has no line nobody"},
		{pac, []string{en + "nobody"}, "refused: the table has no line nobody"},
		{tlk, []string{"3=now", "1 (female)"}, "changed 3: (no text) > now\nremoved 1 (female): she > "},
		{tlk, []string{"1"}, "refused: has a female variant"},
		{tlk, []string{"007=x"}, "refused: an id must be from 1"},
		{tlk, []string{"1.speaker=x"}, "refused: no such value"},
	} {
		f := fileOf(c.archive)
		var edits []doc.Edit
		for _, text := range c.edits {
			address, value, isSet := f.ParseAssignment(text)
			edits = append(edits, doc.Edit{Op: map[bool]doc.Op{true: doc.OpSet, false: doc.OpUnset}[isSet], Address: address, Value: value})
		}
		err := f.Apply(t.Context(), edits)
		if why, isRefused := strings.CutPrefix(c.want, "refused: "); isRefused {
			if err == nil || !strings.Contains(err.Error(), why) || !f.IsUnchanged() {
				t.Errorf("%q: got %v", c.edits, err)
			}
		} else if got := strings.Join(changesOf(t, f), "\n"); err != nil || got != c.want || f.IsUnchanged() != (got == "") {
			t.Errorf("%q: got %q, %v", c.edits, got, err)
		}
	}
}

func TestALineOfAnotherTableBringsItsStyleAlong(t *testing.T) {
	f := fileOf(sampleSheets(t))
	from, _ := f.FindPart("dialogue_en.cnvrs-text")
	to, _ := f.FindPart("edges.cnvrs-text")
	source, _ := from.Open(t.Context())
	greeting := source.Get("greeting")
	err := f.Apply(t.Context(), []doc.Edit{
		{Op: doc.OpSet, Address: doc.Address{Member: to.Name(), Path: "greeting"}, Value: greeting.Text(), Node: greeting},
		{Op: doc.OpSet, Address: doc.Address{Member: to.Name(), Path: "menu_title"}, Value: "New"},
	})
	after, errRead := read(t.Context(), to)
	if err := cmp.Or(err, errRead); err != nil {
		t.Fatal(err)
	}
	entries := after.store.(*sheet).byKey()
	if got := entries["greeting"]; got.Font.Name != "body" || len(got.Parameters) != 2 {
		t.Errorf("got %+v", got)
	}
	if entries["menu_title"].ID != 3658669464 || !slices.IsSortedFunc(after.Entries, func(a, b Entry) int { return cmp.Compare(a.ID, b.ID) }) {
		t.Errorf("the ids are wrong or out of order: %v", after.Entries)
	}
	if changed, _ := to.Open(t.Context()); changed.SameRest(source) {
		t.Error("the other sheet's menu_title has a font, and that is not seen")
	}
}

func TestAnExportsPropertyCountsItsSlots(t *testing.T) {
	p := pcctest.New("ME1")
	p.Object(0, "with", "BioTlkFile", p.List(p.Tag("m_nHashTableSize", "IntProperty", 1)), pcctest.TalkTable(said(1, "a")), []byte("tail"))
	p.Object(0, "without", "BioTlkFile", p.List(), pcctest.TalkTable(said(1, "a")), []byte("tail"))
	want := join(p.List(p.Tag("m_nHashTableSize", "IntProperty", 4)), 4)
	f := fileOf(pcctest.Open(t, p.Bytes()))
	for _, part := range Tables(f) {
		set := func(key doc.Path) doc.Edit {
			return doc.Edit{Op: doc.OpSet, Address: doc.Address{Member: part.Name(), Path: key}, Value: "b"}
		}
		err := f.Apply(t.Context(), []doc.Edit{set("2"), set("3")})
		data, _ := part.Bytes(t.Context())
		if err != nil || !bytes.HasPrefix(data[4:], want) || !bytes.HasSuffix(data, []byte("tail")) {
			t.Errorf("%s: got % x, %v", part.Name(), data, err)
		}
	}
}

func TestAsRead(t *testing.T) {
	for line, want := range map[string]string{
		"{tag4:002D}Run!{/tag4} Now.": "Run! Now.", "the \r\ncommander": "the commander", "<i>It’s</i> “fine”…": `It's "fine"...`,
		"cafe\u0301\u00A0noir": "café noir", "1 < 2 > 0 {{a}": "1 < 2 > 0 {a}",
	} {
		if got := AsRead(line, " "); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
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
		"one/level.pcc":       withTables("LE1", map[string][]pcctest.Line{"tlk": {said(1, "own")}, "tlk_DE": {said(1, "eigen")}}),
		"one/Startup_INT.pcc": withTables("LE1", map[string][]pcctest.Line{"GlobalTlk_tlk": {said(1, "hidden"), said(2, "global")}}),
		"one/Startup_DE.pcc":  withTables("LE1", map[string][]pcctest.Line{"GlobalTlk_tlk": {said(2, "überall")}}),
		"two/BIOGame_INT.tlk": pcctest.TalkFile([]pcctest.Line{said(1, "game"), said(2, "he")}, []pcctest.Line{said(2, "she")}),
		"two/BIOGame_DEU.tlk": pcctest.TalkFile([]pcctest.Line{said(1, "Spiel")}, nil),
		"mod/DLC_INT.tlk":     pcctest.TalkFile([]pcctest.Line{said(1, "mod")}, nil),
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
		s := NewStrings(t.Context(), openPath(t, path), finder.Around(path), c.language)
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
