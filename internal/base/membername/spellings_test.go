package membername

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

func TestSpellingsAgreeWithEqualFold(t *testing.T) {
	name := rapid.StringOfN(rapid.RuneFrom([]rune("aAkK\u212AöÖ_")), 1, 3, -1)
	rapid.Check(t, func(t *rapid.T) {
		folder := fstest.MapFS{}
		for _, name := range rapid.SliceOfN(name, 20, 60).Draw(t, "folder") {
			folder[name] = &fstest.MapFile{}
		}
		listing, _ := fs.ReadDir(folder, ".")
		wanted := name.Draw(t, "wanted")
		var want []string
		for _, entry := range listing {
			if strings.EqualFold(entry.Name(), wanted) {
				want = append(want, entry.Name())
			}
		}
		if got := Spellings(listing, wanted); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
