// Package coalesced reads and writes Mass Effect's config: all of a game's ini
// files in one, in any of three formats. It also turns a change of that into the
// config of a DLC, which is how a mod ships it.
package coalesced

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/parse/stream"
)

// A Format is one way of storing a config.
type Format string

// The formats, by the games that use them.
const (
	ME2   Format = "ME2"
	LE    Format = "LE1, LE2"
	Game3 Format = "ME3, LE3"
)

// A Config has files, of sections, of entries, all in their stored order.
type Config struct {
	Format Format
	Files  []*File

	tail   []byte  // what follows the end
	packed *packed // of game 3, if it was read
}

// A File is one ini file.
type File struct {
	// Path is as stored, with backslashes.
	Path     string
	Sections []*Section

	isWide bool // ME2 stores its text as UTF-16
}

// A Section has entries. A key that several of them have is an array.
type Section struct {
	Name    string
	Entries []Entry

	// heading is the line that a text had for it, and hasNoHeading marks the lines before the first.
	heading      string
	hasNoHeading bool
}

// An Entry is one value of a key.
type Entry struct {
	Key    string
	Action Action
	Value  string

	// firstBit says where game 3 stores the value, if isPacked.
	firstBit uint32
	isPacked bool
	hasCR    bool // its line ends in CR LF
}

// An Action is what an entry does to the values that its key has so far.
type Action uint8

// The actions. Only game 3 stores any but Add.
const (
	Replace Action = iota
	Clear
	Add
	AddUnique
	Remove
	// Comment is a line of text that is no entry. Value has all of it.
	Comment Action = 0xFF
)

// With returns the entry with another action and value.
func (e Entry) With(action Action, value string) Entry {
	e.isPacked = e.isPacked && value == e.Value && (action == Clear) == (e.Action == Clear)
	e.Action, e.Value = action, value
	return e
}

// New returns an empty config.
func New(format Format) *Config { return &Config{Format: format} }

// Is reports whether a file that starts with head is a config. It needs 12 bytes.
func Is(head []byte) bool { return formatOf(head) != "" }

// formatOf knows the two formats without a magic by the dots that start their first path.
func formatOf(head []byte) Format {
	const mostFiles, longestPath = 2000, 1000
	switch {
	case bytes.HasPrefix(head, []byte(game3Magic)):
		return Game3
	case len(head) < 12 || binary.LittleEndian.Uint32(head) > mostFiles:
		return ""
	}
	switch length := int32(binary.LittleEndian.Uint32(head[4:])); {
	case length > 0 && length < longestPath && bytes.HasPrefix(head[8:], []byte("..")):
		return ME2
	case length < 0 && length > -longestPath && bytes.HasPrefix(head[8:], []byte(".\x00.\x00")):
		return LE
	}
	return ""
}

// Read parses a config, which may share memory with data.
func Read(data []byte, limits decompress.Limits) (*Config, error) {
	limits = limits.WithDefaults()
	source := stream.FromBytes(data, stream.Bounded(int64(len(data)), limits.Tables, limits.Count))
	switch formatOf(data) {
	case ME2:
		return readME2(source)
	case LE:
		return readLE(source)
	case Game3:
		return readGame3(source, int64(len(data)), limits)
	}
	return nil, fault.Corrupt("starts with % X, as no Coalesced config of a PC does", data[:min(len(data), 12)])
}

// Write returns the config's bytes. One that has not changed gives those it was read from.
func (c *Config) Write() (data []byte, err error) {
	switch c.Format {
	case ME2:
		data, err = c.writeME2()
	case LE:
		data = c.writeLE()
	default:
		data, err = c.writeGame3()
	}
	return append(data, c.tail...), err
}

// CanStore says why an entry of a section would not read back as it is, if it would not.
func (c *Config) CanStore(section string, e Entry) error {
	all := section + e.Key + e.Value
	switch {
	case strings.Contains(all, "\x00") || !utf8.ValidString(all):
		return errors.New("a config holds only text, without NUL")
	case c.Format != Game3 && e.Action != Add:
		return fmt.Errorf("a config of %s has no actions, only strings", c.Format)
	case e.Action == Clear && e.Value != "":
		return errors.New("this entry clears its key, and has no value; remove it, or give a row with another type")
	case c.Format != ME2:
		return nil
	case strings.ContainsAny(all, "\r\n"):
		return errors.New("a config of ME2 cannot hold a line break")
	}
	if back := parseText(e.Key + "=" + e.Value).Sections[0].Entries; len(back) != 1 || back[0].Action != Add || back[0].Key != e.Key {
		return errors.New("a config of ME2 would not read that line as this key")
	}
	return nil
}

// Name returns the file's name without its folders.
func (f *File) Name() string { return f.Path[strings.LastIndexAny(f.Path, `\/`)+1:] }

// File returns the file at a path, whatever its case, and adds it if need be.
func (c *Config) File(path string) *File {
	i := slices.IndexFunc(c.Files, func(f *File) bool { return strings.EqualFold(f.Path, path) })
	if i < 0 {
		i, c.Files = len(c.Files), append(c.Files, &File{Path: path})
	}
	return c.Files[i]
}

// Section is File for a section of the file at a path.
func (c *Config) Section(path, name string) *Section { return c.File(path).Section(name) }

// Section returns the section of a name, whatever its case, and adds it if need be.
func (f *File) Section(name string) *Section {
	i := slices.IndexFunc(f.Sections, func(s *Section) bool { return strings.EqualFold(s.Name, name) })
	if i < 0 {
		i, f.Sections = len(f.Sections), append(f.Sections, &Section{Name: name})
	}
	return f.Sections[i]
}

// Add puts an entry after the others of its key, or else after the section's last.
func (s *Section) Add(e Entry) {
	at, atKey := 0, 0
	for i, other := range s.Entries {
		if other.Action != Comment {
			at = i + 1
		}
		if other.Action != Comment && other.Key == e.Key {
			atKey = i + 1
		}
	}
	if atKey > 0 {
		at = atKey
	}
	s.Insert(at, e)
}

// Insert puts an entry at an index.
func (s *Section) Insert(at int, e Entry) {
	e.hasCR = strings.HasSuffix(s.heading, "\r")
	s.Entries = slices.Insert(s.Entries, at, e)
}
