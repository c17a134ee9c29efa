package objects_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/dev/pcctest"
)

const (
	in       = "TheWorld.PersistentLevel."
	inMain   = in + "Main_Sequence."
	actors   = "PersistentLevel:#data.actors=" + in + "Info_0 None "
	lampAnd  = actors + in + "Lamp_3 " + in + "Rocks"
	sequence = "Main_Sequence:SequenceObjects=" + inMain + "Switch_0 " + inMain + "Log_0"
)

func lines(text string) []string { return strings.Split(text, "; ") }

func TestEditsOfALevel(t *testing.T) {
	for edit, want := range map[string][]string{
		"copy Lamp_3": {lampAnd + " " + in + "Lamp_4", "Lamp_4:Bulb=" + in + "Lamp_4.Bulb", "Lamp_4.Bulb:Owner=" + in + "Lamp_4",
			"Lamp_4:Shade=Props.ShadeA", "Lamp_3:MyGuid=1 2 3 4"},
		"copy Lamp_3=Torch; set Torch:Shade=None; copy Torch": {"Torch_0:Shade=None", "Lamp_3:Shade=Props.ShadeA"},
		"copy Switch_0":                {sequence + " " + inMain + "Switch_1", "Switch_1:Next=" + inMain + "Log_0"},
		"copy Rock_0":                  {"Rocks:StaticMeshComponents[1]=" + in + "Rocks.Rock_1", "Rocks:#data.matrices[1]=0 0 0 0 0 0 0 0 0 0 0 0 7 8 9 1"},
		"copy ShadeA=Spare.Lamps.Mine": {"Spare.Lamps.Mine:Tint=RedA", "Spare.Lamps:#header.class=Core.Package"},

		"port Lamp_3": {lampAnd + " " + in + "Lamp_4", "Lamp_4:Shade=Props.ShadeB", "ShadeB:Tint=RedB", "Lamp_4:MyGuid=1 2 3 4"},
		"port Switch_0; port Log_0": {sequence + " " + inMain + "Switch_1 " + inMain + "Log_1", "Switch_1:Next=" + inMain + "Log_1",
			"Log_1:Back=" + inMain + "Switch_1", "Log_1:ParentSequence=" + in + "Main_Sequence"},
		"port Lamp_3; port Lamp_3": {"Lamp_5:Bulb=" + in + "Lamp_5.Bulb", "Lamp_5:Shade=Props.ShadeB"},
		"port Main_Sequence=Other": {"PersistentLevel:#data.sequences=" + in + "Main_Sequence " + in + "Other", "Other.Log_0:Back=" + in + "Other.Switch_0"},
		"take " + in + "Lamp_3":    {lampAnd, "Lamp_3:Shade=Props.ShadeB", "Lamp_3:Bulb=" + in + "Lamp_3.Bulb"},

		"new Torch=PointLight; set Lamp_3:Shade=" + in + "Torch": {lampAnd + " " + in + "Torch", "Lamp_3:Shade=" + in + "Torch"},
		"new " + inMain + "Say=SeqAct_Log":                       {sequence + " " + inMain + "Say", "Say:ParentSequence=" + in + "Main_Sequence"},
		"new " + in + "Rocks.Pebble=StaticMeshComponent":         {"Rocks:#data.matrices[1]=1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"},

		"remove Lamp_3":                 {actors + in + "Rocks", "4:#header.name=ME3ExplorerTrashPackage", "5:#header.outer=ME3ExplorerTrashPackage", "5:#header.name=Trash"},
		"remove Switch_0; remove Log_0": {"Main_Sequence:SequenceObjects=[]"},
		"remove Rock_0":                 {"Rocks:StaticMeshComponents=[]", "Rocks:#data.matrices="},
		"copy Lamp_3; remove Lamp_4":    {lampAnd},

		"set Lamp_3:#header.name=Torch; set Torch:Shade=None": {"Bulb:Owner=" + in + "Torch", "Torch:Shade=None", "Lamp_3:Shade=no such export"},
		"set ShadeA:#header.outer=None":                       {"Lamp_3:Shade=ShadeA"},
	} {
		for _, game := range pcctest.Games {
			t.Run(game+" "+edit, func(t *testing.T) {
				expect(t, edited(t, level(t, game, "A"), level(t, game, "B"), lines(edit)...), want...)
			})
		}
	}
}

func TestACloneHasItsOwnGUID(t *testing.T) {
	f := edited(t, level(t, "LE2", "A"), nil, "copy Lamp_3", "copy Lamp_3")
	if a, b := values(t, f, "Lamp_4:MyGuid"), values(t, f, "Lamp_5:MyGuid"); a == b || a == "1 2 3 4" {
		t.Errorf("the clones have %s and %s", a, b)
	}
}

func TestRefusals(t *testing.T) {
	for edit, c := range map[string]struct {
		want string
		// anyway is what is so once the edit is made anyway. It is empty for one that never is.
		anyway string
	}{
		"port Odd=Mine":                       {"the array Parts cannot be typed", ""},
		"copy Odd":                            {"the array Parts cannot be typed", "Odd_0:#header.outer=Props"},
		"copy Blob":                           {"no layout is known", "Blob_0:#header.outer=Props"},
		"copy Stray":                          {"refers to object 999", ""},
		"copy PersistentLevel":                {"only one level", ""},
		"copy Lamp_3=Rocks":                   {"already has", ""},
		"copy Lamp_3=a/b":                     {"cannot be the name", ""},
		"port Switch_0=Mine":                  {"was not asked for", "Mine:Next=" + inMain + "Log_1"},
		"port Odd":                            {"has its own Props.Odd (Shade), which differs", ""},
		"new X=Unheard":                       {"has a class", ""},
		"new X=Engine.Unheard":                {"has a class", "X:#header.class=Engine.Unheard"},
		"new X=Level":                         {"needs binary data", ""},
		"new " + in + "Lamp_3.No.X=Shade":     {"has no object", ""},
		"remove Log_0":                        {"Switch_0 (SeqAct_Switch) refers to Log_0", "Switch_0:Next=None"},
		"remove Info_0":                       {"cannot do without it", ""},
		"remove Lamp_3; remove ShadeA":        {"Props.Odd (Shade) may refer to it", "12:#header.name=Trash"},
		"set ShadeA:#header.name=Odd":         {"already has", ""},
		"set Props:#header.outer=Props.Odd":   {"within itself", ""},
		"set Lamp_3:#header.object_flags=0x1": {"must stay", ""},
		"set TheWorld:#header.name=Earth":     {"by its name", "1:#header.name=Earth"},
	} {
		t.Run(edit, func(t *testing.T) {
			f, other := level(t, "ME2", "A"), level(t, "ME2", "B")
			err := f.Apply(t.Context(), edits(other, lines(edit)...))
			if err == nil || !strings.Contains(err.Error(), c.want) || !f.IsUnchanged() {
				t.Fatalf("got %v, want %q and no change", err, c.want)
			}
			offered := strings.Contains(fmt.Sprint(fault.WaysOut(err)), "anyway")
			f.Anyway = true
			if err := f.Apply(t.Context(), edits(other, lines(edit)...)); (err == nil) != offered || offered != (c.anyway != "") {
				t.Fatalf("anyway is offered: %v, and gives %v", offered, err)
			}
			if offered {
				expect(t, saved(t, f), c.anyway)
			}
		})
	}
	if err := level(t, "LE2", "A").Apply(t.Context(), edits(level(t, "ME2", "B"), "port Lamp_3")); err == nil || !strings.Contains(err.Error(), "package of ME2") {
		t.Errorf("from another game: %v", err)
	}
}

func TestEditsOfAClass(t *testing.T) {
	for edit, want := range map[string][]string{
		"copy Walk=Stroll":       {"Robot:#data.children=Robot.Stroll", "Stroll:#data.next=Robot.Walk", "Robot:#data.functions.Stroll.object=Robot.Stroll"},
		"copy Speed=Height":      {"Speed:#data.next=Robot.Height", "Height:#data.next=None"},
		"port Jump":              {"Walk:#data.next=Robot.Jump", "Jump:#data.next=Robot.Run", "Robot:#data.functions.Jump.object=Robot.Jump"},
		"remove Run":             {"Walk:#data.next=Robot.Speed", "Robot:#data.functions.Run="},
		"take Robot.Walk":        {"Walk:#data.next=Robot.Run", "Jump:#header.name=no such export"},
		"copy Robot=Droid":       {"Droid:#data.defaults=Default__Droid", "Default__Droid:#header.class=Droid", "Droid.Run:#data.next=Droid.Speed", "Keeper:ReferencedObjects=Robot Droid"},
		"remove Robot":           {"Keeper:ReferencedObjects=[]", "2:#header.name=Trash"},
		"set 1:#header.name=Bot": {"2:#header.name=Default__Bot"},

		"new Rob=Robot; set Rob:Speed=9":               {"Rob:Speed=9", "Keeper:ReferencedObjects=Robot Rob"},
		"port Robot=Droid; new D=Droid; set D:Speed=2": {"D:Speed=2"},
	} {
		for _, game := range pcctest.Games {
			t.Run(game+" "+edit, func(t *testing.T) {
				expect(t, edited(t, script(t, game, "Walk", "Run"), script(t, game, "Walk", "Jump", "Run"), lines(edit)...), want...)
			})
		}
	}
}

func TestVirtualFunctions(t *testing.T) {
	own, other := script(t, "LE3", "VirtualWalk"), script(t, "LE3", "VirtualJump", "VirtualWalk")
	for _, edit := range []string{"copy VirtualWalk", "remove VirtualWalk", "port VirtualJump=Other"} {
		if err := own.Fresh().Apply(t.Context(), edits(other, edit)); err == nil || !strings.Contains(err.Error(), "compiler's work") {
			t.Errorf("%s: %v", edit, err)
		}
	}
	f := edited(t, own, other, "port VirtualJump")
	expect(t, f, "Robot:#data.virtuals=Robot.VirtualWalk Robot.VirtualJump")
	part, _ := f.FindPart("VirtualJump")
	// It calls VirtualWalk, which had the place 1 and has the place 0 here.
	if data, _ := part.Bytes(t.Context()); !strings.Contains(string(data), "\x00\x00\x16\x53") {
		t.Errorf("its code is %x", data)
	}
}

func TestADefaultObjectIsNotClonedAlone(t *testing.T) {
	f := script(t, "LE2", "Walk")
	if err := f.Apply(t.Context(), edits(nil, "copy Default__Robot")); err == nil || !strings.Contains(err.Error(), "copy the class Robot") {
		t.Errorf("got %v", err)
	}
}

func TestMergeOfAdditions(t *testing.T) {
	for name, c := range map[string]struct {
		a, b, conflicts string
		want            []string
	}{
		"two actors of one name": {"copy Lamp_3; set Lamp_4:Shade=None", "copy Lamp_3; set Log_0:Back=" + in + "Lamp_4", "",
			[]string{lampAnd + " " + in + "Lamp_4 " + in + "Lamp_5", "Lamp_4:Shade=None", "Log_0:Back=" + in + "Lamp_5", "Lamp_5.Bulb:Owner=" + in + "Lamp_5"}},
		"the same sequence object": {"copy Log_0", "copy Log_0; copy Switch_0", "", []string{sequence + " " + inMain + "Log_1 " + inMain + "Switch_1"}},
		"two assets of one name": {"copy ShadeA=Mine", "copy ShadeA=Mine; set Mine:Tint=Blue", "Props/Mine.Shade: the whole member: each adds one of that name",
			[]string{"Mine:Tint=RedA"}},
		"a new name and a new use": {"set ShadeA:#header.name=Hood; set Log_0:Back=None", "set Log_0:ParentSequence=Props.ShadeA", "",
			[]string{"Log_0:ParentSequence=Props.Hood", "Log_0:Back=None"}},
		"a new name that another adds": {"set Lamp_3:#header.name=Lamp_4", "copy Lamp_3", "", []string{actors + in + "Lamp_4 " + in + "Rocks " + in + "Lamp_5"}},
		"a removal and an addition":    {"copy Rocks", "remove Lamp_3", "", []string{actors + in + "Rocks " + in + "Rocks_0", "4:#header.name=ME3ExplorerTrashPackage"}},
		"a removal and a new use": {"remove Switch_0; remove Log_0", "copy Switch_0", inMain + "Log_0.SeqAct_Log: the whole member: one removes it, and " +
			inMain + "Switch_1 (SeqAct_Switch) needs it", []string{"Switch_1:Next=" + inMain + "Log_0", "Log_0:Back=" + inMain + "Switch_0"}},
		"a removal and a change": {"set Lamp_3:Shade=None", "remove Lamp_3", in + "Lamp_3.PointLight: the whole member: one removes it",
			[]string{actors + in + "Rocks " + in + "Lamp_3", "Bulb:Owner=" + in + "Lamp_3"}},
	} {
		for _, game := range []string{"ME1", "LE3"} {
			t.Run(game+" "+name, func(t *testing.T) {
				base := level(t, game, "A")
				f, conflicts := merged(t, base, edited(t, base, nil, lines(c.a)...), edited(t, base, nil, lines(c.b)...))
				if got := strings.ReplaceAll(strings.Join(conflicts, "; "), "/", "."); got != strings.ReplaceAll(c.conflicts, "/", ".") {
					t.Errorf("the conflicts are %q", conflicts)
				}
				expect(t, f, c.want...)
			})
		}
	}
}

func TestMergeOfCollections(t *testing.T) {
	const rocks, move = in + "Rocks.", "set Rocks:#data.matrices[0].position.x="
	has := func(names string, xs ...string) []string {
		want := []string{"Rocks:StaticMeshComponents=" + rocks + strings.ReplaceAll(names, " ", " "+rocks)}
		for i, x := range append(xs, "") {
			want = append(want, fmt.Sprintf("Rocks:#data.matrices[%d].position.x=%s", i, x))
		}
		return want
	}
	for name, c := range map[string]struct {
		a, b      string
		conflicts int
		want      []string
	}{
		"two additions": {"copy Rock_0=Flat; set Rocks:#data.matrices[2].position.x=1", "copy Rock_0=Tall; set Rocks:#data.matrices[2].position.x=2", 0,
			has("Rock_0 Rock_1 Flat Tall", "7", "8", "1", "2")},
		"two of one name at two places": {"copy Rock_0; set Rocks:#data.matrices[2].position.x=1", "copy Rock_0; set Rocks:#data.matrices[2].position.x=2", 0,
			has("Rock_0 Rock_1 Rock_2 Rock_3", "7", "8", "1", "2")},
		"the same addition":     {"copy Rock_0", "copy Rock_0; " + move + "3", 0, has("Rock_0 Rock_1 Rock_2", "3", "8", "7")},
		"a removal and a move":  {"remove Rock_0", "set Rocks:#data.matrices[1].position.x=2", 0, has("Rock_1", "2")},
		"two removals":          {"remove Rock_0", "copy Rock_1; remove Rock_1", 0, has("Rock_2", "8")},
		"two moves of one":      {move + "1", move + "2; copy Rock_1", 1, has("Rock_0 Rock_1 Rock_2", "1", "8", "8")},
		"a change wins":         {"set Rock_0:#header.archetype=" + rocks + "Rock_1", "remove Rock_0", 1, has("Rock_1 Rock_0", "8", "7")},
		"a move wins":           {move + "1", "remove Rock_0", 2, has("Rock_0 Rock_1", "1", "8")},
		"a removal wins a move": {"remove Rock_0", move + "1", 1, has("Rock_1", "8")},
	} {
		for _, game := range []string{"ME1", "LE3"} {
			t.Run(game+" "+name, func(t *testing.T) {
				base := edited(t, level(t, game, "A"), nil, "copy Rock_0", "set Rocks:#data.matrices[1].position.x=8")
				f, conflicts := merged(t, base, edited(t, base, nil, lines(c.a)...), edited(t, base, nil, lines(c.b)...))
				if len(conflicts) != c.conflicts {
					t.Errorf("the conflicts are %q", conflicts)
				}
				expect(t, f, c.want...)
			})
		}
	}
}

func TestMergeOfMembers(t *testing.T) {
	for _, game := range pcctest.Games {
		f, conflicts := merged(t, script(t, game, "Walk", "Run"), script(t, game, "Hop", "Walk", "Run"), script(t, game, "Skip", "Walk", "Jump"))
		if len(conflicts) > 0 {
			t.Errorf("%s: %q", game, conflicts)
		}
		expect(t, f, "Robot:#data.children=Robot.Skip", "Skip:#data.next=Robot.Hop", "Hop:#data.next=Robot.Walk", "Walk:#data.next=Robot.Jump",
			"Jump:#data.next=Robot.Speed", "Robot:#data.functions.Skip.object=Robot.Skip", "Robot:#data.functions.Hop.object=Robot.Hop", "Run:#header.name=no such export")
	}
}
