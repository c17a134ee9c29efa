// Package pairing matches the items of two lists by one key after another, in
// linear time.
package pairing

import "slices"

// None is the partner of an item that has none.
const None = -1

// Pairs holds each item's index in the other list.
type Pairs struct{ OfA, OfB []int }

// New returns two lists of the given lengths, with nothing paired.
func New(a, b int) Pairs { return Pairs{slices.Repeat([]int{None}, a), slices.Repeat([]int{None}, b)} }

// By pairs the items that are still single and have equal keys. Items that repeat
// a key are paired in order. An empty key matches nothing.
func (p Pairs) By(keyOfA, keyOfB func(int) string) {
	if !slices.Contains(p.OfA, None) || !slices.Contains(p.OfB, None) {
		return
	}
	// first leads to the first single item of B with a key, and next to the one after.
	first, next := map[string]int{}, make([]int, len(p.OfB))
	for b := len(p.OfB) - 1; b >= 0; b-- {
		if p.OfB[b] != None {
			continue
		}
		if key := keyOfB(b); key != "" {
			if later, ok := first[key]; ok {
				next[b] = later
			} else {
				next[b] = None
			}
			first[key] = b
		}
	}
	for a, partner := range p.OfA {
		if partner != None {
			continue
		}
		key := keyOfA(a)
		if b, ok := first[key]; ok && b != None {
			p.OfA[a], p.OfB[b], first[key] = b, a, next[b]
		}
	}
}
