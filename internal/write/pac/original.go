package pac

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/write/feed"
)

// An origin is what the original knows of a member. It is empty for a new one.
type origin struct {
	old    *decompress.Member
	home   *oldImage
	offset int64 // in home
	// kept is set if the content is the original's, and so are its id and flag.
	kept bool
	oldEntry
}

type oldEntry struct {
	id      uint32
	flagged bool // as BINA
}

// oldOrder sorts members as the original has them, and new ones last.
func (o origin) oldOrder() int64 {
	if o.home == nil {
		return math.MaxInt64
	}
	return o.offset
}

// entryID keeps the CRC of a kept member even if that is wrong, or else damage would look sound.
func (m *member) entryID() uint32 {
	if m.kept {
		return m.id
	}
	return m.crc
}

func (m *member) hasBINAFlag() bool {
	if m.kept {
		return m.flagged
	}
	return m.isBINA
}

// An oldImage is an image of the original.
type oldImage struct {
	archive *decompress.Archive
	layer   *decompress.Layer
	header  *gen.PacImage
	index   int // among the splits, or inRoot
	members int
	entries map[span]oldEntry // by the range of their content

	// stored is its blob. It is empty if that cannot be taken over whole.
	stored     feed.Range
	chunkSizes []int32
	chunks     *feed.Blocks // nil unless it is LZ4
}

func readOldImage(a *decompress.Archive, style *Style, layer *decompress.Layer) (*oldImage, error) {
	old := &oldImage{archive: a, layer: layer, header: gen.NewPacImage(), index: inRoot}
	if number, isSplit := strings.CutPrefix(layer.Name, "split"); isSplit {
		old.index, _ = strconv.Atoi(number) // the library's name for it
	}
	source := feed.Parsing(a, layer)
	if err := old.header.Read(source, nil, old.header); err != nil {
		return nil, err
	}
	if err := old.readEntries(source); err != nil {
		return nil, err
	}
	file, err := a.Layer("file")
	if err != nil {
		return nil, err
	}
	old.findBlob(style, file)
	return old, nil
}

// readEntries undoes the dealing of ids that seal describes.
func (old *oldImage) readEntries(source *kaitai.Stream) error {
	start, _ := old.header.OfsEntries() // arithmetic on fields cannot fail
	if _, err := source.Seek(start, io.SeekStart); err != nil {
		return err
	}
	old.entries = map[span]oldEntry{}
	var undealt []uint32
	for range old.header.LenEntries / entrySize {
		var e gen.PacImage_DataEntry
		if err := e.Read(source, nil, old.header); err != nil {
			return err
		}
		undealt = append(undealt, e.EntryId)
		if isProxy, _ := e.Flags.IsProxy(); !isProxy {
			isBINA, _ := e.Flags.IsBina()
			old.entries[span{int64(e.OfsContent), int64(e.OfsContent) + int64(e.LenContent)}] = oldEntry{undealt[0], isBINA}
			undealt = undealt[1:]
		}
	}
	return nil
}

func (old *oldImage) findBlob(style *Style, file *decompress.Layer) {
	blocks := old.layer.Blocks()
	if len(blocks) == 0 {
		old.stored = feed.Range{From: old.layer, Size: old.layer.Size - old.tail().Size}
		return
	}
	if style.isLZ4() {
		old.chunks = feed.BlocksOf(old.layer, file)
	}
	stored, plain := feed.Range{From: file, Offset: blocks[0].StoredOffset}, int64(0)
	for _, b := range blocks {
		if style.isLZ4() {
			if b.Size != min(chunkSize, old.layer.Size-plain) {
				return // the root would have no room for its table of chunks
			}
			old.chunkSizes = append(old.chunkSizes, int32(b.StoredSize))
		}
		stored.Size, plain = stored.Size+b.StoredSize, plain+b.Size
	}
	if plain == old.layer.Size {
		old.stored = stored
	}
}

// tail is what follows the image in its split file.
func (old *oldImage) tail() feed.Range { return feed.TailOf(old.archive, old.layer.Name) }

// copiedImage returns the split that has these members, if the original has it already.
func copiedImage(style *Style, index int, members []*member) *image {
	old := members[0].home
	for _, m := range members {
		if !m.kept || m.home != old {
			return nil
		}
	}
	numbersItself := style.imageVersion == "405"
	if len(members) != old.members || old.stored.Size == 0 || old.header.ArchiveId != *style.archiveID || numbersItself && index != old.index {
		return nil
	}
	return &image{style: style, index: index, copyOf: old, stream: feed.Stream{Size: old.layer.Size - old.tail().Size}}
}

// idsMisleadReaders reports whether the original has the mark of the games' packer
// on ids that are no CRCs. Beside one true CRC they would all look like damage.
// In a 403 they do so anyway.
func idsMisleadReaders(ctx context.Context, style *Style, members []Member) (bool, error) {
	if style.packerFlags != gamePacker || style.HasSplitFiles() || style.version == "403" {
		return false, nil
	}
	for _, m := range members {
		if m.home == nil || m.old.Size == 0 {
			continue
		}
		sum, err := checksum(ctx, m.old)
		if err != nil && m.kept {
			return false, fmt.Errorf("%s: %w", m.Label, err)
		}
		if err == nil && sum == m.id {
			return false, nil
		}
	}
	return true, nil
}

func checksum(ctx context.Context, m *decompress.Member) (uint32, error) {
	content, err := m.Open()
	sum := crc32.NewIEEE()
	for err == nil {
		err = ctx.Err()
		if err == nil {
			_, err = io.CopyN(sum, content, feed.BatchSize)
		}
	}
	if err == io.EOF {
		err = nil
	}
	return sum.Sum32(), err
}
