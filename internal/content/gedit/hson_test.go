package gedit

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/sonictest"
)

func export(t testing.TB, f *sonictest.File, member string) string {
	var out strings.Builder
	if err := writeHSON(t.Context(), &out, f.Member(member), f.Doc(member)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func take(t testing.TB, f *sonictest.File, text string) error {
	batches, err := readHSON(t.Context(), "a.hson", strings.NewReader(text), decompress.Limits{})
	if err != nil {
		return err
	}
	edits, err := batches[0].Edits(t.Context(), f.File)
	if err != nil {
		return err
	}
	return f.Apply(t.Context(), edits)
}

// rounded parses JSON with its numbers cut to what a float32 surely holds.
func rounded(t *testing.T, text []byte) any {
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	var round func(any) any
	round = func(v any) any {
		switch v := v.(type) {
		case float64:
			return math.Round(float64(float32(v)) * 1e5)
		case []any:
			for i := range v {
				v[i] = round(v[i])
			}
		case map[string]any:
			for key := range v {
				if v[key] = round(v[key]); key == "rotation" { // a quaternion and its negative are the same
					q := v[key].([]any)
					first := q[slices.IndexFunc(q, func(n any) bool { return n != 0.0 })].(float64)
					for i := range q {
						q[i] = q[i].(float64) * math.Copysign(1, first)
					}
				}
			}
		}
		return v
	}
	return round(value)
}

func TestRealHSON(t *testing.T) {
	f := sonictest.Real(t, Kind, "tool_403_w5t05_gedit.pac", "json/frontiers.json")
	for _, stem := range []string{"w5t05_effect00", "w5t05_obj_area01", "w5t05_plan_kodama"} {
		packed := f.Data(stem + ".hson")
		if got, want := rounded(t, []byte(export(t, f, stem+extension))), rounded(t, packed); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got\n%v\nwant\n%v", stem, got, want)
		}
		if err := take(t, f, string(packed)); err != nil || !f.IsUnchanged() {
			t.Errorf("%s: %v: %s", stem, err, f.Report())
		}
	}
}

func TestRealStagesComeBackUnchanged(t *testing.T) {
	for file, members := range sonictest.Members(t, extension) {
		f := sonictest.Real(t, Kind, file, "json/frontiers.json")
		for _, m := range members {
			if err := take(t, f, export(t, f, m["member"])); err != nil || !f.IsUnchanged() {
				t.Errorf("%s: %v: %s", m["member"], err, f.Report())
			}
		}
	}
}

// hsonOf puts objects into a file, with the ids of the sample for <Name>.
func hsonOf(t *testing.T, objects string) string {
	for _, o := range plain(t).Doc("").(*stage).objects {
		objects = strings.ReplaceAll(objects, "<"+o.name+">", strings.ToLower(o.id.String()))
	}
	return `{"version": 1, "objects": [` + "\n" + strings.ReplaceAll(objects, "<New>", idOf(9).String()) + "]}"
}

func TestImportChangesWhatDiffers(t *testing.T) {
	for objects, want := range map[string]string{
		`{"id": "<Platform0>", "position": [100, 10, 0], "rotation": [0, -0.70711, 0, -0.7071]}`: "",
		`{"id": "<Ring1>", "isExcluded": true}, {"id": "<Ring2>", "position": [0, 1, 24]}`:       "",
		`{"name": "Ring1", "type": "Ring", "position": [0, 1, 21]}`:                              "Ring1.position.z: 20 -> 21\nRing1.localPosition.z: 20 -> 21",
		`{"id": "<Ring0>", "parentId": "<Platform0>", "position": [2, 2, 0]}`:                    "Ring0.position.y: 11 -> 12\nRing0.localPosition.y: 1 -> 2",
		`{"id": "<Switch0>", "position": [0, 0, 10], "parameters": {"mode": 1, "targets": ["<Ring1>", "<Ring2>"],
			"tags": {"RangeSpawning": {"rangeIn": 1e3}}}}`: "Switch0.tags.RangeSpawning.rangeIn: 140 -> 1000\nSwitch0.parameters.targets[1]: - -> Ring2",
	} {
		f := named(t)
		if err := take(t, f, hsonOf(t, objects)); err != nil || report(f) != want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", objects, err, report(f), want)
		}
		if len(f.Warnings) != 1 || !strings.Contains(f.Warnings[0], "which are kept") {
			t.Error(f.Warnings)
		}
	}
}

func TestImportAddsObjects(t *testing.T) {
	for open, objects := range map[*sonictest.File]string{
		named(t): `{"name": "Kid", "parentId": "<New>", "instanceOf": "<New>", "position": [1, 0, 0]},
			{"id": "<New>", "type": "Ring", "position": [0, 7, 0], "rotation": [0, 1, 0, 0], "parameters": {"respawnTime": 2, "isVisible": true}}`,
		plain(t): `{"name": "Kid", "parentId": "<New>", "type": "Marker", "position": [1, 0, 0]},
			{"id": "<New>", "type": "Platform", "position": [0, 7, 0], "rotation": [0, 1, 0, 0]}`,
	} {
		if err := take(t, open, hsonOf(t, objects)); err != nil {
			t.Fatal(err)
		}
		if get(open, "Kid.position.x") != "-1" || get(open, "Kid.position.y") != "7" || open.Types != nil && get(open, "Kid.parameters.respawnTime") != "2" {
			t.Error(report(open))
		}
		before := open.Data("")
		if err := take(t, open, export(t, open, "")); err != nil || !bytes.Equal(before, open.Data("")) {
			t.Errorf("its own HSON changes it: %v", err)
		}
	}
}

func TestImportRefusals(t *testing.T) {
	for objects, want := range map[string]string{
		`{"id": "<Ring1>", "parameters": {"respawn": 1}}`:           "parameters.respawn: there is no such value",
		`{"id": "<Ring1>", "parameters": {"respawnTime": [1]}}`:     "expected a value of the type float32",
		`{"id": "<Switch0>", "parameters": {"mode": 300}}`:          "line 2: {A6",
		`{"id": "<Platform0>", "parameters": {"waits": [1, 2, 3]}}`: "found 3 items, but expected 2",
		`{"id": "<Ring1>", "scale": [2, 2, 2]}`:                     "scale",
		`{"id": "<Ring1>", "rotation": [0, 0, 0, 0]}`:               "no quaternion",
		`{"id": "<Ring1>", "position": [0, 0]}`:                     "line 2",
		`{"id": "<Ring1>", "position": [1e39, 0, 0]}`:               "out of the range",
		"{\"id\": \"<Ring1>\"},\n{\"id\": \"<Ring1>\"}":             "line 3: the id",
		`{"id": "<New>", "instanceOf": "<New>"}`:                    "in a circle",
		`{"id": "<Ring1>", "position": [null, 0, 0]}`:               "/position/0",
		`{"id": "<Ring1>", "parameters": {"respawnTime": null}}`:    "expected a value",
		`{"type": "Ring"}`:   "would be zero",
		`{"type": "Spring"}`: "no Spring to clone",
		`{"id": `:            "line 2: the JSON is not valid",
	} {
		f := named(t)
		if err := take(t, f, hsonOf(t, objects)); err == nil || !strings.Contains(err.Error(), want) || !f.IsUnchanged() {
			t.Errorf("%s: got %v, want %q", objects, err, want)
		}
	}
	if err := take(t, plain(t), export(t, named(t), "")); err == nil || !strings.Contains(err.Error(), "without a template") {
		t.Errorf("got %v", err)
	}
}

func FuzzHSON(f *testing.F) {
	f.Add(export(f, named(f), ""))
	f.Fuzz(func(t *testing.T, text string) {
		if file := named(t); take(t, file, text) == nil {
			doc.AboutOf(file.Doc("").Root())
		}
	})
}
