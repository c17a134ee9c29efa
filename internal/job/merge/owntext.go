package merge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/mods"
)

// noteText names the strings that the talk tables of two Mass Effect mods both have.
// The game itself lays those tables over each other, id by id, so there is nothing to write.
func (j *Job) noteText(ctx context.Context, game *mods.Game, read []*mods.Mod) error {
	type place struct {
		language string
		mods.StringKey
	}
	type spoken struct {
		mods.Copy
		text []uint16
	}
	var tables []mods.Copy
	for _, m := range read {
		for _, e := range m.Files.Entries() {
			if game.IsOwnText(e) {
				tables = append(tables, mods.Copy{Mod: m, Entry: e})
			}
		}
	}
	slices.SortStableFunc(tables, func(a, b mods.Copy) int { return b.Priority - a.Priority })
	winners := map[place]spoken{}
	for _, table := range tables {
		own, err := mods.ReadStrings(ctx, table.Content(), j.Runner.Options.Limits)
		if err != nil && ctx.Err() == nil {
			j.warn("%s: not compared with the other mods' text: %w", table.Path, err)
		}
		lost := map[string][]int32{} // by the winning table
		for key, text := range own {
			at := place{mods.LanguageOf(table.GameName), key}
			if winner, isTaken := winners[at]; !isTaken {
				winners[at] = spoken{table, text}
			} else if winner.Mod != table.Mod && !slices.Equal(winner.text, text) {
				lost[winner.Path] = append(lost[winner.Path], key.ID)
			}
		}
		for _, winner := range slices.Sorted(maps.Keys(lost)) {
			slices.Sort(lost[winner])
			ids := strings.Fields(strings.Trim(fmt.Sprint(slices.Compact(lost[winner])), "[]"))
			j.warn("%s: overrides the text that %s has for the id %s", winner, table.Path, plural.Some(ids))
		}
	}
	return ctx.Err()
}
