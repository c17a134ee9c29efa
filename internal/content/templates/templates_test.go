package templates

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kdump/internal/dev/samples"
	"golang.org/x/text/encoding/unicode"
)

// offsets spells a struct as "a@0 b@4 /8".
func offsets(t *Type) (text string) {
	for _, f := range t.Fields {
		text += fmt.Sprintf("%s@%d ", f.Name, f.Offset)
	}
	return text + fmt.Sprint("/", t.Size)
}

func jsonOf(format, fields string) string {
	return `{"format": "` + format + `", "structs": {"P": {"fields": [{"name": "a", "type": "int32"}, {"name": "b", "type": "bool"}]}, "S": ` + fields + `}}`
}

func btOf(body string) string { return "typedef struct {\n" + body + "\n} S;\nFSeek(0x40);\nS s;" }

func TestLayouts(t *testing.T) {
	const a, z = `{"fields": [{"name": "a", "type": "bool"}, `, `, {"name": "z", "type": "bool"}]}`
	for text, want := range map[string]string{
		jsonOf("gedit_v3", `{"parent": "P", "fields": [{"name": "a", "type": "bool"}]}`):            "a@0 b@4 a#2@8 /12",
		jsonOf("gedit_v3", a+`{"name": "v", "type": "vector3"}`+z):                                  "a@0 v@4 z@16 /20",
		jsonOf("gedit_v3", a+`{"name": "v", "type": "vector3", "alignment": 16}`+z):                 "a@0 v@16 z@32 /48",
		jsonOf("gedit_v3", a+`{"name": "v", "type": "float32", "alignment": 16}`+z):                 "a@0 v@16 z@20 /32",
		jsonOf("gedit_v3", a+`{"name": "v", "type": "array", "subtype": "P", "array_size": 2}`+z):   "a@0 v@4 z@20 /24",
		jsonOf("gedit_v3", a+`{"name": "v", "type": "array", "subtype": "S"}`+z):                    "a@0 v@8 z@40 /48",
		jsonOf("rfl", a+`{"name": "v", "type": "vector3", "array_size": 2}`+z):                      "a@0 v@16 z@48 /64",
		jsonOf("rfl", a+`{"name": "v", "type": "color8"}, {"name": "m", "type": "matrix34"}`+z):     "a@0 v@4 m@16 z@80 /96",
		btOf(`byte a; float m[2 * 2]; int pad<hidden=true>; cstring s; // float no;`):               "a@0 m@1 s@21 /37",
		btOf(`FSeek(p + 0x10); short a<comment="} // ;">; FSeek(p + 16); uint a; FSeek(p + 32);`):   "a@16 a#2@16 /32",
		"typedef struct { uint64 size; if (size) { S data[size]; } } list;\n" + btOf(`list kids; `): "kids@0 /32",
	} {
		template, err := Read("", strings.NewReader(text))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := offsets(template.Structs["S"]); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	// Each struct holds the one before twice, in the same bytes.
	doubling, deep := "typedef struct { byte a; } T0;", "typedef struct { byte a; } T0;"
	for i := range 40 {
		doubling += fmt.Sprintf("typedef struct { T%d a; FSeek(p + 0); T%[1]d b; } T%d;", i, i+1)
		deep += fmt.Sprintf("typedef struct { T%d a; } T%d;", i, i+1)
	}
	for text, want := range map[string]string{
		doubling:                            "values in only 1 bytes",
		deep:                                "nests more than 32 deep",
		btOf("\nNothing a;"):                `line 3: found "Nothing"`,
		btOf("S itself;"):                   "defined above",
		btOf("double a[1000000000];"):       "over the limit",
		btOf("byte a[65536 * 65536];"):      "up to 2^30",
		"typedef struct { byte a;":          "the file ends",
		"enum<float> E { A };":              "not based on an integer",
		"Dear diary":                        "no template",
		`{"name": "a mod"}`:                 "no template",
		`{"format": "gedit_v2"}`:            `the format "gedit_v2"`,
		"{\n\"format\": \"rfl\",\n}":        "the JSON is not valid",
		`{"format": "rfl", "structs": [1]}`: `line 1: the value at "/structs"`,
		jsonOf("rfl", `{"parent": "S"}`):    "contains itself",
		jsonOf("rfl", `{"fields": [{"name": "a", "type": "Nothing"}]}`):                 "not defined",
		jsonOf("rfl", `{"fields": [{"name": "a", "type": "P", "array_size": -1}]}`):     "is empty or over",
		jsonOf("rfl", `{"fields": [{"name": "a", "type": "P", "alignment": 3}]}`):       "power of two",
		`{"format": "gedit_v3", "objects": {"Ring": {"struct": "Nothing"}}}`:            "not defined",
		jsonOf("rfl", `{"fields": [{"name": "a", "type": "array", "subtype": "Not"}]}`): "not defined",
	} {
		if _, err := Read("", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
	}
}

func TestLibrary(t *testing.T) {
	bt, dir := string(samples.Read(t, "sonic/types/PlayerTuning.bt")), t.TempDir()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bt)
	for name, text := range map[string]string{
		"plain.bt": bt, "Windows é.BT": "\uFEFF" + strings.ReplaceAll(bt, "\n", "\r\n"), "wide.bt": wide,
		"broken.bt": "Dear diary", "mod.json": "[]", "notes.txt": bt, "stage.JSON": `{"enums": {}, "format": "gedit_v3"}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		library *Library
		want    string
	}{
		{NewLibrary([]string{dir}, nil), "3 roots, 1 far off, 1 for stages, 2 warnings"}, // only the end of wide.bt tells nothing
		{NewLibrary(nil, []string{dir}), "3 roots, 1 far off, 1 for stages, 1 warnings"},
		{NewLibrary([]string{filepath.Join(dir, "notes.txt")}, nil), "1 roots, 1 far off, 0 for stages, 0 warnings"},
	} {
		numWarnings := 0
		warn := func(error) { numWarnings++ }
		roots, _ := c.library.Roots(96, warn)
		far, _ := c.library.Roots(200, warn)
		stages, _ := c.library.Stages(warn)
		if got := fmt.Sprintf("%d roots, %d far off, %d for stages, %d warnings", len(roots), len(far), len(stages), numWarnings); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		if got := roots[0].Structs["Jump"].Fields[0].Description; got != `Upward speed; "10" is the usual` {
			t.Errorf("the description is %s", got)
		}
	}
	for _, path := range []string{filepath.Join(dir, "broken.bt"), filepath.Join(dir, "absent"), t.TempDir()} {
		if _, err := NewLibrary([]string{path}, nil).Stages(nil); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v", err)
		}
	}
}

func TestRealEndingsAgreeWithTheWholeFile(t *testing.T) {
	roots, err := NewLibrary([]string{samples.Corpus(t, "data/templates/bt")}, nil).Roots(-1, func(err error) { t.Error(err) })
	if err != nil || len(roots) < 30 {
		t.Fatal(len(roots), err)
	}
	for _, template := range roots {
		root := template.Root
		if last, size, ok := rootSizes(readTail(template.Path)); !ok || int(size) != root.Size || int(last) != root.Fields[len(root.Fields)-1].Offset {
			t.Errorf("%s: got %d and %d for %s", template.Path, last, size, offsets(root))
		}
	}
}

func FuzzBT(f *testing.F) {
	f.Add(string(samples.Read(f, "sonic/types/PlayerTuning.bt")))
	f.Fuzz(func(t *testing.T, text string) {
		rootSizes(text)
		if template, err := readBT(text); err == nil {
			checkStructs(t, template)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add(samples.Read(f, "sonic/types/objects.json"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if template, err := readJSON(text); err == nil {
			checkStructs(t, template)
		}
	})
}

func checkStructs(t *testing.T, template *Template) {
	for name, s := range template.Structs {
		if s.End < 0 || s.End > s.Size || s.Size < 1<<20 && s.ByteMap().Named > s.Size {
			t.Errorf("%s is %s, and ends at %d", name, offsets(s), s.End)
		}
	}
}
