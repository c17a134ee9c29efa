package decompress

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/codec/blocks"
	"example.com/kdump/internal/codec/pakcrc"
	"example.com/kdump/internal/parse/stream"
)

// pakReader reads an Arcane Legends archive.
type pakReader struct {
	file     *File
	header   *gen.PakArchive
	names    *Layer
	content  *Layer                  // the stream in which the members are joined
	trailer  *gen.PakArchive_Trailer // nil if there is none
	bodySize int64                   // the file less its trailer
	// lostBlocks is set if the file ends before they do. Their error then tells of the cut.
	lostBlocks bool
}

func sniffPAK(f *File, head []byte) (reader, error) {
	// Text that starts with the same digits goes on with a count that no file can hold.
	if len(head) < 4 || len(head) >= 8 && !strings.Contains(string(head[4:8]), "\x00") && binary.LittleEndian.Uint32(head[4:]) >= 1<<27 {
		return nil, nil
	}
	switch magic := string(head[:4]); magic {
	case "0005", "0006":
		return &pakReader{file: f}, nil
	case "5000", "6000":
		return nil, fault.Corrupt("the magic is %q, which is the PAK magic \"000%c\" reversed", magic, magic[0])
	}
	return nil, nil
}

func (r *pakReader) spec() string { return "pak_archive" }

func (r *pakReader) layers() ([]*Layer, error) {
	f, header := r.file, gen.NewPakArchive()
	if err := header.Read(f.first.stream(), nil, header); err != nil {
		return nil, fault.InLayer(err, "file")
	}
	r.header = header
	offset, _ := header.OfsNameData() // arithmetic on fields cannot fail
	storedSize, _ := header.LenNameData()
	table := blocks.Block{Size: int64(header.LenNames), StoredOffset: offset, StoredSize: storedSize}
	switch limit := f.options.Limits.Tables; {
	case offset+storedSize > f.size:
		return nil, f.cutShort(offset + storedSize)
	case table.Size > limit:
		return nil, fault.InLayer(fault.OverLimit("tables", limit, "takes %d bytes", table.Size), "names")
	case storedSize == table.Size:
	case header.Version == "0005":
		return nil, fault.Unsupported("the name table is compressed with the unknown codec of pak version 0005")
	default:
		table.Decode = codec.Brotli.Decode
	}
	source := blocks.New("names", f.src, []blocks.Block{table}, func(int) string { return "name table" }, &f.cache)
	if err := f.checkExpansion(source); err != nil {
		return nil, err
	}
	r.names = f.newLayer("names", "pak_names", source)
	r.content = r.readContent()
	return []*Layer{r.names, r.content}, nil
}

func (r *pakReader) readContent() *Layer {
	var source *blocks.Source
	err := r.findTrailer()
	if err == nil {
		source, err = r.readBlockTable()
	}
	if err = fault.InLayer(err, "file"); err == nil {
		err = r.file.checkExpansion(source)
	}
	if err != nil {
		return &Layer{Name: contentLayer, file: r.file, err: err}
	}
	return r.file.newLayer(contentLayer, "", source)
}

func (r *pakReader) readTables(a *Archive) error {
	a.Version, a.Game, a.Codec = r.header.Version, "Arcane Legends", codec.Brotli.Name
	if a.Version == "0005" {
		a.Codec = "unknown"
	}
	if r.content.err != nil {
		return r.content.err
	}
	a.sources = []*blocks.Source{r.content.source}
	if r.trailer != nil {
		a.endsAt(r.file.first, r.bodySize+pakTrailerSize)
	} else if !r.lostBlocks {
		a.opening.warn(errNoTrailer)
	}
	return r.readMembers(a, r.content)
}

func (r *pakReader) findTrailer() error {
	trailer, err := r.header.Trailer()
	switch {
	case err == nil:
		r.trailer = trailer
		r.bodySize, err = r.header.OfsTrailer()
	case fault.From(err).Kind == ErrCorrupt:
		r.bodySize, err = r.file.size, nil
	}
	return err
}

const pakTrailerSize = 12

var errNoTrailer = faultAt("file", "trailer", "no CRC0 trailer; the file may be cut short")

func (r *pakReader) readBlockTable() (*blocks.Source, error) {
	table, err := r.header.Stream()
	if err != nil {
		return nil, err
	}
	offsets := table.OfsBlocks
	start, _ := table.OfsTableEnd()
	if int64(offsets[0]) < start {
		return nil, faultAt("file", "stream.ofs_blocks.0",
			"block 0's offset is %d, inside the header, which ends at %d; offsets must count from the start of the file", offsets[0], start)
	}
	cutShort := r.file.cutShort(int64(offsets[len(offsets)-1]))
	misplaced := func(i int) error {
		return faultAt("file", fmt.Sprint("stream.ofs_blocks.", i), "is 0x%X; blocks must lie in order between 0x%X and 0x%X", offsets[i], start, r.bodySize)
	}
	list := make([]blocks.Block, len(offsets)-1)
	for i := range list {
		from, to := int64(offsets[i]), int64(offsets[i+1])
		size := min(int64(table.BlockSize), int64(table.LenStream)-int64(i)*int64(table.BlockSize))
		list[i] = r.block(from, to-from, size, int64(table.BlockSize))
		switch {
		case to > r.bodySize && r.trailer == nil:
			list[i].Err, r.lostBlocks = cutShort, true
		case from < start || from > r.bodySize:
			list[i].Err = misplaced(i)
		case to < from || to > r.bodySize:
			list[i].Err = misplaced(i + 1)
		}
	}
	return blocks.New("file", r.file.src, list, blocks.Numbered("block"), &r.file.cache), nil
}

// block tells from its sizes how a block is kept, since no flag does.
func (r *pakReader) block(offset, have, want, blockSize int64) blocks.Block {
	b := blocks.Compressed(codec.Brotli, offset, have, want, r.file.options.Limits.Block)
	unknownCodec := r.header.Version == "0005"
	switch {
	case have == want && (want == blockSize || unknownCodec):
		b.Decode = nil
	case have == want:
		b.Decode = decodeOrCopy
	case have >= blockSize:
		b.Err = fault.Corrupt("takes %d bytes to give %d, with a block size of %d", have, want, blockSize)
	case unknownCodec:
		b.Err = fault.Unsupported("compressed with the unknown codec of pak version 0005")
	}
	return b
}

// decodeOrCopy reads a short last block that is as long as its content.
func decodeOrCopy(dst, src []byte) error {
	if codec.Brotli.Decode(dst, src) != nil {
		copy(dst, src)
	}
	return nil
}

func (r *pakReader) readMembers(a *Archive, content *Layer) error {
	table, err := r.names.source.Prefix(r.names.Size)
	if err != nil {
		return err
	}
	names := stream.FromBytes(table, r.file.bounds(r.names.Size))
	members := make([]Member, len(r.header.Entries))
	for i, entry := range r.header.Entries {
		m := &members[i]
		a.members = append(a.members, m)
		if !m.place(content, uint64(entry.OfsContent), entry.LenContent) || int64(entry.OfsContent) > content.Size {
			m.err = faultAt("file", fmt.Sprint("entries.", i), "%d bytes at 0x%X run past the stream, which has %d", m.Size, m.offset, content.Size)
		}
		var name gen.PakNames_Name
		_, err := names.Seek(int64(entry.OfsName), io.SeekStart)
		if err == nil {
			err = name.Read(names, nil, nil)
		}
		if err != nil && fault.From(err).Kind == ErrLimit {
			return fault.InLayer(err, "names")
		} else if err != nil {
			m.err = faultAt("file", fmt.Sprint("entries.", i, ".ofs_name"), "the name at 0x%X does not end inside the name table, which has %d bytes", entry.OfsName, r.names.Size)
		}
		m.StoredName = name.Text
		if err := r.file.checkDepth(name.Text); err != nil {
			return err
		}
	}
	a.storedNames = a.storedPaths
	return nil
}

const standardCRCHint = "standard CRC-32C, but this format's CRC starts at 0 and has no final xor"

func (r *pakReader) checkSums(ctx context.Context, a *Archive, found *findings) {
	found.fail(r.checkTrailer(ctx))
	for i, entry := range r.header.Entries {
		if ctx.Err() != nil {
			return
		}
		m := a.members[i]
		var sum pakcrc.Digest
		io.WriteString(&sum, m.StoredName)
		switch {
		case sum.Sum32() == entry.NameCrc || m.err != nil:
		case sum.Standard() == entry.NameCrc:
			found.fail(faultAt("file", "entries", "the name CRCs are %s", standardCRCHint), m)
		default:
			found.fail(faultAt("file", fmt.Sprint("entries.", i, ".name_crc"), "0x%08X is stored, but the name gives 0x%08X", entry.NameCrc, sum.Sum32()), m)
		}
	}
}

func (r *pakReader) checkTrailer(ctx context.Context) error {
	if r.trailer == nil {
		if r.lostBlocks {
			return nil
		}
		return errNoTrailer
	}
	if int64(r.trailer.LenBody) != r.bodySize {
		return faultAt("file", "trailer.len_body", "says that %d bytes come before the trailer, but %d do", r.trailer.LenBody, r.bodySize)
	}
	var sum pakcrc.Digest
	buffer := make([]byte, min(256<<10, r.bodySize))
	const step = 16 << 20
	for done := int64(0); done < r.bodySize; done += step {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, err := io.CopyBuffer(&sum, io.NewSectionReader(r.file.src, done, min(step, r.bodySize-done)), buffer); err != nil {
			return err
		}
	}
	var err error
	switch r.trailer.Crc {
	case sum.Sum32():
	case sum.Standard():
		err = fault.Corrupt("the trailer CRC, 0x%08X, is %s", r.trailer.Crc, standardCRCHint)
	default:
		err = fault.Corrupt("the trailer CRC does not match: 0x%08X is stored, 0x%08X computed", r.trailer.Crc, sum.Sum32())
	}
	return within("file", "trailer.crc", err)
}

// Reading needs all of a PAK's tables, so they are checked already.
func (r *pakReader) checkTables(a *Archive, found *findings) { a.warnOfTails(found) }
