package texture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/doc"
)

// A Change is a texture that was replaced.
type Change struct {
	Member *decompress.Member
	// Picture is the name of the one that replaced it.
	Picture              string
	OldFormat, NewFormat string
	Old, New             Shape
	// Notes are what the user should be warned of.
	Notes []string
}

// Whole stands for all the Parts of a texture.
const Whole = -1

// maxPictureSide is the greatest that Direct3D 11 allows.
const maxPictureSide = 16384

// Replace gives a texture, or one of its Parts, the pixels of a picture. It returns
// nil, and changes nothing, if it has them already.
func Replace(ctx context.Context, target doc.Part, part int, p *Picture) (*Change, error) {
	old, err := Open(ctx, target, AllMips)
	if err != nil {
		return nil, err
	}
	picture, err := p.open(old.limit)
	if err != nil {
		return nil, err
	}
	if same, err := old.matches(ctx, picture, max(part, 0)); same || err != nil {
		return nil, err
	}
	if picture.invalid != nil {
		return nil, picture.invalid
	}
	if !old.HasPixels() && old.withoutCache != nil {
		old = old.withoutCache // its cache is damaged
	}
	r := newReplacement(ctx, target, old, picture)
	if max(r.New.Width, r.New.Height) > maxPictureSide {
		return nil, p.errorf("is %dx%d, but no game takes a side over %d", r.New.Width, r.New.Height, maxPictureSide)
	}
	if p.WasExported && old.MissingCache != "" && sameSides(r.Old, r.New) {
		if err := r.riskOfCache("cannot be compared with %s, and so may not have been painted at all", old.Name); err != nil {
			return nil, err
		}
	}
	var changed bool
	if target.IsExport() {
		changed, err = r.intoExport()
	} else {
		changed, err = r.intoFile(part)
	}
	if err != nil || !changed {
		return nil, err
	}
	for _, note := range r.Notes {
		target.File.Warn(errors.New(note))
	}
	return &r.Change, nil
}

// A replacement is the work of giving one texture a picture.
type replacement struct {
	Change
	ctx     context.Context
	target  doc.Part
	old     *Texture
	part    int // of old, which a PNG is painted over
	picture *openPicture
}

func newReplacement(ctx context.Context, target doc.Part, old *Texture, p *openPicture) *replacement {
	return &replacement{
		ctx: ctx, target: target, old: old, picture: p,
		Change: Change{Member: old.Member, Picture: p.Name, OldFormat: old.Format, NewFormat: old.Format, Old: old.Full, New: p.described.Full},
	}
}

func (r *replacement) workers() int { return r.target.File.Original.Options().Workers }

func (r *replacement) note(format string, args ...any) {
	r.Notes = append(r.Notes, r.Member.Name+": "+fmt.Sprintf(format, args...))
}

// checkEncoded is checkShape for a picture that gets the texture's format.
func (r *replacement) checkEncoded() error {
	return r.checkShape(&Texture{Format: r.old.Format, format: r.old.format, Full: r.New})
}

func (r *replacement) checkShape(given *Texture) error {
	return checkShape(r.target.File.Draft, r.Picture, r.old, given, r.picture.WasExported)
}

// intoFile replaces a member that is a DDS or a stand-in, by a plain DDS.
func (r *replacement) intoFile(part int) (changed bool, err error) {
	old, data := r.old, r.picture.data
	switch {
	case !r.picture.isPNG:
		r.NewFormat = r.picture.described.Format
		err = r.checkShape(r.picture.described)
	case old.Format == "":
		return false, r.picture.errorf("the format to encode it in is unknown, so give a DDS: %w", cmp.Or(old.Err, old.Warning))
	case old.Full.Layers*old.Full.Depth > 1:
		data, err = r.encodePart(part)
	default:
		data, err = r.encodeFile()
	}
	if err != nil || old.isFile(data) { // encoding may round the difference away
		return false, err
	}
	r.target.Store(data)
	return true, nil
}

func (r *replacement) encodeFile() ([]byte, error) {
	if err := r.checkEncoded(); err != nil {
		return nil, err
	}
	// A chain keeps its distance from 1x1, and a texture without one stays so.
	if all := pixels.MipCount(r.New.Width, r.New.Height); r.Old.Mips > 1 {
		r.New.Mips = min(max(r.Old.Mips+all-pixels.MipCount(r.Old.Width, r.Old.Height), 1), all)
	}
	body, err := r.encode(r.New)
	if err != nil {
		return nil, err
	}
	header := r.old.fullHeader
	if r.New != r.Old {
		header = r.old.format.DDSHeader(r.New)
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
	case !sameSides(r.Old, r.New):
		return nil, r.picture.errorf("is %dx%d, but each %s of %s is %dx%d", r.New.Width, r.New.Height, old.PartKind(), old.Name, old.Width, old.Height)
	case old.Depth > 1 && old.Mips > 1:
		return nil, r.picture.errorf("kdump cannot make the mips of a volume such as %s; give a DDS", old.Name)
	}
	r.part, r.New = part, r.Old
	body, err := r.encode(flat(old.Width, old.Height, old.Mips))
	if err != nil {
		return nil, err
	}
	// A layer's mips follow one another, and a slice has only one.
	data := slices.Concat(old.header, old.body)
	copy(data[len(old.header)+part*int(bodySize(old.format, flat(old.Width, old.Height, old.Mips))):], body)
	return data, nil
}
