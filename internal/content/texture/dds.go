package texture

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// How the files that may lie under a texture's name begin.
const (
	ddsMagic     = "DDS "
	standInMagic = "NTSI"
	pngMagic     = "\x89PNG"
)

func hasMagic(data []byte, magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }

// eachFile reads textures that are members of their own: DDS files and stand-ins.
func (l *loader) eachFile(ctx context.Context, members []*decompress.Member, visit func(*Texture) error) error {
	if l.Need == Header {
		for _, m := range members {
			head, err := readHead(m)
			if err := visit(l.loadFile(ctx, m, head, err)); err != nil {
				return err
			}
		}
		return nil
	}
	l.readAgain(sharedBytes(members))
	if err := l.checkTotals(); err != nil {
		return err
	}
	limits := l.limits
	limits.Shared = math.MaxInt64 // that check is for a package, which has one layer
	return exports.Each(ctx, l.archive, limits, members, func(m *decompress.Member, data []byte, err error) error {
		return visit(l.loadFile(ctx, m, data, err))
	})
}

// eachLoose reads a file that is a texture by itself, as the member that MemberOf gives.
func (l *loader) eachLoose(ctx context.Context, members []*decompress.Member, visit func(*Texture) error) error {
	if len(members) == 0 {
		return nil
	}
	data, err := l.draft.Bytes(ctx, nil, l.limits)
	return visit(l.loadFile(ctx, members[0], data, err))
}

// readHead returns enough of a member for its header: a stand-in's comes last.
func readHead(m *decompress.Member) ([]byte, error) {
	content, err := m.Open()
	if err != nil {
		return nil, err
	}
	return headOf(content)
}

func headOf(content draft.Content) ([]byte, error) {
	return readContent(io.NewSectionReader(content, 0, min(content.Size(), maxStandInSize)))
}

func readContent(content draft.Content) ([]byte, error) {
	data := make([]byte, content.Size())
	_, err := io.ReadFull(io.NewSectionReader(content, 0, content.Size()), data)
	return data, err
}

// sharedBytes returns by how much the members are larger than the layers that hold them.
func sharedBytes(members []*decompress.Member) (excess int64) {
	counted := map[*decompress.Layer]bool{}
	for _, m := range members {
		if _, err := m.Open(); err != nil || m.Layer() == nil {
			continue
		}
		excess += m.Size
		if !counted[m.Layer()] {
			counted[m.Layer()] = true
			excess -= m.Layer().Size
		}
	}
	return max(excess, 0)
}

// loadFile takes a member's bytes, or why they cannot be had.
func (l *loader) loadFile(ctx context.Context, m *decompress.Member, data []byte, err error) *Texture {
	t := l.newTexture(m)
	switch {
	case err != nil:
	case len(data) == 0:
		t.Warning = errNoPixels
	case hasMagic(data, standInMagic):
		err = l.loadStandIn(ctx, t, data)
	default:
		err = t.loadDDS(data, l.Need)
	}
	if t.format != nil {
		t.meaning = meaningOfFile(t.format, m.StoredName)
	}
	t.Err, t.Warning = t.Locate(err), t.Locate(t.Warning)
	return t
}

// meaningOfFile goes by the suffixes in the Hedgehog Engine's names of textures,
// since most of its colour maps are in formats that have no sRGB mark.
func meaningOfFile(format *pixels.Format, name string) (m meaning) {
	words := strings.Split(strings.ToLower(stemOf(name)), "_")[1:]
	isColour := slices.Contains(words, "abd") || slices.Contains(words, "dif")
	m.SRGB = format.SRGB || isColour && !format.Float
	m.flow = format.TwoChannels && slices.Contains(words, "flw")
	m.Normal = !m.flow && (format.TwoChannels || slices.Contains(words, "nrm"))
	m.Transparent = format.StoresLike(pixels.Named("BC1")) || slices.Contains(words, "abd")
	return m
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// loadDDS keeps all of a sound file, even bytes after its pixels.
func (t *Texture) loadDDS(data []byte, need Need) error {
	if hasMagic(data, pngMagic) {
		return fault.Corrupt("is a PNG, not a DDS")
	}
	parsed := fragment.NewDdsFile()
	if err := parsed.Read(streamOf(data), nil, parsed); err != nil {
		return err
	}
	if err := t.describe(parsed); err != nil || need == Header {
		return err
	}
	body := parsed.Pixels
	t.fullHeader = data[:len(data)-len(body)]
	if t.format == nil || bodySize(t.format, t.Full) <= int64(len(body)) {
		t.Shape, t.header, t.body = t.Full, t.fullHeader, body
		return nil
	}
	whole := t.Full
	for whole.Mips > 0 && bodySize(t.format, whole) > int64(len(body)) {
		whole.Mips--
	}
	if whole.Mips > 0 && whole.Layers == 1 {
		t.Shape, t.header, t.body = whole, t.format.DDSHeader(whole), body[:bodySize(t.format, whole)]
	}
	return t.checkBody(int64(len(body)))
}

func (t *Texture) checkBody(size int64) error {
	if t.format != nil && size < bodySize(t.format, t.Full) {
		return fault.Corrupt("is cut short: it has %d bytes of pixels, and its header calls for %d", size, bodySize(t.format, t.Full))
	}
	return nil
}

// skim judges a DDS or a stand-in by its header and its size, since any bytes are pixels.
func skim(head []byte, size int64) error {
	t := &Texture{}
	switch {
	case size == 0:
		return nil
	case hasMagic(head, standInMagic) && size > int64(len(head)):
		return nil // its header follows its small mip
	case hasMagic(head, standInMagic):
		return (&loader{Options: Options{Need: Header}}).loadStandIn(context.Background(), t, head)
	}
	// The header's first field is its own size, which is always 124.
	if len(head) >= 8 && !hasMagic(head, ddsMagic+"\x7C\x00\x00\x00") {
		return fault.Corrupt("%w", fault.Mark("does not start as a DDS does", fault.ErrForeign))
	}
	parsed := fragment.NewDdsFile()
	if err := parsed.Read(streamOf(head), nil, parsed); err != nil {
		return err
	}
	if err := t.describe(parsed); err != nil {
		return err
	}
	return t.checkBody(size - int64(len(head)-len(parsed.Pixels)))
}

func streamOf(data []byte) *kaitai.Stream { return stream.FromBytes(data, stream.Options{}) }

// Direct3D has no deeper volume and no longer array. With these and MaxSide, sizes fit an int64.
const (
	maxParts  = 2048
	maxMips   = 32
	cubeFaces = 6
)

// describe sets the format and the full shape from a DDS header.
func (t *Texture) describe(header *fragment.DdsFile) error {
	stored := header.PixelFormat
	name := pixels.DDSFormat{
		Flags: stored.Flags, FourCC: stored.Code, BitCount: stored.BitsPerPixel,
		Masks: [4]uint32{stored.RedMask, stored.GreenMask, stored.BlueMask, stored.AlphaMask},
	}
	// Tests of bits cannot fail.
	isCube, _ := header.IsCube()
	isVolume, _ := header.IsVolume()
	depth, arraySize := uint32(1), uint32(1)
	if second := header.Dx10; second != nil {
		isCubeToo, _ := second.IsCube()
		name.DXGI, arraySize = second.DxgiFormat, max(second.ArraySize, 1)
		isCube, isVolume = isCube || isCubeToo, isVolume || second.Dimension == fragment.DdsFile_Dimension__Volume
	}
	if isVolume && !isCube {
		depth = max(header.Depth, 1)
	}
	switch {
	case min(header.Width, header.Height) == 0 || max(header.Width, header.Height) > pixels.MaxSide:
		return fault.Corrupt("no image is %dx%d", header.Width, header.Height)
	case uint64(depth)*uint64(arraySize) > maxParts || header.NumMips > maxMips:
		return fault.Corrupt("no texture has %d slices, %d layers and %d mips", depth, arraySize, header.NumMips)
	}
	t.Full = Shape{
		Width: int(header.Width), Height: int(header.Height), Depth: int(depth),
		Mips: int(max(header.NumMips, 1)), Layers: int(arraySize), Cube: isCube,
	}
	if isCube {
		t.Full.Layers *= cubeFaces
	}
	t.format, t.code, t.Format = pixels.FromDDS(name), stored.Code, unknownName(header)
	if t.format != nil {
		t.Format = t.format.Name
		if header.Palette != nil {
			t.format = t.format.WithPalette(header.Palette)
		}
	}
	return nil
}

// unknownName is what to call a format that package pixels does not know.
func unknownName(header *fragment.DdsFile) string {
	stored := header.PixelFormat
	hasCode, _ := stored.HasCode() // a test of bits cannot fail
	switch {
	case header.Dx10 != nil:
		return fmt.Sprint("DXGI_", header.Dx10.DxgiFormat)
	case hasCode:
		return fmt.Sprintf("FourCC_%+q", stored.Code)
	}
	return fmt.Sprintf("%d-bit_%X_%X_%X_%X", stored.BitsPerPixel, stored.RedMask, stored.GreenMask, stored.BlueMask, stored.AlphaMask)
}

// MipOf returns the shape of a texture's mip, with the count of those from there on.
func MipOf(s Shape, mip int) Shape {
	s.Width, s.Height, s.Depth, s.Mips = max(s.Width>>mip, 1), max(s.Height>>mip, 1), max(s.Depth>>mip, 1), s.Mips-mip
	return s
}

// mipSize returns the bytes of one layer's mip, with all its slices.
func mipSize(format *pixels.Format, s Shape, mip int) int64 {
	s = MipOf(s, mip)
	return format.Size(s.Width, s.Height) * int64(s.Depth)
}

// mipsSize returns the bytes of the first mips of one layer.
func mipsSize(format *pixels.Format, s Shape, mips int) (size int64) {
	for mip := range mips {
		size += mipSize(format, s, mip)
	}
	return size
}

func bodySize(format *pixels.Format, s Shape) int64 {
	return mipsSize(format, s, s.Mips) * int64(s.Layers)
}
