package pcctest

import (
	"bytes"
	"math"
)

// Sample returns a package with something for each of props, tlk and texture,
// and the cache Textures_Sample.tfc that goes with it.
func Sample(game string) (p *Package, cache []byte) {
	p, cache = New(game), NewCache()
	group := p.Object(0, "Sample", "Package", p.List())

	red, green := []byte{0x00, 0xF8, 0, 0, 0, 0, 0, 0}, []byte{0xE0, 0x07, 0, 0, 0, 0, 0, 0}
	wall := p.Object(group, "Wall", "Texture2D", p.Texture("PF_DXT1", "Textures_Sample", 16, 16,
		Mip(Unused, 16, 16, nil, nil), Mip(External|Zlib, 8, 8, bytes.Repeat(red, 4), &cache),
		Mip(LZO, 4, 4, green, nil), Mip(0, 4, 4, green, nil), Mip(0, 4, 4, green, nil)))
	p.Object(group, "Dot", "Texture2D", p.Texture("PF_A8R8G8B8", "", 1, 1, Mip(0, 1, 1, []byte{1, 2, 3, 4}, nil)))

	lamp := p.Add(Export{Name: "Lamp", Super: p.Class("Actor"), Data: Join(-1)})
	skins := p.Object(lamp, "Skins", "ArrayProperty", p.List())
	p.Object(skins, "Skins", "ObjectProperty", p.List())
	p.Add(Export{Name: "DeskLamp", Class: lamp, Outer: group, Data: Join(-1, p.List(
		p.Tag("Watts", "IntProperty", 40),
		p.Tag("Radius", "FloatProperty", math.Inf(1)),
		p.Bool("bEnabled", true),
		p.Byte("Mode", "ELampMode", p.Name("LM_Flicker")),
		p.Tag("Tag", "NameProperty", p.Numbered("Light", 1)),
		p.Tag("Note", "StrProperty", p.String("café \x1b[2J")),
		p.Tag("Title", "StringRefProperty", 100),
		p.Tag("OnLit", "DelegateProperty", group, p.Name("Glow")),
		p.Struct("Location", "Vector", 1.5, -2.0, 0.0),
		p.Struct("Shade", "LampShade", p.List(p.Struct("Tint", "Color", []byte{10, 20, 30, 255}))),
		p.Array("Skins", 2, wall, 0),
		p.Array("Links", 2, 7, -1),
		p.Array("Words", 2, p.String("on"), p.String("off")),
		p.Array("Bulbs", 1, p.List(p.Tag("Owner", "ObjectProperty", p.Class("Actor")))),
	), []byte("tail"))})

	if game == "ME1" || game == "LE1" {
		p.Object(group, "tlk", "BioTlkFile", p.List(p.Tag("m_nHashTableSize", "IntProperty", 3)),
			TalkTable(Line{100, Text("Desk lamp")}, Line{0, nil}, Line{101, Text("+5% light")}))
	}
	return p, cache
}

// SampleTalkFile returns a .tlk file with the kinds of text that are hard to print.
func SampleTalkFile() []byte {
	return TalkFile([]Line{
		{100, Text("He said \"go\",\nand left.")},
		{101, nil},
		{102, Text("=1+1")},
		{103, Text("")},
		{104, Text("Привет, 世界 🚀")},
		{105, Text("\x1b[2J")},
	}, []Line{{100, Text("She left.")}})
}
