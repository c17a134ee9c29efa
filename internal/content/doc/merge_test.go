package doc

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// listOf returns a root with one list, "l", that has an item for each letter.
func listOf(shape Shape, letters string) Node {
	var items []Node
	for i, letter := range strings.Split(letters, "") {
		items = append(items, NewLeaf(Index(i), "letter", letter))
	}
	return NewBranch("", Record, "", NewBranch("l", shape, "list", items...))
}

// recordOf takes "a=1 b=2".
func recordOf(fields string) Node {
	var parts []Node
	for field := range strings.FieldsSeq(fields) {
		name, value, _ := strings.Cut(field, "=")
		parts = append(parts, NewLeaf(Name(name), "", value))
	}
	return NewBranch("", Record, "", parts...)
}

// patched makes the edits of Patch to a list of letters.
func patched(letters string, edits []Edit) string {
	items := strings.Split(letters, "")
	for _, e := range edits {
		steps, _ := e.Path.Steps()
		i, _ := steps[1].Index()
		switch {
		case e.Op == OpUnset:
			items = slices.Delete(items, i, i+1)
		case e.Op == OpInsert || i == len(items):
			items = slices.Insert(items, i, e.Value)
		default:
			items[i] = e.Value
		}
	}
	return strings.Join(items, "")
}

func TestMergeLists(t *testing.T) {
	for _, c := range []struct {
		shape            Shape
		base, a, b, want string
		conflicts        string
	}{
		{List, "abc", "Xbc", "abY", "XbY", ""},
		{List, "abc", "Xbc", "abcd", "Xbcd", ""},
		{List, "abc", "abcd", "Xbcd", "Xbcd", ""},
		{List, "abc", "abcd", "abce", "abcd", "l[3]"},
		{List, "abc", "Xbc", "Ybd", "Xbd", "l[0]"},
		{List, "abc", "bc", "abY", "bc", "l"},
		{List, "abc", "bac", "abY", "bac", "l"},
		{Set, "abc", "abce", "abcd", "abcde", ""},
		{Set, "abc", "abcd", "dabce", "dabce", ""},
		{Set, "abc", "c", "aXbcd", "Xcd", ""},
		{Set, "abc", "ac", "aXc", "ac", "l[1]"},
		{Set, "123", "233", "153", "233", "l[1]"},
		{Set, "1234", "2334", "1239", "2339", ""},
		{Set, "123", "1234", "1235", "12345", ""},
		{Sequence, "abcdef", "aXbcdef", "abcdf", "aXbcdf", ""},
		{Sequence, "abcdef", "af", "abcXdef", "af", "l[1]"},
		{Sequence, "abc", "abcd", "abce", "abcd", "l[3]"},
		{Sequence, "abc", "aXc", "aXY", "aXY", ""},
		{Whole, "ab", "Xb", "aY", "", "l"},
	} {
		var conflicts []string
		base := listOf(c.shape, c.base)
		merged := Merge(base, []Node{listOf(c.shape, c.a), listOf(c.shape, c.b)}, func(c Conflict) int {
			conflicts = append(conflicts, string(c.Path))
			return c.Mods[0]
		})
		if got := strings.Join(conflicts, " "); got != c.conflicts {
			t.Errorf("%v: conflicts at %q", c, got)
		}
		if c.shape == Whole {
			continue
		}
		for _, host := range []string{c.base, c.a, c.b} {
			if got := patched(host, Patch(listOf(c.shape, host), merged)); got != c.want {
				t.Errorf("%v: on %s gives %s", c, host, got)
			}
		}
	}
}

func TestMergeRecords(t *testing.T) {
	var conflicts []Conflict
	merged := Merge(recordOf("a=1 b=2 c=3 d=4"), []Node{recordOf("a=5 b=2 d=6 e=7"), recordOf("d=8 c=9 b=2 a=1 e=7 f=0")}, func(c Conflict) int {
		conflicts = append(conflicts, c)
		return 1
	})
	if !Same(merged, recordOf("a=5 b=2 c=9 d=8 e=7 f=0")) {
		t.Errorf("merged to %s", summary(merged))
	}
	if got, want := fmt.Sprint(conflicts), "[{c [0 1] [(none) 9] one removes it} {d [0 1] [6 8] }]"; got != want {
		t.Errorf("conflicts are %s, want %s", got, want)
	}
}

func TestDiffReadsOneRemovalAsOne(t *testing.T) {
	for _, shape := range []Shape{List, Sequence, Set} {
		changes := slices.Collect(Diff(listOf(shape, "abcd"), listOf(shape, "acd")))
		if len(changes) != 1 || changes[0].Path != "l[1]" || *changes[0].Old != "b" || changes[0].New != nil {
			t.Errorf("shape %d: %+v", shape, changes)
		}
	}
}

func TestDiffFindsManyInsertions(t *testing.T) {
	var old, new []rune
	for r := rune(0x4E00); r < 0x4E00+3000; r++ {
		old, new = append(old, r), append(new, r)
		if r%3 == 0 {
			new = append(new, '+')
		}
	}
	if n := len(slices.Collect(Diff(listOf(Sequence, string(old)), listOf(Sequence, string(new))))); n != 1000 {
		t.Errorf("%d changes, want 1000", n)
	}
}

func TestPatchGivesTheOtherList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letters := rapid.StringMatching(`[a-d]{0,8}`)
		shape, from, to := rapid.SampledFrom([]Shape{List, Sequence, Set}).Draw(t, "shape"), letters.Draw(t, "from"), letters.Draw(t, "to")
		if got := patched(from, Patch(listOf(shape, from), listOf(shape, to))); got != to {
			t.Fatalf("got %s", got)
		}
		other := listOf(shape, letters.Draw(t, "other"))
		Merge(listOf(shape, from), []Node{other, listOf(shape, to)}, func(c Conflict) int { return c.Mods[1] })
		alone := Merge(listOf(shape, from), []Node{listOf(shape, from), listOf(shape, to)}, nil)
		if got := patched(from, Patch(listOf(shape, from), alone)); got != to {
			t.Fatalf("merged with the base, got %s", got)
		}
	})
}
