package texture

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/doc"
)

// Whole stands for all the Parts of a texture.
const Whole = -1

// maxPictureSide is the greatest that Direct3D 11 allows.
const maxPictureSide = 16384

// Replace gives a texture, or one of its Parts, the pixels of a picture. It
// changes nothing if it has them already.
func Replace(ctx context.Context, target doc.Part, part int, p *Picture) error {
	old, err := Open(ctx, target, AllMips)
	if err != nil {
		return err
	}
	picture, err := p.open(old.limit)
	if err != nil {
		return err
	}
	if same, err := old.matches(ctx, picture, max(part, 0)); same || err != nil {
		return err
	}
	if picture.invalid != nil {
		return picture.invalid
	}
	if !old.HasPixels() && old.withoutCache != nil {
		old = old.withoutCache // its cache is damaged
	}
	r := newReplacement(ctx, target, old, picture)
	if max(r.shape.Width, r.shape.Height) > maxPictureSide {
		return p.errorf("is %dx%d, but no game takes a side over %d", r.shape.Width, r.shape.Height, maxPictureSide)
	}
	if p.WasExported && old.MissingCache != "" && sameSides(r.old.Full, r.shape) {
		if err := r.riskOfCache("cannot be compared with %s, and so may not have been painted at all", old.Name); err != nil {
			return err
		}
	}
	if target.IsExport() {
		err = r.intoExport()
	} else {
		err = r.intoFile(part)
	}
	if err == nil {
		for _, note := range r.notes {
			target.File.Warn(note)
		}
	}
	return err
}

// A replacement is the work of giving one texture a picture.
type replacement struct {
	ctx     context.Context
	target  doc.Part
	old     *Texture
	part    int // of old, which a PNG is painted over
	picture *openPicture
	shape   Shape   // that the texture gets
	notes   []error // for the user, once it is done
}

func newReplacement(ctx context.Context, target doc.Part, old *Texture, p *openPicture) *replacement {
	return &replacement{ctx: ctx, target: target, old: old, picture: p, shape: p.described.Full}
}

func (r *replacement) workers() int { return r.target.File.Original.Options().Workers }

func (r *replacement) note(format string, args ...any) {
	r.notes = append(r.notes, r.old.Locate(fmt.Errorf(format, args...)))
}

// checkEncoded is checkShape for a picture that gets the texture's format.
func (r *replacement) checkEncoded() error {
	return r.checkShape(&Texture{Format: r.old.Format, format: r.old.format, Full: r.shape})
}

func (r *replacement) checkShape(given *Texture) error {
	return checkShape(r.target.File.Draft, r.picture.Name, r.old, given, r.picture.WasExported)
}

// intoFile replaces a member that is a DDS or a stand-in, by a plain DDS.
func (r *replacement) intoFile(part int) (err error) {
	old, data := r.old, r.picture.data
	switch {
	case !r.picture.isPNG:
		err = r.checkShape(r.picture.described)
	case old.Format == "":
		return r.picture.errorf("the format to encode it in is unknown, so give a DDS: %w", cmp.Or(old.Err, old.Warning))
	case old.Full.Layers*old.Full.Depth > 1:
		data, err = r.encodePart(part)
	default:
		data, err = r.encodeFile()
	}
	if err != nil || old.isFile(data) { // encoding may round the difference away
		return err
	}
	r.target.Store(data)
	return nil
}

func (r *replacement) encodeFile() ([]byte, error) {
	if err := r.checkEncoded(); err != nil {
		return nil, err
	}
	// A chain keeps its distance from 1x1, and a texture without one stays so.
	if all := pixels.MipCount(r.shape.Width, r.shape.Height); r.old.Full.Mips > 1 {
		r.shape.Mips = min(max(r.old.Full.Mips+all-pixels.MipCount(r.old.Full.Width, r.old.Full.Height), 1), all)
	}
	body, err := r.encode(r.shape)
	if err != nil {
		return nil, err
	}
	header := r.old.fullHeader
	if r.shape != r.old.Full {
		header = r.old.format.DDSHeader(r.shape)
	}
	return slices.Concat(header, body), nil
}

// encodePart returns the old DDS with one face, layer or slice replaced.
func (r *replacement) encodePart(part int) ([]byte, error) {
	old := r.old
	switch {
	case part == Whole || old.Shape != old.Full:
		return nil, r.picture.errorf("is one image, but %s has %s; give a DDS, or the folder of their PNGs", old.Name, old.countParts())
	case part >= old.Parts():
		return nil, r.picture.errorf("%s has only %s", old.Name, old.countParts())
	case !sameSides(r.old.Full, r.shape):
		return nil, r.picture.errorf("is %dx%d, but each %s of %s is %dx%d", r.shape.Width, r.shape.Height, old.PartKind(), old.Name, old.Width, old.Height)
	case old.Depth > 1 && old.Mips > 1:
		return nil, r.picture.errorf("kdump cannot make the mips of a volume such as %s; give a DDS", old.Name)
	}
	r.part, r.shape = part, r.old.Full
	body, err := r.encode(flat(old.Width, old.Height, old.Mips))
	if err != nil {
		return nil, err
	}
	// A layer's mips follow one another, and a slice has only one.
	data := slices.Concat(old.header, old.body)
	copy(data[len(old.header)+part*int(bodySize(old.format, flat(old.Width, old.Height, old.Mips))):], body)
	return data, nil
}
