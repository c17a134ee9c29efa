// Package toc keeps a game's PCConsoleTOC.bin in step with a file that is
// written. Mass Effect 3 can crash on a file that is larger than its entry says.
package toc

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/ospath"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// Name is what the games call a table.
const Name = "PCConsoleTOC.bin"

// Real tables have some 12,000 entries in about a megabyte.
const maxSize, maxEntries = 64 << 20, 1 << 17

// Around returns the paths of the tables in the folders above file, the nearest
// first. A DLC's files can be both in its own table and in the game's.
func Around(file string) (tables []string) {
	folder, err := filepath.Abs(file)
	for err == nil && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		// Looking up the spellings in use is far cheaper than listing a game's folder.
		for _, name := range []string{Name, strings.ToLower(Name), strings.ToUpper(Name)} {
			path := filepath.Join(folder, name)
			if info, err := os.Stat(path); err == nil && ospath.IsFile(info.Mode()) {
				tables = append(tables, path)
				break
			}
		}
	}
	return tables
}

// An Entry is what a table says of one file.
type Entry struct {
	// Size is what the game expects the file to take on disk.
	Size int64

	table  []byte
	parsed *fragment.TocFile_Entry
}

// Find returns the entry of file in the table at tablePath, or nil if it has none.
func Find(tablePath, file string) (*Entry, error) {
	info, err := os.Stat(tablePath)
	if err != nil {
		return nil, err
	}
	if info.Size() > maxSize {
		return nil, fault.InFile(fault.Corrupt("takes %d bytes, far more than any table of contents", info.Size()), tablePath)
	}
	table, err := os.ReadFile(tablePath)
	if err != nil {
		return nil, err
	}
	if file, err = filepath.Abs(file); err == nil {
		file, err = filepath.Rel(filepath.Dir(tablePath), file)
	}
	if err != nil {
		return nil, err
	}
	entry, err := lookUp(table, filepath.ToSlash(file))
	return entry, fault.InFile(err, tablePath)
}

// lookUp takes a slash-separated path from the table's folder.
func lookUp(table []byte, path string) (*Entry, error) {
	parsed := fragment.NewTocFile()
	if err := parsed.Read(stream.FromBytes(table, stream.Options{MaxItems: maxEntries, Record: true}), nil, parsed); err != nil {
		return nil, err
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	entries, err := parsed.Buckets[hash(name)%parsed.NumBuckets].Entries()
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		listed := strings.ReplaceAll(e.Path, `\`, "/")
		if strings.EqualFold(listed, path) || strings.EqualFold(listed, "BioGame/"+path) {
			return &Entry{int64(e.LenFile), table, e}, nil
		}
	}
	return nil, nil
}

// Updated returns the whole table with another size in the entry, and without
// the SHA-1 of the old content. Nothing else moves.
func (e *Entry) Updated(size int64) []byte {
	const hasSHA1 = 1
	table := slices.Clone(e.table)
	field := func(id string) []byte {
		at := schema.RangeOf(e.parsed, id)
		return table[at.Start:at.End]
	}
	binary.LittleEndian.PutUint16(field("flags"), e.parsed.Flags&^hasSHA1)
	binary.LittleEndian.PutUint32(field("len_file"), uint32(size))
	clear(field("sha1"))
	return table
}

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
