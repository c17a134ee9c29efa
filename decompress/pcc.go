package decompress

import (
	"context"
	"encoding/binary"
	"fmt"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/codec/blocks"
	"example.com/kdump/internal/format/chunks"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// pccReader reads a Mass Effect package.
type pccReader struct {
	file    *File
	summary *gen.PccPackage // of the stored file
	plain   *Layer          // the file itself, if it has no chunks
	codec   *codec.Codec
	// wrongSizes are the chunks' sizes that disagree without keeping a block from being found.
	wrongSizes []error
}

var packageCodecs = map[gen.PccPackage_Compression]*codec.Codec{
	gen.PccPackage_Compression__Zlib:  codec.Zlib,
	gen.PccPackage_Compression__Lzo:   codec.LZO,
	gen.PccPackage_Compression__Oodle: codec.Oodle,
}

func (r *pccReader) spec() string { return "pcc_package" }

func (r *pccReader) layers() ([]*Layer, error) {
	f := r.file
	// The plain package's summary is cut from this one at its fields' marks.
	options := f.bounds(f.size)
	options.Record = true
	r.summary = gen.NewPccPackage()
	if err := r.summary.Read(stream.New(f.first, f.size, options), nil, r.summary); err != nil {
		return nil, fault.InLayer(err, "file")
	}
	if r.summary.NumChunks == 0 {
		r.plain = f.first
		return nil, nil
	}
	if r.codec = packageCodecs[r.summary.Compression]; r.codec == nil {
		return nil, within("file", "compression", refuseCompression(r.summary.Compression))
	}
	source, err := r.joinChunks()
	if err == nil {
		err = f.checkExpansion(source)
	}
	if err != nil {
		return nil, fault.InLayer(err, "file")
	}
	r.plain = f.newLayer("plain", "pcc_package", source)
	return []*Layer{r.plain}, nil
}

func refuseCompression(method gen.PccPackage_Compression) error {
	switch method {
	case gen.PccPackage_Compression__Lzx:
		return fault.Unsupported("LZX, which only console packages use")
	case gen.PccPackage_Compression__Lzma:
		return fault.Unsupported("LZMA, which only console packages use")
	case gen.PccPackage_Compression__None:
		return fault.Corrupt("names no codec, but the package has chunks")
	}
	return fault.Unsupported("found 0x%X, expected zlib (1), LZO (2) or Oodle (0x400)", uint32(method))
}

// joinChunks returns the plain package: its summary, then the blocks of every chunk.
func (r *pccReader) joinChunks() (*blocks.Source, error) {
	f, entries := r.file, r.summary.Chunks
	head, err := r.plainSummary(int64(entries[0].OfsPlain))
	if err != nil {
		return nil, err
	}
	type place struct{ chunk, block int } // a block of -1 is the whole chunk
	table, places := []blocks.Block{head}, []place{{0, -1}}
	last := entries[len(entries)-1]
	cutShort := f.cutShort(int64(last.OfsChunk) + int64(last.LenChunk))
	end := head.Size
	for i, entry := range entries {
		if int64(entry.OfsPlain) != end {
			return nil, faultAt("file", fmt.Sprint("chunks.", i, ".ofs_plain"), "found 0x%X, but the chunk before ends at 0x%X", entry.OfsPlain, end)
		}
		end += int64(entry.LenPlain)
		isCut := int64(entry.OfsChunk)+int64(entry.LenChunk) > f.size && int64(last.OfsChunk)+int64(last.LenChunk) > f.size
		chunk, err := r.chunkBlocks(i, entry, isCut)
		if err != nil && fault.From(err).Kind == ErrLimit {
			return nil, err
		}
		if err != nil {
			if isCut {
				err = cutShort
			}
			table = append(table, blocks.Block{Size: int64(entry.LenPlain), StoredOffset: int64(entry.OfsChunk), Err: err})
			places = append(places, place{i, -1})
		}
		for n, b := range chunk {
			if isCut && b.StoredOffset+b.StoredSize > f.size {
				b.Err = cutShort
			}
			table, places = append(table, b), append(places, place{i, n})
		}
		if limit := f.options.Limits.Count; int64(len(table)) > limit {
			return nil, fault.OverLimit("count", limit, "has at least %d blocks", len(table))
		}
	}
	label := func(i int) string {
		if places[i].block < 0 {
			return fmt.Sprint("chunk ", places[i].chunk)
		}
		return fmt.Sprint("chunk ", places[i].chunk, ", block ", places[i].block)
	}
	return blocks.New("plain", f.src, table, label, &f.cache), nil
}

// plainSummary returns the block that starts the plain package: the stored
// summary without its compression, cut or padded to size.
func (r *pccReader) plainSummary(size int64) (blocks.Block, error) {
	const compressedFlag = 0x2000000
	storedSize, _ := r.summary.IO_().Pos() // our streams always know it
	if limit := r.file.options.Limits.Block; max(size, storedSize) > limit {
		return blocks.Block{}, fault.OverLimit("block", limit, "a summary of %d bytes", max(size, storedSize))
	}
	flags, table := schema.RangeOf(r.summary, "flags"), schema.RangeOf(r.summary, "chunks")
	compression := schema.RangeOf(r.summary, "compression")
	plainFlags := r.summary.Flags.Bits &^ compressedFlag
	return blocks.Block{Size: size, StoredSize: storedSize, Rebuilt: true, Decode: func(dst, src []byte) error {
		binary.LittleEndian.PutUint32(src[flags.Start:], plainFlags)
		clear(src[compression.Start:table.Start])
		clear(dst[copy(dst, append(src[:table.Start], src[table.End:]...)):])
		return nil
	}}, nil
}

func (r *pccReader) chunkBlocks(index int, entry *gen.PccPackage_ChunkEntry, isCut bool) ([]blocks.Block, error) {
	path := fmt.Sprint("chunks.", index)
	chunk, err := entry.Chunk()
	if err != nil {
		return nil, within("file", path, err)
	}
	if chunk.LenPlain != entry.LenPlain {
		return nil, faultAt("file", path+".chunk.len_plain", "says %d bytes, but the chunk table says %d", chunk.LenPlain, entry.LenPlain)
	}
	list, err := chunks.Blocks(r.codec, chunk, int64(entry.OfsChunk), r.file.options.Limits.Block)
	if err != nil {
		return nil, within("file", path+".chunk", err)
	}
	head, _ := chunk.LenHead()
	if size := head + int64(chunk.LenData); size != int64(entry.LenChunk) && !isCut {
		r.wrongSizes = append(r.wrongSizes, faultAt("file", path+".len_chunk", "says %d bytes, but the chunk takes %d", entry.LenChunk, size))
	}
	return list, nil
}

func (r *pccReader) readTables(a *Archive) (err error) {
	a.Version = fmt.Sprintf("%d/%d", r.summary.Version, r.summary.Licensee)
	a.Game, a.Codec = pcGames[versionPair{r.summary.Version, r.summary.Licensee}].name, "none"
	if r.codec != nil {
		a.Codec = r.codec.Name
		var end int64
		for _, chunk := range r.summary.Chunks {
			end = max(end, int64(chunk.OfsChunk)+int64(chunk.LenChunk))
		}
		a.endsAt(r.file.first, end)
	}
	a.sources = []*blocks.Source{r.plain.source}
	if a.Package, err = readPackage(r.plain); err != nil {
		return fault.InLayer(err, r.plain.Name)
	}
	return a.Package.prepareMembers(a)
}

// A package's only checksums are zlib's, which the codec checks.
func (r *pccReader) checkSums(context.Context, *Archive, *findings) {}

func (r *pccReader) checkTables(a *Archive, found *findings) {
	for _, err := range r.wrongSizes {
		found.fail(err)
	}
	a.Package.reportBadReferences(a, found)
}
