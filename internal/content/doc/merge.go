package doc

import (
	"slices"
	"strings"

	"example.com/kdump/internal/base/pairing"
)

// A Conflict is a place that mods have changed in different ways.
type Conflict struct {
	Path Path
	// Mods are their places in the list that was merged, in order, and Values what each wants there.
	Mods   []int
	Values []string
	// Why is empty if they simply want different values.
	Why string
}

// Merge returns a node with all that each mod has changed of the base, which may be
// nil. settle is told of each conflict, and returns the one of its Mods that wins.
// [Patch] turns the result into edits.
func Merge(base Node, mods []Node, settle func(Conflict) (winner int)) Node {
	claims := make([]claim, len(mods))
	for i, mod := range mods {
		claims[i] = claim{i, mod}
	}
	return merger(settle).fields("", base, claims)
}

type merger func(Conflict) int

// A claim is what one mod has at a path. Its node is nil if it has nothing there.
type claim struct {
	mod  int
	node Node
}

// combined is a node whose parts come from several versions. model is one of those.
type combined struct {
	*Plain
	model  Node
	claims []claim
}

func combine(claims []claim, parts []Node) Node {
	model := claims[0].node
	return combined{NewBranch(model.Step(), model.Shape(), model.Type(), parts...), model, slices.Clone(claims)}
}

// Sources returns the mods' own nodes, for a kind that must tell what the merge breaks from what a mod does.
func (c combined) Sources() (nodes []Node) {
	for _, claim := range c.claims {
		nodes = append(nodes, claim.node)
	}
	return nodes
}

func isCombined(n Node) bool {
	_, ok := n.(combined)
	return ok
}

func (settle merger) node(path Path, base Node, claims []claim) Node {
	claims = slices.DeleteFunc(claims, func(c claim) bool { return Same(base, c.node) })
	if len(claims) == 0 {
		return base
	}
	first := claims[0].node
	if !slices.ContainsFunc(claims[1:], func(c claim) bool { return !Same(first, c.node) }) || first != nil && AboutOf(first).IsDerived {
		return first
	}
	isUnlike := func(c claim) bool { return !areAlike(first, c.node) }
	switch {
	case slices.ContainsFunc(claims, func(c claim) bool { return c.node == nil }):
		return settle.conflict(path, claims, "one removes it")
	case slices.ContainsFunc(claims, isUnlike), base != nil && !areAlike(base, first), first.Shape() == Whole:
		return settle.conflict(path, claims, "")
	case first.Shape().IsByPosition():
		return settle.list(path, base, claims)
	}
	return settle.fields(path, base, claims)
}

func (settle merger) conflict(path Path, claims []claim, why string) Node {
	c := Conflict{Path: path, Why: why}
	for _, claim := range claims {
		c.Mods, c.Values = append(c.Mods, claim.mod), append(c.Values, summary(claim.node))
	}
	return claims[slices.Index(c.Mods, settle(c))].node
}

// summary spells a node in short.
func summary(n Node) string {
	switch {
	case n == nil:
		return "(none)"
	case n.Shape() == Leaf || n.Text() != "":
		return n.Text()
	}
	return summaryOfAll(partsOf(n))
}

func summaryOfAll(nodes []Node) (text string) {
	const enough = 80
	for i, n := range nodes {
		if len(text) > enough {
			text += ", ..."
			break
		}
		if i > 0 {
			text += ", "
		}
		text += summary(n)
	}
	return "[" + text + "]"
}

// fields merges nodes whose parts go by name: first those of the base, and then the new ones.
func (settle merger) fields(path Path, base Node, claims []claim) Node {
	old := partsOf(base)
	known := slices.Clone(old)
	versions := make([][]Node, len(claims)) // each mod's own of the known parts
	for k, c := range claims {
		parts := partsOf(c.node)
		pairs := pairBySteps(known, parts)
		pairs.By(func(i int) string {
			if i < len(old) {
				return ""
			}
			return strings.ToLower(string(known[i].Step()))
		}, func(j int) string { return strings.ToLower(string(parts[j].Step())) })
		versions[k] = make([]Node, len(known))
		for j, i := range pairs.OfB {
			if i == pairing.None {
				known, versions[k] = append(known, parts[j]), append(versions[k], parts[j])
			} else {
				versions[k][i] = parts[j]
			}
		}
	}
	var merged []Node
	inner := make([]claim, len(claims))
	for i, part := range known {
		for k, c := range claims {
			if inner[k] = (claim{mod: c.mod}); i < len(versions[k]) {
				inner[k].node = versions[k][i]
			}
		}
		var was Node
		if i < len(old) {
			was = old[i]
		}
		if was == nil && slices.ContainsFunc(inner, func(c claim) bool { return c.node != nil && c.node.Step() != part.Step() }) {
			// Most kinds take such names for one, so that the later would replace the earlier.
			adders := slices.DeleteFunc(slices.Clone(inner), func(c claim) bool { return c.node == nil })
			merged = append(merged, settle.conflict(path.Join(part.Step()), adders, "each adds it, with other capitals in its name"))
		} else if n := settle.node(path.Join(part.Step()), was, inner); n != nil {
			merged = append(merged, n)
		}
	}
	return combine(claims, merged)
}
