package decompress

import (
	"fmt"
	"slices"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/blocks"
	"example.com/kdump/internal/codec/unmerge"
)

// mergedMembers turns the members whose tables were merged into a PAC 201's back
// into BINA files. It reads their pointers and strings at once, since their sizes
// depend on them, and leaves making their bytes to the first read.
type mergedMembers struct {
	sources   []*blocks.Source
	strings   int64 // the bytes that they have taken from string tables so far
	overLimit error
}

// rebuild moves those of an image's members that have pointers to a layer of
// rebuilt files. A member may be nil.
func (g *mergedMembers) rebuild(image *pac201, pointers []uint32, members []*Member) {
	f := image.layer.file
	texts := map[uint32]string{} // by offset
	var table []blocks.Block
	var rebuilt []*Member
	for _, m := range members {
		if m == nil || m.err != nil || g.overLimit != nil {
			continue
		}
		first, _ := slices.BinarySearch(pointers, uint32(m.offset))
		end, _ := slices.BinarySearch(pointers, uint32(m.offset+m.Size))
		if first == end {
			continue
		}
		file, err := g.readPointers(image, m, pointers[first:end], texts)
		if limit := f.options.Limits.Block; err == nil && file.Size() > limit {
			err = fault.OverLimit("block", limit, "a merged member of %d bytes", file.Size())
		}
		if err != nil {
			m.err = within(image.layer.Name, "", fault.New(fault.From(err).Kind, "%q: %w", m.StoredName, err))
			if fault.From(err).Kind == ErrLimit {
				g.overLimit = fault.InLayer(err, image.layer.Name)
			}
			continue
		}
		table = append(table, blocks.Block{Size: file.Size(), StoredOffset: m.offset, StoredSize: m.Size, Decode: file.Build, Rebuilt: true})
		rebuilt = append(rebuilt, m)
	}
	if len(rebuilt) == 0 {
		return
	}
	label := func(i int) string { return fmt.Sprintf("%q", rebuilt[i].StoredName) }
	source := blocks.New(image.layer.Name, image.layer.source, table, label, &f.cache)
	g.sources = append(g.sources, source)
	content := f.newLayer(contentLayer, "", source)
	var offset int64
	for i, m := range rebuilt {
		m.layer, m.offset, m.Size = content, offset, table[i].Size
		offset += m.Size
	}
}

// readPointers follows the pointers at the given positions within a member.
func (g *mergedMembers) readPointers(image *pac201, m *Member, positions []uint32, texts map[uint32]string) (*unmerge.File, error) {
	file := unmerge.New(m.Size, image.ByteOrder == gen.Pac201_ByteOrder__Big)
	start, end := uint32(m.offset), uint32(m.offset+m.Size)
	placed := map[uint32]uint32{} // from a string's offset in the archive to that in the file
	offsets := map[string]uint32{}
	for _, position := range positions {
		const pointerSize = 4
		if end-position < pointerSize {
			return nil, fault.Corrupt("the pointer at 0x%X runs past the member's end", position)
		}
		var pointer gen.Pac201_StringPointer
		if err := pointer.Read(seek(image.IO_(), int64(position)), nil, image.Pac201); err != nil {
			return nil, err
		}
		target, isPlaced := placed[pointer.OfsText]
		switch {
		case pointer.OfsText >= start && pointer.OfsText <= end:
			target = pointer.OfsText - start
		case !image.isString(int64(pointer.OfsText)):
			return nil, fault.Corrupt("the pointer at 0x%X leads to 0x%X, which is neither in the member nor in the string table", position, pointer.OfsText)
		case !isPlaced:
			text, err := g.readText(image, &pointer, texts)
			if err != nil {
				return nil, err
			}
			if target, isPlaced = offsets[text]; !isPlaced {
				target = file.AddString(text)
			}
			offsets[text], placed[pointer.OfsText] = target, target
		}
		file.AddPointer(position-start, target)
	}
	return file, nil
}

// readText reads each string of an image once, but counts it for each member that has it.
func (g *mergedMembers) readText(image *pac201, pointer *gen.Pac201_StringPointer, texts map[uint32]string) (text string, err error) {
	text, known := texts[pointer.OfsText]
	if !known {
		if text, err = pointer.Text(); err != nil {
			return "", err
		}
		texts[pointer.OfsText] = text
	}
	g.strings += int64(len(text)) + 1
	if limit := image.layer.file.options.Limits.Tables; g.strings > limit {
		return "", fault.OverLimit("tables", limit, "the strings of its merged members take at least %d bytes", g.strings)
	}
	return text, nil
}
