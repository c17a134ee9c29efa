package diff

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/mods"
)

// A layer is text or config that a Mass Effect mod lays over the game's, and does not replace.
type layer struct {
	path string
	// read returns what the game has without the mod and with it. old is nil if the mod only adds.
	read func(context.Context) (old, new []byte, _ error)
}

func (c *comparison) layer(ctx context.Context, l *layer) error {
	old, new, err := l.read(ctx)
	if err != nil {
		return fault.InFile(err, l.path)
	} else if old == nil {
		c.add(Added, "", "", nil)
		return nil
	}
	options := c.Options
	options.Name = l.path
	var sides [2]*side
	for i, data := range [][]byte{old, new} {
		archive, err := options.NewReader(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return err
		}
		defer archive.Close()
		sides[i] = &side{path: l.path, archive: archive}
	}
	return c.sides(ctx, sides[0], sides[1])
}

// textLayer holds a mod's own talk table against the text that wins for its ids.
func (j Job) textLayer(game *mods.Game, table *mods.Entry) *layer {
	return &layer{table.Path, func(ctx context.Context) (old, new []byte, _ error) {
		own, errOwn := mods.ReadStrings(ctx, table.Content(), j.Options.Limits)
		winning, errGame := game.Strings(ctx, mods.LanguageOf(table.GameName), j.Options.Limits)
		maps.DeleteFunc(winning, func(key mods.StringKey, _ []uint16) bool { return own[key] == nil })
		if err := cmp.Or(errOwn, errGame); err != nil || len(winning) == 0 {
			return nil, nil, err
		}
		old, errOld := winning.Encode(ctx)
		new, errNew := own.Encode(ctx)
		return old, new, cmp.Or(errOld, errNew)
	}}
}

// matchConfig holds the config of each of the mod's DLC folders against the game's
// Coalesced, if that is at hand. It returns the names of the files that this covers,
// and takes them from the mod's Uncompared.
func (j Job) matchConfig(game *mods.Game, mod *mods.Mod) (matches []match, shown map[string]bool) {
	base := game.Config(j.Options.Limits)
	at := slices.IndexFunc(mod.Uncompared, func(u mods.Uncompared) bool { return u.What == mods.OwnConfig })
	if base == nil || at < 0 {
		return nil, nil
	}
	shown, files := map[string]bool{}, mod.Uncompared[at].Files
	gameName := cmp.Or(mod.Game, game.Name)
	for _, d := range mod.DLC {
		cooked, _ := mods.Find(d.Path, "CookedPCConsole")
		own := d.Config(gameName)
		covered := slices.DeleteFunc(slices.Clone(files), func(name string) bool {
			isBeside := filepath.Join(mod.Path, path.Dir(name)) == filepath.Join(d.Path, cooked)
			return !isBeside || !isOverlaid(gameName, d.Name, path.Base(name))
		})
		if len(covered) == 0 {
			continue
		}
		for _, name := range covered {
			shown[name] = true
		}
		name := covered[0]
		if len(covered) > 1 {
			name = path.Join(path.Dir(name), "*"+path.Ext(name))
		}
		matches = append(matches, match{name: name, layer: &layer{base.Path, func(context.Context) (old, new []byte, err error) {
			if old, err = io.ReadAll(base.Content()); err == nil {
				new, err = own.Overlay(old)
			}
			return old, new, fault.InFile(err, filepath.Join(mod.Path, name))
		}}})
	}
	if mod.Uncompared[at].Files = slices.DeleteFunc(files, func(name string) bool { return shown[name] }); len(mod.Uncompared[at].Files) == 0 {
		mod.Uncompared = slices.Delete(mod.Uncompared, at, at+1)
	}
	return matches, shown
}

// isOverlaid reports whether coalesced.DLC reads a file of a DLC's cooked folder.
func isOverlaid(game, dlc, name string) bool {
	switch game {
	case decompress.GameLE1:
		return strings.EqualFold(name, "ConfigDelta-"+strings.TrimPrefix(dlc, "DLC_MOD_")+".m3cd")
	case decompress.GameLE2:
		return strings.EqualFold(path.Ext(name), ".ini")
	}
	return strings.EqualFold(name, "Default_"+dlc+".bin")
}
