package coalesced

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
)

// A DLC is a mod's folder, whose own config changes the game's. In game 3 that is
// Default_NAME.bin, and in game 2 an ini file for each of the game's.
type DLC struct {
	// Name is that of the folder, such as DLC_MOD_X.
	Name string
	// Cooked is its cooked folder, which need not exist.
	Cooked fs.FS
	// ByDelta is for LE1, which reads no config from a DLC. Its mod manager applies
	// a ConfigDelta-NAME.m3cd instead.
	ByDelta bool
}

// Overlay returns the game's config with the DLC's changes, for a further edit to start from.
func (d DLC) Overlay(game []byte) ([]byte, error) {
	base, own, err := d.open(game)
	if err != nil {
		return nil, err
	}
	before := base.settings()
	after := overlaid(base, own)
	for _, at := range differing(before, after) {
		s := after[at]
		section := base.File(s.file.Path).Section(s.section)
		for _, other := range base.File(s.file.Path).Sections {
			if strings.EqualFold(other.Name, s.section) {
				other.Entries = slices.DeleteFunc(other.Entries, func(e Entry) bool { return e.Action != Comment && strings.EqualFold(e.Key, s.key) })
			}
		}
		for _, value := range s.values {
			section.Add(Entry{Key: s.key, Action: Add, Value: value})
		}
	}
	return base.Write()
}

func overlaid(base *Config, own ownConfig) map[place]*setting {
	return (&Config{Files: slices.Concat(base.Files, own.changes(base))}).settings()
}

// Files returns those of the cooked folder that must be written, by name, for the
// game to load edited, which is an edit of what Overlay gave. What they say of
// other keys stays.
func (d DLC) Files(game, edited []byte) (map[string][]byte, error) {
	base, own, err := d.open(game)
	if err != nil {
		return nil, err
	}
	goal, err := Read(edited, decompress.Limits{})
	if err != nil {
		return nil, err
	}
	original, loaded, wanted := base.settings(), overlaid(base, own), goal.settings()
	for _, at := range differing(loaded, wanted) {
		s := cmp.Or(wanted[at], loaded[at])
		if !strings.HasSuffix(at.file, ".ini") {
			return nil, fmt.Errorf("%s: a DLC can only change the config's .ini files", s.file.Name())
		}
		if err := own.set(s, actions(s.key, original[at].list(), wanted[at].list())); err != nil {
			return nil, fmt.Errorf("%s [%s] %s: %w", s.file.Name(), s.section, s.key, err)
		}
	}
	return own.files()
}

// An ownConfig is what a DLC says, in the form that its game reads.
type ownConfig interface {
	// changes returns it as files of actions on the game's.
	changes(base *Config) []*File
	// set replaces all that it says of one key.
	set(*setting, []Entry) error
	// files returns those that set has changed.
	files() (map[string][]byte, error)
}

func (d DLC) open(game []byte) (base *Config, own ownConfig, err error) {
	if base, err = Read(game, decompress.Limits{}); err != nil {
		return nil, nil, err
	}
	if base.Format == Game3 {
		binary := &ownBinary{Config: New(Game3)}
		name, data, err := d.read("Default_" + d.Name + ".bin")
		if binary.name = name; data != nil {
			binary.Config, err = Read(data, decompress.Limits{})
		}
		if err == nil && binary.Format != Game3 {
			err = fault.Corrupt("is a config of %s", binary.Format)
		}
		return base, binary, fault.InFile(err, name)
	}
	texts := &ownTexts{isDelta: d.ByDelta, deltaName: "ConfigDelta-" + strings.TrimPrefix(d.Name, "DLC_MOD_") + ".m3cd", byName: map[string]*ownText{}}
	for _, f := range base.Files {
		wanted := texts.nameFor(f)
		if texts.byName[strings.ToLower(wanted)] != nil {
			continue
		}
		name, data, err := d.read(wanted)
		if err == nil {
			data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		}
		if err != nil {
			return nil, nil, fault.InFile(err, name)
		}
		texts.byName[strings.ToLower(wanted)] = &ownText{name: name, File: parseText(string(data))}
	}
	return base, texts, nil
}

// read finds a file whatever its case. It returns no data if there is none.
func (d DLC) read(name string) (spelled string, data []byte, _ error) {
	entries, err := fs.ReadDir(d.Cooked, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return name, nil, err
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			data, err := fs.ReadFile(d.Cooked, entry.Name())
			return entry.Name(), data, err
		}
	}
	return name, nil, nil
}

// ownBinary is the config of a DLC of game 3.
type ownBinary struct {
	*Config
	name      string
	isChanged bool
}

func (b *ownBinary) changes(*Config) []*File { return b.Files }

func (b *ownBinary) set(s *setting, entries []Entry) error {
	section := b.Section(s.file.Path, s.section)
	section.Entries = append(slices.DeleteFunc(section.Entries, func(e Entry) bool { return strings.EqualFold(e.Key, s.key) }), entries...)
	file := b.File(s.file.Path)
	file.Sections = slices.DeleteFunc(file.Sections, func(other *Section) bool { return other == section && len(section.Entries) == 0 })
	b.isChanged = true
	return nil
}

func (b *ownBinary) files() (map[string][]byte, error) {
	if !b.isChanged {
		return nil, nil
	}
	data, err := b.Write()
	return map[string][]byte{b.name: data}, err
}
