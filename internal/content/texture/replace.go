package texture

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/write/draft"
)

// ReadDraft is Read, with the changes that a draft has so far.
func ReadDraft(ctx context.Context, d *draft.Draft, m *decompress.Member, o Options) (*Texture, error) {
	l := newLoader(d.Original, o)
	data, err := d.Bytes(ctx, m, l.limits)
	if !d.Original.IsPackage() {
		return l.loadFile(ctx, m, data, err), ctx.Err()
	}
	if !slices.Contains(exports.TextureClasses, m.Class) {
		return nil, fmt.Errorf("export %d (%s), of class %s, is not a texture with mips", m.Index, m.Object, m.Class)
	}
	if err != nil {
		return nil, err
	}
	return l.loadExport(ctx, props.NewDraftReader(d, l.limits).Read(ctx, m, data)), ctx.Err()
}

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

// ReplacePart gives a texture, or one of its Parts, the pixels of a picture. It returns
// nil, and changes nothing, if it has them already. Of the Options, only Game counts.
func ReplacePart(ctx context.Context, d *draft.Draft, m *decompress.Member, part int, p *Picture, o Options) (*Change, error) {
	old, err := ReadDraft(ctx, d, m, Options{Game: o.Game})
	if err != nil {
		return nil, err
	}
	if same, err := old.Matches(ctx, p, max(part, 0)); same || err != nil {
		return nil, err
	}
	given, err := p.describe(old.limit)
	if err != nil {
		return nil, err
	}
	if max(given.Full.Width, given.Full.Height) > maxPictureSide {
		return nil, p.errorf("is %dx%d, but no game takes a side over %d", given.Full.Width, given.Full.Height, maxPictureSide)
	}
	r := &replacement{
		ctx: ctx, draft: d, old: old, picture: p, given: given, workers: d.Original.Options().Workers,
		Change: Change{Member: m, Picture: p.Name, OldFormat: old.Format, NewFormat: old.Format, Old: old.Full, New: given.Full},
	}
	var changed bool
	if d.Original.IsPackage() {
		changed, err = r.intoExport()
	} else {
		changed, err = r.intoFile(part)
	}
	if err != nil || !changed {
		return nil, err
	}
	return &r.Change, nil
}

// A replacement is the work of ReplacePart.
type replacement struct {
	Change
	ctx     context.Context
	draft   *draft.Draft
	old     *Texture
	picture *Picture
	given   *Texture // the picture, described
	workers int
}

func (r *replacement) note(format string, args ...any) {
	r.Notes = append(r.Notes, r.Member.Name+": "+fmt.Sprintf(format, args...))
}

func (r *replacement) keepsSides() bool {
	return r.New.Width == r.Old.Width && r.New.Height == r.Old.Height
}

// encode returns the picture's mips in the old texture's format, and notes what that loses.
func (r *replacement) encode(count int) ([]pixels.Mip, error) {
	old := r.old
	encoded, err := r.picture.encode(r.ctx, r.given, old, count, r.workers)
	if err != nil {
		return nil, err
	}
	switch {
	case old.format.Float || old.meaning.exponent:
		r.note("%s has no values beyond black and white, which this texture can hold; a DDS in its format keeps them", r.Picture)
	case !encoded.isOpaque && !old.format.Alpha:
		r.note("%s has no alpha, so that of %s is left out", old.Format, r.Picture)
	case encoded.isOpaque && old.format.Alpha && old.usesAlpha():
		r.note("%s is opaque, so what the texture had in its alpha is gone", r.Picture)
	}
	return encoded.mips, nil
}

// usesAlpha allows for encoders that round an opaque picture's alpha down.
func (t *Texture) usesAlpha() bool {
	img, err := t.Image(0, 0, 0)
	return err == nil && rasterOf(img).mean(alpha) < 0.99
}

// intoFile replaces a member that is a DDS or a stand-in, by a plain DDS.
func (r *replacement) intoFile(part int) (changed bool, err error) {
	old, data := r.old, r.picture.data
	switch {
	case !r.picture.IsPNG():
		r.NewFormat = r.given.Format
		if old.Format != "" && (r.Old.Layers != r.New.Layers || r.Old.Depth > 1 != (r.New.Depth > 1)) {
			r.note("had %s, and now has %s", old.countParts(), r.given.countParts())
		}
	case old.Format == "":
		return false, r.picture.errorf("the format to encode it in is unknown, so give a DDS: %w", cmp.Or(old.Err, old.Warning))
	case old.Full.Layers*old.Full.Depth > 1:
		data, err = r.encodePart(part)
	default:
		data, err = r.encodeFile()
	}
	if err != nil {
		return false, err
	}
	if same, _ := old.Matches(r.ctx, NewPicture(r.Picture, data), 0); same {
		return false, nil // encoding has rounded the difference away
	}
	r.draft.SetBytes(r.Member, data)
	return true, nil
}

func (t *Texture) countParts() string { return plural.Count(t.Full.Layers*t.Full.Depth, t.PartKind()) }

func (r *replacement) encodeFile() ([]byte, error) {
	// A chain keeps its distance from 1x1, and a texture without one stays so.
	count := r.Old.Mips
	if count > 1 {
		count += pixels.MipCount(r.New.Width, r.New.Height) - pixels.MipCount(r.Old.Width, r.Old.Height)
	}
	mips, err := r.encode(max(count, 1))
	if err != nil {
		return nil, err
	}
	r.New.Mips = len(mips)
	header := r.old.fullHeader
	if r.New != r.Old {
		header = r.old.format.DDSHeader(r.New)
	}
	if side := r.old.format.BlockSide(); !r.keepsSides() && (r.New.Width%side != 0 || r.New.Height%side != 0) {
		r.note("the game may refuse %dx%d, since the sides of %s should be multiples of %d", r.New.Width, r.New.Height, r.NewFormat, side)
	}
	if r.old.MissingCache != "" && r.New.Width == r.old.Width && r.New.Height == r.old.Height && !r.keepsSides() {
		r.note("%s has only the size of the small mip; the whole texture is in %s", r.Picture, r.old.MissingCache)
	}
	return slices.Concat(header, joinMips(mips)), nil
}

// encodePart returns the old DDS with one face, layer or slice replaced.
func (r *replacement) encodePart(part int) ([]byte, error) {
	old := r.old
	switch {
	case part == Whole || old.Shape != old.Full:
		return nil, r.picture.errorf("is one image, but %s has %s; give a DDS, or the folder of their PNGs", old.Name, old.countParts())
	case part >= old.Parts():
		return nil, r.picture.errorf("%s has only %s", old.Name, old.countParts())
	case !r.keepsSides():
		return nil, r.picture.errorf("is %dx%d, but each %s of %s is %dx%d", r.New.Width, r.New.Height, old.PartKind(), old.Name, old.Width, old.Height)
	case old.Depth > 1 && old.Mips > 1:
		return nil, r.picture.errorf("kdump cannot make the mips of a volume such as %s; give a DDS", old.Name)
	}
	mips, err := r.encode(old.Mips)
	if err != nil {
		return nil, err
	}
	data, changed := slices.Concat(old.header, old.body), *old
	changed.body, r.New = data[len(old.header):], r.Old
	for i, mip := range mips {
		copy(changed.mip(i, part/old.Depth, part%old.Depth).Data, mip.Data)
	}
	return data, nil
}
