package pac

import (
	"maps"
	"slices"
	"strings"

	"example.com/kdump/internal/base/restype"
	"example.com/kdump/internal/write/output"
)

const (
	// splitSize is as much content as a split takes, unless one member is larger.
	splitSize = 0x1E00000
	maxSplits = 1000
	// largeImage is more than a full split with its tables.
	largeImage = 32 << 20

	splitTableHeaderSize = 16
)

// dealSplits gives each of the sorted members its place, and returns each split's.
// A member of the original stays with its neighbours, and new ones fill up from
// the last split on.
func dealSplits(members []*member) (splits [][]*member) {
	totals := map[int]int64{} // by split, as the original numbers them
	last := inRoot
	for _, m := range members {
		m.split = inRoot
		if m.home != nil && m.home.index != inRoot {
			m.split, last = m.home.index, max(last, m.home.index)
			totals[m.split] = align(totals[m.split]+m.Size, 16)
		}
	}
	for _, m := range members {
		if m.home != nil || !restype.GoesToSplit(m.Type) {
			continue
		}
		if last == inRoot || totals[last] != 0 && totals[last]+m.Size > splitSize {
			last++
		}
		m.split, totals[last] = last, align(totals[last]+m.Size, 16)
	}
	// A split that has lost all its members is left out.
	used := slices.Sorted(maps.Keys(totals))
	splits = make([][]*member, len(used))
	for _, m := range members {
		if m.split != inRoot {
			m.split, _ = slices.BinarySearch(used, m.split)
			splits[m.split] = append(splits[m.split], m)
		}
	}
	return splits
}

// label names a split in the root of an archive with the given file name.
func (s *Style) label(archive string, index int) string {
	switch {
	case s.HasSplitFiles():
		return output.SplitName(archive, index)
	case index < len(s.Labels):
		return s.Labels[index]
	case s.imageVersion == "405":
		return ""
	case len(s.Labels) > 0 && strings.HasSuffix(s.Labels[0], ".000"):
		return output.SplitName(strings.TrimSuffix(s.Labels[0], ".000"), index)
	}
	return output.SplitName(archive, index)
}

func (s *Style) splitEntrySize() int64 {
	switch {
	case s.HasSplitFiles():
		return 8
	case s.isDeflate():
		return 24
	}
	return 32
}

// chunkSlots is how many chunks a table has room for, which a stored blob leaves unused.
func (s *Style) chunkSlots(im *image) int64 {
	if s.splitEntrySize() < 32 {
		return 0
	}
	return (im.stream.Size + chunkSize - 1) / chunkSize
}

func (s *Style) splitTableSize(splits []*image) (size int64) {
	if len(splits) == 0 {
		return 0
	}
	for _, split := range splits {
		size += s.splitEntrySize() + 8*s.chunkSlots(split)
	}
	return splitTableHeaderSize + size
}

// writeSplitTable leaves what depends on compression to locateSplits.
func (im *image) writeSplitTable(t *table, splits []*image, labels []string) {
	if len(splits) == 0 {
		return
	}
	t.u64(int64(len(splits)))
	t.pointer(t.size() + 8)
	size := im.style.splitEntrySize()
	chunksAt := t.size() + size*int64(len(splits))
	for i, split := range splits {
		t.optionalText(labels[i])
		if size >= 24 {
			t.zeros(16)
		}
		if size >= 32 {
			t.pointer(chunksAt)
			chunksAt += 8 * im.style.chunkSlots(split)
		}
	}
	t.zeros(im.splitTable.to - t.size())
}

// locateSplits tells a container's root where the splits' blobs went.
func (im *image) locateSplits(splits []*image) {
	size, at := im.style.splitEntrySize(), im.splitTable.from+splitTableHeaderSize
	chunksAt := at + size*int64(len(splits))
	for _, split := range splits {
		count, chunks := split.chunkTable()
		t := table{bytes: im.tables[:at+8]} // overwrites in place, past the label
		t.u32(split.blob.size)
		t.u32(split.stream.Size)
		t.u32(split.blob.offset)
		t.u32(count)
		at, chunksAt = at+size, chunksAt+int64(copy(im.tables[chunksAt:], chunks))
	}
}

// chunkTable returns the count and the pairs that describe the image's blob.
func (im *image) chunkTable() (count int64, pairs []byte) {
	slots := im.style.chunkSlots(im)
	if im.blob.chunks == nil {
		return min(slots, 1), make([]byte, 8*slots)
	}
	var t table
	for i, size := range im.blob.chunks {
		t.u32(int64(size))
		t.u32(min(chunkSize, im.stream.Size-int64(i)*chunkSize))
	}
	return slots, t.bytes
}
