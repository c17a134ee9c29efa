package diff

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/files/mods"
)

// matchMod pairs each file that a game would load from a mod with the copy that it loads without.
func (j Job) matchMod(ctx context.Context, gamePath, modPath string) (matches []match, _ error) {
	o := mods.Options{Reading: j.Options}
	game, err := mods.ReadGame(ctx, gamePath, o)
	if err != nil {
		return nil, err
	}
	read, err := mods.ReadMods(ctx, game, []string{modPath}, o)
	if err != nil {
		return nil, err
	}
	mod := read[0]
	entries, warnings, err := mods.IdentifyAll(ctx, mod.Files.Entries(), j.Options)
	if err != nil {
		return nil, err
	}
	configs, shown := j.matchConfig(game, mod)
	j.noteMod(game, mod, warnings)
	own := &tree{Listing: &mod.Listing, path: modPath, extracted: map[string]bool{}}
	if mod.Family == "" {
		if matches, err = j.matchExtracted(ctx, game, own); err != nil {
			return nil, err
		}
	}
	for _, e := range entries {
		if own.isExtracted(e.Name) || shown[e.Name] {
			continue
		}
		if game.IsOwnText(e) {
			matches = append(matches, match{name: e.Name, layer: j.textLayer(game, e)})
			continue
		}
		original, err := game.Original(e)
		if err == nil && original != nil {
			err = original.Identify(ctx, j.Options)
		}
		if err != nil {
			j.Report(decompress.Problem{Err: err})
			continue
		}
		if original == nil {
			if why := game.WhyNoOriginal(e); why != nil {
				j.Report(decompress.Problem{Err: why, Warning: true})
			}
		}
		matches = append(matches, match{name: e.Name, entries: [2]*mods.Entry{original, e}})
	}
	matches = append(matches, configs...)
	slices.SortStableFunc(matches, func(x, y match) int { return strings.Compare(x.name, y.name) })
	return matches, nil
}

// noteMod names what of a mod is not compared.
func (j Job) noteMod(game *mods.Game, mod *mods.Mod, warnings []error) {
	for _, u := range mod.Unreadable {
		j.Report(decompress.Problem{Err: u.Err})
	}
	for _, p := range game.Problems {
		warnings = append(warnings, p.Err)
	}
	if unchosen := mod.UnchosenFolders(); len(unchosen) > 0 {
		warnings = append(warnings, fmt.Errorf("%s: not compared: options that are not chosen: %s", mod.Path, plural.Some(unchosen)))
	}
	for _, warning := range append(warnings, mod.Notes()...) {
		j.Report(decompress.Problem{Err: warning, Warning: warning != mod.Missing})
	}
}

// matchExtracted pairs the game's archives with the folders that extract made of them in the mod.
func (j Job) matchExtracted(ctx context.Context, game *mods.Game, mod *tree) (matches []match, _ error) {
	folders := map[string]bool{}
	for _, e := range mod.Entries {
		for dir := path.Dir(membername.Fold(e.Name)); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	archives := slices.DeleteFunc(slices.Clone(game.Entries), func(e *mods.Entry) bool {
		name := membername.Fold(e.Name)
		return !folders[name] && !folders[strings.TrimSuffix(name, path.Ext(name))]
	})
	archives, _, err := mods.IdentifyAll(ctx, archives, j.Options)
	own := &tree{Listing: &mods.Listing{Entries: archives}, path: game.Root}
	found := own.findExtracted(mod, slices.Repeat([]int{pairing.None}, len(archives)))
	for _, e := range archives {
		if found[e] != "" {
			matches = append(matches, match{name: e.Name, entries: [2]*mods.Entry{e, nil}, folder: found[e]})
		}
	}
	return matches, err
}
