package objects_test

import (
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/dev/pcctest"
	"example.com/kdump/internal/write/draft"
)

var join = pcctest.Join

// zeros returns words of 0, if a condition holds.
func zeros(isPresent bool, words int) []byte {
	if !isPresent {
		words = 0
	}
	return make([]byte, 4*words)
}

func isGame3(p *pcctest.Package) bool { return p.Game[2] == '3' }

// level returns a map with the actors Info_0 and Lamp_3, the collection Rocks, a sequence in
// which Switch_0 leads to Log_0, and the group Props. The names and the imports of another
// file have other numbers, as it starts with a name and a class of its own.
func level(t tester, game, file string) *doc.File {
	p := pcctest.New(game)
	p.Class(file)
	world := p.Object(0, "TheWorld", "World", p.List())
	const level, info, lamp, bulb, rocks, rock, main, toggle, log, group, shade = 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
	p.Object(world, "PersistentLevel", "Level", p.List(), level, 4, info, 0, lamp, rocks, zeros(true, 7), 0, 0, 1, main, 0, zeros(!p.IsOld(), 1),
		1, 0, zeros(true, 11), zeros(!p.IsOld(), 2), zeros(isGame3(p), 6), 0, zeros(game[2] == '1', 2), zeros(!p.IsOld(), 1))
	actor := func(name, class string, data ...any) {
		latentAction := make([]byte, map[bool]int{true: 4, false: 2}[p.IsOld()])
		frame := join(p.Class(class), p.Class(class), -1, -1, latentAction, 0, -1, -1)
		p.Add(pcctest.Export{Name: name, Class: p.Class(class), Outer: level, Flags: pcctest.HasStack, Data: join(frame, join(data...))})
	}
	object := func(name string, ref int) []byte { return p.Tag(name, "ObjectProperty", ref) }
	actor("Info_0", "BioWorldInfo", p.List())
	actor("Lamp_3", "PointLight", p.List(object("Bulb", bulb), object("Shade", shade), p.Struct("MyGuid", "Guid", 1, 2, 3, 4)))
	p.Add(pcctest.Export{Name: "Bulb", Class: p.Class("PointLightComponent"), Outer: lamp, Data: join(0, -1, p.List(object("Owner", lamp)), 0, 0)})
	actor("Rocks", "StaticMeshCollectionActor", p.List(p.Array("StaticMeshComponents", 1, rock)), zeros(true, 12), 7.0, 8.0, 9.0, 1.0)
	p.Add(pcctest.Export{Name: "Rock_0", Class: p.Class("StaticMeshComponent"), Outer: rocks, Data: join(0, -1, p.List(), 0)})
	p.Object(level, "Main_Sequence", "Sequence", p.List(p.Array("SequenceObjects", 2, toggle, log)))
	p.Object(main, "Switch_0", "SeqAct_Switch", p.List(object("ParentSequence", main), object("Next", log)))
	p.Object(main, "Log_0", "SeqAct_Log", p.List(object("ParentSequence", main), object("Back", toggle)))
	p.Object(0, "Props", "Package", p.List())
	p.Object(group, "Shade"+file, "Shade", p.List(p.Tag("Tint", "NameProperty", p.Name("Red"+file))))
	p.Object(group, "Odd", "Shade", p.List(p.Array("Parts", 1, shade)))
	p.Object(group, "Blob", "Shade", p.List(), 1<<20)
	p.Object(group, "Stray", "Shade", p.List(object("Lost", 999)))
	for i := range p.Exports { // the editors keep a name's number apart from its text
		text, number := draft.SplitName(p.Exports[i].Name)
		p.Exports[i].Name, p.Exports[i].Number = text, int(number)
		p.Name(text)
	}
	return open(t, file+".pcc", p.Bytes())
}

// script returns a package with the class Robot, whose members are the functions with the given names, and then
// the field Speed. In ME3 and LE3 those that start with "Virtual" are such, and each calls the last of them.
func script(t tester, game string, functions ...string) *doc.File {
	p := pcctest.New(game)
	const class, defaults, speed, first = 1, 2, 3, 4
	scope := func(next, children int, code []byte) []byte {
		if p.IsOld() {
			return join(0, next, 0, children, 0, 0, 0, len(code), code)
		}
		return join(0, next, children, len(code), len(code), code)
	}
	var byName, virtuals []byte
	code := []byte{0x53}
	for i, name := range functions {
		byName = join(byName, p.Name(name), first+i)
		if isGame3(p) && len(name) > 7 && name[:7] == "Virtual" {
			code = join(byte(0x65), p.Name(name), uint16(len(virtuals)/4), byte(0x16), byte(0x53))
			virtuals = join(virtuals, first+i)
		}
	}
	tail := join(0, 0, p.Name("None"), 0, 0, p.Name("None"), 0, zeros(game == "LE2", 1), defaults)
	if p.IsOld() {
		tail = join(0, byte(0), 0, p.Name("None"), 0, 0, 0, 0, defaults)
	} else if isGame3(p) {
		tail = join(tail, len(virtuals)/4, virtuals)
	}
	p.Add(pcctest.Export{Name: "Robot", Data: join(-1, scope(0, first, nil), zeros(true, 4), uint16(0xFFFF), 0, len(functions), byName, tail)})
	p.Add(pcctest.Export{Name: "Default__Robot", Class: class, Flags: pcctest.ClassDefault, Data: join(-1, p.List(p.Tag("Speed", "IntProperty", 4)))})
	p.Object(class, "Speed", "IntProperty", p.List(), 0, 0, 1, 0, 0, p.Name("None"), 0)
	for i, name := range functions {
		next, rest := first+i+1, join(uint16(0), byte(0), 2, p.Name(name))
		if i == len(functions)-1 {
			next = speed
		}
		if isGame3(p) {
			rest = join(uint16(0), 2)
		}
		p.Object(class, name, "Function", p.List(), scope(next, 0, code), rest)
	}
	p.Object(0, "Keeper", "ObjectReferencer", p.List(p.Array("ReferencedObjects", 1, class)))
	return open(t, "Robots.pcc", p.Bytes())
}
