package props

import (
	"bytes"
	"slices"
	"strings"

	"example.com/kdump/internal/content/doc"
)

// Packages number their names and objects as they like, so values of two packages
// are compared by what their numbers stand for.

// Matches reports whether two values surely mean the same.
func (n *Node) Matches(other doc.Node) bool {
	m, ok := other.(*Node)
	if !ok || !strings.EqualFold(n.Type(), m.Type()) {
		return false
	}
	// The first is quick, and the second also pairs fields that are in another order.
	return n.export.Objects.sameValue(n.Value, m.export.Objects, m.Value) || n.Len() > 0 && doc.SameParts(n, m)
}

func (o *Objects) sameValue(own any, other *Objects, theirs any) bool {
	switch a := own.(type) {
	case Name:
		b, ok := theirs.(Name)
		return ok && sameName(a, b)
	case Ref:
		b, ok := theirs.(Ref)
		return ok && o.sameObject(a, other, b)
	case Delegate:
		b, ok := theirs.(Delegate)
		return ok && sameName(a.Function, b.Function) && o.sameObject(a.Object, other, b.Object)
	case Raw:
		b, ok := theirs.(Raw)
		return ok && o.surelySame(a, other, b)
	case Struct:
		b, ok := theirs.(Struct)
		return ok && slices.EqualFunc(a, b, func(p, q Property) bool {
			return p.Name == q.Name && p.ArrayIndex == q.ArrayIndex && p.Type == q.Type && p.Of == q.Of && o.sameValue(p.Value, other, q.Value)
		})
	case *Array:
		b, ok := theirs.(*Array)
		return ok && a.Count == b.Count && bytes.Equal(a.Raw, b.Raw) && (a.ElementType == b.ElementType || a.Count == 0) &&
			(!a.mayHoldNumbers() || a.hasRawElements() || o.surelySame(a.Raw, other, b.Raw)) &&
			slices.EqualFunc(a.parts(), b.parts(), func(x, y any) bool { return o.sameValue(x, other, y) })
	}
	return equal(own, theirs)
}

// parts returns the elements of an array as they are shown.
func (a *Array) parts() (parts []any) {
	if !a.hasRawElements() {
		return a.Elements
	}
	return a.chunks()
}

// sameName ignores case, as the games do.
func sameName(a, b Name) bool { return a == b || strings.EqualFold(a.String(), b.String()) }

// sameObject goes by path. Objects that share one are told apart by their class, and then by their order.
func (o *Objects) sameObject(a Ref, other *Objects, b Ref) bool {
	pathA, hasA := o.Path(a)
	pathB, hasB := other.Path(b)
	switch {
	case hasA != hasB || !strings.EqualFold(pathA, pathB):
		return false
	case a == b || !hasA:
		return a == b
	case len(o.Find(pathA)) == 1 && len(other.Find(pathB)) == 1:
		return true
	}
	classA, rankA := o.rankAmongTwins(a, pathA)
	classB, rankB := other.rankAmongTwins(b, pathB)
	return strings.EqualFold(classA, classB) && rankA == rankB
}

func (o *Objects) rankAmongTwins(ref Ref, path string) (class string, rank int) {
	class, _ = o.ClassName(int32(ref))
	twins := o.Find(path)
	for _, twin := range twins[:max(slices.Index(twins, int32(ref)), 0)] {
		if its, _ := o.ClassName(twin); its == class {
			rank++
		}
	}
	return class, rank
}

// mayHoldNumbers is false for an array that is typed, or whose elements are too small for a name or an object.
func (a *Array) mayHoldNumbers() bool { return isRaw(a) && len(a.Raw) >= WordSize*a.Count }

// MeansTheSame reports whether bytes of unknown layout surely mean the same in two packages.
func MeansTheSame(data []byte, a, b *doc.File) bool {
	return (&Objects{a.Objects()}).surelySame(data, &Objects{b.Objects()}, data)
}

// surelySame wants equal bytes, in which nothing could be a number that stands for different things in the two packages.
func (o *Objects) surelySame(a Raw, other *Objects, b Raw) bool {
	return bytes.Equal(a, b) && !a.anyWord(func(n int32) bool {
		return o.hasName(n) && other.hasName(n) && o.nameAt(n) != other.nameAt(n) ||
			o.Has(Ref(n)) && other.Has(Ref(n)) && !o.sameObject(Ref(n), other, Ref(n))
	})
}

// canTake reports whether all in data that could be the number of a name or an object of from is that of the same one in o.
func (o *Objects) canTake(data Raw, from *Objects) bool {
	return o.surelySame(data, from, data) && !data.anyWord(func(n int32) bool {
		return from.hasName(n) && !o.hasName(n) || from.Has(Ref(n)) && !o.Has(Ref(n))
	})
}

// anyWord tries four bytes at every offset, since nothing aligns them.
func (r Raw) anyWord(test func(n int32) bool) bool {
	for ; len(r) >= WordSize; r = r[1:] {
		if test(int32(r.Word(0))) {
			return true
		}
	}
	return false
}

// samePrefix compares what comes before the properties. The net index and the latent
// action do not count: tools fill them as they like.
func samePrefix(x, y *Export) bool {
	a, b := x.Prefix, y.Prefix
	if a == nil || b == nil || x.Start != y.Start || (a.Stack == nil) != (b.Stack == nil) || (a.TemplateName == nil) != (b.TemplateName == nil) {
		return a == b
	}
	same := func(a, b int32) bool { return x.Objects.sameObject(Ref(a), y.Objects, Ref(b)) }
	if s, t := a.Stack, b.Stack; s != nil && !(same(s.Node, t.Node) && same(s.StateNode, t.StateNode) &&
		bytes.Equal(s.ProbeMask, t.ProbeMask) && s.StateCount == t.StateCount && s.CodeOffset == t.CodeOffset) {
		return false
	}
	if s, t := a.TemplateName, b.TemplateName; s != nil &&
		!sameName(Name{x.Objects.nameAt(int32(s.Index)), s.Number}, Name{y.Objects.nameAt(int32(t.Index)), t.Number}) {
		return false
	}
	if a.ShadowMap != nil {
		if size := min(WordSize+2*int64(a.ShadowMap.SampleCount), x.Start); !bytes.Equal(x.Data[:size], y.Data[:size]) {
			return false
		}
	}
	return same(a.TemplateOwnerClass, b.TemplateOwnerClass)
}
