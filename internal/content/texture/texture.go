// Package texture is the one model of a texture, whichever family supplies it: an
// export of a Mass Effect package, or a DDS file or its stand-in in an archive.
// It reads textures, gives them as DDS or as images, and replaces them in a draft.
package texture

import (
	"crypto/sha256"
	"io"
	"path"
	"slices"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/format/exports"
)

// Members returns the textures of an archive, in order, and reads none of them.
func Members(a *decompress.Archive) (textures []*decompress.Member) {
	if a.IsPackage() {
		return exports.OfClass(a, exports.TextureClasses...)
	}
	for _, m := range a.Members() {
		if isNamedDDS(m) {
			textures = append(textures, m)
		}
	}
	return textures
}

func isNamedDDS(m *decompress.Member) bool { return isDDSName(m.StoredName) }

func isDDSName(name string) bool { return strings.EqualFold(path.Ext(name), ".dds") }

// A Shape is the sizes of a texture. In those of a Texture, no count is 0.
type Shape = pixels.Shape

// A Texture is a member's description, and as many of its pixels as could be had.
type Texture struct {
	*decompress.Member
	// Format is the family's name for the pixel format, such as BC7 or PF_DXT1.
	Format string
	// Full is what the archive says that the texture has.
	Full Shape
	// Shape is the part of it that was read, or zero. It starts at the largest mip at hand.
	Shape

	// A cache is a file that holds the larger mips: a .tfc, an .ntsp or, in ME1,
	// another package. MissingCache is its name, if the mips were not found.
	MissingCache string
	// Cache is the path of the one that was found. Along with MissingCache, it does not list the texture.
	Cache string
	// StaleCache is set if Cache was read, although it seems to be of another version.
	StaleCache bool

	// Warning is an oddity, and Err the first damage. There may be pixels even so.
	Warning, Err error

	format  *pixels.Format // nil if it is unknown
	code    string         // the four letters that name it in a DDS header
	meaning meaning
	limit   int64 // of one decoded image
	// header and body are the DDS file. The body has each layer with its mips.
	header, body []byte
	// fullHeader is the header that a member has for Full, and standIn its bytes if it is one.
	fullHeader, standIn []byte
	// withoutCache is the texture as it reads where its cache is missing, if that differs.
	withoutCache *Texture
}

// meaning is what the channels of a texture hold, where its format does not tell.
type meaning struct {
	pixels.Filter
	exponent bool // alpha scales the colour, which is linear light
	opaque   bool // alpha is no transparency, and is not shown
	cutOut   bool // alpha is transparency, even if no pixel is clear yet
	// clearIsBlack marks BC1 that is drawn opaque. BioWare's encoder uses its clear pixel as one more black.
	clearIsBlack bool
	flow         bool // two channels are a flat direction, and no normal
}

// HasPixels reports whether there is anything to write or to show.
func (t *Texture) HasPixels() bool { return t.header != nil }

// versions returns the texture as it was read and as it reads without its cache, where they have pixels.
func (t *Texture) versions() []*Texture {
	return slices.DeleteFunc([]*Texture{t, t.withoutCache}, func(v *Texture) bool { return v == nil || !v.HasPixels() })
}

// PixelSize returns the bytes that were read.
func (t *Texture) PixelSize() int64 { return int64(len(t.body)) }

// WriteDDS writes the pixels that were read, with their bytes unchanged.
func (t *Texture) WriteDDS(w io.Writer) error {
	if _, err := w.Write(t.header); err != nil {
		return err
	}
	_, err := w.Write(t.body)
	return err
}

// setMips gives a flat texture its pixels, under a header of our own.
func (t *Texture) setMips(mips []pixels.Mip) {
	t.Shape = flat(mips[0].Width, mips[0].Height, len(mips))
	t.header, t.body = t.format.DDSHeader(t.Shape), joinMips(mips)
}

func flat(width, height, mips int) Shape {
	return Shape{Width: width, Height: height, Depth: 1, Layers: 1, Mips: mips}
}

func sameSides(a, b Shape) bool { return a.Width == b.Width && a.Height == b.Height }

func joinMips(mips []pixels.Mip) []byte {
	size := 0
	for _, mip := range mips {
		size += len(mip.Data)
	}
	joined := make([]byte, 0, size)
	for _, mip := range mips {
		joined = append(joined, mip.Data...)
	}
	return joined
}

// An Identity is the same for all copies of a texture, in whichever archives they lie.
type Identity struct {
	Name   string // as CopyName gives it
	pixels [sha256.Size]byte
}

// CopyName returns the name that a texture's copies have too.
func CopyName(m *decompress.Member) string {
	if m.Object != "" {
		return membername.Fold(m.Object)
	}
	return membername.Fold(m.Name)
}

// Identity goes by the name, the format and the largest mip at hand.
func (t *Texture) Identity() Identity {
	hash := sha256.New()
	shape, data := t.Shape, t.body
	if t.format != nil && t.Parts() == 1 {
		shape.Mips, data = 1, t.mip(0, 0, 0).Data
	}
	if t.format != nil {
		hash.Write(t.format.DDSHeader(shape))
	} else {
		hash.Write(t.header)
	}
	hash.Write(data)
	return Identity{CopyName(t.Member), [sha256.Size]byte(hash.Sum(nil))}
}
