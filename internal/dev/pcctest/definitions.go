package pcctest

import (
	"os"
	"path/filepath"
	"testing"
)

// A Field declares a property. Its Type lacks the ending "Property".
type Field struct {
	Name, Type string
	Count      int // of an array of fixed size
	Flags      int
	Target     int // the enum, class or struct
	Element    *Field
}

// Flags of a Field.
const (
	Replicated = 0x20
	Native     = 0x1000
	Transient  = 0x2000
)

// define adds a definition as the last member of its outer.
func (p *Package) define(outer int, name, class string, super int, body ...any) int {
	e := Export{Name: name, Outer: outer, Super: super, Data: Join(-1, super, 0, Join(body...))}
	if class != "Class" {
		e.Class, e.Data = p.Class(class), Join(-1, p.List(), e.Data[4:])
	}
	ref := p.Add(e)
	if link := p.links[outer]; link != nil {
		copy(link, Join(ref))
		p.links[outer] = e.Data[16:20]
	}
	return ref
}

func (p *Package) defineScope(outer int, name, class string, super int, tail ...any) int {
	scope, children := Join([3]int32{}), 0
	if p.IsOld() {
		scope, children = Join([6]int32{}), 4
	}
	ref := p.define(outer, name, class, super, scope, Join(tail...))
	data := p.Exports[ref-1].Data
	p.links[ref] = data[len(data)-len(Join(tail...))-len(scope)+children:][:4]
	return ref
}

// DefineClass adds a class without members, as far as readers of properties read one.
func (p *Package) DefineClass(name string, super int) int {
	return p.defineScope(0, name, "Class", super)
}

// DefineStruct adds a struct with its fields to a class.
func (p *Package) DefineStruct(class int, name string, super int, isBinary bool, fields ...Field) int {
	flags := 0
	if isBinary {
		flags = 0x80
	}
	ref := p.defineScope(class, name, "ScriptStruct", super, flags, p.List())
	p.Declare(ref, fields...)
	return ref
}

// DefineEnum adds an enum to a class.
func (p *Package) DefineEnum(class int, name string, values ...string) int {
	list := Join(len(values))
	for _, value := range values {
		list = Join(list, p.Name(value))
	}
	return p.define(class, name, "Enum", 0, list)
}

// Declare adds fields to a class or a struct.
func (p *Package) Declare(owner int, fields ...Field) {
	for _, f := range fields {
		body := Join(max(f.Count, 1), int64(f.Flags), p.Name("None"), 0)
		if f.Flags&Replicated != 0 {
			body = Join(body, uint16(7))
		}
		switch f.Type {
		case "Byte", "BioMask4", "Object", "Component", "Interface", "Struct":
			body = Join(body, f.Target)
		case "Class", "Delegate":
			body = Join(body, 0, f.Target)
		case "Array":
			body = Join(body, len(p.Exports)+2)
		}
		ref := p.define(owner, f.Name, f.Type+"Property", 0, body)
		if f.Element != nil {
			element := *f.Element
			element.Name = f.Name
			p.Declare(ref, element)
		}
	}
}

// Classes returns a game's class packages Core and Engine. Their class Robot has
// a field of every kind.
func Classes(game string) (core, engine *Package) {
	core, engine = New(game), New(game)
	core.DefineStruct(core.DefineClass("Object", 0), "Vector", 0, true, Field{Name: "X", Type: "Float"}, Field{Name: "Y", Type: "Float"}, Field{Name: "Z", Type: "Float"})

	object := engine.Import(engine.Import(0, "Core", "Package"), "Object", "Class")
	vector := engine.Import(object, "Vector", "ScriptStruct")
	tool, machine := engine.DefineClass("Tool", object), engine.DefineClass("Machine", object)
	drill, robot := engine.DefineClass("Drill", tool), engine.DefineClass("Robot", machine)
	engine.Add(Export{Name: "SpareDrill", Class: drill, Data: Join(-1, engine.List())})
	engine.Add(Export{Name: "Default__Machine", Class: machine, Flags: ClassDefault, Data: Join(-1, engine.List(engine.Struct("Scale", "Vector", 1.0, 1.0, 1.0)))})
	mood := engine.DefineEnum(robot, "EMood", "M_Calm", "M_Busy", "M_MAX")
	arrayOf := func(name, elementType string, target int) Field {
		return Field{Name: name, Type: "Array", Element: &Field{Type: elementType, Target: target}}
	}
	mount := engine.DefineStruct(robot, "Mount", 0, true, Field{Name: "Tool", Type: "Object", Target: tool})
	joint := engine.DefineStruct(robot, "Joint", mount, true, Field{Name: "Limits", Type: "Int", Count: 2}, Field{Name: "Wear", Type: "Float", Flags: Transient},
		Field{Name: "Handle", Type: "Int", Flags: Native}, Field{Name: "bLocked", Type: "Bool"}, Field{Name: "Mood", Type: "Byte", Target: mood}, arrayOf("Stops", "Struct", vector))
	task := engine.DefineStruct(robot, "Task", 0, false, Field{Name: "Label", Type: "Str"}, Field{Name: "Target", Type: "Object", Target: tool}, arrayOf("Weights", "Float", 0))
	engine.Declare(machine, Field{Name: "Scale", Type: "Struct", Target: vector}, Field{Name: "Speed", Type: "Float", Flags: Replicated})
	engine.Declare(robot,
		Field{Name: "Count", Type: "Int"}, Field{Name: "Gears", Type: "Int", Count: 3}, Field{Name: "bAwake", Type: "Bool"},
		Field{Name: "Level", Type: "Byte"}, Field{Name: "Mood", Type: "Byte", Target: mood}, Field{Name: "Mask", Type: "BioMask4"},
		Field{Name: "Tag", Type: "Name"}, Field{Name: "Note", Type: "Str"}, Field{Name: "Title", Type: "StringRef"},
		Field{Name: "Held", Type: "Object", Target: tool}, Field{Name: "Wants", Type: "Class", Target: tool}, Field{Name: "Owner", Type: "Interface", Target: object},
		Field{Name: "OnDone", Type: "Delegate"}, Field{Name: "Neck", Type: "Struct", Target: joint}, Field{Name: "Chore", Type: "Struct", Target: task},
		arrayOf("Tools", "Object", tool), arrayOf("Lines", "StringRef", 0), arrayOf("Moods", "Byte", mood), arrayOf("Memory", "Byte", 0), arrayOf("Words", "Str", 0),
		arrayOf("Path", "Struct", vector), arrayOf("Joints", "Struct", joint), arrayOf("Tasks", "Struct", task))
	return core, engine
}

// Robot returns a package whose exports are a Drill, a Machine, and a Robot with the given properties.
func Robot(game string, properties func(p *Package) [][]byte) *Package {
	p := New(game)
	p.Object(0, "Bit", "Drill", p.List())
	p.Object(0, "Press", "Machine", p.List())
	p.Class("Robot")
	p.Object(0, "Rob", "Robot", p.List(properties(p)...), []byte("tail"))
	return p
}

// Install writes the packages of Classes into a new folder, and returns it.
func Install(t testing.TB, game string) (folder string) {
	t.Helper()
	core, engine := Classes(game)
	folder = t.TempDir()
	for name, p := range map[string]*Package{"Core.pcc": core, "Engine.pcc": engine} {
		if err := os.WriteFile(filepath.Join(folder, name), p.Bytes(), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}
