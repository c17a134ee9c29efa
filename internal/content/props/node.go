package props

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"example.com/kdump/internal/content/doc"
)

// A Node is a value among an export's properties: the whole list, a field or an element.
type Node struct {
	Value any // as Property.Value

	export *Export
	parent *Node
	field  *Property // nil for an element and for the whole list
	index  int       // among the parts of its parent
	// repeats numbers, by index, those of its fields that a later tag overrides.
	repeats map[int]int
	// areNames says that its raw elements could all be names.
	areNames bool
}

// Root returns the node of all the export's properties.
func (e *Export) Root() doc.Node { return newNode(Node{Value: Struct(e.Properties), export: e}) }

func newNode(n Node) *Node {
	switch v := n.Value.(type) {
	case Struct:
		n.repeats = repeatsIn(v)
	case *Array:
		n.areNames = n.export.Objects.mayBeNames(v)
	}
	return &n
}

// repeatsIn finds the tags that a tool has stored more than once. In the game the
// last counts, so that one keeps the plain name, and the others are Name#1 and so on.
func repeatsIn(fields Struct) (repeats map[int]int) {
	if len(fields) < 2 || fields.IsBinary() {
		return nil
	}
	type key struct {
		Name
		index uint32
	}
	if len(fields) <= 16 && !hasRepeats(fields) {
		return nil
	}
	previous, counts := make(map[key]int, len(fields)), map[key]int{}
	for i := range fields {
		k := key{fields[i].Name, fields[i].ArrayIndex}
		if earlier, isRepeated := previous[k]; isRepeated {
			if repeats == nil {
				repeats = map[int]int{}
			}
			counts[k]++
			repeats[earlier] = counts[k]
		}
		previous[k] = i
	}
	return repeats
}

// hasRepeats is quicker than a map for the few fields that most structs have.
func hasRepeats(fields Struct) bool {
	for i := range fields {
		for j := range i {
			if fields[i].Name == fields[j].Name && fields[i].ArrayIndex == fields[j].ArrayIndex {
				return true
			}
		}
	}
	return false
}

func (n *Node) Step() doc.Step {
	switch {
	case n.parent == nil:
		return ""
	case n.field == nil:
		return doc.Index(n.index)
	}
	name := n.field.Name.String()
	if repeat := n.parent.repeats[n.index]; repeat > 0 {
		name += "#" + strconv.Itoa(repeat)
	}
	return stepOf(name, n.field.ArrayIndex)
}

func stepOf(name string, arrayIndex uint32) doc.Step {
	if arrayIndex == 0 {
		return doc.Name(name)
	}
	return doc.Name(name) + doc.Step("["+strconv.FormatUint(uint64(arrayIndex), 10)+"]")
}

func (n *Node) Shape() doc.Shape {
	switch v := n.Value.(type) {
	case Struct:
		return doc.Record
	case *Array:
		if v.Elements != nil || v.hasRawElements() {
			return shapeOf(n.property().Name, v)
		}
	}
	return doc.Leaf
}

// hasRawElements reports whether a raw array is shown element by element. Those
// of the size of an object or a name are; others may be a megabyte of bytes.
func (a *Array) hasRawElements() bool {
	return a.Elements == nil && (a.ElementSize() == WordSize || a.ElementSize() == nameSize)
}

// property returns the name and the type of a field, or the type of an element.
func (n *Node) property() Property {
	switch {
	case n.field != nil:
		return *n.field
	case n.parent == nil:
		return Property{Type: n.export.Class}
	}
	a := n.parent.Value.(*Array)
	return Property{Type: a.ElementType, Of: a.Of}
}

func (n *Node) Type() string { return cmp.Or(n.property().TypeName(), "raw") }

func (n *Node) Len() int {
	switch v := n.Value.(type) {
	case Struct:
		return len(v)
	case *Array:
		if v.Elements != nil || v.hasRawElements() {
			return v.Count
		}
	}
	return 0
}

func (n *Node) At(i int) doc.Node {
	part := Node{export: n.export, parent: n, index: i}
	if a, isArray := n.Value.(*Array); !isArray {
		part.field = &n.Value.(Struct)[i]
		part.Value = part.field.Value
	} else if size := a.ElementSize(); a.Elements == nil {
		part.Value = a.Raw[i*size : (i+1)*size]
	} else {
		part.Value = a.Elements[i]
	}
	return newNode(part)
}

// IsRow lets an empty array or struct be seen, since it overrides a default.
func (n *Node) IsRow() bool { return n.parent != nil && n.Len() == 0 }

func (n *Node) Parts() iter.Seq[doc.Node] { return doc.PartsOf(n) }

func (n *Node) Text() string {
	objects := n.export.Objects
	switch v := n.Value.(type) {
	case Struct:
		if !v.FitsOneLine() {
			return ""
		}
	case *Array:
		if n.Len() > 0 {
			return ""
		}
	case Ref:
		return n.export.reader.target(v).text
	case Raw:
		if n.field == nil {
			return objects.rawElementText(v, n.parent.areNames)
		}
	}
	return objects.Text(n.Value)
}

// FitsOneLine tells vectors, colours and their like.
func (s Struct) FitsOneLine() bool {
	return len(s) <= 4 && !slices.ContainsFunc(s, func(p Property) bool {
		_, isInt := p.Value.(int64)
		_, isFloat := p.Value.(float32)
		return !isInt && !isFloat || p.ArrayIndex != 0 || p.Type == "StringRefProperty"
	})
}

func (n *Node) About() (about doc.About) {
	_, about.IsText = n.Value.(string)
	about.IsUntyped = n.IsRaw()
	about.IsDerived = n.field != nil && n.parent.parent == nil && isDerived(n.export.Class, n.field.Name.Text)
	if id, ok := n.StringID(); ok && n.export.line != nil {
		about.Note, _ = n.export.line(id)
	}
	if ref := n.Object(); ref != 0 {
		t := n.export.reader.target(ref)
		about.Target, about.Link = t.names, t.link
	}
	return about
}

// Object returns what a reference or a delegate refers to, or 0.
func (n *Node) Object() Ref {
	if delegate, ok := n.Value.(Delegate); ok {
		return delegate.Object
	}
	ref, _ := n.Value.(Ref)
	return ref
}

// StringID returns the id of a line of dialogue, if the node is one.
func (n *Node) StringID() (id int32, ok bool) {
	number, isNumber := n.Value.(int64)
	return int32(number), isNumber && n.property().Type == "StringRefProperty"
}

// IsRaw reports whether the node is bytes of unknown type, which may hide names, objects and ids.
func (n *Node) IsRaw() bool { return isRaw(n.Value) }

func isRaw(value any) bool {
	if a, ok := value.(*Array); ok {
		return a.Elements == nil && a.ElementType != "ByteProperty"
	}
	_, ok := value.(Raw)
	return ok
}
