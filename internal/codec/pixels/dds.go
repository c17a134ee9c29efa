package pixels

import (
	"encoding/binary"
	"io"
	"slices"
)

// Flags of a DDS pixel format.
const (
	ddsAlpha     = 0x1
	ddsOnlyAlpha = 0x2
	ddsFourCC    = 0x4
	ddsPalette   = 0x20
	ddsRGB       = 0x40
	ddsLuminance = 0x20000
	ddsSigned    = 0x80000
)

// dx10 is the code which says that a second header names the format.
const dx10 = "DX10"

// A DDSFormat is the fields of a DDS header that name its format.
type DDSFormat struct {
	Flags    uint32
	FourCC   string // all four bytes
	BitCount uint32
	Masks    [4]uint32 // of red, green, blue and alpha
	DXGI     uint32    // from the second header, if there is one
}

func byNumber(dxgi uint32) DDSFormat { return DDSFormat{Flags: ddsFourCC, FourCC: dx10, DXGI: dxgi} }

func numberCode(number byte) string { return string([]byte{number, 0, 0, 0}) }

// typeless has the format that shows the bytes of each DXGI format without a type.
var typeless = map[uint32]uint32{27: 28, 60: 61, 70: 71, 73: 74, 76: 77, 79: 80, 82: 83, 90: 87, 92: 88, 94: 95, 97: 98}

// FromDDS returns the format that a header names, or nil if it is unknown. ATI2 is
// plain BC5, with X first. The result writes its headers with the same name, so
// compare it by Name or StoresLike.
func FromDDS(d DDSFormat) *Format {
	known := find(func(f *Format) bool { return f.isNamedBy(d) })
	if known == nil {
		return nil
	}
	f := *known
	f.dds = d
	if d.Flags&ddsFourCC == 0 {
		f.dds.FourCC = "" // it means nothing without its flag
	}
	return &f
}

func (f *Format) isNamedBy(d DDSFormat) bool {
	switch {
	case d.Flags&ddsFourCC != 0 && d.FourCC == dx10:
		return f.dxgi != 0 && (f.dxgi == d.DXGI || f.dxgi == typeless[d.DXGI])
	case d.Flags&ddsFourCC != 0:
		return slices.Contains(f.fourCCs, d.FourCC)
	case d.Flags&ddsPalette != 0:
		return f == paletted && d.BitCount == 8
	case f.layout == nil || f.Float || f.blockSize > 4:
		return false
	}
	// Some tools fill in masks that the flags do not call for.
	if d.Flags&(ddsAlpha|ddsOnlyAlpha|ddsSigned) == 0 {
		d.Masks[alpha] = 0
	}
	if d.Flags&ddsLuminance != 0 {
		d.Masks[green], d.Masks[blue] = 0, 0
	}
	own := f.layout.masks()
	return own.BitCount == d.BitCount && own.Masks == d.Masks && own.Flags&ddsSigned == d.Flags&ddsSigned
}

// A Shape is the sizes of a texture. Depth, Mips and Layers may be 0 for 1.
type Shape struct {
	Width, Height int
	Depth         int // the slices of a volume
	Mips          int
	Layers        int // the images of an array, or six for each cube
	Cube          bool
}

type ddsHeader struct {
	Magic                      [4]byte
	Size, Flags, Height, Width uint32
	PitchOrSize, Depth, Mips   uint32
	_                          [11]uint32
	FormatSize, FormatFlags    uint32
	FourCC                     [4]byte
	BitCount                   uint32
	Masks                      [4]uint32
	Caps, Caps2                uint32
	_                          [3]uint32
}

type dx10Header struct{ Format, Dimension, Flags, ArraySize, AlphaMode uint32 }

// DDSHeader returns all that comes before the pixels in a DDS file, a palette too. Each
// layer follows with its mips, the largest first. An array needs a format that has a DXGI number.
func (f *Format) DDSHeader(s Shape) []byte {
	const twoDimensions, threeDimensions, isCube = 3, 4, 0x4
	second := dx10Header{Dimension: twoDimensions, ArraySize: uint32(max(s.Layers, 1))}
	if s.Cube {
		second.Flags, second.ArraySize = isCube, uint32(max(s.Layers/6, 1))
	} else if s.Depth > 1 {
		second.Dimension = threeDimensions
	}
	name := f.dds
	if second.ArraySize > 1 && name.FourCC != dx10 {
		name = byNumber(f.dxgi)
	}
	// Structs of numbers cannot fail to be encoded.
	header, _ := binary.Append(nil, binary.LittleEndian, f.firstHeader(s, name))
	if name.FourCC == dx10 {
		second.Format = name.DXGI
		header, _ = binary.Append(header, binary.LittleEndian, second)
	}
	return append(header, f.palette...)
}

func (f *Format) firstHeader(s Shape, name DDSFormat) ddsHeader {
	const (
		hasBasics, hasPitch, hasMipCount, hasSize, hasDepth = 0x1007, 0x8, 0x20000, 0x80000, 0x800000
		isTexture, isComplex, hasMips                       = 0x1000, 0x8, 0x400000
		isWholeCube, isVolume                               = 0xFE00, 0x200000
	)
	h := ddsHeader{
		Magic: [4]byte([]byte("DDS ")), Size: 124, Flags: hasBasics | hasMipCount,
		Height: uint32(s.Height), Width: uint32(s.Width), Mips: uint32(max(s.Mips, 1)),
		FormatSize: 32, FormatFlags: name.Flags, BitCount: name.BitCount, Masks: name.Masks, Caps: isTexture,
	}
	copy(h.FourCC[:], name.FourCC)
	if f.side == 1 {
		h.Flags, h.PitchOrSize = h.Flags|hasPitch, uint32(f.Size(s.Width, 1))
	} else {
		h.Flags, h.PitchOrSize = h.Flags|hasSize, uint32(f.Size(s.Width, s.Height))
	}
	if s.Mips > 1 {
		h.Caps |= isComplex | hasMips
	}
	if s.Cube {
		h.Caps, h.Caps2 = h.Caps|isComplex, isWholeCube
	} else if s.Depth > 1 {
		h.Flags, h.Depth = h.Flags|hasDepth, uint32(s.Depth)
		h.Caps, h.Caps2 = h.Caps|isComplex, isVolume
	}
	return h
}

// WriteDDS writes a flat texture's chain of mips, the largest first, with their bytes unchanged.
func (f *Format) WriteDDS(w io.Writer, mips []Mip) error {
	_, err := w.Write(f.DDSHeader(Shape{Width: mips[0].Width, Height: mips[0].Height, Mips: len(mips)}))
	for i := 0; err == nil && i < len(mips); i++ {
		_, err = w.Write(mips[i].Data)
	}
	return err
}
