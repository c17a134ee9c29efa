package pending

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/kdump/internal/content/doc"
)

// play makes steps on a list of names, and returns the name of the item that each step went to.
// An item that is added is named by its edit's Value.
func play(steps []*Step) (items []string, targets map[int64]string) {
	items, targets = strings.Split("abcde", ""), map[int64]string{}
	for _, s := range steps {
		e := s.Edits[0]
		i, _ := indexIn(e.Path, "list")
		if e.Shift > 0 {
			items = slices.Insert(items, i, e.Value)
		}
		if targets[s.ID] = items[i]; e.Shift < 0 {
			items = slices.Delete(items, i, i+1)
		}
	}
	return items, targets
}

func TestEditsStayWithTheirItemsWhicheverIsUndone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var steps []*Step
		for id := range int64(rapid.IntRange(1, 8).Draw(t, "steps")) {
			items, _ := play(steps)
			e := Edit{Value: fmt.Sprint(id), Shift: rapid.IntRange(-min(len(items)-1, 1), 1).Draw(t, "shift")}
			e.Op = []doc.Op{doc.OpUnset, doc.OpSet, doc.OpInsert}[e.Shift+1]
			e.Path = doc.Path("list").Join(doc.Index(rapid.IntRange(0, len(items)-1+max(e.Shift, 0)).Draw(t, "index")))
			if e.Shift == 0 {
				e.Path += ".field"
			} else {
				e.Item = e.Path
			}
			steps = append(steps, &Step{ID: id, Edits: []Edit{e}})
		}
		gone := rapid.SampledFrom(steps).Draw(t, "undone")
		_, before := play(steps)
		isNeeded := gone.Edits[0].Shift > 0 && slices.ContainsFunc(steps, func(s *Step) bool { return s != gone && before[s.ID] == before[gone.ID] })
		left, err := Without(steps, gone.ID, WholeStep)
		if errors.Is(err, ErrNeeded) != isNeeded {
			t.Fatalf("got %v, and a later step needs it: %v", err, isNeeded)
		}
		_, after := play(left)
		for id, item := range after {
			if item != before[id] {
				t.Fatalf("step %d went to %s, and now goes to %s", id, before[id], item)
			}
		}
	})
}

func TestAnInnerListIsFollowedAsTheOuterOneMoves(t *testing.T) {
	at := func(path doc.Path) doc.Address { return doc.Address{Path: path} }
	left, err := Without([]*Step{
		{ID: 1, Edits: []Edit{{Op: doc.OpUnset, Address: at("a[2].b[0]"), Item: "a[2].b[0]", Shift: -1}}},
		{ID: 2, Edits: []Edit{{Op: doc.OpUnset, Address: at("a[0]"), Item: "a[0]", Shift: -1}}},
		{ID: 3, Edits: []Edit{{Op: doc.OpSet, Address: at("a[1].b[0]")}, {Op: doc.OpSet, Address: at("a[2].b[0]")}}},
	}, 1, WholeStep)
	if err != nil || left[1].Edits[0].Path != "a[1].b[1]" || left[1].Edits[1].Path != "a[2].b[0]" {
		t.Errorf("got %+v, %v", left[1].Edits, err)
	}
}

func TestLineQuotesForEachShell(t *testing.T) {
	words := []string{"--set", "a:b=it's $HOME"}
	for isPowerShell, want := range map[bool]string{false: `--set 'a:b=it'\''s $HOME'`, true: `--set 'a:b=it''s $HOME'`} {
		if got := Line(words, isPowerShell); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
