package texture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"sync"

	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/pixels"
)

// maxPictureSide is the greatest that Direct3D 11 allows.
const maxPictureSide = 16384

// A Picture is a PNG or a DDS that may replace textures. It is encoded once for
// all those of one format, and is safe for concurrent use.
type Picture struct {
	// Name is what messages call it.
	Name string

	data []byte
	made sync.Map // what once has made, by key
}

// NewPicture tells the kind of a picture from its content, when that is first needed.
func NewPicture(name string, data []byte) *Picture { return &Picture{Name: name, data: data} }

// Equal reports whether two pictures have the same bytes.
func (p *Picture) Equal(other *Picture) bool { return bytes.Equal(p.data, other.data) }

// IsPNG reports whether the picture is one, whatever its name.
func (p *Picture) IsPNG() bool { return hasMagic(p.data, pngMagic) }

func once[T any](p *Picture, key any, build func() (T, error)) (T, error) {
	get, _ := p.made.LoadOrStore(key, sync.OnceValues(build))
	return get.(func() (T, error))()
}

func (p *Picture) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p.Name, fmt.Errorf(format, args...))
}

// describe returns a DDS as a texture, and a PNG as one that has only its Full shape.
// limit bounds the decoded image.
func (p *Picture) describe(limit int64) (*Texture, error) {
	t := &Texture{limit: limit}
	switch {
	case hasMagic(p.data, ddsMagic):
		if err := t.loadDDS(p.data, AllMips); err != nil {
			return nil, p.errorf("%v", err) // not wrapped, or it would pass for damage to the archive
		}
	case p.IsPNG():
		config, err := png.DecodeConfig(bytes.NewReader(p.data))
		if err != nil {
			return nil, p.errorf("%w", err)
		}
		t.Full = flat(config.Width, config.Height, 1)
		size := 4 * int64(min(config.Width, pixels.MaxSide)) * int64(min(config.Height, pixels.MaxSide))
		if model := config.ColorModel; model == color.NRGBA64Model || model == color.RGBA64Model || model == color.Gray16Model {
			size *= 2
		}
		if size > limit {
			return nil, fault.InFile(fault.OverLimit("tables", limit, "its pixels take %d bytes", size), p.Name)
		}
	case hasMagic(p.data, standInMagic):
		return nil, p.errorf("only stands in for a texture, and has no pixels; kdump texture makes a DDS of it")
	default:
		return nil, p.errorf("is neither a PNG nor a DDS; save it as one of those")
	}
	return t, nil
}

// decode returns the first image of a picture that describe has passed.
func (p *Picture) decode(ctx context.Context, described *Texture) (img image.Image, err error) {
	if p.IsPNG() {
		img, err = png.Decode(untilDone{ctx, bytes.NewReader(p.data)})
	} else {
		img, err = described.Image(0, 0, 0)
	}
	if err != nil {
		return nil, p.errorf("%w", err)
	}
	return straighten(img), nil
}

// untilDone lets an interruption end the decoding of a large image.
type untilDone struct {
	ctx context.Context
	io.Reader
}

func (r untilDone) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// Matches reports whether a picture is what kdump writes for the texture: with or
// without its cache and, if it is a PNG of one of the Parts, with or without alpha.
func (t *Texture) Matches(ctx context.Context, p *Picture, part int) (bool, error) {
	if t.standIn != nil && bytes.Equal(p.data, t.standIn) {
		return true, nil
	}
	for _, version := range []*Texture{t, t.withoutCache} {
		if version == nil || !version.HasPixels() {
			continue
		}
		if body, sameHeader := bytes.CutPrefix(p.data, version.header); sameHeader && bytes.Equal(body, version.body) {
			return true, nil
		}
		if same, err := version.looksLike(ctx, p, part); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

// looksLike compares pixels, so that it does not matter what program saved a PNG.
func (t *Texture) looksLike(ctx context.Context, p *Picture, part int) (bool, error) {
	if !p.IsPNG() || t.format == nil || part >= t.Parts() {
		return false, nil
	}
	described, err := p.describe(t.limit)
	if err != nil || described.Full.Width != t.Width || described.Full.Height != t.Height {
		return false, err
	}
	type key struct {
		Identity
		meaning
		part int
	}
	return once(p, key{t.Identity(), t.meaning, part}, func() (bool, error) {
		given, givenErr := p.decode(ctx, described)
		own, ownErr := t.Part(part)
		if err := errors.Join(givenErr, ownErr); err != nil {
			return false, err
		}
		return rasterOf(given).equals(rasterOf(own), !rasterOf(given).isOpaque()), nil
	})
}

// An encoding is a picture in a texture's format.
type encoding struct {
	mips     []pixels.Mip
	isOpaque bool // the picture
}

// encode returns up to count mips of a picture, in the format of t and filtered as its meaning needs.
func (p *Picture) encode(ctx context.Context, described, t *Texture, count, workers int) (encoding, error) {
	if t.format == nil || !t.format.CanEncode() {
		return encoding{}, p.errorf("kdump cannot encode %s, the format of %s; give a DDS", t.Format, t.Name)
	}
	type key struct {
		format string
		meaning
		count int
	}
	return once(p, key{t.format.Name, t.meaning, count}, func() (encoding, error) {
		img, err := p.decode(ctx, described)
		if err != nil {
			return encoding{}, err
		}
		isOpaque := rasterOf(img).isOpaque()
		mips, err := t.encodeMips(ctx, img, count, workers)
		return encoding{mips, isOpaque}, err
	})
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
