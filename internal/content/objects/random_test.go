package objects_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/format/layout"
)

// realPackages has, for each game, small packages with levels, script, materials and sound.
var realPackages = map[string][]string{
	"ME1": {"NOR10_01_DS2_Flyby_CIN.SFM", "ME1EmptyLevel.SFM", "GameFramework.u"},
	"ME2": {"BioD_Nor_004CabinMiranda.pcc", "BioD_PrsCvA.pcc", "ME2LiveEditor.pcc"},
	"ME3": {"ME3LiveEditor.pcc", "entry.pcc", "ME3AnimViewer_StreamAnim.pcc"},
	"LE1": {"BIOA_NOR10_01escape_DSG.pcc", "LE1LiveEditor.pcc", "LE1EmptyLevel.pcc"},
	"LE2": {"SFXPawn_Spider.pcc", "PackingHeat.pcc", "MERGameContent_Probes.pcc"},
	"LE3": {"BioP_Global.pcc", "SFXCustomAction_MERPhoenixHeavyMelee.pcc", "LE3EmptyLevel.pcc"},
}

func TestRandomChangesLeaveTheRestAlone(t *testing.T) {
	for game, names := range realPackages {
		t.Run(game, func(t *testing.T) {
			t.Parallel()
			var files []*doc.File
			for _, name := range names {
				files = append(files, openPath(t, samples.Corpus(t, "real/pcc/"+game+"/"+name)))
			}
			made := map[string]int{}
			for seed := range rounds {
				steps := rapid.Custom(func(t *rapid.T) []int { return rapid.SliceOfN(rapid.IntRange(0, 1<<20), 12, 12).Draw(t, "steps") }).Example(seed)
				changeAtRandom(t, files[seed%len(files)], files, steps, made)
			}
			if made["copy"] == 0 || made["port"] == 0 || made["remove"] == 0 {
				t.Errorf("too much was refused: only %v were made", made)
			}
		})
	}
}

// changeAtRandom makes an edit for each of some numbers, unless it is refused, and checks the saved file.
func changeAtRandom(t *testing.T, original *doc.File, donors []*doc.File, steps []int, made map[string]int) {
	f := original.Fresh()
	var lines []string
	for i, n := range steps {
		op, from := []string{"copy", "port", "remove"}[i%3], f
		if op == "port" {
			from = donors[n%len(donors)].Fresh()
		}
		line := op + " " + strconv.Itoa(1+n*(i+7)%from.Objects().NumExports())
		if added := f.Original.NumMembers + 1; op == "remove" && i%2 == 1 && len(f.Added) > 0 { // most others are in use
			line = op + " " + strconv.Itoa(added+n%min(len(f.Added), 2))
		}
		before := [...]int{f.Changed(), f.Objects().NumNames(), f.Objects().NumImports()}
		if err := f.Apply(t.Context(), edits(from, line)); err == nil {
			made[op]++
			lines = append(lines, line+" of "+from.Path())
		} else if before != [...]int{f.Changed(), f.Objects().NumNames(), f.Objects().NumImports()} {
			t.Fatalf("%s was refused, but has left a trace: %v", line, err)
		}
	}
	result := saved(t, f)
	for _, part := range result.Parts() {
		ref := int32(part.Member.Index)
		if f.Pending(int(ref)) != nil {
			checkReferences(t, part)
		}
		if int(ref) > original.Original.NumMembers || result.Objects().IsTrash(ref) {
			continue
		}
		changes, err := doc.Compare(t.Context(), original.Part(original.Member(int(ref))), part)
		check(t, err)
		if i := slices.IndexFunc(changes, func(c doc.Change) bool { return !isListing(part, c) }); i >= 0 {
			t.Errorf("%s:%s has changed", part.Name(), changes[i].Path)
		}
	}
	if t.Failed() {
		t.Fatalf("in %s, after %q", f.Path(), lines)
	}
}

// isListing reports whether a change is in one of the lists that a copy joins and a removed export leaves.
func isListing(part doc.Part, c doc.Change) bool {
	list, _, _ := strings.Cut(strings.TrimPrefix(string(c.Path), "#data."), "[")
	list, _, _ = strings.Cut(list, ".")
	return part.Member.Class == "ShaderCache" && c.Old == nil || slices.Contains(strings.Fields(`actors sequences texture_instances cross_level_actors
		SequenceObjects ReferencedObjects ClientDestroyedActorContent StaticMeshComponents LightComponents matrices children next functions`), list)
}

// checkReferences wants each to lead to an object, and none to trash.
func checkReferences(t *testing.T, part doc.Part) {
	table, ref := part.File.Objects(), int32(part.Member.Index)
	tags, err := props.Read(t.Context(), part)
	check(t, err)
	contents, err := layout.NewReader(table, part.File.Limits()).Links(layout.Export{Ref: ref, Data: tags.Data, Origin: part.Member.Offset()})
	if err != nil || tags.Err != nil { // which a reference out of range is too
		t.Errorf("%s cannot be read: %v, %v", part.Name(), err, tags.Err)
	}
	for _, link := range contents.Links {
		if link.Kind == layout.Object && !table.Has(int32(link.Value)) || link.Kind == layout.Name && link.Value >= int64(table.NumNames()) {
			t.Errorf("%s has %d at %d, which is out of range", part.Name(), link.Value, link.At)
		}
	}
	if row := strings.Join(rows(t, part), "\n"); !table.IsTrash(ref) && strings.Contains(row, "=ME3ExplorerTrashPackage") {
		t.Errorf("%s refers to trash", part.Name())
	}
}
