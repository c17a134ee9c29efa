package tlk

import (
	"context"
	"errors"
	"fmt"
	"math"

	"example.com/kdump/internal/base/fault"
)

// An Entry is a string with its id.
type Entry struct {
	ID int32
	// Female marks the entries of a .tlk file's second table.
	Female bool
	// Text is UTF-16, not always well formed. The next entry overwrites it.
	Text []uint16
}

// A tree is a Huffman tree. A child, or the root, is the index of a node or, if
// negative, the symbol -1 - child.
type tree struct {
	root  int32
	nodes [][2]int32
}

// A Decoder decodes the tables of one file, and keeps the work in proportion to it.
type Decoder struct {
	block, shared int64
	bitsLeft      int64
	text          []uint16
}

// sharedPerBit is what a bit that is read again counts towards the shared
// limit. One bit can give six bytes of JSON.
const sharedPerBit = 8

// NewDecoder returns the decoder for a layer of the given size. block is the
// most bytes in a string, and shared bounds the text that entries have in common.
func NewDecoder(size, block, shared int64) *Decoder {
	return &Decoder{block: block, shared: shared, bitsLeft: 8*size + shared/sharedPerBit}
}

// Each decodes the entries that have text, in stored order. It passes over those
// that are damaged, and returns the first one's error at the end.
func (d *Decoder) Each(ctx context.Context, t *Table, yield func(Entry) error) error {
	// Decoding is cheaper than printing, so a table over a limit is refused before any of it is yielded.
	trial := *d
	if err := trial.Check(ctx, t); errors.Is(err, fault.ErrLimit) {
		return err
	}
	return d.each(ctx, t, yield)
}

// Check is Each without the entries.
func (d *Decoder) Check(ctx context.Context, t *Table) error {
	return d.each(ctx, t, func(Entry) error { return nil })
}

func (d *Decoder) each(ctx context.Context, t *Table, yield func(Entry) error) error {
	var first error
	damaged := 0
	for i := range t.entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		e := &t.entries[i]
		switch err := d.decode(&t.tree, e); {
		case err == nil:
			if err := yield(Entry{e.id, e.female, d.text}); err != nil {
				return err
			}
		case errors.Is(err, fault.ErrLimit):
			return e.locate(err)
		default:
			if damaged++; first == nil {
				first = e.locate(err)
			}
		}
	}
	if damaged > 1 {
		all := fault.From(first)
		all.Err = fmt.Errorf("%w; %d entries in all cannot be read", all.Err, damaged)
		return all
	}
	return first
}

// decode leaves the entry's text in d.text. Every step takes a bit, so a cycle
// in the tree ends with the data.
func (d *Decoder) decode(t *tree, e *codedEntry) error {
	d.text = d.text[:0]
	switch {
	case e.data == nil:
		return fault.Corrupt("its string_index is none of the table's strings")
	case t.root < -1:
		return fault.Corrupt("the tree is a single symbol, so no string can end")
	}
	bit, end := e.firstBit, 8*int64(len(e.data))
	stop := min(end, bit+d.bitsLeft)
	defer func() { d.bitsLeft -= bit - e.firstBit }()
	for node := t.root; node != -1; {
		switch {
		case node < -1-math.MaxUint16:
			return fault.Corrupt("the tree gives symbol 0x%X, which is no UTF-16 code unit", -1-node)
		case node < 0:
			if 2*int64(len(d.text)) >= d.block {
				return fault.OverLimit("block", d.block, "a string of more than %d bytes", 2*len(d.text))
			}
			d.text, node = append(d.text, uint16(-1-node)), t.root
		case int(node) >= len(t.nodes):
			return fault.Corrupt("the tree leads to node %d, but has %d", node, len(t.nodes))
		case bit < stop:
			node = t.nodes[node][e.data[bit>>3]>>(bit&7)&1]
			bit++
		case bit >= end:
			return fault.Corrupt("its text, from bit %d, does not end within the %d bits of data", e.firstBit, end)
		default:
			return fault.OverLimit("shared", d.shared, "the entries share too much text")
		}
	}
	if got := int64(len(d.text)) + 1; e.numUnits >= 0 && got != e.numUnits {
		return fault.Corrupt("its string gives %d code units, but says %d", got, e.numUnits)
	}
	return nil
}
