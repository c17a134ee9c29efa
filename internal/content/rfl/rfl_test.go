package rfl

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/dev/sonictest"
	"example.com/kdump/internal/format/bina"
)

func named(t testing.TB) *sonictest.File { return sonictest.Sample(t, Kind, "player.rfl", true) }
func plain(t testing.TB) *sonictest.File { return sonictest.Sample(t, Kind, "player.rfl", false) }

func TestCorpus(t *testing.T) {
	sonictest.CheckCorpus(t, Kind, ".rfl", func(d doc.Doc) ([]byte, error) { return d.(*parameters).write() })
}

func TestChoosingAmongAllRealTemplates(t *testing.T) {
	for file, members := range sonictest.Members(t, ".rfl") {
		f := sonictest.Real(t, Kind, file, "")
		for _, m := range members {
			fitting, got := strings.Fields(m["structs"]), f.Doc(m["member"]).(*parameters)
			if len(fitting) == 1 && got.Root().Type() != fitting[0] {
				t.Errorf("%s is read as %s, want %s: %v", m["member"], got.Root().Type(), fitting[0], got.unnamed)
			}
			if len(fitting) > 1 && (got.layout != nil || !strings.HasSuffix(got.unnamed.Error(), ": "+strings.Join(fitting, ", "))) {
				t.Errorf("%s: got %v, want a choice of %s", m["member"], got.unnamed, fitting)
			}
		}
	}
}

func TestRealTemplatesOfAnotherVersionAreRefused(t *testing.T) {
	f := sonictest.Real(t, Kind, "tool_403_playercommon_old.pac", "bt/frontiers")
	for _, who := range []string{"amy", "knuckles", "player", "tails"} {
		if err := f.Edit(who + "_common.rfl:common.x=1"); err == nil || !strings.Contains(err.Error(), "no struct fits") {
			t.Errorf("%s: got %v", who, err)
		}
	}
}

func TestRealStructOfAnotherMember(t *testing.T) {
	f := sonictest.Real(t, Kind, "tool_403_playercommon.pac", "bt/frontiers")
	f.Struct = "AmyParameters"
	if got := f.Doc("player_common.rfl").Root().Type(); got != "SonicParameters" {
		t.Errorf("read as %s", got)
	}
	if err := f.Edit("player_common.rfl:cyberspace.cyberMode.lowGravityScale=1"); err == nil || !strings.Contains(err.Error(), "does not fit") {
		t.Errorf("got %v", err)
	}
}

func TestRealChangeOfAMod(t *testing.T) {
	const member = "player_common.rfl"
	f := sonictest.Real(t, Kind, "tool_403_playercommon.pac", "bt/frontiers").With(member + ":cyberspace.cyberMode.lowGravityScale=0.66")
	if got := f.Report(); got != member+":cyberspace.cyberMode.lowGravityScale: 0.33 -> 0.66" {
		t.Error(got)
	}
	if !bytes.Equal(f.Data(member), sonictest.Real(t, Kind, "tool_403_playercommon_2.pac").Data(member)) {
		t.Error("the member is not the next version's")
	}
}

func TestRealOdditiesSurviveARewrite(t *testing.T) {
	const change = "player_common.rfl:common.crasherSet.sonic.cameraName"
	if got := sonictest.Real(t, Kind, "tool_403_playercommon_stale.pac", "bt/frontiers").With(change + "=Mine").Report(); got != change+": 00009B30 -> Mine" {
		t.Error(got)
	}
}

func TestRows(t *testing.T) {
	sonictest.ExpectRows(t, "by name", sonictest.Rows(named(t).Doc("")), []string{
		"jump.speed\tfloat32\t10", "jump.count\tuint8\t2", "jump.canDash\tbool\ttrue", "jump.landing\tenum\tHard",
		"boostSpeeds[0]\tfloat32\t40", "boostSpeeds[1]\tfloat32\t60", "gravity.x\tfloat32\t0", "gravity.y\tfloat32\t-9.8", "gravity.z\tfloat32\t0",
		"camera\tstring\tfollow", "waterCamera\tstring\tfollow", "effect\tstring\t", "rings\tint16\t400"})
	sonictest.ExpectRows(t, "by offset", sonictest.Rows(plain(t).Doc("")), []string{
		"@0x0\tword\t41200000", "@0x4\tword\t00010102", "@0x8\tword\t42200000", "@0xC\tword\t42700000", "@0x14\tword\tC11CCCCD",
		"@0x20\tstring\tfollow", "@0x30\tstring\tfollow", "@0x50\tword\t00000190"})
	about := doc.AboutOf(doc.Find(named(t).Doc("").Root(), "jump.landing"))
	if about.Description != "着地" || !slices.Equal(about.Choices, []string{"None", "Soft", "Hard", "Heavy"}) {
		t.Errorf("%+v", about)
	}
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		f          *sonictest.File
		edit, want string
	}{
		{named(t), "JUMP.speed=12.5", "jump.speed: 10 -> 12.5"},
		{named(t), "jump.landing=-1", "jump.landing: Hard -> None"},
		{named(t), "jump.landing=7", "jump.landing: Hard -> 7"},
		{named(t), "jump.landing=Heavy", ""},
		{named(t), "rings=010", "rings: 400 -> 10"},
		{named(t), "rings=-32768", "rings: 400 -> -32768"},
		{named(t), "camera=chased", "camera: follow -> chased"}, // and not the one that shares its string
		{named(t), "camera=", "camera: follow -> "},
		{named(t), "effect=火", "effect:  -> 火"},
		{named(t), "@0x8=1.5", "boostSpeeds[0]: 40 -> 1.5"},
		{plain(t), "@0x10=3F800000", "@0x10: - -> 3F800000"},
		{plain(t), "-@0x0", "@0x0: 41200000 -> -"},
		{plain(t), "@0x30=deep", "@0x30: follow -> deep"},
	} {
		if got := c.f.With(c.edit).Report(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.edit, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		f          *sonictest.File
		edit, want string
	}{
		{named(t), "jump.count=256", "from 0 to 255"},
		{named(t), "jump.count=-1", "from 0 to 255"},
		{named(t), "jump.count=1.5", "whole number"},
		{named(t), "rings=32768", "from -32768 to 32767"},
		{named(t), "jump.landing=128", "from -128 to 127"},
		{named(t), "jump.speed=1e39", "out of the range"},
		{named(t), "jump.speed=1,5", "such as 1.5"},
		{named(t), "boostSpeeds[2]=1", "no such value"},
		{named(t), "jump=1", "one by one"},
		{named(t), "-jump.speed", "cannot be removed"},
		{plain(t), "jump.speed=1", "without a template"},
		{plain(t), "@0x0=10", "8 hex digits"},
		{plain(t), "@0x2=0x1", "multiple of 4"},
		{plain(t), "@0x60=0x1", "below 0x60"},
		{plain(t), "@0x24=0x1", "within the string"},
	} {
		if err := c.f.Edit("@0xC=1.0", c.edit); err == nil || !strings.Contains(err.Error(), c.want) || !c.f.IsUnchanged() {
			t.Errorf("%s: got %v, want %q", c.edit, err, c.want)
		}
	}
}

// withTemplates opens the sample with versions of its template, each made by replacing some text.
func withTemplates(t *testing.T, replacements ...[]string) *sonictest.File {
	dir := t.TempDir()
	for i, pairs := range replacements {
		text := strings.NewReplacer(pairs...).Replace(string(samples.Read(t, "sonic/types/PlayerTuning.bt")))
		if err := os.WriteFile(filepath.Join(dir, string(rune('a'+i))+".BT"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return sonictest.New(t, Kind, "player.rfl", plain(t).Data(""), dir)
}

func TestTemplatesThatDoNotFit(t *testing.T) {
	for want, pairs := range map[string][]string{
		"it has 80 bytes, and the file has 96":   {"0x60", "0x50", "0x50)", "0x18)"},
		"a pointer at 0x30":                      {"cstring waterCamera", "uint64 waterCamera"},
		"(PlayerTuning.jump.count) would be 2":   {"uint8 count", "bool count"},
		"data at 0x50, where it has no field":    {"0x50)", "0x54)"},
		"it is for files with a REF2 header":     {"= 0x40", "= 0x50"},
		"line 39: found \"Jumpy\", but expected": {"Jump jump", "Jumpy jump"},
	} {
		f := withTemplates(t, pairs)
		if d := f.Doc("").(*parameters); d.layout != nil || !strings.Contains(strings.Join(f.Warnings, "\n"), want) {
			t.Errorf("got %q, want %q", f.Warnings, want)
		}
	}
}

func TestSeveralThatFit(t *testing.T) {
	f := withTemplates(t, nil, []string{"PlayerTuning", "BossTuning"})
	if err := f.Edit("rings=1"); err == nil || !strings.Contains(err.Error(), "BossTuning, PlayerTuning") {
		t.Errorf("got %v", err)
	}
	if f.Struct = "bosstuning"; f.Doc("").Root().Type() != "BossTuning" {
		t.Error("the struct that was named is not used")
	}
	for name, want := range map[string]string{"Jump": "does not fit", "Nothing": "no template has"} {
		if f.Struct = name; !strings.Contains(f.Edit("rings=1").Error(), want) {
			t.Errorf("%s: got %v", name, f.Edit("rings=1"))
		}
	}
	// A later version of one struct has put a field into padding.
	withTemplates(t, nil, []string{"sint16 rings;", "sint16 rings; uint8 lives;"}, nil).With("lives=3")
}

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		open     func(testing.TB) *sonictest.File
		a, b     []string
		conflict doc.Path
	}{
		{named, []string{"jump.count=3", "camera="}, []string{"jump.canDash=false", "effect=fire", "boostSpeeds[1]=1"}, ""},
		{named, []string{"jump.count=3"}, []string{"jump.count=4"}, "jump.count"},
		{plain, []string{"@0x0=1.0", "@0x20=a"}, []string{"-@0x8", "@0x10=2.0", "@0x30=b"}, ""},
		{plain, []string{"@0x4=00010103"}, []string{"@0x4=00010002"}, "@0x4"},
	} {
		host := c.open(t).With(c.a...)
		conflicts, err := sonictest.Merge(c.open(t), host, c.open(t).With(c.b...))
		if err != nil || append(conflicts, "")[0] != c.conflict {
			t.Errorf("%s: %v, %v", c.a, conflicts, err)
		}
		if c.conflict == "" && !bytes.Equal(host.Data(""), c.open(t).With(c.a...).With(c.b...).Data("")) {
			t.Errorf("%s and %s merge to %s", c.a, c.b, host.Report())
		}
	}
}

func withBody(t *testing.T, build func(*bina.Writer), types ...string) *sonictest.File {
	w := &bina.Writer{}
	build(w)
	data, err := w.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return sonictest.New(t, Kind, "a.rfl", append(data, "tail"...), types...)
}

func TestOtherVersionsDoNotMerge(t *testing.T) {
	of := func(body string) *sonictest.File { return withBody(t, func(w *bina.Writer) { w.Append([]byte(body)) }) }
	const first, second = "REF21.00AAAA\x00\x00\x00\x00", "REF21.00BBBB\x00\x00\x00\x00"
	for want, mod := range map[string]string{"41414141 and 42424242": second + "data", "4 and 20 bytes": first + "data, and more of it"} {
		if _, err := sonictest.Merge(of(first+"data"), of(mod)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDynamicArrays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tree.json")
	if err := os.WriteFile(path, []byte(`{"format": "rfl", "structs": {"Tree": {"fields": [
		{"name": "name", "type": "string"}, {"name": "kids", "type": "array", "subtype": "Tree"}]}}}`), 0o666); err != nil {
		t.Fatal(err)
	}
	f := withBody(t, func(w *bina.Writer) { w.Point(16, w.Reserve(48)+48) }, path) // empty, at the end of the body
	f.With("kids=2", "kids[1].name=b", "kids[1].kids=1").With("kids[1].kids[0].name=c", "-kids[0]")
	sonictest.ExpectRows(t, "tree", sonictest.Rows(f.Doc("")), []string{"name\tstring\t", "kids\tarray\t1",
		"kids[0].name\tstring\tb", "kids[0].kids\tarray\t1", "kids[0].kids[0].name\tstring\tc", "kids[0].kids[0].kids\tarray\t0"})
	if !bytes.HasSuffix(f.Data(""), []byte("tail")) {
		t.Error("the bytes after the end are lost")
	}
}

func TestDamage(t *testing.T) { sonictest.Damage(t, Kind, "player.rfl", "@0x20=other", "@0x0=1.0") }

func FuzzRFL(f *testing.F) {
	f.Add(plain(f).Data(""))
	f.Fuzz(func(t *testing.T, data []byte) {
		sonictest.Survive(t, sonictest.Loose(t, Kind, "a.rfl", data, named(t).Types...), named(t), "@0x20=other")
	})
}
