package gedit

import (
	"iter"

	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/structs"
)

// The steps to the parts of an object, in their order. Only an object with a header has a hash.
const (
	typeStep, nameStep, parentStep       doc.Step = "type", "name", "parent"
	positionStep, rotationStep           doc.Step = "position", "rotation"
	localPositionStep, localRotationStep doc.Step = "localPosition", "localRotation"
	tagsStep, parametersStep             doc.Step = "tags", "parameters"
)

var (
	objectSteps = []doc.Step{typeStep, nameStep, parentStep, structs.HashStep,
		positionStep, rotationStep, localPositionStep, localRotationStep, tagsStep, parametersStep}
	axisSteps  = []doc.Step{"x", "y", "z"}
	rangeSteps = []doc.Step{"rangeIn", "rangeOut"}

	descriptions = map[doc.Step]string{
		positionStep:      "In the world, in metres, with Y up. The object's descendants move with it.",
		rotationStep:      "In the world, in radians, applied about Z, then X, then Y.",
		localPositionStep: "Relative to the parent.",
		localRotationStep: "Relative to the parent.",
		rangeTag:          "rangeIn is the distance at which the object appears, and rangeOut how much further away it goes again.",
	}
)

func (s *stage) Root() doc.Node { return rootNode{s} }

type rootNode struct{ *stage }

func (n rootNode) Step() doc.Step            { return "" }
func (n rootNode) Shape() doc.Shape          { return doc.Keyed }
func (n rootNode) Type() string              { return "objects" }
func (n rootNode) Parts() iter.Seq[doc.Node] { return doc.PartsOf(n) }
func (n rootNode) Len() int                  { return len(n.objects) }
func (n rootNode) At(i int) doc.Node         { return newObjectNode(n.stage, n.objects[i]) }

func (n rootNode) Text() string {
	if n.template == nil {
		return plural.Count(len(n.objects), "object")
	}
	return plural.Count(len(n.objects), "object") + ", by " + n.template.Path
}

// Find also takes a name that only one object has.
func (n rootNode) Find(step doc.Step) doc.Node {
	name, _ := step.Name()
	if o, err := n.find(name); err == nil {
		return newObjectNode(n.stage, o)
	}
	return nil
}

// An objectNode has the object's type as its own, so one that changes its type is taken whole.
type objectNode struct {
	s    *stage
	o    *object
	step doc.Step
}

func newObjectNode(s *stage, o *object) *objectNode {
	return &objectNode{s, o, doc.Step(o.id.String())}
}

func (n *objectNode) Step() doc.Step            { return n.step }
func (n *objectNode) Shape() doc.Shape          { return doc.Record }
func (n *objectNode) Type() string              { return n.o.typeName }
func (n *objectNode) Text() string              { return n.o.name }
func (n *objectNode) Parts() iter.Seq[doc.Node] { return doc.PartsOf(n) }

func (n *objectNode) Len() int {
	if n.o.header == nil {
		return len(objectSteps) - 1
	}
	return len(objectSteps)
}

func (n *objectNode) At(i int) doc.Node {
	const hashIndex = 3
	if n.o.header == nil && i >= hashIndex {
		i++
	}
	switch step := objectSteps[i]; step {
	case typeStep, nameStep, parentStep, structs.HashStep:
		return &fieldNode{n, step}
	case tagsStep:
		return doc.NewLazy(step, doc.Record, "tags", len(n.o.tags), n.tag)
	case parametersStep:
		return n.o.parameters.Node(step, n.o.layout, n.s)
	default:
		return &floatsNode{n, step, axisSteps, n.o.vector(step)[:]}
	}
}

func (n *objectNode) tag(i int) doc.Node {
	t := &n.o.tags[i]
	if t.data != nil {
		return t.data.Node(doc.Name(t.name), nil, n.s)
	}
	return &floatsNode{n, rangeTag, rangeSteps, t.ranges[:]}
}

// vector returns the one that a step leads to, or nil.
func (o *object) vector(step doc.Step) *vector {
	switch step {
	case positionStep:
		return &o.world.position
	case rotationStep:
		return &o.world.rotation
	case localPositionStep:
		return &o.local.position
	case localRotationStep:
		return &o.local.rotation
	}
	return nil
}

// A fieldNode is an object's type, name, parent or hash.
type fieldNode struct {
	of   *objectNode
	step doc.Step
}

func (n *fieldNode) Step() doc.Step            { return n.step }
func (n *fieldNode) Shape() doc.Shape          { return doc.Leaf }
func (n *fieldNode) Parts() iter.Seq[doc.Node] { return noParts }

func noParts(func(doc.Node) bool) {}

func (n *fieldNode) Type() string {
	switch n.step {
	case parentStep:
		return "id"
	case structs.HashStep:
		return "word"
	}
	return "string"
}

func (n *fieldNode) Text() string {
	switch o := n.of.o; n.step {
	case typeStep:
		return o.typeName
	case nameStep:
		return o.name
	case parentStep:
		return o.parent.String()
	default:
		return o.header.Word()
	}
}

func (n *fieldNode) About() doc.About {
	switch n.step {
	case parentStep:
		return n.of.s.About(n.of.o.parent)
	case structs.HashStep:
		return doc.AboutOf(n.of.o.header.Node())
	}
	return doc.About{IsText: true, IsReadOnly: n.step == typeStep}
}

// A floatsNode is a vector, or the ranges of an object.
type floatsNode struct {
	of     *objectNode
	step   doc.Step
	steps  []doc.Step
	floats []float32
}

func (n *floatsNode) Step() doc.Step            { return n.step }
func (n *floatsNode) Shape() doc.Shape          { return doc.Record }
func (n *floatsNode) Text() string              { return "" }
func (n *floatsNode) Parts() iter.Seq[doc.Node] { return doc.PartsOf(n) }
func (n *floatsNode) Len() int                  { return len(n.floats) }
func (n *floatsNode) At(i int) doc.Node         { return &floatNode{n, i} }
func (n *floatsNode) About() doc.About          { return doc.About{Description: descriptions[n.step]} }

func (n *floatsNode) Type() string {
	if n.step == rangeTag {
		return rangeTag
	}
	return "vector3"
}

type floatNode struct {
	in    *floatsNode
	index int
}

func (n *floatNode) Step() doc.Step            { return n.in.steps[n.index] }
func (n *floatNode) Shape() doc.Shape          { return doc.Leaf }
func (n *floatNode) Type() string              { return "float32" }
func (n *floatNode) Text() string              { return structs.SpellFloat(n.in.floats[n.index]) }
func (n *floatNode) Parts() iter.Seq[doc.Node] { return noParts }

// About marks as derived the world transform of a child, and the local one of an object without a parent.
func (n *floatNode) About() doc.About {
	about, s, o := n.in.About(), n.in.of.s, n.in.of.o
	switch n.in.step {
	case positionStep, rotationStep:
		about.IsDerived = s.isInStep(o)
	case localPositionStep, localRotationStep:
		about.IsDerived = !s.Has(o.parent)
	}
	return about
}

// stageOf returns the stage that a node is in, or nil for none.
func stageOf(n doc.Node) *stage {
	switch n := n.(type) {
	case rootNode:
		return n.stage
	case *objectNode:
		return n.s
	case *fieldNode:
		return n.of.s
	case *floatsNode:
		return n.of.s
	case *floatNode:
		return n.in.of.s
	}
	_, objects := structs.Origin(n)
	s, _ := objects.(*stage)
	return s
}
