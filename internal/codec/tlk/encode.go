package tlk

import (
	"cmp"
	"math"
	"slices"
)

// NewTree returns a Huffman tree for the strings, whatever their order. Its root
// is node 0, and its nodes are breadth first with bit 1 before bit 0, as in BioWare's.
func NewTree(strings [][]uint16) *Tree {
	type subtree struct {
		child  int32
		weight int64
	}
	var counts []int64 // by symbol
	for _, text := range strings {
		for _, symbol := range text {
			counts = withRoomFor(counts, symbol)
			counts[symbol]++
		}
	}
	leaves := []subtree{{Leaf(0), int64(len(strings))}}
	for symbol, count := range counts {
		if count > 0 {
			leaves = append(leaves, subtree{Leaf(uint16(symbol)), count})
		}
	}
	if len(leaves) == 1 {
		leaves = append(leaves, subtree{child: Leaf(' ')}) // the root must be a branch
	}
	slices.SortStableFunc(leaves, func(a, b subtree) int { return cmp.Compare(a.weight, b.weight) })

	// Branches are made in order of weight, so the lightest subtree heads one of two queues.
	var branches []subtree
	lightest := func() (s subtree) {
		if len(branches) == 0 || len(leaves) > 0 && leaves[0].weight <= branches[0].weight {
			s, leaves = leaves[0], leaves[1:]
		} else {
			s, branches = branches[0], branches[1:]
		}
		return s
	}
	var made [][2]int32
	for len(leaves)+len(branches) > 1 {
		zero, one := lightest(), lightest()
		branches = append(branches, subtree{int32(len(made)), zero.weight + one.weight})
		made = append(made, [2]int32{zero.child, one.child})
	}
	return breadthFirst(made, branches[0].child)
}

// withRoomFor grows a list only as far as needed, since a package has hundreds of tiny tables.
func withRoomFor[T any](bySymbol []T, symbol uint16) []T {
	if int(symbol) < len(bySymbol) {
		return bySymbol
	}
	return append(bySymbol, make([]T, int(symbol)+1-len(bySymbol))...)
}

func breadthFirst(nodes [][2]int32, root int32) *Tree {
	ordered := [][2]int32{nodes[root]}
	for i := 0; i < len(ordered); i++ {
		for _, bit := range []int{1, 0} {
			if child := ordered[i][bit]; child >= 0 {
				ordered[i][bit] = int32(len(ordered))
				ordered = append(ordered, nodes[child])
			}
		}
	}
	return &Tree{Nodes: ordered}
}

// An Encoder packs strings one after the other, with no padding between.
type Encoder struct {
	Data    []byte
	NumBits int64
	codes   []code // by symbol
}

// A code has its first bit lowest. One of more than 64 bits would take terabytes of text.
type code struct {
	bits   uint64
	length int
}

// CanEncode reports whether a tree from a file is sound, and has all symbols of the strings.
func (t *Tree) CanEncode(strings [][]uint16) bool {
	seen := map[int32]bool{}
	var isSound func(node int32, depth int) bool
	isSound = func(node int32, depth int) bool {
		if seen[node] || depth > 64 || int(node) >= len(t.Nodes) || node < Leaf(math.MaxUint16) {
			return false
		}
		seen[node] = true
		return node < 0 || isSound(t.Nodes[node][0], depth+1) && isSound(t.Nodes[node][1], depth+1)
	}
	isMissing := func(symbol uint16) bool { return !seen[Leaf(symbol)] }
	return t.Root >= 0 && isSound(t.Root, 0) && !isMissing(0) &&
		!slices.ContainsFunc(strings, func(text []uint16) bool { return slices.ContainsFunc(text, isMissing) })
}

// NewEncoder returns an encoder for a tree that is known to be sound, as those of NewTree are.
func NewEncoder(t *Tree) *Encoder {
	e := &Encoder{}
	var visit func(node int32, c code)
	visit = func(node int32, c code) {
		if node < 0 {
			symbol := uint16(-1 - node)
			e.codes = withRoomFor(e.codes, symbol)
			e.codes[symbol] = c
			return
		}
		for bit, child := range t.Nodes[node] {
			visit(child, code{c.bits | uint64(bit)<<c.length, c.length + 1})
		}
	}
	visit(t.Root, code{})
	return e
}

// Append packs a string, all of whose symbols the tree has, and the 0 that ends it.
func (e *Encoder) Append(text []uint16) {
	for _, symbol := range text {
		e.put(e.codes[symbol])
	}
	e.put(e.codes[0])
}

func (e *Encoder) put(c code) {
	for i := range c.length {
		if e.NumBits%8 == 0 {
			e.Data = append(e.Data, 0)
		}
		e.Data[e.NumBits/8] |= byte(c.bits>>i&1) << (e.NumBits % 8)
		e.NumBits++
	}
}

// Reset empties the encoder, and overwrites what Data held.
func (e *Encoder) Reset() { e.Data, e.NumBits = e.Data[:0], 0 }
