package pixels

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

func TestDDS(t *testing.T) {
	const dxt1, dx10 = 0x31545844, 0x30315844
	// The words that are not 0, by their offset, for a texture of 8x4 and two mips.
	common := map[int]uint32{0: 0x20534444, 4: 124, 12: 4, 16: 8, 28: 2, 76: 32, 108: 0x401008}
	for name, words := range map[string]map[int]uint32{
		"PF_DXT1":     {8: 0xA1007, 20: 16, 80: 4, 84: dxt1},
		"PF_BC7":      {8: 0xA1007, 20: 32, 80: 4, 84: dx10, 128: 98, 132: 3, 140: 1},
		"PF_A8R8G8B8": {8: 0x2100F, 20: 32, 80: 0x41, 88: 32, 92: 0xFF0000, 96: 0xFF00, 100: 0xFF, 104: 0xFF000000},
		"PF_G8":       {8: 0x2100F, 20: 8, 80: 0x20000, 88: 8, 92: 0xFF},
		"PF_V8U8":     {8: 0x2100F, 20: 16, 80: 0x80000, 88: 16, 92: 0xFF, 96: 0xFF00},
	} {
		want := make([]byte, 128)
		if words[84] == dx10 {
			want = make([]byte, 148)
		}
		for offset := 0; offset < len(want); offset += 4 {
			binary.LittleEndian.PutUint32(want[offset:], common[offset]|words[offset])
		}
		format := Formats[name]
		mips := []Mip{{8, 4, noise(format.Size(8, 4))}, {4, 2, noise(format.Size(4, 2))}}
		var got bytes.Buffer
		if err := format.WriteDDS(&got, mips); err != nil || !bytes.Equal(got.Bytes(), slices.Concat(want, mips[0].Data, mips[1].Data)) {
			t.Errorf("%s: got %x, %v", name, got.Bytes(), err)
		}
	}
}

func TestShapes(t *testing.T) {
	const flags, depth, code, caps, caps2, format, dimension, misc, arraySize = 8, 24, 84, 108, 112, 128, 132, 136, 140
	for _, c := range []struct {
		format string
		shape  Shape
		size   int
		words  map[int]uint32
	}{
		{"BC1", Shape{Layers: 6, Cube: true}, 128, map[int]uint32{caps: 0x1008, caps2: 0xFE00}},
		{"BC6H", Shape{Layers: 6, Cube: true, Mips: 2}, 148, map[int]uint32{caps: 0x401008, caps2: 0xFE00, format: 95, misc: 4, arraySize: 1}},
		{"BC1", Shape{Layers: 12, Cube: true}, 148, map[int]uint32{format: 71, misc: 4, arraySize: 2}},
		{"BGRA8", Shape{Layers: 3}, 148, map[int]uint32{caps2: 0, format: 87, dimension: 3, misc: 0, arraySize: 3}},
		{"RGBA16F", Shape{Depth: 5}, 128, map[int]uint32{flags: 0x82100F, depth: 5, code: 113, caps2: 0x200000}},
		{"BC7_SRGB", Shape{Depth: 5}, 148, map[int]uint32{depth: 5, format: 99, dimension: 4, arraySize: 1}},
		{"P8", Shape{}, 128 + 1024, map[int]uint32{80: 0x20, 88: 8, caps: 0x1000}},
	} {
		c.shape.Width, c.shape.Height = 8, 8
		header := Named(c.format).DDSHeader(c.shape)
		if len(header) != c.size {
			t.Fatalf("%s %+v: %d bytes, want %d", c.format, c.shape, len(header), c.size)
		}
		for offset, want := range c.words {
			if got := binary.LittleEndian.Uint32(header[offset:]); got != want {
				t.Errorf("%s %+v: %#x at %d, want %#x", c.format, c.shape, got, offset, want)
			}
		}
	}
}

func TestFromDDS(t *testing.T) {
	code := func(fourCC string) DDSFormat { return DDSFormat{Flags: 4, FourCC: fourCC} }
	masks := func(flags, bits uint32, masks ...uint32) DDSFormat {
		return DDSFormat{Flags: flags, BitCount: bits, Masks: [4]uint32(append(masks, 0, 0, 0))}
	}
	for d, want := range map[DDSFormat]string{
		code("DXT1"): "BC1", code("DXT5"): "BC3", code("ATI1"): "BC4", code("BC4U"): "BC4", code("BC4S"): "BC4_SNORM",
		code("ATI2"): "BC5", code("q\x00\x00\x00"): "RGBA16F", code("$\x00\x00\x00"): "RGBA16", code("UYVY"): "",
		byNumber(83): "BC5", byNumber(91): "BGRA8_SRGB", byNumber(96): "BC6H_SIGNED", byNumber(97): "BC7",
		byNumber(99): "BC7_SRGB", byNumber(0): "", byNumber(103): "",
		masks(0x41, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000): "BGRA8",
		masks(0x40, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000): "BGRX8",
		masks(0x41, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000): "RGBA8",
		masks(0x40, 24, 0xFF0000, 0xFF00, 0xFF):             "BGR8",
		masks(0x40, 16, 0xF800, 0x7E0, 0x1F):                "B5G6R5",
		masks(0x20000, 8, 0xFF):                             "R8",
		masks(0x20000, 8, 0xFF, 0xFF, 0xFF):                 "R8",
		masks(0x2, 8, 0, 0, 0, 0xFF):                        "A8",
		masks(0x80000, 16, 0xFF, 0xFF00):                    "RG8_SNORM",
		masks(0x20, 8, 0):                                   "P8",
		masks(0, 0, 0):                                      "",
	} {
		got := ""
		if f := FromDDS(d); f != nil {
			got = f.Name
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", d, got, want)
		}
	}
	for _, f := range table {
		if back := FromDDS(f.dds); back == nil || back.Name != f.Name {
			t.Errorf("the header of %s does not name it", f.Name)
		}
	}
	if header := FromDDS(code("ATI2")).DDSHeader(Shape{Width: 4, Height: 4}); string(header[84:88]) != "ATI2" {
		t.Errorf("ATI2 is written as %q", header[84:88])
	}
}

func TestStoresLike(t *testing.T) {
	if !Named("BC7").StoresLike(Named("BC7_SRGB")) || Named("BC5").StoresLike(yFirst) || Named("BC4").StoresLike(Named("BC4_SNORM")) {
		t.Error("only the sRGB mark may differ")
	}
}
