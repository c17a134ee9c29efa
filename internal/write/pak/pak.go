// Package pak writes Arcane Legends archives of version 0006.
package pak

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/kdump/internal/codec/pakcrc"
	"example.com/kdump/internal/write/feed"
)

// Version is the one that is written.
const Version = "0006"

const (
	blockSize = feed.BlockSize
	// maxStream leaves room to pad the last block.
	maxStream = math.MaxUint32 &^ (blockSize - 1)
)

var (
	le  = binary.LittleEndian
	crc = feed.NewCRC(crc32.Castagnoli)
)

var errTooLarge = errors.New("the archive would be over 4 GiB, which a PAK cannot be; spread the files over several archives")

// A Member is a file to pack.
type Member struct {
	// Label is what errors call it.
	Label   string
	Name    string
	Size    int64
	Content io.ReaderAt

	// inOriginal is set if the original has the member, at origin in its stream,
	// and kept if it also has this content.
	inOriginal, kept bool
	origin           int64
}

type entry struct {
	*Member
	crc, nameOffset, offset uint32
}

// An Archive is laid out and ready to write.
type Archive struct {
	entries []entry
	names   []byte
	stream  feed.Stream
}

// Plan lays out an archive, without reading any content. Its error joins one for
// each thing that the format cannot hold. old is nil without an original.
func Plan(members []Member, old *feed.Blocks) (*Archive, error) {
	a := &Archive{entries: make([]entry, len(members))}
	for i := range members {
		a.entries[i] = entry{Member: &members[i], crc: pakcrc.Of(members[i].Name)}
	}
	// Neighbours by name tend to be alike, and so compress better in one block.
	slices.SortFunc(a.entries, func(x, y entry) int {
		return cmp.Or(strings.Compare(x.Name, y.Name), strings.Compare(x.Label, y.Label))
	})
	keepOldOrder(a.entries)
	var errs []error
	parts := make([]feed.Part, len(a.entries))
	for i := range a.entries {
		e := &a.entries[i]
		if e.Size > maxStream {
			errs = append(errs, fmt.Errorf("%s: has %d bytes, and a PAK holds less than 4 GiB", e.Label, e.Size))
			continue
		}
		e.nameOffset = uint32(len(a.names))
		a.names = append(append(a.names, e.Name...), 0)
		parts[i] = feed.Part{Size: e.Size, Content: e.Content, Kept: e.kept, Origin: e.origin}
	}
	a.stream = feed.Placing{Align: 1, LongRun: 2 * blockSize, Old: old}.Place(parts)
	for i, part := range parts {
		a.entries[i].offset = uint32(part.Offset)
	}
	if a.stream.Size > maxStream {
		errs = append(errs, fmt.Errorf("the files have %d bytes, and a PAK holds less than 4 GiB; spread them over several archives", a.stream.Size))
	}
	slices.SortFunc(a.entries, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.crc, y.crc), cmp.Compare(x.nameOffset, y.nameOffset))
	})
	for i := 1; i < len(a.entries); i++ {
		if x, y := a.entries[i-1], a.entries[i]; x.crc == y.crc {
			errs = append(errs, fmt.Errorf("%s and %s: their stored names have the same checksum, 0x%08X, and a PAK holds only one; rename one", x.Label, y.Label, x.crc))
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	return a, nil
}

// keepOldOrder leaves entries in the order of their names if the original's stream
// has them so. Otherwise it gives them the original's order, with new ones last.
func keepOldOrder(entries []entry) {
	byOrigin := func(x, y entry) int { return cmp.Compare(x.origin, y.origin) }
	old := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.inOriginal })
	if slices.IsSortedFunc(old, byOrigin) {
		return
	}
	added := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.inOriginal })
	slices.SortStableFunc(old, byOrigin)
	copy(entries, append(old, added...))
}

// write fills an empty file, and reads each member once at most.
func (a *Archive) write(ctx context.Context, pipeline *feed.Pipeline, file io.WriterAt) error {
	header := a.directory()
	blocks := (a.stream.Size + blockSize - 1) / blockSize
	end := int64(len(header)) + 8 + 4*(blocks+1)
	offsets := le.AppendUint32(nil, uint32(end))
	streamSize, headerSize := a.stream.Size, end
	var blocksSum uint32
	err := pipeline.Run(ctx, a.stream, func(b *feed.Batch) func() error {
		var ends []int
		padding := 0
		for block, stored := range b.Blocks() {
			if stored != nil {
				b.Packed = append(b.Packed, stored...)
			} else {
				b.Packed, padding = appendBlock(b.Packed, block)
			}
			ends = append(ends, len(b.Packed))
		}
		sum := sumOf(b.Packed)
		return func() error {
			start := end
			end += int64(len(b.Packed))
			if end > math.MaxUint32-trailerSize {
				return errTooLarge
			}
			for _, n := range ends {
				offsets = le.AppendUint32(offsets, uint32(start+int64(n)))
			}
			streamSize += int64(padding)
			blocksSum = crc.Join(blocksSum, sum, int64(len(b.Packed)))
			_, err := file.WriteAt(b.Packed, start)
			return err
		}
	})
	if err != nil {
		return err
	}
	header = le.AppendUint32(le.AppendUint32(header, blockSize), uint32(streamSize))
	header = append(header, offsets...)
	if _, err := file.WriteAt(header, 0); err != nil {
		return err
	}
	sum := crc.Join(sumOf(header), blocksSum, end-headerSize)
	_, err = file.WriteAt(le.AppendUint32(le.AppendUint32([]byte("CRC0"), sum), uint32(end)), end)
	return err
}

// directory returns the file up to the end of its name table.
func (a *Archive) directory() []byte {
	out := le.AppendUint32([]byte(Version), uint32(len(a.entries)))
	for _, e := range a.entries {
		for _, field := range [...]uint32{e.crc, e.nameOffset, e.offset, uint32(e.Size)} {
			out = le.AppendUint32(out, field)
		}
	}
	names, _ := appendShorter(nil, a.names)
	return append(le.AppendUint32(le.AppendUint32(out, uint32(len(names))), uint32(len(a.names))), names...)
}

const trailerSize = 12

func sumOf(data []byte) uint32 {
	var sum pakcrc.Digest
	sum.Write(data)
	return sum.Sum32()
}
