package exportdata_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/pcctest"
)

const (
	level   = "TheWorld.PersistentLevel"
	weapons = "Tables.Weapons"
	planets = "Tables.Planets"
	events  = "Tables.Events"
)

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		member, edits string
		// want is the changes or, after a !, some words of the refusal.
		want string
	}{
		{level, "set actors[3]=" + level + ".Beacon", "actors[3]: - > " + level + ".Beacon"},
		{level, "unset actors[2]", "actors[2]: " + level + ".Start > -"},
		{level, "set url.map=Colonía 世", "url.map: Colony > Colonía 世"},
		{level, "set actors[3]=Art.Wall", "!no actor within this level"},
		{level, "unset actors[0]", "!first two actors"},
		{level, "set bsp_physics=00", "!#data.bsp_physics"},
		{"Art.Wall", "set textures[0]=Art.Moss", "textures[0]: Art.Stone > Art.Moss"},
		{"Art.Wall", "set textures[1]=Art.Moss", "textures[1]: - > Art.Moss"},
		{"Art.Wall", "set textures[0]=Art.Statue", "!no texture"},
		{"Art.Wall", "unset textures[0]", "!on their places"},
		{"Art.Statue", "set bones[1].position.z=180.5", "bones[1].position.z: 170 > 180.5"},
		{"Art.Statue", "set bones[1].name=Skull_2", "bones[1].name: Head > Skull_2; bone_map.1.name: Head > Skull_2"},
		{"Art.Statue", "set lods[0].vertex_count=9", "!must agree"},
		{"Art.Statue", "set bones[2].name=Tail", "!on their places"},
		{"Lamp.Toggle", "set code[0]=return", "!only lists"},
		{"Lamp.Toggle", "set flags=0x20003", "flags: 0x20002 > 0x20003"},
		{events, "set events.101.elements[0].value=30", "events.101.elements[0].value: 25 > 30"},
		{events, "set events.101.id=100", "!already"},
		{events, "set events.7.elements[0].kind=1|set events.7.elements[0].id=9",
			"events.7.id: - > 7; events.7.version: - > 0; events.7.elements[0].kind: - > 1; events.7.elements[0].version: - > 0; events.7.elements[0].id: - > 9"},
		{events, "set events.101.elements[0].kind=0", "!layout"},
		{events, "copy events.100=102|unset events.102.elements[0]", "events.102.id: - > 102; events.102.version: - > 0"},
		{events, "copy events.100", "!already has the key 100"},

		{weapons, "set rows.pistol.damage=45", "rows.Pistol.Damage: 40 > 45"},
		{weapons, "set rows.Rifle.Rate=2.0|set rows.Rifle.Rate=2", ""},
		{weapons, "set rows.Rifle.Damage=90.0", ""},
		{weapons, "set rows.Rifle.Damage=90.5|set rows.Rifle.Rate=0,125", "rows.Rifle.Damage: 90 > 90.5; rows.Rifle.Rate: 2 > 0.125"},
		{weapons, "set rows.Rifle.Damage=1.06542E+09", "!lost digits"},
		{weapons, "set rows.Rifle.Ammo=5", "rows.Rifle.Ammo: Heavy > 5"},
		{weapons, "set rows.Rifle.Ammo=", "rows.Rifle.Ammo: Heavy > -"},
		{weapons, "set rows.Bow_2.Damage=7", "rows.Bow_2.Damage: - > 7"},
		{weapons, "unset rows.Pistol|copy rows.Rifle=Pistol", "rows.Pistol.Damage: 40 > 90; rows.Pistol.Rate: 1.5 > 2; rows.Pistol.Ammo: Light > Heavy; details"},
		{weapons, "set columns[3]=Range|set rows.Rifle.Range=8", "columns[3]: - > Range; rows.Rifle.Range: - > 8"},
		{weapons, "set rows.Rifle.Rate=1,500", "!has only numbers"},
		{weapons, "set rows.Rifle.Damage=3000000000", "!too large"},
		{weapons, "set rows.Rifle.Range=8", "!set #data.columns[3]"},
		{weapons, "set columns[3]=rate", "!already has the column Rate"},
		{weapons, "unset columns[0]", "!by its name or its place"},
		{planets, "set rows.20.Description=5|set rows.030.Label=Ilos", "rows.20.Description: - > 5; rows.30.Label: - > Ilos"},
		{planets, "set rows.Ilos.Label=Ilos", "!are numbered"},
	} {
		f := colony(t)
		before := memberOf(t, f, c.member)
		err := f.Apply(t.Context(), editsOf(c.member, strings.Split(c.edits, "|")...))
		if words, isRefused := strings.CutPrefix(c.want, "!"); isRefused {
			if err == nil || !strings.Contains(err.Error(), words) || !f.IsUnchanged() {
				t.Errorf("%s: got %v, want a refusal with %q", c.edits, err, words)
			}
		} else if got, _, _ := strings.Cut(changesOf(before, memberOf(t, f, c.member)), " that no value"); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.edits, got, err, c.want)
		}
	}
}

// A dense table that gains a row with an empty cell must become sparse, and its label a property.
func TestNewRowIsStored(t *testing.T) {
	f := colony(t)
	if err := f.Apply(t.Context(), editsOf(weapons, "set rows.Noveria.Rate=3")); err != nil {
		t.Fatal(err)
	}
	got, _ := f.Part(memberOf(t, f, weapons).Part.Member).Bytes(t.Context())
	p := pcctest.Colony()
	whole, name, float := []byte{0}, []byte{1}, []byte{2}
	want := pcctest.Join(-1, p.List(p.Array("m_sRowLabel", 3, p.Name("Pistol"), p.Name("Rifle"), p.Name("Noveria"))), 0, 7,
		0, whole, 40, 1, float, 1.5, 2, name, p.Name("Light"), 3, whole, 90, 4, float, 2.0, 5, name, p.Name("Heavy"), 7, float, 3.0,
		3, p.Name("Damage"), 0, p.Name("Rate"), 1, p.Name("Ammo"), 2)
	if !bytes.Equal(got, want) {
		t.Errorf("got  % x\nwant % x", got, want)
	}
}

func TestMerges(t *testing.T) {
	for _, c := range []struct{ member, a, b, conflict string }{
		{weapons, "set rows.Rifle.Damage=1|set rows.Bow.Ammo=Arrow", "set rows.Rifle.Rate=9|set rows.Sling.Ammo=Pebble", ""},
		{weapons, "set columns[3]=Range|set rows.Rifle.Range=8", "unset rows.Pistol|set rows.Rifle.Ammo=", ""},
		{weapons, "set rows.Rifle.Damage=1", "set rows.Rifle.Damage=2", "#data.rows.Rifle.Damage"},
		{events, "copy events.100=200", "copy events.101=201|unset events.100", ""},
		{level, "set actors[3]=" + level + ".Beacon", "set url.map=Other", ""},
		{"Art.Statue", "set bones[0].name=Hip", "set bones[1].name=Skull", ""},
	} {
		edited := func(edits ...string) *doc.File {
			f := colony(t)
			if err := f.Apply(t.Context(), editsOf(c.member, strings.Split(strings.Join(edits, "|"), "|")...)); err != nil {
				t.Fatal(err)
			}
			return f
		}
		merged, conflict := colony(t), ""
		base := memberOf(t, merged, c.member)
		mods := []*doc.Document{memberOf(t, edited(c.a), c.member), memberOf(t, edited(c.b), c.member)}
		err := merged.Apply(t.Context(), doc.MergeOnto(base, base, mods, func(c doc.Conflict) int {
			conflict = string(c.Path)
			return slices.Max(c.Mods)
		}))
		if differences := changesOf(memberOf(t, edited(c.a, c.b), c.member), memberOf(t, merged, c.member)); err != nil || differences != "" || conflict != c.conflict {
			t.Errorf("%s with %s: %q, conflict at %q, %v", c.a, c.b, differences, conflict, err)
		}
	}
}
