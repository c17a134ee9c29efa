package merge

import (
	"cmp"
	"io"
	"slices"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/format/coalesced"
)

// noteConfig names the keys of which one Mass Effect mod undoes what another has changed.
// The game itself lays their configs over each other, so there is nothing to write.
func (j *Job) noteConfig(game *mods.Game, read []*mods.Mod) {
	var folders []*mods.DLC
	gameName := game.Name
	for _, m := range read {
		if slices.ContainsFunc(m.Uncompared, func(u mods.Uncompared) bool { return u.What == mods.OwnConfig }) {
			folders, gameName = append(folders, m.DLC...), cmp.Or(gameName, m.Game)
		}
	}
	folders = slices.DeleteFunc(folders, func(d *mods.DLC) bool { return d.WhyNotLoaded != nil })
	if len(folders) < 2 {
		return
	}
	base := game.Config(j.Runner.Options.Limits)
	if base == nil {
		return // each mod's config has been named as not compared
	}
	slices.SortStableFunc(folders, func(a, b *mods.DLC) int { return a.Priority - b.Priority })
	configs := make([]coalesced.DLC, len(folders))
	for i, d := range folders {
		configs[i] = d.Config(gameName)
	}
	var overrides []coalesced.Override
	data, err := io.ReadAll(base.Content())
	if err == nil {
		overrides, err = coalesced.Overrides(data, configs)
	}
	if err != nil {
		j.warn("the mods' configs were not compared: %w", err)
	}
	var pairs [][2]int
	keys := map[[2]int][]string{}
	for _, o := range overrides {
		pair := [2]int{o.Winner, o.Loser}
		if keys[pair] == nil {
			pairs = append(pairs, pair)
		}
		keys[pair] = append(keys[pair], o.Key)
	}
	for _, pair := range pairs {
		j.warn("%s: overrides the config that %s has for %s", folders[pair[0]].Path, folders[pair[1]].Path, plural.Some(keys[pair]))
	}
}
