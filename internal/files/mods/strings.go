package mods

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/format/talktable"
	"example.com/kdump/internal/parse/stream"
)

// A StringKey is what a talk table knows a string by.
type StringKey struct {
	IsFemale bool
	ID       int32
}

// Strings are those of a .tlk file.
type Strings map[StringKey][]uint16

// ReadStrings decodes a .tlk file. Of two entries with one key it takes the first.
func ReadStrings(ctx context.Context, content *io.SectionReader, limits decompress.Limits) (Strings, error) {
	limits = limits.WithDefaults()
	file, err := talktable.ReadFile(content, content.Size(), stream.Bounded(content.Size(), limits.Tables, limits.Count))
	if err != nil {
		return nil, err
	}
	table, err := file.Table(limits.Tables)
	if err != nil {
		return nil, err
	}
	all := Strings{}
	return all, table.Each(ctx, tlk.NewDecoder(content.Size(), limits.Block, limits.Shared), func(e talktable.Entry) error {
		if key := (StringKey{e.Female, e.ID}); all[key] == nil {
			all[key] = append([]uint16{}, e.Text...)
		}
		return nil
	})
}

// Encode returns a .tlk file.
func (s Strings) Encode(ctx context.Context) ([]byte, error) {
	var entries []talktable.Entry
	for _, key := range slices.SortedFunc(maps.Keys(s), func(a, b StringKey) int { return cmp.Compare(a.ID, b.ID) }) {
		entries = append(entries, talktable.Entry{ID: key.ID, Female: key.IsFemale, Text: s[key]})
	}
	return talktable.WriteFile(ctx, entries, nil)
}

// IsOwnText reports whether a mod's file is a talk table that the game lays over its own, id by id.
func (g *Game) IsOwnText(e *Entry) bool {
	return e.Job == CustomDLC && fold(path.Ext(e.GameName)) == ".tlk" && len(g.Originals.Loaded(e.GameName)) == 0
}

// Strings returns the text that wins in a language without mods.
func (g *Game) Strings(ctx context.Context, language string, limits decompress.Limits) (Strings, error) {
	tables := slices.DeleteFunc(g.Originals.Entries(), func(e *Entry) bool {
		return fold(path.Ext(e.GameName)) != ".tlk" || LanguageOf(e.GameName) != language
	})
	slices.SortStableFunc(tables, func(a, b *Entry) int { return cmp.Compare(a.Priority, b.Priority) })
	all := Strings{}
	for _, table := range tables {
		own, err := ReadStrings(ctx, table.Content(), limits)
		if err != nil {
			return nil, fault.InFile(err, table.Path)
		}
		maps.Copy(all, own)
	}
	return all, nil
}
