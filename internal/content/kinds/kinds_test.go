package kinds_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/kinds"
	"example.com/kdump/internal/dev/samples"
	"example.com/kdump/internal/files/inputs"
	"example.com/kdump/internal/job/diff"
	"example.com/kdump/internal/write"
)

// TestEveryKind holds each line of the table to the rules that the jobs rely on.
func TestEveryKind(t *testing.T) {
	for _, s := range samplesOfEachKind(t) {
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			s.checkRows(t)
			trials, random := s.trials(t), rand.New(rand.NewPCG(1, 2))
			for round := 0; round < 8 && len(trials) > 0 && !t.Failed(); round++ {
				var edits []doc.Edit
				for range 5 {
					edits = append(edits, trials[random.IntN(len(trials))].Edit)
				}
				f, made := s.checkInTurn(t, edits)
				undone := random.IntN(len(made))
				s.checkInTurn(t, slices.Delete(made, undone, undone+1))
				if round < 2 {
					s.checkReport(t, f)
				}
				s.checkMerge(t, trials, random)
			}
		})
	}
}

// checkRows sets each value to what it is, by the path that a walk gives.
func (s sample) checkRows(t *testing.T) {
	f, root, seen := s.file(), s.root(t), map[doc.Path]bool{}
	var edits []doc.Edit
	for path, n := range doc.Leaves(root) {
		if found := doc.Find(root, path); seen[path] || found == nil || found.Text() != n.Text() {
			t.Fatalf("%s is not the path of one value", path)
		}
		seen[path] = true
		if about := doc.AboutOf(n); !about.IsReadOnly && !about.IsDerived {
			edits = append(edits, doc.Edit{Op: doc.OpSet, Address: doc.Address{Member: s.member, Path: path}, Value: n.Text()})
		}
	}
	if err := f.Apply(t.Context(), edits); err != nil || !f.IsUnchanged() {
		t.Errorf("its own values change it, or are refused: %v", err)
	}
}

// checkInTurn makes edits one by one, and then at once those that were not refused.
func (s sample) checkInTurn(t *testing.T, edits []doc.Edit) (_ *doc.File, made []doc.Edit) {
	inTurn, atOnce := s.file(), s.file()
	for _, e := range edits {
		if inTurn.Apply(t.Context(), []doc.Edit{e}) == nil {
			made = append(made, e)
		}
	}
	if err := atOnce.Apply(t.Context(), made); err != nil {
		t.Fatalf("%v are made in turn, but not at once: %v", made, err)
	}
	if changes := s.open(t, inTurn).Diff(s.open(t, atOnce)); len(changes) > 0 {
		t.Errorf("%v in turn and at once differ: %q", made, linesOf(changes))
	}
	return atOnce, made
}

// checkReport compares what edit says with what diff finds in the saved file.
func (s sample) checkReport(t *testing.T, f *doc.File) {
	reported, err := f.Changes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	saved := filepath.Join(t.TempDir(), filepath.Base(f.Path()))
	if _, err := write.Save(t.Context(), f.Draft, saved, write.Options{}); err != nil {
		t.Fatal(err)
	}
	job := diff.Job{Options: options, Deep: true, Opener: kinds.Opener{Types: []string{samples.Path("sonic/types")}}, Report: func(p decompress.Problem) {
		if !p.Warning {
			t.Error(p.Err)
		}
	}}
	var found []doc.Change
	isRenamed := false
	err = job.Compare(t.Context(), inputs.Named(f.Path()), inputs.Named(saved), func(f diff.Finding) {
		if isRenamed = isRenamed || f.Change != diff.Changed; f.IsFile() == !s.archive.HasMembers() {
			found = append(found, f.Details...)
		}
	})
	// To diff, a renamed export is one that went and one that came.
	if got, want := linesOf(reported), linesOf(found); err != nil || !isRenamed && !slices.Equal(got, want) {
		t.Errorf("edit reports %q, and diff %q: %v", got, want, err)
	}
}

// checkMerge gives each of three mods another value to change, and merges them in two orders.
func (s sample) checkMerge(t *testing.T, trials []trial, random *rand.Rand) {
	var edits []doc.Edit
	var mods []*doc.Document
	base := s.open(t, s.file())
	for _, i := range random.Perm(len(trials)) {
		e, mod := trials[i].Edit, s.file()
		if !trials[i].isAlone || len(mods) == 3 || slices.ContainsFunc(edits, func(other doc.Edit) bool { return shareAWhole(base, e.Path, other.Path) }) {
			continue
		}
		if err := mod.Apply(t.Context(), []doc.Edit{e}); err != nil {
			t.Fatal(err)
		}
		edits, mods = append(edits, e), append(mods, s.open(t, mod))
	}
	want := s.file()
	if len(mods) < 2 || want.Apply(t.Context(), edits) != nil {
		return
	}
	for range 2 {
		slices.Reverse(mods)
		if host, err := doc.HostOf(base, mods); host != base {
			t.Fatalf("%v change more than values: %v", edits, err)
		}
		merged := s.file()
		err := merged.Apply(t.Context(), doc.MergeOnto(base, base, mods, func(c doc.Conflict) int {
			t.Errorf("%v conflict: %v", edits, c)
			return c.Mods[0]
		}))
		if changes := s.open(t, want).Diff(s.open(t, merged)); err != nil || len(changes) > 0 {
			t.Errorf("%v merged differ from the same in turn: %q, %v", edits, linesOf(changes), err)
		}
	}
}

// shareAWhole reports whether two paths are one, or lie in a node that only one mod may change.
func shareAWhole(root doc.Node, a, b doc.Path) bool {
	stepsA, _ := a.Steps()
	stepsB, _ := b.Steps()
	var common doc.Path
	for i := 0; i < min(len(stepsA), len(stepsB)) && stepsA[i] == stepsB[i]; i++ {
		common = common.Join(stepsA[i])
		if n := doc.Find(root, common); n != nil && n.Shape() == doc.Whole {
			return true
		}
	}
	return a == b
}
