// Package structs reads and changes the C structs that Sonic's .rfl and .gedit
// members hold: by name where a template fits, and by offset otherwise.
package structs

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"example.com/kdump/internal/format/bina"
)

var le = binary.LittleEndian

const (
	// HeaderSize is that of a REF2 header.
	HeaderSize = 16
	// Alignment is what a writer pads to before a block.
	Alignment = 16

	wordSize   = 4
	stringSize = 16
	arraySize  = 32
	// The offsets in a dynamic array, after its pointer.
	countAt, capacityAt = 8, 16
)

// A Block is a struct, or the elements of an array, with the padding after it.
// It holds all that it points to, so it can move to another place or file.
type Block struct {
	// Data is a slice of the member that it was read from, so that changing it patches the member.
	Data []byte
	// links are in ascending order of position.
	links []link
}

type linkKind uint8

const (
	toString linkKind = iota
	toArray
	// toNothing is a listed pointer that is 0.
	toNothing
	// stray is one that leads to no string and no elements, as a hex editor can leave it.
	stray
)

// A link is a pointer that the offset table lists.
type link struct {
	at   int
	kind linkKind
	text string
	// mayBeArray marks a pointer to the end of the body: to the first string, or to an array without elements.
	mayBeArray bool
	count      int
	elements   *Block
}

func (b *Block) search(at int) (int, bool) {
	return slices.BinarySearchFunc(b.links, at, func(l link, at int) int { return cmp.Compare(l.at, at) })
}

// linkAt returns nil if no pointer is listed there.
func (b *Block) linkAt(at int) *link {
	if i, ok := b.search(at); ok {
		return &b.links[i]
	}
	return nil
}

// linksIn returns the links in a range of bytes.
func (b *Block) linksIn(at, size int) []link {
	from, _ := b.search(at)
	to, _ := b.search(at + size)
	return b.links[from:to]
}

// arrayAt returns the elements of a dynamic array, which is empty unless a link says otherwise.
func (b *Block) arrayAt(at int) (elements *Block, count int) {
	if l := b.linkAt(at); l != nil && l.kind == toArray {
		return l.elements, l.count
	}
	return &Block{}, 0
}

// bits reads a number of up to 8 bytes. Those past the end count as zero.
func (b *Block) bits(at, size int) uint64 {
	var number [8]byte
	copy(number[:size], b.Data[min(at, len(b.Data)):])
	return le.Uint64(number[:])
}

// slice returns a copy of a range of the block, which may reach past its end.
func (b *Block) slice(at, size int) *Block {
	part := &Block{Data: make([]byte, size), links: slices.Clone(b.linksIn(at, size))}
	copy(part.Data, b.Data[min(at, len(b.Data)):])
	for i := range part.links {
		l := &part.links[i]
		if l.at -= at; l.elements != nil {
			l.elements = l.elements.Clone()
		}
	}
	return part
}

// Clone returns a copy that shares nothing with the block.
func (b *Block) Clone() *Block { return b.slice(0, len(b.Data)) }

// splice puts another block, which it takes over, in the place of a range of bytes.
func (b *Block) splice(at, size int, with *Block) {
	from, _ := b.search(at)
	to, _ := b.search(at + size)
	for i := range with.links {
		with.links[i].at += at
	}
	if growth := len(with.Data) - size; growth != 0 {
		for i := to; i < len(b.links); i++ {
			b.links[i].at += growth
		}
		b.Data = slices.Replace(b.Data, at, at+size, with.Data...) // Data has no spare room inside a member
	} else {
		copy(b.Data[at:], with.Data)
	}
	b.links = slices.Replace(b.links, from, to, with.links...)
}

// IsSame reports whether two blocks have the same values, wherever those are stored.
func (b *Block) IsSame(other *Block) bool {
	if b.PaddedSize() != other.PaddedSize() || len(b.links) != len(other.links) {
		return false
	}
	done := 0
	for i, l := range b.links {
		m := other.links[i]
		if l.at != m.at || l.kind != m.kind || l.text != m.text || l.count != m.count ||
			!bytes.Equal(b.Data[done:l.at], other.Data[done:l.at]) || l.kind == toArray && !l.elements.IsSame(m.elements) {
			return false
		}
		if done = l.at; l.kind != stray {
			done += l.size()
		}
	}
	return bytes.Equal(bytes.TrimRight(b.Data[done:], "\x00"), bytes.TrimRight(other.Data[done:], "\x00"))
}

// PaddedSize is the same for blocks of one struct, whichever tool wrote them.
func (b *Block) PaddedSize() int { return roundUp(len(b.Data), Alignment) }

func roundUp(size, multiple int) int { return size + -size&(multiple-1) }

// IsZero reports whether all the bytes are.
func IsZero(data []byte) bool { return len(bytes.TrimLeft(data, "\x00")) == 0 }

// Put appends the block to a member, and then each of its arrays.
func (b *Block) Put(w *bina.Writer) (at int) {
	at = w.Append(b.Data)
	for _, l := range b.links {
		switch from := at + l.at; l.kind {
		case toString:
			w.PointToString(from, l.text)
		case toArray:
			w.Point(from, w.Align(Alignment))
			w.PutUint64(from+countAt, uint64(l.count))
			w.PutUint64(from+capacityAt, uint64(l.count))
			l.elements.Put(w)
		default:
			w.List(from)
		}
	}
	return at
}
