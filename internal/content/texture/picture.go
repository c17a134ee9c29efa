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
	"example.com/kdump/internal/write/draft"
)

// A Picture is a PNG or a DDS that may replace textures. It is encoded once for
// all copies of a texture, and is safe for concurrent use.
type Picture struct {
	// Name is what messages call it.
	Name string
	// Load returns the file's bytes. It is called for each use, so that they need not stay in memory.
	Load func() ([]byte, error)
	// Store, if it is set, keeps the picture's encodings out of memory.
	Store func([]byte) (draft.Content, error)
	// WasExported says that the picture lies in a folder that kdump wrote, so that it may never have been painted.
	WasExported bool

	made sync.Map // what once has made, by key
}

// NewPicture tells the kind of a picture from its content, when that is first needed.
func NewPicture(name string, data []byte) *Picture {
	return &Picture{Name: name, Load: func() ([]byte, error) { return data, nil }}
}

// PictureOf returns an image as a picture.
func PictureOf(name string, img image.Image) *Picture {
	return &Picture{Name: name, Load: sync.OnceValues(func() ([]byte, error) {
		var file bytes.Buffer
		err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, img)
		return file.Bytes(), err
	})}
}

// Equal reports whether two pictures have the same bytes.
func (p *Picture) Equal(other *Picture) bool {
	if p == other {
		return true
	}
	a, errA := p.Load()
	b, errB := other.Load()
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// IsPNG reports whether the picture is one, whatever its name.
func (p *Picture) IsPNG() bool {
	data, _ := p.Load() // one that cannot be read is none
	return hasMagic(data, pngMagic)
}

// once remembers what build has made of a picture. It forgets a failure, which may be an interruption.
func once[T any](p *Picture, key any, build func() (T, error)) (T, error) {
	get, _ := p.made.LoadOrStore(key, sync.OnceValues(build))
	made, err := get.(func() (T, error))()
	if err != nil {
		p.made.Delete(key)
	}
	return made, err
}

func (p *Picture) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p.Name, fmt.Errorf(format, args...))
}

// An openPicture is a picture while it is in memory.
type openPicture struct {
	*Picture
	data  []byte
	isPNG bool
	// described is a DDS as a texture. For a PNG it has only the Full shape.
	described *Texture
	// invalid is why it is no picture. Even so, it may be what a texture has.
	invalid error
}

// open reads a picture. limit bounds the decoded image.
func (p *Picture) open(limit int64) (*openPicture, error) {
	data, err := p.Load()
	if err != nil {
		return nil, err
	}
	o := &openPicture{Picture: p, data: data, isPNG: hasMagic(data, pngMagic), described: &Texture{limit: limit}}
	o.invalid = o.describe()
	return o, nil
}

func (p *openPicture) describe() error {
	switch t := p.described; {
	case hasMagic(p.data, ddsMagic):
		if err := t.loadDDS(p.data, AllMips); err != nil {
			return p.errorf("%v", err) // not wrapped, or it would pass for damage to the archive
		}
	case p.isPNG:
		config, err := png.DecodeConfig(bytes.NewReader(p.data))
		if err != nil {
			return p.errorf("%w", err)
		}
		t.Full = flat(config.Width, config.Height, 1)
		size := 4 * int64(min(config.Width, pixels.MaxSide)) * int64(min(config.Height, pixels.MaxSide))
		if model := config.ColorModel; model == color.NRGBA64Model || model == color.RGBA64Model || model == color.Gray16Model {
			size *= 2
		}
		if size > t.limit {
			return fault.InFile(fault.OverLimit("tables", t.limit, "its pixels take %d bytes", size), p.Name)
		}
	case hasMagic(p.data, standInMagic):
		return p.errorf("only stands in for a texture, and has no pixels; export that texture as a DDS first")
	default:
		return p.errorf("is neither a PNG nor a DDS; save it as one of those")
	}
	return nil
}

// decode returns the first image of a valid picture.
func (p *openPicture) decode(ctx context.Context) (img image.Image, err error) {
	if p.isPNG {
		img, err = png.Decode(untilDone{ctx, bytes.NewReader(p.data)})
	} else {
		img, err = p.described.Image(0, 0, 0)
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
	open, err := p.open(t.limit)
	if err != nil {
		return false, err
	}
	return t.matches(ctx, open, part)
}

func (t *Texture) matches(ctx context.Context, p *openPicture, part int) (bool, error) {
	if !p.isPNG {
		return t.isFile(p.data), nil
	}
	for _, version := range t.versions() {
		if same, err := version.looksLike(ctx, p, part); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

// isFile reports whether data is the texture's stand-in, or a DDS that kdump writes for it.
func (t *Texture) isFile(data []byte) bool {
	for _, version := range t.versions() {
		if body, sameHeader := bytes.CutPrefix(data, version.header); sameHeader && bytes.Equal(body, version.body) {
			return true
		}
	}
	return t.standIn != nil && bytes.Equal(data, t.standIn)
}

// looksLike compares pixels, so that it does not matter what program saved a PNG.
func (t *Texture) looksLike(ctx context.Context, p *openPicture, part int) (bool, error) {
	if t.format == nil || part >= t.Parts() || p.invalid != nil || !sameSides(p.described.Full, t.Shape) {
		return false, p.invalid
	}
	type key struct{ original }
	return once(p.Picture, key{t.original(part)}, func() (bool, error) {
		given, givenErr := p.decode(ctx)
		own, ownErr := t.Part(part)
		if err := errors.Join(givenErr, ownErr); err != nil {
			return false, err
		}
		return rasterOf(given).equals(rasterOf(own), 0, rasterOf(own).samples(), rasterOf(given).leastAlpha() < opaque), nil
	})
}

// An original is all that matters of the image that a picture is compared with, or encoded over.
type original struct {
	Identity
	meaning
	part int
}

func (t *Texture) original(part int) original { return original{t.Identity(), t.meaning, part} }
