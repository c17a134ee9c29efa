package texture

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"regexp"
	"strconv"
	"strings"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/pixels"
)

// Parts counts the images of the largest mip at hand: a cube's faces, an array's
// layers or a volume's slices. Most textures have one.
func (t *Texture) Parts() int { return t.Layers * t.Depth }

// PartKind is the word for one of the Parts.
func (t *Texture) PartKind() string {
	switch {
	case t.Full.Cube:
		return "face"
	case t.Full.Depth > 1:
		return "slice"
	}
	return "layer"
}

// PartStem returns the name of a part's PNG, without the extension. The first part has the texture's own.
func (t *Texture) PartStem(stem string, part int) string {
	if part == 0 {
		return stem
	}
	return fmt.Sprint(stem, "@", t.PartKind(), part)
}

var partSuffix = regexp.MustCompile(`@(?:face|layer|slice)(\d{1,5})$`)

// SplitPart undoes PartStem.
func SplitPart(name string) (stem string, part int) {
	found := partSuffix.FindStringSubmatch(name)
	if found == nil {
		return name, 0
	}
	part, _ = strconv.Atoi(found[1]) // five digits always fit
	return strings.TrimSuffix(name, found[0]), part
}

// mip returns one image of a texture of a known format. Its bytes are the body's own.
func (t *Texture) mip(mip, layer, slice int) pixels.Mip {
	sides := MipOf(t.Shape, mip)
	size := t.format.Size(sides.Width, sides.Height)
	start := int64(layer)*mipsSize(t.format, t.Shape, t.Mips) + mipsSize(t.format, t.Shape, mip) + int64(slice)*size
	return pixels.Mip{Width: sides.Width, Height: sides.Height, Data: t.body[start : start+size]}
}

// ImageSize returns the bytes of the largest Image, or 0 if there is none.
func (t *Texture) ImageSize() int64 {
	if t.format == nil {
		return 0
	}
	return t.format.DecodedSize(t.Width, t.Height)
}

// stored is mip, for an image that is to be decoded and may not be there.
func (t *Texture) stored(mip, layer, slice int) (none pixels.Mip, _ error) {
	switch {
	case !t.HasPixels():
		return none, errNoPixels
	case t.format == nil:
		return none, fault.Unsupported("pixel format %s cannot be decoded, only copied as DDS", t.Format)
	case min(mip, layer, slice) < 0 || mip >= t.Mips || layer >= t.Layers || slice >= MipOf(t.Shape, mip).Depth:
		return none, fmt.Errorf("has no mip %d of layer %d with a slice %d", mip, layer, slice)
	}
	stored := t.mip(mip, layer, slice)
	if size := t.format.DecodedSize(stored.Width, stored.Height); size > t.limit {
		return none, fault.OverLimit("tables", t.limit, "its pixels take %d bytes", size)
	}
	return stored, nil
}

// Image decodes one image, as an *image.NRGBA or, for deeper formats, an
// *image.NRGBA64. mip counts from the largest at hand.
func (t *Texture) Image(mip, layer, slice int) (image.Image, error) {
	stored, err := t.stored(mip, layer, slice)
	if err != nil {
		return nil, err
	}
	img := t.format.Decode(stored)
	switch {
	case t.meaning.exponent:
		pixels.ApplyExponents(img.(*image.NRGBA))
	case t.meaning.opaque:
		DropAlpha(img)
	case t.meaning.flow:
		rasterOf(img).fill(blue, 0)
	}
	return img, nil
}

// Part is the Image of one of the Parts.
func (t *Texture) Part(part int) (image.Image, error) {
	depth := max(t.Depth, 1)
	return t.Image(0, part/depth, part%depth)
}

// WritePNG writes an Image, and favours speed over size.
func WritePNG(w io.Writer, img image.Image) error {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return encoder.Encode(w, img)
}

// DropAlpha makes an Image opaque, and leaves its colours.
func DropAlpha(img image.Image) { rasterOf(img).fill(alpha, 0xFF) }

// IsNearlyInvisible reports whether an Image would look empty in a viewer.
// The games keep other data in alpha, such as gloss.
func IsNearlyInvisible(img image.Image) bool {
	const faint = 0.0875 // just above it, real pictures are fonts and sprites, which need their alpha
	return rasterOf(img).mean(alpha) < faint
}
