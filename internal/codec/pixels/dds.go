package pixels

import (
	"encoding/binary"
	"io"
)

// Flags of a DDS pixel format.
const (
	ddsAlpha     = 0x1
	ddsFourCC    = 0x4
	ddsRGB       = 0x40
	ddsLuminance = 0x20000
	ddsSignedUV  = 0x80000
)

type ddsPixelFormat struct {
	Size, Flags uint32
	FourCC      [4]byte
	BitCount    uint32
	Masks       [4]uint32
}

type ddsFormat struct {
	ddsPixelFormat
	dxgi uint32 // if it is not 0, a second header names the format
}

func fourCC(code string) ddsFormat {
	return ddsFormat{ddsPixelFormat: ddsPixelFormat{Size: 32, Flags: ddsFourCC, FourCC: [4]byte([]byte(code))}}
}

func dxgi(format uint32) ddsFormat { return ddsFormat{fourCC("DX10").ddsPixelFormat, format} }

func masks(flags, bitCount, r, g, b, a uint32) ddsFormat {
	return ddsFormat{ddsPixelFormat: ddsPixelFormat{Size: 32, Flags: flags, BitCount: bitCount, Masks: [4]uint32{r, g, b, a}}}
}

type ddsHeader struct {
	Magic                      [4]byte
	Size, Flags, Height, Width uint32
	PitchOrSize, Depth, Mips   uint32
	_                          [11]uint32
	Format                     ddsPixelFormat
	Caps                       uint32
	_                          [4]uint32
}

type dx10Header struct{ Format, Dimension, Flags, ArraySize, AlphaMode uint32 }

// WriteDDS writes a chain of mips, the largest first, with their bytes unchanged.
func (f *Format) WriteDDS(w io.Writer, mips []Mip) error {
	const (
		hasBasics, hasPitch, hasMipCount, hasSize = 0x1007, 0x8, 0x20000, 0x80000
		isTexture, isMipChain                     = 0x1000, 0x400008
		twoDimensions                             = 3
	)
	top := mips[0]
	header := ddsHeader{
		Magic: [4]byte([]byte("DDS ")), Size: 124, Flags: hasBasics | hasMipCount,
		Height: uint32(top.Height), Width: uint32(top.Width), Mips: uint32(len(mips)),
		Format: f.dds.ddsPixelFormat, Caps: isTexture,
	}
	if f.side == 1 {
		header.Flags, header.PitchOrSize = header.Flags|hasPitch, uint32(f.Size(top.Width, 1))
	} else {
		header.Flags, header.PitchOrSize = header.Flags|hasSize, uint32(len(top.Data))
	}
	if len(mips) > 1 {
		header.Caps |= isMipChain
	}
	err := binary.Write(w, binary.LittleEndian, header)
	if err == nil && f.dds.dxgi != 0 {
		err = binary.Write(w, binary.LittleEndian, dx10Header{Format: f.dds.dxgi, Dimension: twoDimensions, ArraySize: 1})
	}
	for i := 0; err == nil && i < len(mips); i++ {
		_, err = w.Write(mips[i].Data)
	}
	return err
}
