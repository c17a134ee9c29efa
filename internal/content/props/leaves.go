package props

import (
	"iter"
	"strconv"
	"strings"

	"example.com/kdump/decompress"
)

// A Leaf is a value without parts: a scalar, what is raw, or an empty struct or
// array. It is valid until the walk goes on, and makes text only when asked.
type Leaf struct {
	Type  string // as in "IntProperty"
	Value any    // as Property.Value

	objects *Objects
	steps   []leafStep
}

// A leafStep is a property or, if that is nil, an element.
type leafStep struct {
	property *Property
	element  int
}

// Leaves yields the leaves of the export's properties, in stored order.
func (e *Export) Leaves() iter.Seq[*Leaf] {
	return func(yield func(*Leaf) bool) {
		if len(e.Properties) > 0 {
			(&Leaf{objects: e.Objects}).walk("", Struct(e.Properties), yield)
		}
	}
}

func (l *Leaf) walk(valueType string, value any, yield func(*Leaf) bool) (more bool) {
	depth := len(l.steps)
	if fields, _ := value.(Struct); len(fields) > 0 {
		for i := range fields {
			l.steps = append(l.steps[:depth], leafStep{property: &fields[i]})
			if !l.walk(fields[i].Type, fields[i].Value, yield) {
				return false
			}
		}
		return true
	}
	if a, _ := value.(*Array); a != nil && len(a.Elements) > 0 {
		for i, element := range a.Elements {
			l.steps = append(l.steps[:depth], leafStep{element: i})
			if !l.walk(a.ElementType, element, yield) {
				return false
			}
		}
		return true
	}
	l.Type, l.Value = valueType, value
	return yield(l)
}

// Path returns where the leaf is, as [Editor.Set] takes it: "Links[2].Target".
func (l *Leaf) Path() string {
	var path strings.Builder
	for i, step := range l.steps {
		switch {
		case step.property == nil:
			path.WriteString("[" + strconv.Itoa(step.element) + "]")
		case i > 0:
			path.WriteString("." + step.property.Label())
		default:
			path.WriteString(step.property.Label())
		}
	}
	return path.String()
}

// Shown returns the value as [Objects.Show] spells it.
func (l *Leaf) Shown() string { return l.objects.Show(l.Value) }

// Resolved is Shown without the number of an object, and so is the same in any package.
func (l *Leaf) Resolved() string { return l.objects.spell(l.Value, false) }

// Object returns what a reference or a delegate refers to, or 0.
func (l *Leaf) Object() Ref {
	if delegate, ok := l.Value.(Delegate); ok {
		return delegate.Object
	}
	ref, _ := l.Value.(Ref)
	return ref
}

// StringID returns the id of a line of dialogue, if the leaf is one.
func (l *Leaf) StringID() (id int32, ok bool) {
	n, isNumber := l.Value.(int64)
	return int32(n), isNumber && l.Type == "StringRefProperty"
}

// IsRaw reports whether the leaf is bytes of unknown type, which may hide names, objects and ids.
func (l *Leaf) IsRaw() bool { return isRaw(l.Value) }

// A Change is a leaf that differs. Old or New is empty where it is absent.
type Change struct {
	Export             *decompress.Member
	Property, Old, New string
}

// Compare returns how two exports differ by resolved value. They may be of different packages.
func Compare(before, after *Export) []Change { return compare(before, after, (*Leaf).Resolved) }

func compare(before, after *Export, spell func(*Leaf) string) (changes []Change) {
	type leaf struct {
		Change
		valueType string
	}
	var old []leaf
	unmatched := map[string][]int{} // a damaged or tool-made list may have a tag twice
	for l := range before.Leaves() {
		path := l.Path()
		unmatched[path] = append(unmatched[path], len(old))
		old = append(old, leaf{Change{after.Member, path, spell(l), ""}, l.Type})
	}
	for l := range after.Leaves() {
		now, sameType := Change{Export: after.Member, Property: l.Path(), New: spell(l)}, false
		if same := unmatched[now.Property]; len(same) > 0 {
			was := &old[same[0]]
			now.Old, sameType, was.Export = was.Old, was.valueType == l.Type, nil
			unmatched[now.Property] = same[1:]
		}
		if now.Old != now.New || !sameType {
			changes = append(changes, now)
		}
	}
	for _, was := range old {
		if was.Export != nil {
			changes = append(changes, was.Change)
		}
	}
	return changes
}
