// Package toc reads, changes and builds Mass Effect's PCConsoleTOC.bin, the table
// of a game's or a DLC's files. The games load no file that it lacks, and Mass
// Effect 3 can crash on one that is larger than its entry says.
package toc

import (
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
)

// Name is what the games call a table.
const Name = "PCConsoleTOC.bin"

// gameFolder starts the paths of a game's own table, although that lies inside it.
const gameFolder = "BioGame/"

// Real tables have some 12,000 entries in about a megabyte.
const maxSize, maxEntries = 64 << 20, 1 << 17

// hasSHA1 is the flag of an entry that has its file's checksum.
const hasSHA1 = 1

// An Entry is what a table says of one file.
type Entry struct {
	// Path is as stored, but with slashes.
	Path string
	// Size is what the game expects the file to take on disk.
	Size  int64
	Flags uint16
	SHA1  [20]byte
}

// Name returns the entry's path from the folder of its table.
func (e Entry) Name() string {
	if len(e.Path) > len(gameFolder) && strings.EqualFold(e.Path[:len(gameFolder)], gameFolder) {
		return e.Path[len(gameFolder):]
	}
	return e.Path
}

// IsFor reports whether the entry is that of a path from the folder of its table.
func (e Entry) IsFor(name string) bool {
	return strings.EqualFold(e.Path, name) || strings.EqualFold(e.Name(), name)
}

var listedExtensions = strings.Fields(".pcc .afc .bik .bin .tlk .cnd .upk .tfc .isb .usf .ini .txt .dlc")

// IsListedKind reports whether tables list files with the extension of name.
func IsListedKind(name string) bool {
	return slices.Contains(listedExtensions, strings.ToLower(path.Ext(name)))
}

// Load returns the bytes of the table at a path.
func Load(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
		return nil, fault.InFile(fault.Corrupt("takes %d bytes, far more than any table of contents", info.Size()), path)
	}
	return os.ReadFile(path)
}

// Read returns the entries of a table in their stored order.
func Read(table []byte) (entries []Entry, _ error) {
	parsed, err := parse(table, false)
	if err != nil {
		return nil, err
	}
	for _, bucket := range parsed.Buckets {
		stored, err := bucket.Entries()
		if err != nil {
			return nil, err
		}
		if len(entries)+len(stored) > maxEntries {
			return nil, fault.Corrupt("has over %d entries, far more than any table of contents", maxEntries)
		}
		for _, e := range stored {
			entries = append(entries, entryOf(e))
		}
	}
	return entries, nil
}

func parse(table []byte, withMarks bool) (*fragment.TocFile, error) {
	options := stream.Bounded(int64(len(table)), maxSize, maxEntries)
	options.Record = withMarks
	parsed := fragment.NewTocFile()
	return parsed, parsed.Read(stream.FromBytes(table, options), nil, parsed)
}

func entryOf(e *fragment.TocFile_Entry) Entry {
	return Entry{strings.ReplaceAll(e.Path, `\`, "/"), int64(e.LenFile), e.Flags, [20]byte(e.Sha1)}
}

func bucketOf(file string, buckets int) int { return int(hash(path.Base(file)) % uint32(buckets)) }

// hash mixes the table of one CRC-32 with the loop of another, so no library has it.
func hash(name string) (h uint32) {
	for _, unit := range utf16.Encode([]rune(strings.ToUpper(name))) {
		for _, b := range [2]byte{byte(unit), byte(unit >> 8)} {
			step := uint32(byte(h)^b) << 24
			for range 8 {
				step = step<<1 ^ step>>31*0x04C11DB7
			}
			h = h>>8 ^ step
		}
	}
	return h
}
