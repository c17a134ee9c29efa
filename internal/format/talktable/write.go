package talktable

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/kdump/internal/codec/tlk"
)

// The writers' bytes depend on the entries alone, and not on their order or on
// the table that they came from. No text may hold a 0.

// maxSharedBits keeps what is written well within the shared limit of a reader.
const maxSharedBits = 1 << 23

// WriteFile returns a .tlk file.
func WriteFile(ctx context.Context, entries []Entry, blanks []Blank) ([]byte, error) {
	type row struct{ id, firstBit int32 }
	rows := map[bool][]row{} // by Female
	tree := treeFor(entries)
	encoder := tlk.NewEncoder(tree)
	// Equal strings share their bits, as in BioWare's tables.
	type bits struct{ first, count int64 }
	written, sharedBits := map[string]bits{}, int64(0)
	for _, e := range byID(entries) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		key := string(appendAll(nil, e.Text))
		at, isWritten := written[key]
		sharedBits += at.count
		if !isWritten || sharedBits > maxSharedBits {
			at.first = encoder.NumBits
			encoder.Append(e.Text)
			written[key] = bits{at.first, encoder.NumBits - at.first}
		}
		if at.first > math.MaxInt32 {
			return nil, errors.New("the text takes more than the 256 MiB that a talk table can address")
		}
		rows[e.Female] = append(rows[e.Female], row{e.ID, int32(at.first)})
	}
	for _, b := range blanks {
		rows[b.Female] = append(rows[b.Female], row{b.ID | math.MinInt32, -1})
	}

	const version, minVersion = 3, 2
	out := appendInts([]byte("Tlk\x00"), version, minVersion, len(rows[false]), len(rows[true]), len(tree.Nodes), len(encoder.Data))
	for _, half := range [][]row{rows[false], rows[true]} {
		// The game stops at the first id that is out of order.
		slices.SortStableFunc(half, func(a, b row) int { return cmp.Compare(a.id&math.MaxInt32, b.id&math.MaxInt32) })
		for _, r := range half {
			out = appendInts(out, r.id, r.firstBit)
		}
	}
	for _, node := range tree.Nodes {
		out = appendInts(out, node[0], node[1])
	}
	return append(out, encoder.Data...), nil
}

// WriteExport returns what follows the properties of a BioTlkFile export, and
// the value that its m_nHashTableSize must have.
func WriteExport(ctx context.Context, entries []Entry, blanks []Blank) (table []byte, numSlots int, err error) {
	entries = byID(entries)
	tree := treeFor(entries)
	// Other tools read the nodes' numbers as signed.
	if symbols := len(tree.Nodes) + 1; symbols+len(tree.Nodes) > math.MaxInt16 {
		return nil, 0, fmt.Errorf("the text has %d different characters, and a table has room for %d", symbols-1, math.MaxInt16/2)
	}
	var used []slot
	for i, e := range entries {
		used = append(used, slot{ID: e.ID, Flags: 1, StringIndex: int32(i)})
	}
	for _, b := range blanks {
		used = append(used, slot{ID: b.ID, Flags: b.flags, StringIndex: -1})
	}
	slots := hashTable(used)
	out := appendAll(appendInts(nil, len(slots)), slots)
	out = appendInts(appendNodes(out, tree), len(entries))
	encoder := tlk.NewEncoder(tree)
	for _, e := range entries {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		out = appendString(out, encoder, e.Text)
	}
	return out, len(slots), nil
}

type slot struct{ ID, Flags, StringIndex int32 }

// hashTable places the slots where the game's linear probing looks for them.
func hashTable(used []slot) []slot {
	slices.SortStableFunc(used, func(a, b slot) int { return cmp.Compare(a.ID, b.ID) })
	slots := make([]slot, 4*len(used)/3)
	// after leads from a taken slot towards a free one, so that colliding ids cost no more than others.
	after := make([]int, len(slots))
	for i := range after {
		after[i] = i
	}
	for _, s := range used {
		i := int(hash(s.ID) % uint32(len(slots)))
		for after[i] != i {
			after[i] = after[after[i]]
			i = after[i]
		}
		slots[i], after[i] = s, (i+1)%len(slots)
	}
	return slots
}

func hash(id int32) uint32 {
	k := uint32(id)
	k += ^(k << 15)
	k ^= k >> 10
	k += k << 3
	k ^= k >> 6
	k += ^(k << 11)
	return k ^ k>>16
}

// appendNodes writes a tree breadth first, with its symbols as nodes of their own.
func appendNodes(out []byte, tree *tlk.Tree) []byte {
	out = appendInts(out, 2*len(tree.Nodes)+1)
	queue := []int32{tree.Root}
	for i := 0; i < len(queue); i++ {
		if node := queue[i]; node < 0 {
			out = appendAll(append(out, 1), uint16(-1-node))
		} else {
			out = appendAll(append(out, 0), []uint16{uint16(len(queue)), uint16(len(queue) + 1)})
			queue = append(queue, tree.Nodes[node][1], tree.Nodes[node][0])
		}
	}
	return out
}

func appendString(out []byte, encoder *tlk.Encoder, text []uint16) []byte {
	encoder.Reset()
	encoder.Append(text)
	data := encoder.Data
	if encoder.NumBits%8 == 0 {
		data = append(data, 0) // as in BioWare's tables
	}
	return append(appendInts(out, len(text)+1, len(data)), data...)
}

func treeFor(entries []Entry) *tlk.Tree {
	texts := make([][]uint16, len(entries))
	for i, e := range entries {
		texts[i] = e.Text
	}
	return tlk.NewTree(texts)
}

// byID sorts a copy, with a female entry after the male one.
func byID(entries []Entry) []Entry {
	order := func(e Entry) int64 {
		if e.Female {
			return 2*int64(e.ID) + 1
		}
		return 2 * int64(e.ID)
	}
	return slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return cmp.Compare(order(a), order(b)) })
}

func appendInts[N int | int32](out []byte, values ...N) []byte {
	for _, v := range values {
		out = binary.LittleEndian.AppendUint32(out, uint32(v))
	}
	return out
}

func appendAll(out []byte, value any) []byte {
	out, _ = binary.Append(out, binary.LittleEndian, value) // fails only for a type of no fixed size
	return out
}
