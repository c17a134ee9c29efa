package pcctest

import "slices"

// Colony returns a package of LE2 whose exports have binary data of the kinds that mods change.
func Colony() *Package {
	p := New("LE2")
	p.addLevel()
	p.addArt()
	p.addTables()
	p.addScript()
	return p
}

func zeros(n int) []byte { return make([]byte, n) }

func (p *Package) addLevel() {
	world, level := len(p.Exports)+1, len(p.Exports)+2
	p.Object(0, "TheWorld", "World", p.List(), level, 0, zeros(112), 0, 0)
	url := Join(p.String("unreal"), 0, p.String("Colony"), 0, 0, 7777, 1)
	p.Object(world, "PersistentLevel", "Level", p.List(), level, 3, level+1, 0, level+2, url,
		0, 0, 0, 0, 0, 1, 0, zeros(4*4), 1, 1, 0, zeros(6*4), 0, 0)
	// The last actor is not in the level's list.
	for _, actor := range [][2]string{{"Info", "BioWorldInfo"}, {"Start", "PlayerStart"}, {"Beacon", "PointLight"}} {
		class := p.Class(actor[1])
		p.Add(Export{Name: actor[0], Class: class, Outer: level, Flags: HasStack, Data: Join(class, class, int64(-1), uint16(0), 0, -1, -1, p.List())})
	}
}

func (p *Package) addArt() {
	art := p.Object(0, "Art", "Package", p.List())
	stone := p.Object(art, "Stone", "Texture2D", p.Texture("PF_A8R8G8B8", "", 1, 1, Mip(0, 1, 1, []byte{1, 2, 3, 4}, nil)))
	p.Object(art, "Moss", "Texture2D", p.Texture("PF_A8R8G8B8", "", 1, 1, Mip(0, 1, 1, []byte{5, 6, 7, 8}, nil)))
	resource := func(textures ...any) []byte {
		return Join(0, 0, 0, 1, 2, 3, 4, 1, len(textures), Join(textures...), zeros(6*4), 0, 0, 0)
	}
	wall := p.Object(art, "Wall", "Material", p.List(), resource(stone), resource())

	bone := func(name string, height float64, children int) []byte {
		return Join(p.Name(name), 0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, height, children, 0, -1)
	}
	lod := Join(0, 2, 3, []uint16{0, 1, 2}, 0, 0, 0, 0, 0, 3, 0, 0, zeros(16), 0, 0, zeros(24), 32, 3, zeros(96), 0)
	p.Object(art, "Statue", "SkeletalMesh", p.List(), zeros(28), 1, wall, zeros(24), 2, bone("Root", 0, 1), bone("Head", 170, 0), 2,
		1, lod, 2, p.Name("Root"), 0, p.Name("Head"), 1, 0, 0, 0)
}

func (p *Package) addTables() {
	tables := p.Object(0, "Tables", "Package", p.List())
	whole, name, float := []byte{0}, []byte{1}, []byte{2}
	p.Object(tables, "Weapons", "Bio2DA", p.List(p.Array("m_sRowLabel", 2, p.Name("Pistol"), p.Name("Rifle"))),
		6, whole, 40, float, 1.5, name, p.Name("Light"), whole, 90, float, 2.0, name, p.Name("Heavy"), 0,
		3, p.Name("Damage"), 0, p.Name("Rate"), 1, p.Name("Ammo"), 2)
	p.Object(tables, "Planets", "Bio2DANumberedRows", p.List(p.Array("m_lstRowNumbers", 2, 10, 20)),
		0, 3, 0, name, p.Name("Noveria"), 1, whole, 135790, 2, name, p.Name("Feros"),
		2, p.Name("Label"), 0, p.Name("Description"), 1)
	p.Object(tables, "Events", "BioStateEventMap", p.List(), 2, 100, 0, 1, 0, 0, 7, 1, 0, 101, 0, 1, 4, 0, 8, 25, 0, 1)
	p.Object(tables, "Codex", "BioCodexMap", p.List(), 0, 1, 5, 3, 135790, 135791, 0, 1, 2)
}

func (p *Package) addScript() {
	class := len(p.Exports) + 1
	function, count, defaults := class+1, class+2, class+3
	p.Add(Export{Name: "Lamp", Super: p.Class("Actor"), Data: Join(-1, p.Class("Actor"), 0, function, 0, 0,
		zeros(16), uint16(0xFFFF), 0, 1, p.Name("Toggle"), function, 0, 0, p.Name("None"), 0, 0, p.Name("None"), 0, 0, defaults)})
	// if (Count > 3) { Count = 0; } Glow('Blue', Texture2D'Art.Stone'); return;
	code := Join([]byte{0x07}, uint16(27), []byte{0x97, 0x01}, count, []byte{0x2C, 3, 0x16}, []byte{0x0F, 0x01}, count, []byte{0x25},
		[]byte{0x1B}, p.Name("Glow"), []byte{0x21}, p.Name("Blue"), []byte{0x20}, p.ref("Stone"), []byte{0x16}, []byte{0x04, 0x0B, 0x53})
	p.Object(class, "Toggle", "Function", p.List(), 0, count, 0, len(code)+3*4, len(code), code, uint16(0), []byte{0}, 0x20002, p.Name("Toggle"))
	p.Object(class, "Count", "IntProperty", p.List(), 0, 0, 1, int64(0), p.Name("None"), 0)
	p.Add(Export{Name: "Default__Lamp", Class: class, Flags: ClassDefault, Data: Join(-1, p.List())})
}

// ref returns the first export with a name.
func (p *Package) ref(name string) int {
	return 1 + slices.IndexFunc(p.Exports, func(e Export) bool { return e.Name == name })
}
