package doc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A modHunk is a hunk of one mod.
type modHunk struct {
	hunk
	mod int
}

func (h hunk) isInsertion() bool { return h.start == h.end }

// list merges nodes whose parts go by position.
func (settle merger) list(path Path, base Node, claims []claim) Node {
	shape, old := claims[0].node.Shape(), partsOf(base)
	var hunks []modHunk
	for _, c := range claims {
		items := partsOf(c.node)
		if shape == List && movesItems(old, items) {
			return settle.conflict(path, claims, "one moves or removes items")
		}
		for _, h := range hunksOf(shape, old, items) {
			hunks = append(hunks, modHunk{h, c.mod})
		}
	}
	slices.SortStableFunc(hunks, func(a, b modHunk) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var merged []Node
	done, addedBy := 0, map[string]int{}
	for len(hunks) > 0 {
		group := overlapping(hunks)
		hunks = hunks[len(group):]
		start, end := group[0].start, slices.MaxFunc(group, func(a, b modHunk) int { return a.end - b.end }).end
		merged = append(merged, old[done:start]...)
		if shape == Set && start == end {
			merged = append(merged, union(group, addedBy)...)
		} else {
			merged = append(merged, settle.region(path, old, start, end, group)...)
		}
		done = end
	}
	return combine(claims, append(merged, old[done:]...))
}

// hunksOf is align, with hunks as small as the shape lets mods combine them.
func hunksOf(shape Shape, old, new []Node) (hunks []hunk) {
	if shape == List { // no item has moved, so the new ones are at the end
		return append(align(List, old, new[:len(old)]), align(List, old, append(slices.Clip(old), new[len(old):]...))...)
	}
	// A changed table of numbers can look like a shifted one by chance, and must keep its places.
	if shape == Set && len(old) == len(new) && !slices.ContainsFunc(keysOf(new), isNoNumber) {
		return align(List, old, new)
	}
	for _, h := range align(shape, old, new) {
		for shape == Set && len(h.items) == 0 && h.end-h.start > 1 {
			hunks = append(hunks, hunk{start: h.start, end: h.start + 1})
			h.start++
		}
		hunks = append(hunks, h)
	}
	return hunks
}

// movesItems reports whether a list has lost items, or has one at another place.
// A number, or an item that repeats, may be there by chance and tells nothing.
func movesItems(old, new []Node) bool {
	if len(new) < len(old) {
		return true
	}
	const repeated = -1
	places := func(items []Node) map[string]int {
		at := make(map[string]int, len(items))
		for i, key := range keysOf(items) {
			if _, isKnown := at[key]; isKnown {
				i = repeated
			}
			at[key] = i
		}
		return at
	}
	now := places(new)
	for key, was := range places(old) {
		if is, ok := now[key]; ok && is != was && is != repeated && was != repeated {
			if isNoNumber(key) || len(new) > len(old) {
				return true
			}
		}
	}
	return false
}

// isNoNumber passes over a type in front of the value, as in "int32:7".
func isNoNumber(text string) bool {
	_, err := strconv.ParseFloat(text[strings.IndexByte(text, ':')+1:], 64)
	return err != nil
}

// overlapping returns the first of some sorted hunks, and all that touch the same items or the same gap.
func overlapping(hunks []modHunk) []modHunk {
	first, end, n := hunks[0], hunks[0].end, 1
	for n < len(hunks) && (hunks[n].start < end || first.isInsertion() && hunks[n].end == end) {
		end = max(end, hunks[n].end)
		n++
	}
	return hunks[:n]
}

// union returns what the mods add at one place of a Set, in an order that does not
// depend on theirs. addedBy has the mod that has added each item so far.
func union(group []modHunk, addedBy map[string]int) (items []Node) {
	slices.SortStableFunc(group, func(a, b modHunk) int { return slices.Compare(keysOf(a.items), keysOf(b.items)) })
	for _, h := range group {
		for i, key := range keysOf(h.items) {
			if mod, isKnown := addedBy[key]; !isKnown || mod == h.mod {
				addedBy[key], items = h.mod, append(items, h.items[i])
			}
		}
	}
	return items
}

// region merges what some mods have made of the items from start up to end.
func (settle merger) region(path Path, old []Node, start, end int, group []modHunk) []Node {
	slices.SortStableFunc(group, func(a, b modHunk) int { return a.mod - b.mod })
	var claims []claim
	for len(group) > 0 {
		mod, done := group[0].mod, start
		var items []Node
		for ; len(group) > 0 && group[0].mod == mod; group = group[1:] {
			items = slices.Concat(items, old[done:group[0].start], group[0].items)
			done = group[0].end
		}
		claims = append(claims, claim{mod, NewBranch("", List, "", append(items, old[done:end]...)...)})
	}
	path, first := path.Join(Index(start)), partsOf(claims[0].node)
	if !slices.ContainsFunc(claims[1:], func(c claim) bool { return !slices.EqualFunc(first, partsOf(c.node), Same) }) {
		return first
	}
	if end-start > 1 || start == end || slices.ContainsFunc(claims, func(c claim) bool { return len(partsOf(c.node)) != 1 }) {
		why := ""
		if start == end {
			why = "each adds items there"
		}
		return partsOf(settle.conflict(path, claims, why))
	}
	for i, c := range claims {
		claims[i].node = partsOf(c.node)[0]
	}
	return []Node{settle.node(path, old[start], claims)}
}
