package pac

import (
	"cmp"
	"slices"
	"strings"
)

// rank orders bytes as the games' packer does: others, digits, then letters in either case.
func rank(c byte) int {
	switch {
	case '0' <= c && c <= '9':
		return 0x100 + int(c)
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return 0x200 + int(c|0x20)
	}
	return int(c)
}

func compareKeys(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] && rank(a[i]) != rank(b[i]) {
			return rank(a[i]) - rank(b[i])
		}
	}
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

// A tree is a radix tree, with its nodes in pre-order.
type tree struct {
	nodes []node
	// leaves has the index of each data node, and order the index of its key.
	leaves, order []int32
}

type node struct {
	fragment     string
	parent, leaf int32 // -1 for none
	children     uint16
	depth        uint8 // the length of the fragments above
}

// newTree takes distinct keys of at most maxKey bytes, sorted by compareKeys.
func newTree(keys []string) *tree {
	t := &tree{nodes: make([]node, 1, 1+3*len(keys)), order: make([]int32, len(keys))}
	t.nodes[0] = node{parent: -1, leaf: -1}
	for i := range t.order {
		t.order[i] = int32(i)
	}
	t.grow(keys, t.order, 0, 0)
	return t
}

// grow adds the nodes below parent for a group of keys that agree in their first
// depth bytes, and leaves the group in the order of its data nodes.
func (t *tree) grow(keys []string, group []int32, parent int32, depth int) {
	gather(keys, group, depth)
	if len(group) > 0 && len(keys[group[0]]) == depth {
		t.leaves = append(t.leaves, t.add(node{parent: parent, leaf: int32(len(t.leaves)), depth: uint8(depth)}))
		group = group[1:]
	}
	for len(group) > 0 {
		fragment, n := keys[group[0]][depth:], 1
		for ; n < len(group) && keys[group[n]][depth] == fragment[0]; n++ {
			fragment = commonPrefix(fragment, keys[group[n]][depth:])
		}
		child := t.add(node{fragment: fragment, parent: parent, leaf: -1, depth: uint8(depth)})
		t.grow(keys, group[:n], child, depth+len(fragment))
		group = group[n:]
	}
}

func (t *tree) add(n node) int32 {
	t.nodes[n.parent].children++
	t.nodes = append(t.nodes, n)
	return int32(len(t.nodes) - 1)
}

// gather brings together the keys that have the same byte at depth, which sorting
// without regard to case may have parted. Bytes keep the order of their first use.
func gather(keys []string, group []int32, depth int) {
	if len(group) < 3 {
		return
	}
	var places [256]uint16
	used := uint16(0)
	place := func(key int32) int {
		if len(keys[key]) == depth {
			return 0
		}
		c := keys[key][depth]
		if places[c] == 0 {
			used++
			places[c] = used
		}
		return int(places[c])
	}
	parted := false
	for _, key := range group {
		parted = place(key) < int(used) || parted
	}
	if parted {
		slices.SortStableFunc(group, func(a, b int32) int { return place(a) - place(b) })
	}
}

func commonPrefix(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}
