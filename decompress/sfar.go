package decompress

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/codec/blocks"
)

// sfarReader reads a Mass Effect 3 DLC archive.
type sfarReader struct {
	file    *File
	header  *gen.SfarArchive
	entries []sfarEntry // without the name list
	names   *Layer      // nil if there is no name list
}

type sfarEntry struct {
	sfarContent
	hash  nameHash
	index int // in the file's table
}

// sfarContent is where an entry's bytes are. Entries that share them have equal ones.
type sfarContent struct {
	offset, size int64
	hasBlocks    bool
	// The offset and the count of its items in the table of block sizes.
	blockSizes, numBlocks int64
}

const sfarHeaderSize = 32

func sniffSFAR(f *File, head []byte) (reader, error) {
	const onlyPC = "only PC archives are supported"
	switch isWhole := len(head) >= sfarHeaderSize; {
	case bytes.HasPrefix(head, []byte("SFAR")) && isWhole && string(head[28:31]) == "lzx":
		return nil, fault.Unsupported("a big-endian console DLC archive (Xbox 360); %s", onlyPC)
	case bytes.HasPrefix(head, []byte("SFAR")):
		return nil, fault.Unsupported("a big-endian console DLC archive (Wii U or PS3); %s", onlyPC)
	case !bytes.HasPrefix(head, []byte("RAFS")):
		return nil, nil
	case !isWhole: // the reader says where it is cut
	case binary.LittleEndian.Uint32(head[4:]) != 0x10000:
		return nil, fault.Unsupported("SFAR version 0x%X; only 0x10000 is supported", binary.LittleEndian.Uint32(head[4:]))
	case string(head[28:32]) != "amzl":
		return nil, fault.Unsupported("an SFAR whose codec is %q; only LZMA (\"amzl\") is supported", head[28:32])
	}
	return &sfarReader{file: f}, nil
}

func (r *sfarReader) spec() string { return "sfar_archive" }

func (r *sfarReader) layers() ([]*Layer, error) {
	r.header = gen.NewSfarArchive()
	s := r.file.first.stream()
	if err := r.header.Read(s, nil, r.header); err != nil {
		return nil, fault.InLayer(err, "file")
	}
	var nameList *sfarEntry
	r.entries = make([]sfarEntry, 0, min(int64(r.header.NumEntries), r.file.options.Limits.Count))
	err := eachItem(s, "entries", int64(r.header.OfsEntries), int64(r.header.NumEntries), r.header, r.header,
		func(i int, parsed *gen.SfarArchive_Entry) error {
			entry := sfarEntry{contentOf(parsed), nameHash(parsed.NameHash), i}
			if isNameList, _ := parsed.IsNameList(); isNameList && nameList == nil {
				nameList = new(entry)
			} else {
				r.entries = append(r.entries, entry)
			}
			return nil
		})
	if err != nil || nameList == nil {
		return nil, fault.InLayer(err, "file")
	}
	r.names = r.nameLayer(nameList)
	return []*Layer{r.names}, nil
}

func contentOf(e *gen.SfarArchive_Entry) (c sfarContent) {
	c.offset, _ = e.OfsContent.Value() // arithmetic on fields cannot fail
	c.size, _ = e.LenContent.Value()
	c.hasBlocks, _ = e.HasBlocks()
	c.blockSizes, _ = e.OfsBlockSizes()
	c.numBlocks, _ = e.NumBlockSizes()
	return c
}

func (r *sfarReader) nameLayer(list *sfarEntry) *Layer {
	f := r.file
	// The list must be decoded to count its lines, so its size is held to what they could need.
	const longPath = 512
	limit := min(f.options.Limits.Tables, f.options.Limits.Tables/256+longPath*int64(len(r.entries)))
	var table []blocks.Block
	err := r.checkRange(list)
	if err == nil && list.size > limit {
		err = fault.OverLimit("tables", limit, "takes %d bytes for %d members", list.size, len(r.entries))
	}
	if err == nil && list.hasBlocks {
		table, err = r.appendBlocks(nil, list)
	}
	switch {
	case err != nil:
		return &Layer{Name: "names", Spec: "sfar_names", file: f, err: fault.InLayer(err, "names")}
	case list.hasBlocks:
		return f.newLayer("names", "sfar_names", blocks.New("names", f.src, table, blocks.Numbered("block"), &f.cache))
	}
	return f.newLayer("names", "sfar_names", blocks.Stored("names", f.src, list.offset, list.size))
}

// checkRange checks that the file has an entry's content or, if that is in blocks, their sizes.
func (r *sfarReader) checkRange(e *sfarEntry) error {
	const itemSize = 2
	field := func() string { return fmt.Sprint("entries.", e.index) }
	switch {
	case e.size == 0:
	case e.hasBlocks && e.blockSizes+itemSize*e.numBlocks > r.file.size:
		return faultAt("file", field(), "the sizes of its %d blocks, at 0x%X, run past the file, which has %d bytes; it may be cut short", e.numBlocks, e.blockSizes, r.file.size)
	case !e.hasBlocks && e.offset+e.size > r.file.size:
		return faultAt("file", field(), "%d bytes at 0x%X run past the file, which has %d; it may be cut short", e.size, e.offset, r.file.size)
	}
	return nil
}

// appendBlocks lists the blocks of an entry whose range has been checked.
func (r *sfarReader) appendBlocks(table []blocks.Block, e *sfarEntry) ([]blocks.Block, error) {
	const entrySize = 30
	var parsed gen.SfarArchive_Entry
	err := parsed.Read(seek(r.header.IO_(), int64(r.header.OfsEntries)+entrySize*int64(e.index)), r.header, r.header)
	var sizes []uint16
	if err == nil {
		sizes, err = parsed.BlockSizes()
	}
	if err != nil {
		return nil, within("file", fmt.Sprint("entries.", e.index), err)
	}
	offset, left := e.offset, e.size
	for _, listed := range sizes {
		storedSize, _ := gen.NewSfarArchive_Block(listed).LenData() // a choice of numbers cannot fail
		if offset+storedSize > r.file.size {
			return append(table, blocks.Block{Size: left, StoredOffset: offset, Err: errSFARCutShort}), nil
		}
		size := min(left, int64(r.header.BlockSize))
		b := blocks.Compressed(codec.LZMA, offset, storedSize, size, r.file.options.Limits.Block)
		if storedSize == size {
			b.Decode = nil
		}
		table = append(table, b)
		offset, left = offset+storedSize, left-size
	}
	return table, nil
}

var errSFARCutShort = faultAt("file", "", "cut short: blocks lie past the end of the file")

func (r *sfarReader) readTables(a *Archive) error {
	f := r.file
	a.Version, a.Game, a.Codec = "1.0", GameME3, codec.LZMA.Name
	paths, err := r.readNameList()
	if errors.Is(err, ErrLimit) {
		return err
	}
	a.opening.fail(err) // without names, the members can still be saved
	a.storedNames = a.storedPaths
	members := make([]Member, len(r.entries))
	// Members in blocks are joined into one layer. The others lie in the file itself.
	content := &Layer{Name: contentLayer, file: f}
	starts := map[sfarContent]int64{}
	var compressed []*sfarEntry
	var numBlocks int64
	for i := range r.entries {
		e, m := &r.entries[i], &members[i]
		a.members = append(a.members, m)
		*m = Member{StoredName: paths[e.hash], Size: e.size, layer: f.first, offset: e.offset, err: r.checkRange(e)}
		if m.err != nil || e.size == 0 {
			m.offset = 0
			continue
		}
		if !e.hasBlocks {
			a.sources = []*blocks.Source{f.first.source}
			continue
		}
		if _, isShared := starts[e.sfarContent]; !isShared {
			starts[e.sfarContent], compressed = content.Size, append(compressed, e)
			content.Size, numBlocks = content.Size+e.size, numBlocks+e.numBlocks
		}
		m.layer, m.offset = content, starts[e.sfarContent]
	}
	if limit := f.options.Limits.Count; numBlocks > limit {
		return fault.OverLimit("count", limit, "has %d blocks", numBlocks)
	}
	if err := r.joinBlocks(content, compressed); err != nil {
		return err
	}
	a.sources = append(a.sources, content.source)
	return nil
}

// joinBlocks checks the expansion as it goes, since entries that overlap can list
// far more blocks than the file has.
func (r *sfarReader) joinBlocks(content *Layer, entries []*sfarEntry) (err error) {
	var table []blocks.Block
	var plain int64
	for _, e := range entries {
		if table, err = r.appendBlocks(table, e); err != nil {
			return err
		}
		plain += e.size
		if last := table[len(table)-1]; last.Err == errSFARCutShort {
			plain -= last.Size
		}
		if err := r.file.checkPlainSize(plain); err != nil {
			return err
		}
	}
	content.source = blocks.New("file", r.file.src, table, blocks.Numbered("block"), &r.file.cache)
	return nil
}

// An SFAR has no checksums, and reading needs all of its tables.
func (r *sfarReader) checkSums(context.Context, *Archive, *findings) {}
func (r *sfarReader) checkTables(*Archive, *findings)                {}
