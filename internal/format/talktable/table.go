// Package talktable reads and writes Mass Effect talk tables: the .tlk files of
// the later games, and the tables within the packages of the first.
package talktable

import (
	"fmt"
	"io"
	"math"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/tlk"
	"example.com/kdump/internal/parse/stream"
)

// A Table is a talk table of either kind, whose text is still coded.
type Table struct {
	// Blanks are the ids that the table lists without text.
	Blanks []Blank

	tree    tlk.Tree
	entries []codedEntry // those that have text
}

// A Blank is an id without text.
type Blank struct {
	// ID is without the bit that marks it in a .tlk file.
	ID     int32
	Female bool
	flags  int32 // in an export
}

type codedEntry struct {
	id       int32
	female   bool
	list     string // the field that holds the entry, for errors
	position int    // within list

	data     []byte // nil if the entry names no string
	firstBit int64
	numUnits int64 // the final 0 included; -1 if the table does not say
}

// A File is the parsed tables of a .tlk file.
type File struct {
	*gen.TlkFile
	src  io.ReaderAt
	size int64
}

// ReadFile reads all of a .tlk file but its coded text.
func ReadFile(src io.ReaderAt, size int64, bounds stream.Options) (*File, error) {
	f := &File{gen.NewTlkFile(), src, size}
	if err := f.Read(stream.New(src, size, bounds), nil, f.TlkFile); err != nil {
		return nil, err
	}
	if f.Version != 3 {
		return nil, fault.At(fault.Unsupported("found %d, but only talk tables of version 3 are known", f.Version), "version", -1)
	}
	return f, nil
}

// End returns where the coded text ends, and so where the file should.
func (f *File) End() int64 {
	start, _ := f.OfsData() // arithmetic on fields cannot fail
	return start + int64(f.LenData)
}

// Table loads as much of the coded text as the file has, if that is at most limit bytes.
func (f *File) Table(limit int64) (*Table, error) {
	start, _ := f.OfsData()
	data, err := f.load("data", start, min(f.End(), f.size)-start, limit)
	if err != nil {
		return nil, err
	}
	t := &Table{tree: tlk.Tree{Nodes: make([][2]int32, len(f.Nodes))}}
	for i, node := range f.Nodes {
		t.tree.Nodes[i] = [2]int32{node.ChildFor0, node.ChildFor1}
	}
	add := func(list string, entries []*gen.TlkFile_Entry, female bool) {
		for i, e := range entries {
			if e.FirstBit >= 0 {
				t.entries = append(t.entries, codedEntry{e.Id, female, list, i, data, int64(e.FirstBit), -1})
			} else {
				t.Blanks = append(t.Blanks, Blank{ID: e.Id & math.MaxInt32, Female: female})
			}
		}
	}
	add("male_entries", f.MaleEntries, false)
	add("female_entries", f.FemaleEntries, true)
	return t, nil
}

// Trailer loads what follows the End, if that is at most limit bytes.
func (f *File) Trailer(limit int64) ([]byte, error) {
	return f.load("trailer", f.End(), max(0, f.size-f.End()), limit)
}

func (f *File) load(field string, start, size, limit int64) ([]byte, error) {
	limit = min(limit, math.MaxInt)
	if size > limit {
		return nil, fault.At(fault.OverLimit("tables", limit, "takes %d bytes", size), field, start)
	}
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(f.src, start, size), data)
	return data, err
}

// ReadExport reads the table that follows the properties of a BioTlkFile export.
func ReadExport(s *kaitai.Stream) (*Table, error) {
	parsed := gen.NewPccTalkTable()
	if err := parsed.Read(s, nil, parsed); err != nil {
		return nil, err
	}
	t := &Table{tree: treeWithLeaves(parsed.Nodes)}
	for i, e := range parsed.Entries {
		if hasText, _ := e.HasText(); !hasText {
			if e.Id != 0 { // else the slot is free
				t.Blanks = append(t.Blanks, Blank{ID: e.Id, flags: e.Flags})
			}
			continue
		}
		entry := codedEntry{id: e.Id, list: "entries", position: i}
		if e.StringIndex >= 0 && int(e.StringIndex) < len(parsed.Strings) {
			coded := parsed.Strings[e.StringIndex]
			entry.data, entry.numUnits = coded.Data, int64(coded.NumUnits)
		}
		t.entries = append(t.entries, entry)
	}
	return t, nil
}

// treeWithLeaves converts a tree whose symbols are nodes of their own.
func treeWithLeaves(nodes []*gen.PccTalkTable_Node) tlk.Tree {
	child := func(n uint16) int32 {
		if int(n) < len(nodes) && nodes[n].IsLeaf == 1 {
			return tlk.Leaf(nodes[n].Symbol)
		}
		return int32(n)
	}
	t := tlk.Tree{Root: child(0), Nodes: make([][2]int32, len(nodes))}
	for i, node := range nodes {
		t.Nodes[i] = [2]int32{child(node.ChildFor0), child(node.ChildFor1)}
	}
	return t
}

func (e *codedEntry) locate(err error) error {
	return fault.At(err, fmt.Sprintf("%s.%d (id %d)", e.list, e.position, e.id), -1)
}

// Len returns the number of entries that have text.
func (t *Table) Len() int { return len(t.entries) }
