package asmod

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/files/mods"
	"example.com/kdump/internal/write"
	"example.com/kdump/internal/write/draft"
)

func (m *Mod) stringsOf(ctx context.Context, d *draft.Draft) (mods.Strings, error) {
	content, err := d.Open(nil)
	if err != nil {
		return nil, err
	}
	all, err := mods.ReadStrings(ctx, io.NewSectionReader(content, 0, content.Size()), m.Reading.Limits)
	return all, fault.InFile(err, d.Original.Options().Name)
}

// tableName returns the place of the mod's own table of a language.
func (m *Mod) tableName(language string) string {
	if m.kind == decompress.GameLE2 {
		return m.dlc.cooked(fmt.Sprintf("DLC_%d_%s.tlk", m.dlc.module, language))
	}
	return m.dlc.cooked(m.dlc.name + "_" + language + ".tlk")
}

// ownStrings returns what the mod's table of a language has, or must have at least.
func (m *Mod) ownStrings(ctx context.Context, language string) (mods.Strings, error) {
	data, err := m.read(m.tableName(language))
	if err != nil {
		return nil, err
	} else if data != nil {
		all, err := mods.ReadStrings(ctx, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), m.Reading.Limits)
		return all, fault.InFile(err, filepath.Join(m.Folder.Dir, m.tableName(language)))
	}
	id, module := m.dlc.NameID, m.dlc.name
	if m.kind == decompress.GameLE2 {
		module = fmt.Sprint("DLC_", m.dlc.module)
	}
	all := mods.Strings{{IsFemale: true, ID: id + 3}: utf16.Encode([]rune("Female"))}
	for i, text := range []string{m.title, module, mods.Languages[language], "Male"} {
		all[mods.StringKey{ID: id + int32(i)}] = utf16.Encode([]rune(text))
	}
	return all, nil
}

// writeLanguages gives a new DLC its table of every language, since the game does
// not load it in one that it lacks.
func (m *Mod) writeLanguages(ctx context.Context) error {
	for _, language := range slices.Sorted(maps.Keys(mods.Languages)) {
		own, err := m.ownStrings(ctx, language)
		if err != nil {
			return err
		}
		data, err := own.Encode(ctx)
		if err == nil {
			err = m.WriteNew(ctx, m.tableName(language), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// languageOfTable says why the mod cannot hold the strings of a game's table, if it cannot.
func (m *Mod) languageOfTable(path string) (string, error) {
	language := mods.LanguageOf(path)
	switch {
	case m.kind == decompress.GameLE1:
		return "", fmt.Errorf("%s: LE1 loads no .tlk file", path)
	case language == "":
		return "", fmt.Errorf("%s: its name does not end in a language, one of _%s", path, strings.Join(slices.Sorted(maps.Keys(mods.Languages)), ", _"))
	case m.kind == decompress.GameLE2 && m.dlc.module == 0:
		return "", fmt.Errorf("%s: the BIOEngine.ini of %s gives it no number in [Engine.DLCModules], so the game would load none of its text", m.Folder.Dir, m.dlc.name)
	}
	return language, nil
}

// layTextOver returns a game's table with the mod's strings in place of its own, or nil if it has none of them.
func (m *Mod) layTextOver(ctx context.Context, table *decompress.Archive) ([]byte, error) {
	language, err := m.languageOfTable(table.Options().Name)
	if err != nil {
		return nil, nil // it matters only if the table changes
	}
	own, err := m.ownStrings(ctx, language)
	if err != nil {
		return nil, err
	}
	all, err := m.stringsOf(ctx, draft.New(table))
	if err != nil {
		return nil, err
	}
	isChanged := false
	for key, text := range own {
		if old := all[key]; old != nil && !slices.Equal(old, text) {
			all[key], isChanged = text, true
		}
	}
	if !isChanged {
		return nil, nil
	}
	return all.Encode(ctx)
}

// saveText puts the strings that a draft changes into the mod's own table, which the game lays over its own.
func (m *Mod) saveText(ctx context.Context, d *draft.Draft, path string, release func(string)) (write.Result, error) {
	language, err := m.languageOfTable(path)
	if err != nil {
		return write.Result{}, err
	}
	before, errBefore := m.stringsOf(ctx, draft.New(d.Original))
	after, errAfter := m.stringsOf(ctx, d)
	own, errOwn := m.ownStrings(ctx, language)
	if err := cmp.Or(errBefore, errAfter, errOwn); err != nil {
		return write.Result{}, err
	}
	for key := range before {
		if after[key] == nil {
			return write.Result{}, fmt.Errorf("%s: a mod cannot remove the string %d, only give it other text", path, key.ID)
		}
	}
	for key, text := range after {
		if before[key] != nil && slices.Equal(before[key], text) {
			continue
		}
		// Both genders go along, so that neither falls back on the other's new text.
		for _, both := range []mods.StringKey{{ID: key.ID}, {IsFemale: true, ID: key.ID}} {
			if after[both] != nil {
				own[both] = after[both]
			}
		}
	}
	data, err := own.Encode(ctx)
	if err != nil {
		return write.Result{}, err
	}
	if output, _ := m.Folder.Path(m.tableName(language)); release != nil {
		release(output)
	}
	return m.Write(ctx, m.tableName(language), data)
}
