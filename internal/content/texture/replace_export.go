package texture

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"example.com/kdump/gen"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/exports"
)

// intoExport keeps the texture's format, on which its materials depend, and puts
// every mip into the package. That needs neither a cache nor a compressor.
func (r *replacement) intoExport() error {
	if err := r.checkExport(); err != nil {
		return err
	}
	faces, err := r.otherFaces()
	if err != nil {
		return err
	}
	// All is encoded before anything is stored, so that a refusal changes nothing.
	all := append(faces, r)
	encoded := make([]*Texture, len(all))
	for i, each := range all {
		if encoded[i], err = each.encodeExport(); err != nil {
			return err
		}
	}
	for _, version := range r.old.versions() {
		if version.Shape == r.shape && bytes.Equal(version.body, encoded[len(faces)].body) {
			return nil
		}
	}
	if faces != nil {
		r.note("the faces of a cube must match, so the others are now %dx%d too", r.shape.Width, r.shape.Height)
	}
	for i, each := range all {
		if err := each.storeExport(encoded[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *replacement) storeExport(encoded *Texture) error {
	e, parsed, err := r.parseExport()
	if err != nil {
		return err
	}
	set, remove := r.tags(e.Properties)
	start, end := mipListRange(e.End, parsed)
	return storeData(r.ctx, r.target, slices.Concat(e.Data[e.End:start], encoded.mipList(), e.Data[end:]), set, remove)
}

// takeData gives an export the mips of its namesake in another package, and the properties that go with them.
func takeData(ctx context.Context, p doc.Part, from *props.Export) error {
	var set []props.Property
	remove := slices.Clone(mipTags)
	for _, tag := range from.Properties {
		if i := slices.Index(remove, tag.Name.String()); i >= 0 {
			set, remove = append(set, tag), slices.Delete(remove, i, i+1)
		}
	}
	return storeData(ctx, p, from.Data[from.End:], set, remove)
}

// storeData gives an export other binary data, and sets and removes properties.
func storeData(ctx context.Context, p doc.Part, data []byte, set []props.Property, remove []string) error {
	if err := props.Put(ctx, p, set, remove...); err != nil {
		return err
	}
	e, err := props.Read(ctx, p.File.Part(p.Member))
	if err != nil {
		return err
	}
	if e.End < 0 {
		return e.Err
	}
	p.Store(slices.Concat(e.Data[:e.End], data))
	return nil
}

func (r *replacement) parseExport() (*props.Export, *gen.PccTexture, error) {
	e, err := props.Read(r.ctx, r.target)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := exports.ParseMips(r.target.File.Original.Package, streamOf(e.Data), e.End)
	return e, parsed, r.old.Locate(err)
}

func (r *replacement) checkExport() error {
	width, height := r.shape.Width, r.shape.Height
	switch {
	case r.old.format == nil:
		return cmp.Or(r.old.Err, r.old.Warning)
	case r.shape.Layers*r.shape.Depth > 1:
		return r.picture.errorf("has %s, but %s is one image", r.picture.described.countParts(), r.old.Name)
	case sameSides(r.old.Full, r.shape):
	case bits.OnesCount(uint(width)) != 1 || bits.OnesCount(uint(height)) != 1:
		return r.picture.errorf("is %dx%d, but the sides of a Mass Effect texture are powers of two; %s is %dx%d", width, height, r.old.Name, r.old.Full.Width, r.old.Full.Height)
	case int64(width)*int64(r.old.Full.Height) != int64(height)*int64(r.old.Full.Width):
		return r.picture.errorf("is %dx%d, but must keep the aspect ratio of %s, which is %dx%d", width, height, r.old.Name, r.old.Full.Width, r.old.Full.Height)
	}
	return r.checkEncoded()
}

// encodeExport returns the new mips. Those of a DDS in the texture's format are taken as they are.
func (r *replacement) encodeExport() (*Texture, error) {
	p := r.target.File.Objects()
	_, parsed, err := r.parseExport()
	if err != nil {
		return nil, err
	}
	r.shape.Mips = pixels.MipCount(r.shape.Width, r.shape.Height)
	if len(parsed.Mips) == 1 {
		r.shape.Mips = 1
	}
	if size := bodySize(r.old.format, r.shape); size > min(r.old.limit, math.MaxInt32) {
		return nil, r.picture.errorf("takes %d bytes as %s, which is too much for one export", size, r.old.Format)
	}
	if r.shape.Mips == 1 && r.shape.Width > r.old.Full.Width && p.GameNumber() == 3 && !p.IsLegendary() {
		if err := r.risk("is larger than %s, which has one mip, and enlarging such a texture has crashed ME3", r.old.Name); err != nil {
			return nil, err
		}
	}
	encoded := *r.old
	if mips := r.storedMips(r.shape.Mips); mips != nil {
		mips, err = r.completeMips(mips)
		r.shape.Mips, encoded.body = len(mips), joinMips(mips)
	} else {
		if !r.picture.isPNG {
			r.note("%s was encoded anew, from %s to the texture's %s", r.picture.Name, r.picture.described.Format, r.old.Format)
		}
		encoded.body, err = r.encode(r.shape)
	}
	encoded.Shape = r.shape
	return &encoded, err
}

// completeMips adds the smaller mips that a DDS lacks, which its last one gives.
func (r *replacement) completeMips(mips []pixels.Mip) ([]pixels.Mip, error) {
	last := mips[len(mips)-1]
	if len(mips) == r.shape.Mips || len(mips) > 1 && min(last.Width, last.Height) <= leastStoredSide {
		return mips, nil // the games' own chains may end there too
	}
	rest := *r.old
	rest.setMips([]pixels.Mip{last})
	img, err := rest.Image(0, 0, 0)
	if err != nil {
		return nil, r.picture.errorf("%w", err)
	}
	smaller, err := rest.encodeMips(r.ctx, img, r.shape.Mips-len(mips)+1, r.workers())
	if err != nil {
		return nil, err
	}
	return append(mips, smaller[1:]...), nil
}

// storedMips returns up to count mips of the picture, if they need no encoding.
func (r *replacement) storedMips(count int) (mips []pixels.Mip) {
	given, format := r.picture.described, r.old.format
	if given.format == nil {
		return nil
	}
	// For a format with Y first, kdump writes ATI2 as the game has it. Every other BC5 has X first.
	isYFirst := format == pixels.Formats["PF_NormalMap_HQ"] && given.format.StoresLike(pixels.Named("BC5"))
	if !isYFirst && !given.format.StoresLike(format) {
		return nil
	}
	for i := range min(count, given.Mips) {
		mip := given.mip(i, 0, 0)
		if isYFirst && given.code != "ATI2" {
			mip.Data = pixels.SwapXY(mip.Data)
		}
		mips = append(mips, mip)
	}
	return mips
}

// mipListRange returns where the count and the records of the mips lie in an export.
func mipListRange(endOfProperties int64, parsed *gen.PccTexture) (start, end int64) {
	const bulkHead, sides, count = 16, 8, 4
	start = endOfProperties
	if parsed.SourceArt != nil {
		start += bulkHead + int64(len(parsed.SourceArt.Data))
	}
	end = start + count
	for _, mip := range parsed.Mips {
		end += bulkHead + int64(len(mip.Pixels.Data)) + sides
	}
	return start, end
}

// mipList leaves the records' offsets to the package's writer.
func (t *Texture) mipList() (list []byte) {
	put := func(values ...int) {
		for _, value := range values {
			list = binary.LittleEndian.AppendUint32(list, uint32(value))
		}
	}
	const raw, offset = 0, 0
	put(t.Mips)
	for i := range t.Mips {
		mip := t.mip(i, 0, 0)
		put(raw, len(mip.Data), len(mip.Data), offset)
		list = append(list, mip.Data...)
		put(max(mip.Width, t.format.BlockSide()), max(mip.Height, t.format.BlockSide()))
	}
	return list
}
