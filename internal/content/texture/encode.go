package texture

import (
	"bytes"
	"context"
	"image"
	"sync"

	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/write/draft"
)

// An alphaUse says what an image has in its alpha.
type alphaUse int

const (
	solid   alphaUse = iota // nothing: every pixel is opaque
	cutOut                  // each pixel is opaque or clear
	blended                 // levels in between, such as gloss
)

// traits are what decides how a picture is encoded over a texture.
type traits struct {
	given, old alphaUse
	// isBeyondPNG says that the texture has values below black or above white.
	isBeyondPNG bool
}

// encode returns the picture in the old texture's format, as the mips of a flat shape.
func (r *replacement) encode(shape Shape) ([]byte, error) {
	old, p := r.old, r.picture
	if old.format == nil || !old.format.CanEncode() {
		return nil, p.errorf("kdump cannot encode %s, the format of %s; give a DDS", old.Format, old.Name)
	}
	decode := sync.OnceValues(func() (image.Image, error) { return p.decode(r.ctx) })
	type traitsKey struct{ original }
	over := old.original(r.part)
	found, err := once(p.Picture, traitsKey{over}, func() (traits, error) { return r.findTraits(decode) })
	if err != nil {
		return nil, err
	}
	keepsAlpha, err := r.judge(found)
	if err != nil {
		return nil, err
	}
	type encodingKey struct {
		original
		shape      Shape
		keepsAlpha bool
	}
	stored, err := once(p.Picture, encodingKey{over, shape, keepsAlpha}, func() (draft.Content, error) {
		img, err := decode()
		if err != nil {
			return nil, err
		}
		mips, err := r.encodeOver(img, shape.Mips, keepsAlpha, found.old)
		if err != nil || p.Store == nil {
			return bytes.NewReader(joinMips(mips)), err
		}
		return p.Store(joinMips(mips))
	})
	if err != nil {
		return nil, err
	}
	return readContent(stored)
}

func (r *replacement) findTraits(decode func() (image.Image, error)) (found traits, _ error) {
	img, err := decode()
	if err != nil {
		return found, err
	}
	found.given = rasterOf(img).alphaUse()
	old := r.old
	if !old.HasPixels() {
		if old.MissingCache != "" && old.format.Alpha {
			found.old = blended // for all that is known
		}
		return found, nil
	}
	stored, err := old.stored(r.oldPart())
	if err != nil {
		return found, err
	}
	if old.meaning.exponent {
		found.isBeyondPNG = pixels.HasLightBeyondWhite(old.format.Decode(stored).(*image.NRGBA))
		return found, nil
	}
	found.isBeyondPNG = old.format.Clips(stored)
	if old.format.Alpha {
		// Encoders round an opaque picture's alpha down a little.
		const nearlyOpaque = 250 * 0x101
		if own := rasterOf(old.format.Decode(stored)); own.leastAlpha() < nearlyOpaque {
			found.old = own.alphaUse()
		}
	}
	return found, nil
}

// oldPart returns the mip, layer and slice that are painted over. Without its cache, a cube has only one small face.
func (r *replacement) oldPart() (mip, layer, slice int) {
	part := min(r.part, r.old.Parts()-1)
	return 0, part / r.old.Depth, part % r.old.Depth
}

// judge refuses what encoding would ruin, and says whether the texture's alpha is kept in place of the picture's.
func (r *replacement) judge(found traits) (keepsAlpha bool, err error) {
	old := r.old
	if found.isBeyondPNG {
		if err := r.risk("%s has values below black or above white, which would be cut off; give a DDS in its format", old.Name); err != nil {
			return false, err
		}
	}
	// In BC1 a clear pixel is black, and a material that was opaque draws it so.
	isOpaqueBC1 := old.format.StoresLike(pixels.Named("BC1")) && found.old == solid && !old.meaning.cutOut
	switch {
	case found.given == solid && found.old != solid && !old.meaning.clearIsBlack && !sameSides(old.Shape, old.Full):
		return true, r.riskOfCache("has no alpha, and that of %s cannot be kept without its larger mips", old.Name)
	case found.given == solid:
		return true, nil
	case !old.format.Alpha || (isOpaqueBC1 || old.meaning.clearIsBlack) && found.given == blended:
		r.note("is an opaque %s texture, so the alpha of %s is left out", old.Format, r.picture.Name)
		return true, nil
	case isOpaqueBC1:
		return false, r.risk("its clear pixels would be black in %s, which is opaque; fill them, or give a DDS", old.Name)
	}
	return false, nil
}

// encodeOver encodes an image, and may change it. The blocks of the largest mip that
// were not painted keep their bytes, so that they do not suffer from each round.
func (r *replacement) encodeOver(img image.Image, count int, keepsAlpha bool, oldAlpha alphaUse) ([]pixels.Mip, error) {
	old := r.old
	var stored pixels.Mip
	var unpainted []bool
	if old.HasPixels() {
		stored = old.mip(r.oldPart()) // findTraits has checked its size
	}
	if old.HasPixels() && sameSides(old.Shape, r.shape) {
		shown, err := old.Image(r.oldPart())
		if err != nil {
			return nil, err
		}
		unpainted = rasterOf(img).equalBlocks(rasterOf(shown), old.format.BlockSide(), !keepsAlpha)
	}
	if keepsAlpha && (oldAlpha == solid || !old.HasPixels()) {
		DropAlpha(img)
	} else if keepsAlpha {
		source, err := resize(r.ctx, old.format.Decode(stored), r.shape.Width, r.shape.Height)
		if err != nil {
			return nil, err
		}
		rasterOf(img).copyAlpha(rasterOf(source), old.meaning.clearIsBlack)
	}
	mips, err := old.encodeMips(r.ctx, img, count, r.workers())
	if err != nil {
		return nil, err
	}
	size := int(old.format.Size(1, 1))
	for block, isUnpainted := range unpainted {
		if isUnpainted {
			copy(mips[0].Data[block*size:][:size], stored.Data[block*size:])
		} else if keepsAlpha {
			copy(mips[0].Data[block*size:][:old.format.AlphaBytes()], stored.Data[block*size:])
		}
	}
	return mips, nil
}

// encodeMips takes an image as Image gives them, and may change it.
func (t *Texture) encodeMips(ctx context.Context, img image.Image, count, workers int) (mips []pixels.Mip, err error) {
	if t.format.TwoChannels && t.meaning.Normal {
		rasterOf(img).completeNormals()
	}
	if !t.meaning.exponent {
		return t.format.EncodeMips(ctx, img, count, t.meaning.Filter, workers)
	}
	// Exponents cannot be averaged, so each mip gets its own after the halving.
	for range min(count, pixels.MipCount(img.Bounds().Dx(), img.Bounds().Dy())) {
		mip, err := t.format.Encode(ctx, pixels.WithExponents(img), workers)
		if err != nil {
			return nil, err
		}
		mips = append(mips, mip)
		if img, err = t.meaning.Halve(ctx, img, workers); err != nil {
			return nil, err
		}
	}
	return mips, nil
}
