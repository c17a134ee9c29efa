package pcctest

import (
	"hash/adler32"
	"slices"
	"unicode/utf16"
)

// Tag returns a property of a type whose tag has nothing extra.
func (p *Package) Tag(name, propertyType string, value ...any) []byte {
	return p.tag(name, propertyType, nil, Join(value...))
}

func (p *Package) tag(name, propertyType string, extra, value []byte) []byte {
	return Join(p.Name(name), p.Name(propertyType), len(value), 0, extra, value)
}

// Bool returns a BoolProperty.
func (p *Package) Bool(name string, value bool) []byte {
	if p.IsOld() {
		return p.tag(name, "BoolProperty", Join(value, [3]byte{}), nil)
	}
	return p.tag(name, "BoolProperty", Join(value), nil)
}

// Byte returns a ByteProperty, whose value is a byte or a name.
func (p *Package) Byte(name, enum string, value any) []byte {
	if p.IsOld() {
		return p.Tag(name, "ByteProperty", value)
	}
	return p.tag(name, "ByteProperty", p.Name(enum), Join(value))
}

// Struct returns a StructProperty.
func (p *Package) Struct(name, structName string, value ...any) []byte {
	return p.tag(name, "StructProperty", p.Name(structName), Join(value...))
}

// Array returns an ArrayProperty.
func (p *Package) Array(name string, count int, elements ...any) []byte {
	return p.Tag(name, "ArrayProperty", count, Join(elements...))
}

// List returns the properties, and the None that ends them.
func (p *Package) List(properties ...[]byte) []byte {
	return Join(slices.Concat(properties...), p.Name("None"))
}

// A Line is an entry of a talk table.
type Line struct {
	ID   int
	Text []uint16 // nil for an entry without text
}

// Text returns the code units of s.
func Text(s string) []uint16 { return append([]uint16{}, utf16.Encode([]rune(s))...) }

// A code is a tree in which the nth symbol is n ones and a zero. The last
// branch, which no string takes to its end, has symbol 0 on both sides.
type code []uint16

func codeOf(lines []Line) code {
	c := code{0}
	for _, line := range lines {
		for _, unit := range line.Text {
			if !slices.Contains(c, unit) {
				c = append(c, unit)
			}
		}
	}
	return c
}

func (c code) appendBits(data []byte, bits int, text []uint16) ([]byte, int) {
	for _, unit := range append(slices.Clone(text), 0) {
		for ones := slices.Index(c, unit); ones >= 0; ones, bits = ones-1, bits+1 {
			if bits%8 == 0 {
				data = append(data, 0)
			}
			data[bits/8] |= byte(min(ones, 1)) << (bits % 8)
		}
	}
	return data, bits
}

// TalkFile returns a .tlk file.
func TalkFile(male, female []Line) []byte {
	lines := slices.Concat(male, female)
	c, bits := codeOf(lines), 0
	var entries, nodes, data []byte
	for _, line := range lines {
		if line.Text == nil {
			entries = Join(entries, uint32(line.ID)|1<<31, -1)
			continue
		}
		entries = Join(entries, line.ID, bits)
		data, bits = c.appendBits(data, bits, line.Text)
	}
	for i, unit := range c {
		next := i + 1
		if next == len(c) {
			next = -1
		}
		nodes = Join(nodes, -1-int(unit), next)
	}
	return Join([]byte("Tlk\x00"), 3, 2, len(male), len(female), len(c), len(data), entries, nodes, data)
}

// TalkTable returns what follows the properties of a BioTlkFile.
func TalkTable(lines ...Line) []byte {
	c, count := codeOf(lines), 0
	var entries, nodes, strings []byte
	for _, line := range lines {
		if line.Text == nil {
			entries = Join(entries, line.ID, 0, -1)
			continue
		}
		data, _ := c.appendBits(nil, 0, line.Text)
		entries, strings = Join(entries, line.ID, 1, count), Join(strings, len(line.Text)+1, len(data), data)
		count++
	}
	for i, unit := range c {
		nodes = Join(nodes, false, uint16(2*i+2), uint16(2*i+1), true, unit)
	}
	return Join(len(lines), entries, 2*len(c)+1, nodes, true, uint16(0), count, strings)
}

// Flags of a mip.
const (
	External = 0x1
	Zlib     = 0x2
	LZO      = 0x10
	Unused   = 0x21
	Oodle    = 0x1000
)

// Pack returns pixels as a mip with the given flags stores them: as they are, or
// as a chunk of small blocks that use their codec's form for literal bytes.
func Pack(flags int, pixels []byte) []byte {
	if flags&(Zlib|LZO|Oodle) == 0 {
		return pixels
	}
	const blockSize = 200
	var table, data []byte
	for block := range slices.Chunk(pixels, blockSize) {
		var packed []byte
		switch size := uint16(len(block)); {
		case flags&Zlib != 0:
			sum := Join(adler32.Checksum(block))
			slices.Reverse(sum)
			packed = Join([]byte{0x78, 0x01, 0x01}, size, ^size, block, sum)
		case flags&LZO != 0:
			packed = Join(byte(17+size), block, []byte{0x11, 0, 0})
		default:
			packed = Join([]byte{0xCC, 0x0C}, block)
		}
		table, data = Join(table, len(packed), len(block)), append(data, packed...)
	}
	return Join(uint32(0x9E2A83C1), blockSize, len(data), len(pixels), table, data)
}

// Mip returns the record of a mip. An external one is appended to cache.
func Mip(flags, width, height int, pixels []byte, cache *[]byte) []byte {
	stored := Pack(flags, pixels)
	switch {
	case flags == Unused:
		return Join(flags, 0, -1, -1, width, height)
	case flags&External != 0:
		*cache = append(*cache, stored...)
		return Join(flags, len(pixels), len(stored), len(*cache)-len(stored), width, height)
	}
	return Join(flags, len(pixels), len(stored), 0, stored, width, height)
}

// NewCache returns a texture cache that has only the guid that Texture gives.
func NewCache() []byte { return Join(1, 2, 3, 4) }

// Texture returns the data of a Texture2D, after its net index. cache may be empty.
func (p *Package) Texture(format, cache string, width, height int, mips ...[]byte) []byte {
	properties := [][]byte{p.Tag("SizeX", "IntProperty", width), p.Tag("SizeY", "IntProperty", height), p.Byte("Format", "EPixelFormat", p.Name(format))}
	if cache != "" && p.Game != "ME1" {
		properties = append(properties, p.Tag("TextureFileCacheName", "NameProperty", p.Name(cache)), p.Struct("TFCFileGuid", "Guid", NewCache()))
	}
	data := p.List(properties...)
	if !p.isGame3() {
		data = Join(data, [16]byte{})
	}
	tail := map[string]int{"ME1": 4, "ME2": 20}[p.Game]
	if !p.IsOld() {
		tail = 24
	}
	return Join(data, len(mips), slices.Concat(mips...), make([]byte, tail))
}
