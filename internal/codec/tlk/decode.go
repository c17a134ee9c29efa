// Package tlk is the Huffman code of Mass Effect's talk tables. A symbol is a
// UTF-16 code unit, 0 ends a string, and a byte's low bit comes first.
package tlk

import (
	"encoding/binary"
	"math"

	"example.com/kdump/internal/base/fault"
)

// A Tree is a Huffman tree. A child, or the root, is the index of a node or, if
// negative, the symbol -1 - child.
type Tree struct {
	Root int32
	// Nodes has each node's children, for bit 0 and for bit 1.
	Nodes [][2]int32
}

// Leaf returns the child that stands for a symbol.
func Leaf(symbol uint16) int32 { return -1 - int32(symbol) }

// A Decoder decodes the strings of one file, and keeps the work in proportion to it.
type Decoder struct {
	block, shared int64
	bitsLeft      int64
	text          []uint16
	// jumps has what the next bits lead to from the root of prepared.
	prepared *Tree
	jumps    *[1 << jumpBits]jump
}

const jumpBits = 12

// A jump is a symbol other than 0 with the length of its code, or is zero.
type jump struct {
	symbol uint16
	length uint8
}

// Prepare has the decoder take the short codes of one tree in a step each, which
// pays if it has much text.
func (d *Decoder) Prepare(t *Tree) {
	d.prepared, d.jumps = t, new([1 << jumpBits]jump)
	for code := range d.jumps {
		node, length := t.Root, 0
		for ; node >= 0 && int(node) < len(t.Nodes) && length < jumpBits; length++ {
			node = t.Nodes[node][code>>length&1]
		}
		if node < Leaf(0) && node >= Leaf(math.MaxUint16) {
			d.jumps[code] = jump{uint16(-1 - node), uint8(length)}
		}
	}
}

// skim decodes the symbols that have a jump, and returns the bit after them.
func (d *Decoder) skim(data []byte, bit, stop int64) int64 {
	const perWord = (64 - 7) / jumpBits
	text, jumps := d.text, d.jumps
words:
	for bit+64 <= stop && 2*int64(len(text)+perWord) <= d.block {
		word := binary.LittleEndian.Uint64(data[bit>>3:]) >> (bit & 7)
		for range perWord {
			j := jumps[word%(1<<jumpBits)]
			if j.length == 0 {
				break words
			}
			text, bit, word = append(text, j.symbol), bit+int64(j.length), word>>(j.length%64)
		}
	}
	d.text = text
	return bit
}

// sharedPerBit is what a bit that is read again counts towards the shared
// limit, which was set for copying bytes. Decoding a bit takes that much longer.
const sharedPerBit = 32

// NewDecoder returns the decoder for a layer of the given size. block is the
// most bytes in a string, and shared bounds the text that entries have in common.
func NewDecoder(size, block, shared int64) *Decoder {
	return &Decoder{block: block, shared: shared, bitsLeft: 8*size + shared/sharedPerBit}
}

// Decode returns the string at firstBit of data, without its final 0. The next
// call overwrites it. Every step takes a bit, so a cycle in the tree ends with the data.
func (d *Decoder) Decode(t *Tree, data []byte, firstBit int64) ([]uint16, error) {
	if t.Root < -1 {
		return nil, fault.Corrupt("the tree is a single symbol, so no string can end")
	}
	d.text = d.text[:0]
	bit, end := firstBit, 8*int64(len(data))
	stop := min(end, bit+d.bitsLeft)
	defer func() { d.bitsLeft -= bit - firstBit }()
	if t == d.prepared {
		bit = d.skim(data, bit, stop)
	}
	for node := t.Root; node != Leaf(0); {
		switch {
		case node < Leaf(math.MaxUint16):
			return nil, fault.Corrupt("the tree gives symbol 0x%X, which is no UTF-16 code unit", -1-node)
		case node < 0:
			if 2*int64(len(d.text)) >= d.block {
				return nil, fault.OverLimit("block", d.block, "a string of more than %d bytes", 2*len(d.text))
			}
			d.text, node = append(d.text, uint16(-1-node)), t.Root
			if t == d.prepared {
				bit = d.skim(data, bit, stop)
			}
		case int(node) >= len(t.Nodes):
			return nil, fault.Corrupt("the tree leads to node %d, but has %d", node, len(t.Nodes))
		case bit < stop:
			node = t.Nodes[node][data[bit>>3]>>(bit&7)&1]
			bit++
		case bit >= end:
			return nil, fault.Corrupt("its text, from bit %d, does not end within the %d bits of data", firstBit, end)
		default:
			return nil, fault.OverLimit("shared", d.shared, "the entries share too much text")
		}
	}
	return d.text, nil
}
