// Package pixels knows the pixel formats of textures: their sizes, how to decode
// and encode them, how to make their mips, and how a DDS file names them.
package pixels

import (
	"slices"
	"strings"
)

// A Format stores an image as rows of square blocks, from the top.
type Format struct {
	Name string // such as BC1, BC7_SRGB or BGRA8
	// SRGB says that the format is marked so. Many sRGB textures are not.
	SRGB bool
	// Signed values are decoded with 0 in the middle of their range, unless they are Float.
	Signed bool
	// Float values are decoded between 0 and 1, and those beyond are clipped.
	Float bool
	// TwoChannels says that only X and Y are stored, most often of a normal.
	TwoChannels bool
	Alpha       bool

	side, blockSize int // in pixels, and in bytes

	// A format has either a layout or a decoder of blocks. BC6H has decodeHalves.
	layout       *layout
	decode       func(dst *block, src []byte)
	decodeHalves func(dst *halfBlock, src []byte)
	encode       func(dst []byte, src *block)

	dxgi    uint32    // 0 if Direct3D 10 dropped the format
	fourCCs []string  // its codes in the older header
	dds     DDSFormat // how the headers that we write name it
	palette []byte
}

// table has the formats that we know in a DDS file.
var table = slices.Concat(
	withSRGB(72, compressed(Format{Name: "BC1", Alpha: true, decode: decodeBC1, encode: encodeBC1}, 8, 71, "DXT1")),
	withSRGB(75, compressed(Format{Name: "BC2", Alpha: true, decode: decodeBC2, encode: encodeBC2}, 16, 74, "DXT3", "DXT2")),
	withSRGB(78, compressed(Format{Name: "BC3", Alpha: true, decode: decodeBC3, encode: encodeBC3}, 16, 77, "DXT5", "DXT4")),
	withSRGB(99, compressed(Format{Name: "BC7", Alpha: true, decode: decodeBC7, encode: encodeBC7}, 16, 98)),
	withSRGB(29, uncompressed("RGBA8", "R8 G8 B8 A8", unsigned, 28).byMasks()),
	withSRGB(91, uncompressed("BGRA8", "B8 G8 R8 A8", unsigned, 87).byMasks()),
	withSRGB(93, uncompressed("BGRX8", "B8 G8 R8 X8", unsigned, 88).byMasks()),
	[]*Format{
		compressed(Format{Name: "BC4", decode: decodeBC4, encode: encodeBC4}, 8, 80, "ATI1", "BC4U"),
		compressed(Format{Name: "BC4_SNORM", Signed: true, decode: decodeSignedBC4, encode: encodeSignedBC4}, 8, 81, "BC4S"),
		compressed(Format{Name: "BC5", TwoChannels: true, decode: decodeBC5, encode: encodeBC5}, 16, 83, "DX10", "ATI2", "BC5U"),
		compressed(Format{Name: "BC5_SNORM", TwoChannels: true, Signed: true, decode: decodeSignedBC5, encode: encodeSignedBC5}, 16, 84, "BC5S"),
		compressed(Format{Name: "BC6H", Float: true, decodeHalves: decodeBC6H}, 16, 95),
		compressed(Format{Name: "BC6H_SIGNED", Float: true, Signed: true, decodeHalves: decodeSignedBC6H}, 16, 96),

		uncompressed("RGBX8", "R8 G8 B8 X8", unsigned, 0).byMasks(),
		uncompressed("BGR8", "B8 G8 R8", unsigned, 0).byMasks(),
		uncompressed("RGB8", "R8 G8 B8", unsigned, 0).byMasks(),
		uncompressed("R8", "L8", unsigned, 61).byMasks(),
		uncompressed("A8", "A8", unsigned, 65).byMasks(),
		uncompressed("LA8", "L8 A8", unsigned, 0).byMasks(),
		uncompressed("RG8", "R8 G8", unsigned, 49),
		uncompressed("RG8_SNORM", "R8 G8", signed, 51).byMasks(),
		uncompressed("RGBA8_SNORM", "R8 G8 B8 A8", signed, 31).byMasks(),
		uncompressed("B5G6R5", "B5 G6 R5", unsigned, 85).byMasks(),
		uncompressed("BGR5A1", "B5 G5 R5 A1", unsigned, 86).byMasks(),
		uncompressed("BGRA4", "B4 G4 R4 A4", unsigned, 115).byMasks(),
		uncompressed("RGB10A2", "R10 G10 B10 A2", unsigned, 24),
		uncompressed("R16", "L16", unsigned, 56).byMasks(),
		uncompressed("RG16", "R16 G16", unsigned, 35).byMasks(),
		// The older header gives these a number of Direct3D 9 in place of a code.
		uncompressed("RGBA16", "R16 G16 B16 A16", unsigned, 11, "DX10", numberCode(36)),
		uncompressed("R16F", "L16", float, 54, numberCode(111)),
		uncompressed("RG16F", "R16 G16", float, 34, numberCode(112)),
		uncompressed("RGBA16F", "R16 G16 B16 A16", float, 10, numberCode(113)),
		uncompressed("R32F", "L32", float, 41, numberCode(114)),
		uncompressed("RG32F", "R32 G32", float, 16, numberCode(115)),
		uncompressed("RGBA32F", "R32 G32 B32 A32", float, 2, numberCode(116)),
		uncompressed("RG11B10F", "R11 G11 B10", float, 26),
		paletted,
	},
)

var paletted = &Format{
	Name: "P8", Alpha: true, side: 1, blockSize: 1,
	dds: DDSFormat{Flags: ddsPalette, BitCount: 8}, palette: make([]byte, 4*256),
}

// yFirst is the Direct3D 9 forerunner of BC5. It is not in the table, since today's
// tools and the Sonic games mean plain BC5 by its code.
var yFirst = compressed(Format{Name: "BC5_YX", TwoChannels: true, decode: decodeYFirst, encode: encodeYFirst}, 16, 0, "ATI2")

// Formats has Mass Effect's formats, by the games' names for them.
var Formats = map[string]*Format{
	"PF_DXT1":               Named("BC1"),
	"PF_DXT3":               Named("BC2"),
	"PF_DXT5":               Named("BC3"),
	"PF_NormalMap_HQ":       yFirst,
	"PF_BC5":                Named("BC5"),
	"PF_BC7":                Named("BC7"),
	"PF_A8R8G8B8":           Named("BGRA8"),
	"PF_R8G8B8":             Named("BGR8"),
	"PF_G8":                 Named("R8"),
	"PF_V8U8":               Named("RG8_SNORM"),
	"PF_A2B10G10R10":        Named("RGB10A2"),
	"PF_A16B16G16R16_UNORM": Named("RGBA16"),
}

// Named returns the format of DDS files that has a Name, or nil.
func Named(name string) *Format {
	return find(func(f *Format) bool { return f.Name == name })
}

func find(matches func(*Format) bool) *Format {
	if i := slices.IndexFunc(table, matches); i >= 0 {
		return table[i]
	}
	return nil
}

func compressed(f Format, blockSize int, dxgi uint32, fourCCs ...string) *Format {
	f.side, f.blockSize = 4, blockSize
	return f.knownAs(dxgi, fourCCs)
}

func uncompressed(name, channels string, kind numberKind, dxgi uint32, fourCCs ...string) *Format {
	l := newLayout(channels, kind)
	f := Format{
		Name: name, Signed: kind == signed, Float: kind == float, TwoChannels: l.hasTwoChannels(), Alpha: l.fields[alpha].bits > 0,
		side: 1, blockSize: l.size, layout: l,
	}
	return f.knownAs(dxgi, fourCCs)
}

// knownAs sets a format's names. We write the first code, or else the DXGI number.
func (f *Format) knownAs(dxgi uint32, fourCCs []string) *Format {
	f.dxgi, f.fourCCs, f.dds = dxgi, fourCCs, byNumber(dxgi)
	if len(fourCCs) > 0 && fourCCs[0] != dx10 {
		f.dds = DDSFormat{Flags: ddsFourCC, FourCC: fourCCs[0]}
	}
	return f
}

// byMasks has the format written with bit masks, which older programs read too.
func (f *Format) byMasks() *Format {
	f.dds = f.layout.masks()
	return f
}

// withSRGB returns a format and its sRGB twin, which has the DXGI number given.
func withSRGB(dxgi uint32, f *Format) []*Format {
	twin := *f
	twin.Name, twin.SRGB = f.Name+srgbSuffix, true
	return []*Format{f, twin.knownAs(dxgi, nil)}
}

const srgbSuffix = "_SRGB"

// StoresLike reports whether two formats are the same, but for an sRGB mark.
func (f *Format) StoresLike(other *Format) bool {
	return strings.TrimSuffix(f.Name, srgbSuffix) == strings.TrimSuffix(other.Name, srgbSuffix)
}

// PaletteSize returns the bytes that lie between a DDS header and the pixels.
func (f *Format) PaletteSize() int { return len(f.palette) }

// WithPalette returns the format with a palette of PaletteSize bytes: R, G, B and A for each entry.
func (f *Format) WithPalette(palette []byte) *Format {
	with := *f
	with.palette = make([]byte, f.PaletteSize())
	copy(with.palette, palette)
	return &with
}

// MaxSide is the greatest width or height, which keeps every size within an int64.
const MaxSide = 1 << 20

// BlockSide returns the pixels along a block: 4, or 1 if the format is not compressed.
func (f *Format) BlockSide() int { return f.side }

// AlphaBytes returns how many bytes at the start of a block hold alpha and nothing else.
func (f *Format) AlphaBytes() int {
	if strings.HasPrefix(f.Name, "BC2") || strings.HasPrefix(f.Name, "BC3") {
		return 8
	}
	return 0
}

// Size returns the bytes of an image whose sides are at most MaxSide.
func (f *Format) Size(width, height int) int64 {
	return int64(f.blocks(width)) * int64(f.blocks(height)) * int64(f.blockSize)
}

func (f *Format) blocks(pixels int) int { return (pixels + f.side - 1) / f.side }

// A Mip is an image with exactly the Size that its format gives.
type Mip struct {
	Width, Height int
	Data          []byte
}
