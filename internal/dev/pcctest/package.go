// Package pcctest builds small Mass Effect packages and talk tables for tests.
// It shares no code with the readers.
package pcctest

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// Games has the name of each game.
var Games = []string{"ME1", "ME2", "ME3", "LE1", "LE2", "LE3"}

var versions = map[string][2]uint16{
	"ME1": {491, 1008}, "ME2": {512, 130}, "ME3": {684, 194}, "LE1": {684, 171}, "LE2": {684, 168}, "LE3": {685, 205},
}

// Object flags.
const (
	ClassDefault = 0x200
	HasStack     = 1 << 57
)

// A Package is an uncompressed package in the making.
type Package struct {
	Game    string
	Exports []Export
	names   []string
	indices map[string]int
	imports [][]byte
	classes map[string]int
	links   map[int][]byte // where each class or struct takes the reference to its next member
}

// An Export is an entry of the export table, with its data.
type Export struct {
	Name                string
	Class, Super, Outer int
	Archetype           int
	Flags               uint64
	Data                []byte
	// Number is that of its name, as it is stored.
	Number int
	// SharesData gives it the very bytes of the export before it.
	SharesData bool
}

// New returns a package without objects.
func New(game string) *Package {
	p := &Package{Game: game, indices: map[string]int{}, classes: map[string]int{}, links: map[int][]byte{}}
	p.Name("Core")
	p.Name("None")
	return p
}

// IsOld reports whether the package has the layout of ME1 and ME2.
func (p *Package) IsOld() bool { return p.Game == "ME1" || p.Game == "ME2" }

func (p *Package) isGame3() bool { return p.Game == "ME3" || p.Game == "LE3" }

// Join writes values little-endian, an int as four bytes and a float64 as a float32.
func Join(values ...any) []byte {
	out := []byte{}
	for _, value := range values {
		switch v := value.(type) {
		case int:
			value = int32(v)
		case float64:
			value = float32(v)
		}
		var err error
		if out, err = binary.Append(out, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return out
}

// String writes text as UTF-16 in game 3 or if it must, and otherwise as Latin-1.
func (p *Package) String(text string) []byte {
	units := append(utf16.Encode([]rune(text)), 0)
	latin1 := make([]byte, len(units))
	for i, unit := range units {
		if latin1[i] = byte(unit); unit > 0xFF || p.isGame3() {
			return Join(-len(units), units)
		}
	}
	return Join(len(latin1), latin1)
}

// Name returns a name without a number, and adds it to the table if need be.
func (p *Package) Name(text string) []byte { return p.Numbered(text, 0) }

// Numbered is Name with the stored instance number.
func (p *Package) Numbered(text string, number int) []byte {
	index, known := p.indices[text]
	if !known {
		index, p.indices[text] = len(p.names), len(p.names)
		p.names = append(p.names, text)
	}
	return Join(index, number)
}

// Import adds an import, and returns the reference to it.
func (p *Package) Import(outer int, name, class string) int {
	p.imports = append(p.imports, Join(p.Name("Core"), p.Name(class), outer, p.Name(name)))
	return -len(p.imports)
}

// Class returns the reference to a class that is imported from Engine.
func (p *Package) Class(name string) int {
	if len(p.classes) == 0 {
		p.classes[""] = p.Import(0, "Engine", "Package")
	}
	if p.classes[name] == 0 {
		p.classes[name] = p.Import(p.classes[""], name, "Class")
	}
	return p.classes[name]
}

// Add adds an export, and returns the reference to it.
func (p *Package) Add(e Export) int {
	p.Name(e.Name)
	p.Exports = append(p.Exports, e)
	return len(p.Exports)
}

// Object adds a plain object of an imported class, whose data goes on after its net index.
func (p *Package) Object(outer int, name, class string, data ...any) int {
	return p.Add(Export{Name: name, Class: p.Class(class), Outer: outer, Data: Join(-1, Join(data...))})
}

// Bytes returns the file.
func (p *Package) Bytes() []byte {
	var names, data []byte
	for _, name := range p.names {
		names = append(append(names, p.String(name)...), make([]byte, map[string]int{"ME1": 8, "ME2": 4}[p.Game])...)
	}
	imports, depends := bytes.Join(p.imports, nil), make([]byte, 4*len(p.Exports))
	entrySize := 68
	if p.IsOld() {
		entrySize += 4 // an empty component map
	}
	atNames := len(p.summary(0, 0, 0, 0, 0))
	atImports := atNames + len(names)
	atExports := atImports + len(imports)
	atDepends := atExports + entrySize*len(p.Exports)
	atData := atDepends + len(depends)
	var exports []byte
	var offset, size int
	for _, e := range p.Exports {
		if !e.SharesData {
			offset, size, data = atData+len(data), len(e.Data), append(data, e.Data...)
		}
		entry := Join(e.Class, e.Super, e.Outer, p.Numbered(e.Name, e.Number), e.Archetype, e.Flags, size, offset)
		exports = append(append(exports, entry...), make([]byte, entrySize-len(entry))...)
	}
	return Join(p.summary(atNames, atImports, atExports, atDepends, atData), names, imports, exports, depends, data)
}

func (p *Package) summary(names, imports, exports, depends, data int) []byte {
	zerosIf := func(present bool, size int) []byte {
		if !present {
			size = 0
		}
		return make([]byte, size)
	}
	const cooked = 8
	return Join(uint32(0x9E2A83C1), versions[p.Game], data, p.String("None"), cooked, zerosIf(p.isGame3(), 4),
		len(p.names), names, len(p.Exports), exports, len(p.imports), imports, depends, zerosIf(!p.IsOld(), 16),
		[16]byte{}, 1, len(p.Exports), len(p.names), 0, // the guid, and one generation
		[4]int32{}, zerosIf(p.IsOld(), 16), zerosIf(p.Game == "ME1", 4), // versions
		[3]int32{}, zerosIf(p.IsOld(), 4), zerosIf(p.Game != "ME1", 4))
}
