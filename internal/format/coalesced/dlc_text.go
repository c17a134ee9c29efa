package coalesced

import (
	"errors"
	"slices"
	"strings"
)

// ownTexts is a DLC's config as ini text, in which a key's first character is its
// action: a file for each of the game's or, in a delta, one file whose sections
// start with the name of the game's.
type ownTexts struct {
	isDelta   bool
	deltaName string
	byName    map[string]*ownText // in lower case
}

type ownText struct {
	*File
	name      string
	isChanged bool
}

// prefixes has the character of each Action.
const prefixes = ">!.+-"

// unprefixed returns the entry that a line stands for. In a DLC's own file the
// engine lets a key without a prefix replace the value, and in a delta it adds one.
func (t *ownTexts) unprefixed(e Entry) Entry {
	e.Key = strings.TrimSpace(e.Key)
	switch {
	case e.Action == Comment || e.Key == "":
	case strings.IndexByte(prefixes, e.Key[0]) >= 0:
		e.Action, e.Key = Action(strings.IndexByte(prefixes, e.Key[0])), e.Key[1:]
	case !t.isDelta:
		e.Action = Replace
	}
	return e
}

func (t *ownTexts) nameFor(game *File) string {
	if t.isDelta {
		return t.deltaName
	}
	return game.Name()
}

// prefixFor returns how the names of the sections start that change one of the game's files.
func (t *ownTexts) prefixFor(game *File) string {
	if t.isDelta {
		return game.Name() + " "
	}
	return ""
}

func (t *ownTexts) changes(base *Config) (files []*File) {
	for _, game := range base.Files {
		file, prefix := &File{Path: game.Path}, t.prefixFor(game)
		for _, s := range t.byName[strings.ToLower(t.nameFor(game))].Sections {
			if len(s.Name) < len(prefix) || !strings.EqualFold(s.Name[:len(prefix)], prefix) {
				continue
			}
			section := &Section{Name: s.Name[len(prefix):]}
			for _, e := range s.Entries {
				section.Entries = append(section.Entries, t.unprefixed(e))
			}
			file.Sections = append(file.Sections, section)
		}
		files = append(files, file)
	}
	return files
}

func (t *ownTexts) set(s *setting, entries []Entry) error {
	text := t.byName[strings.ToLower(t.nameFor(s.file))]
	switch {
	case text == nil:
		return errors.New("a DLC can only change the files that the game's config has")
	case strings.ContainsAny(s.key[:min(len(s.key), 1)], prefixes+";[") || strings.Contains(s.key, "="):
		return errors.New("a DLC's ini file would take the start of this key for something else")
	case strings.ContainsAny(s.section+s.key, "\r\n") || slices.ContainsFunc(entries, func(e Entry) bool { return strings.ContainsAny(e.Value, "\r\n") }):
		return errors.New("a DLC's ini file cannot hold a line break")
	}
	// Only a delta has a prefix for Replace. The tools and the engine disagree on a key without one.
	if !t.isDelta && len(entries) == 1 && entries[0].Action == Replace {
		entries = []Entry{{Action: Clear}, {Action: AddUnique, Value: entries[0].Value}}
	}
	name := t.prefixFor(s.file) + s.section
	for _, section := range text.Sections {
		if strings.EqualFold(section.Name, name) {
			section.Entries = slices.DeleteFunc(section.Entries, func(e Entry) bool {
				return e.Action != Comment && strings.EqualFold(t.unprefixed(e).Key, s.key)
			})
		}
	}
	for _, e := range entries {
		if e.Action == Clear {
			e.Value = "CLEAR"
		}
		section := text.Section(name)
		end := len(section.Entries)
		for end > 0 && section.Entries[end-1].Action == Comment {
			end--
		}
		section.Insert(end, Entry{Key: prefixes[e.Action:][:1] + s.key, Action: Add, Value: e.Value})
	}
	text.isChanged = true
	return nil
}

func (t *ownTexts) files() (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, text := range t.byName {
		if text.isChanged {
			files[text.name] = []byte(text.text())
		}
	}
	return files, nil
}
