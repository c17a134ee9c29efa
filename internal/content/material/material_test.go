package material

import (
	"bytes"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/sonictest"
)

func sample(t testing.TB) *sonictest.File { return sonictest.Sample(t, Kind, "body.material", false) }

func TestCorpus(t *testing.T) {
	sonictest.CheckCorpus(t, Kind, ".material", func(d doc.Doc) ([]byte, error) { return d.(*material).write(), d.(*material).unwritable })
}

func TestRealNumbersArePatchedInPlace(t *testing.T) {
	f := sonictest.Real(t, Kind, "tool_405_w01z66_obj.pac") // in another order than ours
	before := f.Data("m1_1011.material")
	after := f.With("m1_1011.material:alphaThreshold=9").Data("m1_1011.material")
	want := bytes.Clone(before)
	if want[0x60] = 9; !bytes.Equal(after, want) {
		t.Error("more than the one byte changed")
	}
}

func TestEdits(t *testing.T) {
	for edit, want := range map[string]string{
		"floats.diffuse.x=0.5":     "floats.diffuse.x: 1 -> 0.5",
		"blendMode=additive":       "blendMode: Normal -> Additive",
		"bools.isWet=true":         "bools.isWet: false -> true",
		"textures[1].image=longer": "textures[1].image: body_nrm -> longer",
		"settings.MipBias=-1.0":    "settings.MipBias: BF000000 -> BF800000",
		"settings.MaxAniso=0x10":   "settings.MaxAniso: - -> 00000010",
		"-settings.MipBias":        "settings.MipBias: BF000000 -> -",
		"-bools.isWet":             "bools.isWet: false -> -",
		"shader=Fur":               "shader: Common_dn -> Fur\nsubShader: Common_dn -> Fur",
		"ints.n.y=-2":              "ints.n.x: - -> 0\nints.n.y: - -> -2\nints.n.z: - -> 0\nints.n.w: - -> 0",
		"shader=Common_dn":         "",
	} {
		if got := sample(t).With(edit).Report(); got != want {
			t.Errorf("%s: got %q, want %q", edit, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for edit, want := range map[string]string{
		"alphaThreshold=256":          "from 0 to 255",
		"blendMode=Dim":               "one of Normal",
		"floats.diffuse=1":            "one by one",
		"floats.diffuse.q=1":          "no such value",
		"textures[3].image=a":         "no such value",
		"-shader":                     "cannot be removed",
		"settings.TooLongAName=0x1":   "at most 8",
		"textures[0].image=a\x00b":    "NUL",
		"floats.diffuse.x=1e39":       "out of the range",
		"settings.MipBias=1":          "8 hex digits",
		"noBackFaceCulling=sometimes": "true or false",
	} {
		f := sample(t)
		if err := f.Edit(edit); err == nil || !strings.Contains(err.Error(), want) || !f.IsUnchanged() {
			t.Errorf("%s: got %v, want %q", edit, err, want)
		}
	}
}

func TestMerge(t *testing.T) {
	a, b := []string{"floats.rim.x=2", "-textures[0]"}, []string{"floats.diffuse.y=0", "textures[2].image=glow", "-settings.MipBias"}
	host := sample(t).With(a...)
	if conflicts, err := sonictest.Merge(sample(t), host, sample(t).With(b...)); err != nil || conflicts != nil {
		t.Fatal(conflicts, err)
	}
	sonictest.ExpectRows(t, "merged", sonictest.Rows(host.Doc("")), sonictest.Rows(sample(t).With(b...).With(a...).Doc("")))
}

func TestDamage(t *testing.T) {
	sonictest.Damage(t, Kind, "body.material", "shader=Other", "floats.new.x=1")
}

func FuzzMaterial(f *testing.F) {
	f.Add(sample(f).Data(""))
	f.Fuzz(func(t *testing.T, data []byte) {
		sonictest.Survive(t, sonictest.Loose(t, Kind, "a.material", data), sample(t), "shader=Other")
	})
}
