package texture

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/fragment"
)

// maxStandInSize is far above that of any real stand-in, whose one mip is 4 pixels wide.
const maxStandInSize = 8 << 10

// StandIn returns the file name of the streaming package that has a member's
// pixels, if the member only stands in for a texture. It reads no member whose
// name or size rules that out.
func StandIn(m *decompress.Member) (packageName string, ok bool) {
	if !mayStandIn(m) {
		return "", false
	}
	data, err := readHead(m)
	if err != nil || !hasMagic(data, standInMagic) {
		return "", false
	}
	parsed := fragment.NewNtsiStandIn()
	if parsed.Read(streamOf(data), nil, parsed) != nil {
		return "", false
	}
	return parsed.PackageName + streamingExtension, true
}

func mayStandIn(m *decompress.Member) bool { return isNamedDDS(m) && m.Size <= maxStandInSize }

// loadStandIn gives t the pixels in its streaming package or, without that, its own small mip.
func (l *loader) loadStandIn(ctx context.Context, t *Texture, data []byte) error {
	parsed := fragment.NewNtsiStandIn()
	if err := parsed.Read(streamOf(data), nil, parsed); err != nil {
		return err
	}
	if err := t.describe(parsed.Header); err != nil || l.Need == Header {
		return fault.At(err, "header", -1)
	}
	// The header lies between the small mip and whatever follows it.
	end := len(data) - len(parsed.Header.Pixels)
	header := data[end-headerSize(parsed.Header) : end]
	t.fullHeader, t.standIn = header, data
	small, err := t.smallMip(parsed, header)
	if err != nil {
		return err
	}
	t.withoutCache = small
	name := parsed.PackageName + streamingExtension
	body, err := l.readStreamed(ctx, t, name)
	if err != nil {
		return err
	}
	if body == nil {
		t.Shape, t.header, t.body, t.MissingCache = small.Shape, small.header, small.body, name
		return nil
	}
	t.Shape, t.header, t.body = t.Full, header, body
	t.StaleCache = t.format != nil && !bytes.Equal(t.mip(int(parsed.SmallMipIndex), 0, 0).Data, small.body)
	return nil
}

func headerSize(header *fragment.DdsFile) int {
	const first, second = 128, 20
	if header.Dx10 != nil {
		return first + second + len(header.Palette)
	}
	return first + len(header.Palette)
}

// smallMip returns the texture that a stand-in's own pixels make.
func (t *Texture) smallMip(parsed *fragment.NtsiStandIn, header []byte) (*Texture, error) {
	if parsed.SmallMipIndex >= uint32(t.Full.Mips) {
		return nil, fault.Corrupt("its small mip is number %d of %d", parsed.SmallMipIndex, t.Full.Mips)
	}
	sides := MipOf(t.Full, int(parsed.SmallMipIndex))
	small := *t
	small.Shape, small.body = flat(sides.Width, sides.Height, 1), parsed.SmallMip
	if t.format != nil {
		size := bodySize(t.format, small.Shape)
		if int64(len(small.body)) < size {
			return nil, fault.Corrupt("its small mip has %d bytes, but %dx%d pixels of %s take %d", len(small.body), sides.Width, sides.Height, t.Format, size)
		}
		small.body = small.body[:size]
	}
	if t.format != nil && t.Full.Layers*t.Full.Depth > 1 {
		small.header = t.format.DDSHeader(small.Shape)
		return &small, nil
	}
	// Changing the stored header serves unknown formats too.
	const height, width, size, mips = 0x0C, 0x10, 0x14, 0x1C
	small.header = slices.Clone(header)
	for offset, value := range map[int]int{height: sides.Height, width: sides.Width, size: len(small.body), mips: 1} {
		binary.LittleEndian.PutUint32(small.header[offset:], uint32(value))
	}
	return &small, nil
}

// readStreamed returns the body of a stand-in's DDS, or nil if no package of that name lists it.
func (l *loader) readStreamed(ctx context.Context, t *Texture, packageName string) ([]byte, error) {
	found, entry, err := l.findStreamed(t, packageName)
	if entry == nil {
		return nil, err
	}
	if err := found.checkEntry(entry, t); err != nil {
		return nil, err
	}
	var mips [][]byte
	var total int64
	for i, block := range entry.blocks {
		size := int64(block.LenData)
		total += size
		if total > l.limits.Tables {
			return nil, fault.OverLimit("tables", l.limits.Tables, "takes at least %d bytes", total)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		data, err := l.readCache(&found.cache, int64(block.OfsData), size, size)
		if err != nil {
			return nil, fault.At(err, fmt.Sprint("mips.", i), -1)
		}
		mips = append(mips, data)
	}
	return slices.Concat(mips...), nil
}
