package delta

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/kdump/internal/base/pairing"
	"example.com/kdump/internal/content/props"
)

// A Node is a value among an export's properties: the whole list, a field or an element.
// Its Value is nil if the export has nothing there.
type Node struct {
	props.Property
	// Path is as --set takes it. A tag that is stored again has "#2" and so on.
	Path string
	// IsElement tells an element from a field.
	IsElement bool
	Export    *props.Export
}

// Root returns the node of all an export's properties.
func Root(e *props.Export) Node {
	return Node{Property: props.Property{Value: props.Struct(e.Properties)}, Export: e}
}

// A Shape is what kind of parts a value has.
type Shape int

// The shapes.
const (
	Whole Shape = iota
	Fields
	Elements
	// Words are the elements of a raw array that take four bytes each.
	Words
)

// Shape tells how the node comes apart.
func (n Node) Shape() Shape {
	switch v := n.Value.(type) {
	case props.Struct:
		return Fields
	case *props.Array:
		if v.Elements != nil || v.Count == 0 {
			return Elements
		}
		if v.ElementSize() == props.WordSize {
			return Words
		}
	}
	return Whole
}

// Parts returns the node's fields or elements.
func (n Node) Parts() (parts []Node) {
	element := func(valueType string, value any) {
		parts = append(parts, Node{props.Property{Type: valueType, Value: value}, fmt.Sprintf("%s[%d]", n.Path, len(parts)), true, n.Export})
	}
	switch n.Shape() {
	case Fields:
		seen := map[string]int{}
		for _, field := range n.Value.(props.Struct) {
			path := strings.TrimPrefix(n.Path+"."+field.Label(), ".")
			seen[path]++
			if seen[path] > 1 {
				path += fmt.Sprint("#", seen[path])
			}
			parts = append(parts, Node{field, path, false, n.Export})
		}
	case Elements:
		for _, value := range n.Value.(*props.Array).Elements {
			element(n.Value.(*props.Array).ElementType, value)
		}
	case Words:
		for word := range slices.Chunk(n.Value.(*props.Array).Raw, props.WordSize) {
			element("", word)
		}
	}
	return parts
}

// IsWord reports whether the node is one of an array's Words.
func (n Node) IsWord() bool {
	_, isRaw := n.Value.(props.Raw)
	return isRaw && n.IsElement && n.Type == ""
}

// Show spells the value as props does, but an object without its number.
func (n Node) Show() string {
	switch v := n.Value.(type) {
	case props.Ref:
		if path, ok := n.Export.Objects.Path(v); ok {
			return path
		}
	case props.Raw:
		if n.IsWord() {
			return fmt.Sprint(v.Word(0))
		}
	}
	return n.Export.Objects.Show(n.Value)
}

// HasTypeOf reports whether two fields are tagged alike. The types of elements are not stored.
func (n Node) HasTypeOf(other Node) bool {
	return n.IsElement || n.Type == other.Type && (n.Type == "ArrayProperty" || strings.EqualFold(n.Of.String(), other.Of.String()))
}

// Same reports whether a node of each package has the same value.
func (p *Pair) Same(old, new Node) bool {
	return p.walk(old, new, func(_, _ Node) bool { return false })
}

// Properties returns the values that differ between two exports. The order of the tags does not count.
func (p *Pair) Properties(old, new *Export) (details []Detail) {
	p.walk(Root(old.Export), Root(new.Export), func(a, b Node) bool {
		details = append(details, describe(a, b))
		return true
	})
	return details
}

func describe(old, new Node) Detail {
	switch {
	case old.Value == nil:
		shown := new.Show()
		return Detail{Kind: Property, Where: new.Path, New: &shown}
	case new.Value == nil:
		shown := old.Show()
		return Detail{Kind: Property, Where: old.Path, Old: &shown}
	case old.Show() != new.Show():
		return changed(Property, new.Path, old.Show(), new.Show())
	}
	// Two types, or two objects of one path.
	inFull := func(n Node) string {
		return strings.TrimSpace(n.Type+" "+n.Of.String()) + " " + n.Export.Objects.Show(n.Value)
	}
	return changed(Property, new.Path, inFull(old), inFull(new))
}

// walk yields the smallest parts that differ, until yield returns false.
func (p *Pair) walk(old, new Node, yield func(old, new Node) bool) (more bool) {
	if old.Value == nil && new.Value == nil {
		return true
	}
	if old.Value != nil && new.Value != nil {
		if !old.HasTypeOf(new) {
			return yield(old, new)
		}
		if old.Shape() == Whole || old.Shape() != new.Shape() {
			return p.sameValue(old, new) || yield(old, new)
		}
	}
	a, b := old.Parts(), new.Parts()
	if len(a)+len(b) == 0 && (old.Value == nil || new.Value == nil) {
		return yield(old, new)
	}
	pairs := pairing.New(len(a), len(b))
	pairs.By(func(i int) string { return strings.ToLower(a[i].Path) }, func(i int) string { return strings.ToLower(b[i].Path) })
	for i, j := range pairs.OfA {
		var partner Node
		if j != pairing.None {
			partner = b[j]
		}
		if !p.walk(a[i], partner, yield) {
			return false
		}
	}
	for j, i := range pairs.OfB {
		if i == pairing.None && !p.walk(Node{}, b[j], yield) {
			return false
		}
	}
	return true
}

// sameValue compares values that are not taken apart.
func (p *Pair) sameValue(old, new Node) bool {
	sameName := func(a, b props.Name) bool {
		return a.String() == b.String() || p.Strict && strings.EqualFold(a.String(), b.String())
	}
	sameObject := func(a, b props.Ref) bool {
		if !p.New.has(int32(b)) && new.Export.Objects.Has(b) { // an import that a draft has appended
			pathA, _ := old.Export.Objects.Path(a)
			pathB, _ := new.Export.Objects.Path(b)
			return a < 0 && strings.EqualFold(pathA, pathB)
		}
		return p.SameObject(int32(a), int32(b))
	}
	switch a := old.Value.(type) {
	case float32:
		b, ok := new.Value.(float32)
		return ok && math.Float32bits(a) == math.Float32bits(b)
	case props.Name:
		b, ok := new.Value.(props.Name)
		return ok && sameName(a, b)
	case props.Ref:
		b, ok := new.Value.(props.Ref)
		return ok && sameObject(a, b)
	case props.Delegate:
		b, ok := new.Value.(props.Delegate)
		return ok && sameObject(a.Object, b.Object) && sameName(a.Function, b.Function)
	case props.Raw:
		b, ok := new.Value.(props.Raw)
		return ok && p.sameRaw(a, b)
	case *props.Array:
		b, ok := new.Value.(*props.Array)
		if !ok || a.Count != b.Count || a.Raw == nil || b.Raw == nil {
			return false
		}
		if a.ElementType == "ByteProperty" && a.Elements == nil { // plain bytes
			return slices.Equal(a.Raw, b.Raw)
		}
		return p.sameRaw(a.Raw, b.Raw)
	case props.Struct:
		return false // the other is none
	}
	return old.Value == new.Value
}
