package tree

import (
	"bytes"
	"io"
	"slices"

	"example.com/kdump/decompress"
)

// A Relation is what the bytes at the end of a [Link] are to the byte that it starts from.
type Relation int

// The relations.
const (
	SameByte Relation = iota // in a member, or in the layer that holds the member
	Decoded                  // what its block expands to
	Stored                   // the block that it comes from
)

// A Link leads from a byte to a layer above or below its own.
type Link struct {
	Relation Relation
	Layer    string
	Member   *decompress.Member // whose tree has the layer, or nil for that of the file
	Range
	// Nearest is the one byte that stands for the link's own or, if the block is compressed, all the Range.
	Nearest Range
}

// maxLinkedMembers is how many of the members that share a byte get a link.
const maxLinkedMembers = 4

// LinksAt returns the links from a byte of one of the tree's layers.
func (t *Tree) LinksAt(l *Layer, offset int64) (links []Link) {
	if t.of != nil {
		host := t.of.Layer()
		if host == nil {
			return nil
		}
		if offset += t.of.Offset(); t.isListed(host) {
			links = append(links, Link{SameByte, host.Name, nil, oneByte(offset), oneByte(offset)})
		}
		return append(links, t.storedAt(host, offset)...)
	}
	if source, err := t.file.Layer(l.Name); err == nil {
		links = t.storedAt(source, offset)
	}
	if l.Name == t.FirstLayer() {
		links = t.decodedAt(offset)
	}
	return links
}

// isListed tells the layers of the file from one that only joins members, as that of an SFAR does.
func (t *Tree) isListed(source *decompress.Layer) bool {
	listed, _ := t.file.Layer(source.Name)
	return listed == source
}

func (t *Tree) storedAt(source *decompress.Layer, offset int64) []Link {
	for _, b := range source.Blocks() {
		if offset >= b.Offset && offset < b.Offset+b.Size {
			stored := Range{Start: b.StoredOffset, End: b.StoredOffset + b.StoredSize}
			nearest := stored
			if t.isUncompressed(source, b) {
				nearest = oneByte(b.StoredOffset + offset - b.Offset)
			}
			return []Link{{Stored, "file", nil, stored, nearest}}
		}
	}
	return nil
}

func oneByte(offset int64) Range { return Range{Start: offset, End: offset + 1} }

// isUncompressed also compares the block's start, since a codec may give just as many bytes as it took.
func (t *Tree) isUncompressed(source *decompress.Layer, b decompress.Block) bool {
	file, err := t.file.Layer("file")
	if err != nil || b.Size != b.StoredSize {
		return false
	}
	size := min(b.Size, pageSize)
	stored, err := io.ReadAll(io.NewSectionReader(file, b.StoredOffset, size))
	decoded, _ := io.ReadAll(io.NewSectionReader(source, b.Offset, size))
	return err == nil && bytes.Equal(stored, decoded)
}

func (t *Tree) blockStoredAt(source *decompress.Layer, offset int64) (decoded, nearest Range, ok bool) {
	blocks := source.Blocks()
	i := slices.IndexFunc(blocks, func(b decompress.Block) bool { return offset >= b.StoredOffset && offset < b.StoredOffset+b.StoredSize })
	if i < 0 {
		return Range{}, Range{}, false
	}
	decoded = Range{Start: blocks[i].Offset, End: blocks[i].Offset + blocks[i].Size}
	if t.isUncompressed(source, blocks[i]) {
		return decoded, oneByte(blocks[i].Offset + offset - blocks[i].StoredOffset), true
	}
	return decoded, decoded, true
}

// decodedAt leads from a byte of the file to the layer that its block is part of, or else to the members.
func (t *Tree) decodedAt(offset int64) (links []Link) {
	for source, err := range t.file.Layers() {
		if err != nil {
			continue
		}
		if decoded, nearest, ok := t.blockStoredAt(source, offset); ok {
			return []Link{{Decoded, source.Name, nil, decoded, nearest}}
		}
	}
	if t.file.IsPackage() {
		return nil // all its members are in a listed layer, and they are costly to make
	}
	archive, err := t.file.ReadTables()
	if err != nil {
		return nil
	}
	var host *decompress.Layer
	var decoded, nearest Range
	for _, m := range archive.Members() {
		if m.Layer() != nil && m.Layer() != host && m.Layer().Spec == "" {
			host = m.Layer()
			decoded, nearest, _ = t.blockStoredAt(host, offset)
		}
		if m.Layer() == host && decoded.Overlaps(Range{Start: m.Offset(), End: m.Offset() + m.Size}) && len(links) < maxLinkedMembers {
			within := func(r Range) Range {
				return Range{Start: min(max(r.Start-m.Offset(), 0), m.Size), End: min(r.End-m.Offset(), m.Size)}
			}
			links = append(links, Link{Decoded, MemberLayer, m, within(decoded), within(nearest)})
		}
	}
	return links
}
