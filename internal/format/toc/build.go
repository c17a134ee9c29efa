package toc

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

const (
	magic                            = 0x3AB70C13
	headerSize, bucketSize, pathFrom = 12, 8, 28
)

// OfFolder returns the entries that the table of a DLC's folder should have, but for its own.
func OfFolder(dlc fs.FS) (entries []Entry, _ error) {
	err := fs.WalkDir(dlc, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !IsListedKind(name) || strings.EqualFold(name, Name) {
			return err
		}
		info, err := fs.Stat(dlc, name)
		if err == nil {
			entries = append(entries, Entry{Path: name, Size: info.Size()})
		}
		return err
	})
	return entries, err
}

// Build returns a whole table, laid out as BioWare's are. An entry for the table
// itself gets its true size.
func Build(entries []Entry) ([]byte, error) {
	buckets := distribute(entries)
	le := binary.LittleEndian
	table := make([]byte, headerSize+bucketSize*len(buckets))
	le.PutUint32(table, magic)
	le.PutUint32(table[8:], uint32(len(buckets)))
	last, own := 0, 0 // where those entries start
	for i, bucket := range buckets {
		if at := headerSize + bucketSize*i; len(bucket) > 0 {
			le.PutUint32(table[at:], uint32(len(table)-at))
			le.PutUint32(table[at+4:], uint32(len(bucket)))
		}
		for _, e := range bucket {
			stored, err := e.encode()
			if err != nil {
				return nil, err
			}
			last, table = len(table), append(table, stored...)
			if e.IsFor(Name) {
				own = last
			}
		}
	}
	if last != 0 {
		le.PutUint16(table[last:], 0)
	}
	if own != 0 {
		le.PutUint32(table[own+4:], uint32(len(table)))
	}
	return table, nil
}

// distribute starts with a bucket for each entry, and takes a quarter of them away
// while a quarter are empty, down to half.
func distribute(entries []Entry) [][]Entry {
	least := max(len(entries)/2, 1)
	for count := max(len(entries), 1); ; count = max(count-count/4, least) {
		buckets, empty := make([][]Entry, count), count
		for _, e := range entries {
			i := bucketOf(e.Path, count)
			if buckets[i] == nil {
				empty--
			}
			buckets[i] = append(buckets[i], e)
		}
		if count == least || count < 4 || empty < count/4 {
			return buckets
		}
	}
}

func (e Entry) encode() ([]byte, error) {
	path, err := charmap.ISO8859_1.NewEncoder().String(strings.ReplaceAll(e.Path, "/", `\`))
	length := (pathFrom + len(path) + 1 + 3) &^ 3
	if err != nil || length > math.MaxUint16 {
		return nil, fmt.Errorf("%s: a table of contents can only list a short path in Latin-1; rename it", e.Path)
	}
	if err := checkSize(e.Path, e.Size); err != nil {
		return nil, err
	}
	le := binary.LittleEndian
	fixed := le.AppendUint32(le.AppendUint16(le.AppendUint16(nil, uint16(length)), e.Flags), uint32(e.Size))
	return slices.Concat(fixed, e.SHA1[:], []byte(path), make([]byte, length-pathFrom-len(path))), nil
}

func checkSize(name string, size int64) error {
	if size > math.MaxUint32 {
		return fmt.Errorf("%s: a table of contents cannot list a file of 4 GiB or more", name)
	}
	return nil
}
