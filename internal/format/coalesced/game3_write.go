package coalesced

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/bits"
	"slices"

	"example.com/kdump/internal/codec/tlk"
)

// firstBitLimit is where the action starts in a stored value.
const firstBitLimit = 1 << 29

type game3Writer struct {
	packed
	numbers map[string]uint16 // of the names
	index   []byte
	// encoder has the values that are not packed yet. They follow those that are, unless packsAll.
	encoder  *tlk.Encoder
	packsAll bool
	gap      int // the zeros that are owed, if more of the index follows
	err      error
}

func (c *Config) writeGame3() ([]byte, error) {
	w := &game3Writer{}
	names, longestName, err := w.nameTable(c)
	if err != nil {
		return nil, err
	}
	w.chooseTree(c)
	table(w, c.Files, func(f *File) string { return f.Path }, func(f *File) {
		table(w, f.Sections, func(s *Section) string { return s.Name }, func(s *Section) {
			table(w, keysOf(s), func(key []Entry) string { return key[0].Key }, w.values)
		})
	})
	if w.err != nil {
		return nil, w.err
	}
	if w.encoder.NumBits > 0 {
		w.numBits = uint32(8*int64(len(w.data)) + w.encoder.NumBits)
		w.data = slices.Concat(w.data, w.encoder.Data)
	}
	tree := le.AppendUint16(nil, uint16(len(w.tree.Nodes)))
	for _, node := range w.tree.Nodes {
		tree = le.AppendUint32(le.AppendUint32(tree, uint32(node[0])), uint32(node[1]))
	}
	header := []byte(game3Magic)
	for _, n := range []int{1, longestName, w.longestValue, len(names), len(tree), len(w.index), len(w.data)} {
		header = le.AppendUint32(header, uint32(n))
	}
	return slices.Concat(header, names, tree, w.index, le.AppendUint32(nil, w.numBits), w.data), nil
}

// nameTable also numbers the names.
func (w *game3Writer) nameTable(c *Config) (table []byte, longest int, _ error) {
	w.numbers = map[string]uint16{"": 0}
	for _, f := range c.Files {
		w.numbers[f.Path] = 0
		for _, s := range f.Sections {
			w.numbers[s.Name] = 0
			for i, e := range s.Entries {
				if i == 0 || e.Key != s.Entries[i-1].Key {
					w.numbers[e.Key] = 0
				}
			}
		}
	}
	if len(w.numbers) > math.MaxUint16 {
		return nil, 0, fmt.Errorf("%d names, and a config can have %d", len(w.numbers), math.MaxUint16)
	}
	type name struct {
		hash         uint32
		text, stored string
	}
	names := make([]name, 0, len(w.numbers))
	for text := range maps.Keys(w.numbers) {
		stored, err := toLatin1(text)
		if err != nil || len(stored) > math.MaxUint16 {
			return nil, 0, fmt.Errorf("the name %.80q: %w", text, cmp.Or(err, errors.New("is too long")))
		}
		names, longest = append(names, name{hashOf(stored), text, stored}), max(longest, len(stored))
	}
	slices.SortFunc(names, func(a, b name) int {
		if a.hash != b.hash {
			return cmp.Compare(a.hash, b.hash)
		}
		return cmp.Compare(a.text, b.text)
	})
	table = make([]byte, 8+8*len(names))
	for i, n := range names {
		w.numbers[n.text] = uint16(i)
		le.PutUint32(table[8+8*i:], n.hash)
		le.PutUint32(table[12+8*i:], uint32(len(table)-8))
		table = append(le.AppendUint16(table, uint16(len(n.stored))), n.stored...)
	}
	le.PutUint32(table, uint32(len(table)))
	le.PutUint32(table[4:], uint32(len(names)))
	return table, longest, nil
}

// hashOf is CRC-32/BZIP2, which is the usual one with the bits of each byte, and of the result, reversed.
func hashOf(name string) uint32 {
	sum := ^uint32(0)
	for i := range len(name) {
		sum = crc32.IEEETable[byte(sum)^bits.Reverse8(name[i])] ^ sum>>8
	}
	return bits.Reverse32(^sum)
}

// chooseTree keeps the stored one if it has every letter of the new values.
func (w *game3Writer) chooseTree(c *Config) {
	texts := func(wanted func(Entry) bool) (texts [][]uint16) {
		for _, f := range c.Files {
			for _, s := range f.Sections {
				for _, e := range s.Entries {
					if e.Action != Clear && wanted(e) {
						texts = append(texts, unitsOf(e.Value))
					}
				}
			}
		}
		return texts
	}
	if c.packed != nil && c.packed.tree.CanEncode(texts(func(e Entry) bool { return !e.isPacked })) {
		w.packed = *c.packed
	} else {
		w.tree, w.packsAll = withRootLast(tlk.NewTree(texts(func(Entry) bool { return true }))), true
	}
	w.encoder = tlk.NewEncoder(w.tree)
}

func withRootLast(t *tlk.Tree) *tlk.Tree {
	last := int32(len(t.Nodes) - 1)
	slices.Reverse(t.Nodes)
	for i := range t.Nodes {
		for bit, child := range t.Nodes[i] {
			if child >= 0 {
				t.Nodes[i][bit] = last - child
			}
		}
	}
	t.Root = last
	return t
}

// keysOf groups the entries of a section by key.
func keysOf(s *Section) (keys [][]Entry) {
	at := map[string]int{}
	for entries := s.Entries; len(entries) > 0; {
		n := 1
		for n < len(entries) && entries[n].Key == entries[0].Key {
			n++
		}
		if i, ok := at[entries[0].Key]; ok {
			keys[i] = slices.Concat(keys[i], entries[:n])
		} else {
			at[entries[0].Key], keys = len(keys), append(keys, entries[:n])
		}
		entries = entries[n:]
	}
	return keys
}

// table writes rows in the order of their names' numbers, and then what is below each.
func table[T any](w *game3Writer, rows []T, nameOf func(T) string, below func(T)) {
	type numbered struct {
		number uint16
		row    T
	}
	sorted := make([]numbered, len(rows))
	for i, row := range rows {
		sorted[i] = numbered{w.numbers[nameOf(row)], row}
	}
	slices.SortStableFunc(sorted, func(a, b numbered) int { return cmp.Compare(a.number, b.number) })
	start := len(w.index)
	w.index = append(w.index, make([]byte, tableSize(len(rows)))...)
	le.PutUint16(w.index[start:], uint16(len(rows)))
	for i, r := range sorted {
		w.index, w.gap = append(w.index, make([]byte, w.gap)...), 0
		le.PutUint16(w.index[start+tableSize(i):], r.number)
		le.PutUint32(w.index[start+tableSize(i)+2:], uint32(len(w.index)-start))
		below(r.row)
	}
	if w.hasGaps {
		w.gap += tableSize(len(rows))
	}
}

func (w *game3Writer) values(key []Entry) {
	if len(key) > math.MaxUint16 {
		w.err = fmt.Errorf("%s has %d values, and a key can have %d", key[0].Key, len(key), math.MaxUint16)
	}
	w.index = le.AppendUint16(w.index, uint16(len(key)))
	for _, e := range key {
		at := int64(e.firstBit)
		switch {
		case e.isPacked && !w.packsAll:
		case e.Action == Clear:
			at = 0
		default:
			units := unitsOf(e.Value)
			at, w.longestValue = 8*int64(len(w.data))+w.encoder.NumBits, max(w.longestValue, len(units))
			w.encoder.Append(units)
		}
		if at >= firstBitLimit {
			w.err = errors.New("the values take more than the 64 MiB that a config can have")
		}
		w.index = le.AppendUint32(w.index, uint32(e.Action)*firstBitLimit|uint32(at))
	}
}
