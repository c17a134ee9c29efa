package structs

import (
	"iter"
	"strconv"
	"strings"

	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/templates"
)

// Objects are those that the ids in a struct can refer to.
type Objects interface {
	// About says what an id refers to. Its Link is nil if that is not known.
	About(ID) doc.About
	// Has reports whether the member itself has the object.
	Has(ID) bool
	// Resolve takes an id, or a name that only one object has.
	Resolve(text string) (ID, error)
}

// A Value is the node of something that a template names.
type Value struct {
	step    doc.Step
	block   *Block
	at      int
	t       *templates.Type
	field   *templates.Field // its own, or that of its array
	objects Objects
}

// Node returns the block as a struct that fits it, or by offset if t is nil. objects may be nil.
func (b *Block) Node(step doc.Step, t *templates.Type, objects Objects) doc.Node {
	if t == nil {
		return newWords(step, b, objects)
	}
	return &Value{step: step, block: b, t: t, objects: objects}
}

// Layout returns the value's type.
func (v *Value) Layout() *templates.Type { return v.t }

func (v *Value) Step() doc.Step            { return v.step }
func (v *Value) Parts() iter.Seq[doc.Node] { return doc.PartsOf(v) }

// IsRow makes the length of a dynamic array a value, which an edit can set.
func (v *Value) IsRow() bool { return v.t.Kind == templates.DynamicArray }

func (v *Value) Shape() doc.Shape {
	switch v.t.Kind {
	case templates.Struct:
		return doc.Record
	case templates.FixedArray:
		return doc.List
	case templates.DynamicArray:
		if v.t.Element.Kind == templates.Reference {
			return doc.Set
		}
		return doc.Sequence
	}
	return doc.Leaf
}

func (v *Value) Type() string {
	if v.isDamagedString() {
		return pointerType
	}
	return TypeName(v.t)
}

func (v *Value) isDamagedString() bool {
	if v.t.Kind != templates.String {
		return false
	}
	l := v.block.linkAt(v.at)
	return (l == nil || l.kind != toString) && v.block.bits(v.at, 8) != 0
}

func (v *Value) Text() string {
	switch v.t.Kind {
	case templates.Struct, templates.FixedArray:
		return ""
	case templates.DynamicArray:
		return strconv.Itoa(v.Len())
	case templates.Reference:
		return v.id().String()
	case templates.String:
		if v.isDamagedString() {
			return SpellWord(v.block.bits(v.at, 8))
		}
		if l := v.block.linkAt(v.at); l != nil {
			return l.text
		}
		return ""
	}
	return Spell(v.t, v.block.bits(v.at, v.t.Size))
}

func (v *Value) id() ID { return ID(v.block.Data[v.at:]) }

func (v *Value) About() (about doc.About) {
	switch {
	case v.t.Kind == templates.Reference && v.objects != nil:
		about = v.objects.About(v.id())
	case v.t.Kind == templates.String:
		about.IsText = !v.isDamagedString()
	case v.t.Enum != nil:
		about.Choices = v.t.Enum.Names
	}
	if v.field != nil {
		about.Description = v.field.Description
	}
	return about
}

func (v *Value) Len() int {
	switch v.t.Kind {
	case templates.FixedArray:
		return v.t.Count
	case templates.DynamicArray:
		if l := v.block.linkAt(v.at); l != nil {
			return l.count
		}
	}
	return len(v.t.Fields)
}

func (v *Value) At(i int) doc.Node { return v.part(i) }

func (v *Value) part(i int) *Value {
	part := *v
	switch v.t.Kind {
	case templates.Struct:
		f := &v.t.Fields[i]
		part.step, part.at, part.t, part.field = doc.Name(f.Name), v.at+f.Offset, f.Type, f
		return &part
	case templates.DynamicArray:
		part.block, _ = v.block.arrayAt(v.at)
		part.at = 0
	}
	part.step, part.at, part.t = doc.Index(i), part.at+i*v.t.Element.Size, v.t.Element
	return &part
}

// Find returns the part at a step, or nil. Case matters only where it tells fields apart.
func (v *Value) Find(step doc.Step) doc.Node {
	if part := v.find(step); part != nil {
		return part
	}
	return nil
}

func (v *Value) find(step doc.Step) *Value {
	if i, ok := step.Index(); ok && v.t.Element != nil && i < v.Len() {
		return v.part(i)
	}
	name, _ := step.Name()
	found := -1
	for i, f := range v.t.Fields {
		if f.Name == name {
			return v.part(i)
		}
		if found < 0 && strings.EqualFold(f.Name, name) {
			found = i
		}
	}
	if found < 0 {
		return nil
	}
	return v.part(found)
}
