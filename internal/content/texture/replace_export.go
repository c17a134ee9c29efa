package texture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"example.com/kdump/gen"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
)

// maxStreamedMips is how many mips a package may hold of a texture that the game streams.
// With more, it can crash.
const maxStreamedMips = 6

var cacheTags = []string{"TextureFileCacheName", "TFCFileGuid", "TFCFileGuidHiRes"}

// intoExport keeps the texture's format, on which its materials depend, and puts
// every mip into the package. That needs neither a cache nor a compressor.
func (r *replacement) intoExport() (changed bool, err error) {
	old := r.old
	if old.format == nil {
		return false, cmp.Or(old.Err, old.Warning)
	}
	if err := r.checkSides(); err != nil {
		return false, err
	}
	editor := props.NewEditor(r.draft, nil, r.draft.Original.Options().Limits)
	e, parsed, err := r.readExport(editor)
	if err != nil {
		return false, err
	}
	mips, err := r.mipsOfExport(len(parsed.Mips) == 1)
	if err != nil {
		return false, err
	}
	r.New.Mips = len(mips)
	body := joinMips(mips)
	for _, version := range []*Texture{old, old.withoutCache} {
		if version != nil && version.Shape == r.New && bytes.Equal(version.body, body) {
			return false, nil
		}
	}
	if int64(len(body)) > min(old.limit, math.MaxInt32) {
		return false, r.picture.errorf("takes %d bytes as %s, which is too much for one export", len(body), old.Format)
	}
	r.noteRisks(len(parsed.Mips) == 1)
	if _, err := editor.Put(r.ctx, r.Member, r.tags(e.Properties), cacheTags...); err != nil {
		return false, err
	}
	if e, parsed, err = r.readExport(editor); err != nil {
		return false, err
	}
	start, end := mipListRange(e.End, parsed)
	r.draft.SetBytes(r.Member, slices.Concat(e.Data[:start], mipList(old.format, mips), e.Data[end:]))
	return true, nil
}

func (r *replacement) readExport(editor *props.Editor) (*props.Export, *gen.PccTexture, error) {
	e, err := editor.Read(r.ctx, r.Member)
	if err != nil {
		return nil, nil, err
	}
	parsed, err := exports.ParseMips(r.draft.Original.Package, streamOf(e.Data), e.End)
	return e, parsed, r.old.Locate(err)
}

func (r *replacement) checkSides() error {
	width, height := r.New.Width, r.New.Height
	switch {
	case r.New.Layers*r.New.Depth > 1:
		return r.picture.errorf("has %s, but %s is one image", r.given.countParts(), r.Member.Name)
	case r.keepsSides():
	case bits.OnesCount(uint(width)) != 1 || bits.OnesCount(uint(height)) != 1:
		return r.picture.errorf("is %dx%d, but the sides of a Mass Effect texture are powers of two; %s is %dx%d", width, height, r.Member.Name, r.Old.Width, r.Old.Height)
	case int64(width)*int64(r.Old.Height) != int64(height)*int64(r.Old.Width):
		return r.picture.errorf("is %dx%d, but must keep the aspect ratio of %s, which is %dx%d", width, height, r.Member.Name, r.Old.Width, r.Old.Height)
	}
	return nil
}

func (r *replacement) noteRisks(hasOneMip bool) {
	old, p := r.old, r.draft.Original.Package
	entry, _ := p.Entry(int32(old.Index))
	outerClass, _ := p.ClassName(entry.Outer)
	switch {
	case r.keepsSides():
	case outerClass == "TextureCube":
		r.note("is a face of a cube, whose other faces need its new size too")
	case hasOneMip && r.New.Width > r.Old.Width:
		r.note("has one mip, and enlarging such a texture has crashed ME3")
	case old.MissingCache != "" && r.New.Width == old.Width:
		r.note("%s has only the size of the mips in the package; the whole texture is in %s", r.Picture, old.MissingCache)
	}
}

// mipsOfExport takes a DDS's mips as they are if they have the texture's format, and else encodes the picture.
func (r *replacement) mipsOfExport(hasOneMip bool) ([]pixels.Mip, error) {
	count := pixels.MipCount(r.New.Width, r.New.Height)
	if hasOneMip {
		count = 1
	}
	mips := r.storedMips(count)
	if len(mips) == 0 {
		if !r.picture.IsPNG() {
			r.note("%s was encoded anew, from %s to the texture's %s", r.Picture, r.given.Format, r.old.Format)
		}
		return r.encode(count)
	}
	last := mips[len(mips)-1]
	if len(mips) == count || len(mips) > 1 && min(last.Width, last.Height) <= leastStoredSide {
		return mips, nil // the games' own chains may end there too
	}
	// The DDS lacks the smaller mips, which its last one gives.
	rest := *r.old
	rest.setMips([]pixels.Mip{last})
	img, err := rest.Image(0, 0, 0)
	if err != nil {
		return nil, r.picture.errorf("%w", err)
	}
	smaller, err := rest.encodeMips(r.ctx, img, count-len(mips)+1, r.workers)
	if err != nil {
		return nil, err
	}
	return append(mips, smaller[1:]...), nil
}

// storedMips returns up to count mips of the picture, if they need no encoding.
func (r *replacement) storedMips(count int) (mips []pixels.Mip) {
	given, format := r.given, r.old.format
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

// tags returns the properties that repeat what the new mips say, or that the game needs to show them.
func (r *replacement) tags(old []props.Property) (tags []props.Property) {
	setInt := func(name string, value int) {
		tags = append(tags, props.Property{Name: props.Name{Text: name}, Type: "IntProperty", Value: int64(value)})
	}
	setInt("SizeX", r.New.Width)
	setInt("SizeY", r.New.Height)
	if r.New.Mips > 1 {
		setInt("MipTailBaseIdx", r.New.Mips-1)
	}
	if r.New.Mips > maxStreamedMips {
		tags = append(tags, props.Property{Name: props.Name{Text: "NeverStream"}, Type: "BoolProperty", Value: true})
	}
	if r.draft.Original.Package.EngineNumber() < 3 {
		return tags
	}
	setInt("OriginalSizeX", r.New.Width)
	setInt("OriginalSizeY", r.New.Height)
	if r.New.Width > r.Old.Width {
		setInt("InternalFormatLODBias", r.biasToShow(old))
	}
	return tags
}

// biasToShow returns the bias for an enlarged texture. Its group caps the size that
// is shown, and each step down doubles that. Only one group's cap is known, so
// in the others the old size stands for it.
func (r *replacement) biasToShow(old []props.Property) int {
	const worldGroup, worldCap = "TEXTUREGROUP_World", 1024
	side := max(r.New.Width, r.New.Height)
	doublingsOver := func(smaller int) int { return bits.Len(uint(side)) - bits.Len(uint(smaller)) }
	stored, _ := props.Find(old, "InternalFormatLODBias").(int64)
	bias := int(stored) - doublingsOver(max(r.Old.Width, r.Old.Height))
	group, _ := props.Find(old, "LODGroup").(props.Name)
	if r.draft.Original.Package.IsLegendary() && cmp.Or(group.Text, worldGroup) == worldGroup {
		bias = min(bias, -doublingsOver(worldCap))
	}
	return bias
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
func mipList(format *pixels.Format, mips []pixels.Mip) (list []byte) {
	put := func(values ...int) {
		for _, value := range values {
			list = binary.LittleEndian.AppendUint32(list, uint32(value))
		}
	}
	const raw, offset = 0, 0
	put(len(mips))
	for _, mip := range mips {
		put(raw, len(mip.Data), len(mip.Data), offset)
		list = append(list, mip.Data...)
		put(max(mip.Width, format.BlockSide()), max(mip.Height, format.BlockSide()))
	}
	return list
}
