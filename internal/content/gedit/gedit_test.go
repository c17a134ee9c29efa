package gedit

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
	"example.com/kdump/internal/dev/sonictest"
	"pgregory.net/rapid"
)

// In the sample, Ring0 stands on Platform0, which is turned by a right angle. Switch0 refers to Marker0 and Ring1.
func named(t testing.TB) *sonictest.File { return sonictest.Sample(t, Kind, "area.gedit", true) }
func plain(t testing.TB) *sonictest.File { return sonictest.Sample(t, Kind, "area.gedit", false) }

type opener func(testing.TB) *sonictest.File

// report has names in place of ids.
func report(f *sonictest.File) string {
	pairs := []string{"{00000000-0000-0000-0000-000000000000}", "none"}
	fresh, _ := read(context.Background(), f.Fresh().Part(nil))
	for _, o := range append(fresh.objects, f.Doc("").(*stage).objects...) {
		pairs = append(pairs, o.id.String(), o.name)
	}
	return strings.NewReplacer(pairs...).Replace(f.Report())
}

func get(f *sonictest.File, path doc.Path) string {
	if n := doc.Find(f.Doc("").Root(), path); n != nil {
		return n.Text()
	}
	return "nothing"
}

func TestCorpus(t *testing.T) {
	sonictest.CheckCorpus(t, Kind, extension, func(d doc.Doc) ([]byte, error) { return d.(*stage).write() })
}

func TestRealTransformsAreInStep(t *testing.T) {
	numChildren := 0
	for file, members := range sonictest.Members(t, extension) {
		f := sonictest.Real(t, Kind, file)
		for _, m := range members {
			s := f.Doc(m["member"]).(*stage)
			for _, o := range s.objects {
				if !s.Has(o.parent) {
					continue
				}
				if numChildren++; !s.isInStep(o) {
					t.Errorf("%s: %v is at %v, but we put it at %v", m["member"], o, o.world, o.world.follow(s.byID[o.parent].world, o.local, 0))
				}
			}
		}
	}
	if numChildren < 10 {
		t.Errorf("only %d children", numChildren)
	}
}

func TestRealTemplatesOfOtherVersions(t *testing.T) {
	const area = "w6d01_obj_area01.gedit"
	old := sonictest.Real(t, Kind, "tool_403_w6d01_gedit.pac", "json/frontiers-1.20.json")
	if s := old.Doc(area).(*stage); s.misfits["Spring"] == nil || s.misfits["DashPanel"] != nil || len(old.Warnings) != 1 {
		t.Errorf("%v: %v", s.misfits, old.Warnings)
	}
	edit := area + ":DashPanel0.parameters.speed=1"
	if err := old.Edit(edit); err == nil || !strings.Contains(err.Error(), "another game or version") {
		t.Errorf("got %v", err)
	}
	old.Anyway = true
	old.With(edit)

	if all := sonictest.Real(t, Kind, "tool_403_w6d01_gedit.pac", ""); all.With(edit).Warnings != nil {
		t.Error(all.Warnings)
	}
	shadow := sonictest.Real(t, Kind, "tool_405_w02h11_gedit.pac", "json/frontiers.json")
	if shadow.Doc("w02h11_obj_area01.gedit"); !strings.Contains(shadow.Warnings[0], "29 of the 35 types") {
		t.Error(shadow.Warnings)
	}
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		open      opener
		edit      string
		want      string
		isInPlace bool
	}{
		{plain, "Ring1.position.y=3", "Ring1.position.y: 1 -> 3\nRing1.localPosition.y: 1 -> 3", true},
		{plain, "Platform0.position.x=110", "Platform0.position.x: 100 -> 110\nPlatform0.localPosition.x: 100 -> 110\nRing0.position.x: 100 -> 110", true},
		{plain, "Platform0.rotation.y=0", "Platform0.rotation.y: 1.5707964 -> 0\nPlatform0.localRotation.y: 1.5707964 -> 0\n" +
			"Ring0.position.x: 100 -> 102\nRing0.position.z: -2 -> 0\nRing0.rotation.y: 1.5707964 -> 0", true},
		{plain, "Ring0.position.z=-5", "Ring0.position.z: -2 -> -5\nRing0.localPosition.x: 2 -> 5", true},
		{plain, "Ring0.localPosition.z=4", "Ring0.position.x: 100 -> 104\nRing0.localPosition.z: 0 -> 4", true},
		{plain, "Ring1.parent=Ring2", "Ring1.parent: none -> Ring2\nRing1.localPosition.y: 1 -> 0\nRing1.localPosition.z: 20 -> -4", true},
		{plain, "ring2.tags.RangeSpawning.rangeIn=900", "Ring2.tags.RangeSpawning.rangeIn: 140 -> 900", true},
		{plain, "Ring2.parameters@0x0=2.0", "Ring2.parameters@0x0: - -> 40000000", true},
		{plain, "Ring2.name=Last ring", "Ring2.name: Ring2 -> Last ring", false},
		{named, "Switch0.parameters.camera=Ring2", "Switch0.parameters.camera: Marker0 -> Ring2", true},
		{named, "Switch0.parameters.targets[0]=", "Switch0.parameters.targets[0]: Ring1 -> none", true},
		{named, "Switch0.parameters.targets[1]=Ring2", "Switch0.parameters.targets[1]: - -> Ring2", false},
		{named, "-Switch0.parameters.targets[0]", "Switch0.parameters.targets[0]: Ring1 -> -", false},
		{named, "Platform0.parameters.path=", "Platform0.parameters.path: lift_path -> ", false},
	} {
		f := c.open(t).With(c.edit)
		if got := report(f); got != c.want || c.isInPlace && len(f.Data("")) != len(c.open(t).Data("")) {
			t.Errorf("%s: got\n%s\nwant\n%s", c.edit, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for edits, want := range map[string]string{
		"-Ring1":                           "Ring1 is still referred to by Switch0",
		"-Marker0":                         "Marker0 is still referred to by Switch0",
		"-Platform0":                       "referred to by Ring0",
		"Platform0.parent=Ring0":           "its own ancestor",
		"Ring0.parent=Ring0":               "its own ancestor",
		"Ring0.type=Switch":                "cannot be changed",
		"Ring9.position.x=1":               "no object",
		"Ring1.position.x=NaN":             "finite",
		"Ring1.name=Ring2 -Ring2":          "2 objects are named",
		"+Ring1=Ring2":                     "already",
		"Ring1.parameters.respawnTime=1":   "without a template",
		"Switch0.parameters@0x18@0x10=0x1": "below 0x10",
		"Switch0.parameters@0x20=0x1":      "within the string or array",
		"Ring1.parent=" + idOf(9).String(): "same member",
		idOf(9).String() + ".type=Ring":    "takes a template",
	} {
		f := plain(t)
		if err := f.Edit(strings.Fields(edits)...); err == nil || !strings.Contains(err.Error(), want) || !f.IsUnchanged() {
			t.Errorf("%s: got %v, want %q", edits, err, want)
		}
	}
}

func idOf(n byte) structs.ID { return structs.ID{n} }

func TestCloneAndRemove(t *testing.T) {
	f := plain(t).With("+Switch0", "+Ring0=Extra", "Extra.localPosition.y=2")
	for path, want := range map[doc.Path]string{"Switch1.parameters@0x18": "1", "Extra.position.y": "12", "Ring0.position.y": "11"} {
		if got := get(f, path); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if !bytes.Equal(f.With("-Extra", "-Switch1").Data(""), plain(t).Data("")) {
		t.Error("removing the clones does not give the original")
	}
	plain(t).With("-Ring1", "-Switch0") // what refers to it goes too

	f = plain(t)
	f.Anyway = true
	if f.With("-Platform0"); get(f, "Ring0.parent") != idOf(0).String() || get(f, "Ring0.localPosition.x") != "100" {
		t.Error(report(f))
	}
}

func TestCopyTakesWhatItNeeds(t *testing.T) {
	f, from := named(t).With("-Switch0", "-Marker0", "-Ring1", "-Ring0", "-Platform0"), named(t)
	for _, name := range []doc.Path{"Switch0", "Ring0"} {
		if err := f.Apply(t.Context(), []doc.Edit{{Op: doc.OpCopy, Address: doc.Address{Path: name}, From: from.Member("")}}); err != nil {
			t.Fatal(err)
		}
	}
	s := f.Doc("").(*stage)
	if len(s.objects) != 6 || get(f, "Ring0.position.x") != "100" || s.Has(from.Doc("").(*stage).named("Switch0")[0].id) {
		t.Error(report(f))
	}
	about := doc.AboutOf(doc.Find(s.Root(), "Switch0.parameters.targets[0]"))
	if !slices.Contains(about.Target, "Ring1") || about.Link == nil {
		t.Errorf("%+v", about)
	}
}

func TestRealCopyFromAnotherGame(t *testing.T) {
	f, from := sonictest.Real(t, Kind, "tool_403_w6d01_gedit.pac"), sonictest.Real(t, Kind, "tool_405_w02h11_gedit.pac")
	err := f.Apply(t.Context(), []doc.Edit{{Op: doc.OpCopy, Address: doc.Address{Path: "LayerVolume0"},
		Value: "w6d01_obj_area01.gedit:Mine", From: from.Member("w02h11_design_area00_t.gedit")}})
	if err == nil || !strings.Contains(err.Error(), "another game") {
		t.Errorf("got %v", err)
	}
}

func TestMerge(t *testing.T) {
	for _, c := range []struct {
		open opener
		a, b string
	}{
		{plain, "+Ring1=A A.position.x=1", "+Ring1=B B.position.x=2 +Switch0=C"},
		{plain, "Platform0.position.x=7 Platform0.rotation.x=0.3", "Ring0.localPosition.y=5 +Ring0=B"},
		{plain, "Platform0.position.x=7", "Platform0.position.z=9"},
		{plain, "-Ring2", "Ring1.parent=Platform0 Ring1.name=Up Switch0.parameters@0x18=0"},
		{named, "Switch0.parameters.targets[1]=Ring0", "Switch0.parameters.mode=Once Platform0.parameters.path=x"},
	} {
		a, b := strings.Fields(c.a), strings.Fields(c.b)
		want := c.open(t).With(b...).With(a...)
		for _, order := range [][2][]string{{a, b}, {b, a}} {
			host := c.open(t).With(order[0]...)
			if conflicts, err := sonictest.Merge(c.open(t), host, c.open(t).With(order[1]...)); err != nil || conflicts != nil {
				t.Fatal(c, conflicts, err)
			}
			for change := range doc.Diff(want.Doc("").Root(), host.Doc("").Root()) {
				t.Errorf("%s: %s differs from making both edits", order, change.Path)
			}
		}
	}
}

func TestMergeRefusesOnlyWhatTheCombinationBreaks(t *testing.T) {
	removes := func() *sonictest.File { return named(t).With("-Ring2") }
	uses := func() *sonictest.File { return named(t).With("Switch0.parameters.camera=Ring2") }
	for _, mods := range [][]*sonictest.File{{removes(), uses()}, {uses(), removes()}} {
		if _, err := sonictest.Merge(named(t), mods...); err == nil || !strings.Contains(err.Error(), "Ring2") {
			t.Errorf("got %v", err)
		}
	}
	careless := named(t)
	careless.Anyway = true
	if _, err := sonictest.Merge(named(t), uses(), careless.With("-Ring1")); err != nil {
		t.Error(err)
	}
}

// The expected place comes from the matrices Ry * Rx * Rz, without quaternions.
func TestChildrenFollowAnyRotation(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		angle := rapid.OneOf(rapid.Float32Range(-4, 4), rapid.Just(float32(math.Pi/2)))
		rotation := vector{angle.Draw(rt, "x"), angle.Draw(rt, "y"), angle.Draw(rt, "z")}
		want := [3]float64{2, 1, 3}
		for _, axis := range []int{2, 0, 1} {
			sin, cos := math.Sincos(float64(rotation[axis]))
			a, b := &want[(axis+1)%3], &want[(axis+2)%3]
			*a, *b = *a*cos-*b*sin, *a*sin+*b*cos
		}
		parent, local := transform{rotation: rotation}, transform{vector{2, 1, 3}, vector{0.1, 0.2, 0.3}}
		world := transform{}.follow(parent, local, rounding)
		back := transform{}.locate(parent, world)
		for i := range want {
			if math.Abs(float64(world.position[i])-want[i]) > 1e-5 || math.Abs(float64(back.position[i]-local.position[i])) > 1e-5 ||
				math.Abs(float64(back.rotation[i]-local.rotation[i])) > 1e-5 {
				rt.Fatalf("at %v, want %v; back at %v", world, want, back)
			}
		}
		if q := quaternionOf(rotation); !quaternionOf(q.angles()).isNear(q, 1e-5) {
			rt.Fatalf("the angles come back as %v", q.angles())
		}
	})
}

func TestDamage(t *testing.T) {
	sonictest.Damage(t, Kind, "area.gedit", "Platform0.position.x=1", "+Switch0", "-Ring2")
}

func FuzzGedit(f *testing.F) {
	f.Add(plain(f).Data(""))
	f.Fuzz(func(t *testing.T, data []byte) {
		sonictest.Survive(t, sonictest.Loose(t, Kind, "a.gedit", data, named(t).Types...), named(t), "Platform0.position.x=1", "+Switch0")
	})
}
