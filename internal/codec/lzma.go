package codec

import (
	"bytes"
	"encoding/binary"

	"github.com/ulikunitz/xz/lzma"

	"example.com/kdump/internal/base/fault"
)

// LZMA decodes five bytes of properties and a raw stream, with no size between them.
var LZMA = &Codec{"lzma", decodeLZMA, 8192}

func decodeLZMA(dst, src []byte) error {
	const propertiesSize = 5
	if len(src) < propertiesSize {
		return fault.Corrupt("LZMA block ends within its properties")
	}
	// Every bit of these two doubles the decoder's tables. liblzma stops at 4 as well.
	if lc, lp := src[0]%9, src[0]/9%5; lc+lp > 4 {
		return fault.Corrupt("LZMA block is malformed: its properties start with 0x%02X", src[0])
	}
	// The decoder wants the header of an .lzma file. No dictionary need be larger than the block.
	stream := append(make([]byte, 0, lzma.HeaderLen+len(src)), src[0])
	stream = binary.LittleEndian.AppendUint32(stream, uint32(max(len(dst), lzma.MinDictCap)))
	stream = binary.LittleEndian.AppendUint64(stream, uint64(len(dst)))
	in := bytes.NewReader(append(stream, src[propertiesSize:]...))
	r, err := lzma.NewReader(in)
	if err != nil {
		return fault.Corrupt("LZMA block is malformed: %v", err)
	}
	// Some encoders add an end marker, which a decoder that knows the size leaves unread.
	const endMarkerSize = 8
	return readExactly("LZMA", dst, r, in, endMarkerSize)
}
