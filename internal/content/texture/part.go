package texture

import (
	"context"
	"fmt"
	"image"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/exports"
)

// Holds reports whether a part is a texture by its class or its name or, if it is loose, by its content.
func Holds(p doc.Part) bool {
	if p.IsExport() {
		return slices.Contains(exports.TextureClasses, p.Member.Class)
	}
	if p.IsLoose() {
		return IsDDS(p)
	}
	return p.Member != nil && isNamedDDS(p.Member)
}

// IsDDS reports whether a part begins like a DDS or a stand-in, whatever its name.
func IsDDS(p doc.Part) bool {
	head := p.Head(len(ddsMagic))
	return !p.IsExport() && (hasMagic(head, ddsMagic) || hasMagic(head, standInMagic))
}

// MemberOf returns the part's member or, for a loose file, one that only has its name.
func MemberOf(p doc.Part) *decompress.Member {
	if p.Member != nil {
		return p.Member
	}
	return &decompress.Member{Name: p.FileName(), StoredName: p.FileName()}
}

// Open reads a part as a texture, with the file's changes so far. Damage is in the texture's Err.
func Open(ctx context.Context, p doc.Part, need Need) (*Texture, error) {
	l := newLoader(p.File.Draft, Options{Need: need, Game: p.File.Game})
	if !p.IsExport() {
		var data []byte
		content, err := p.Content()
		if err == nil && need == Header {
			data, err = headOf(content)
		} else if err == nil {
			data, err = p.Bytes(ctx)
		}
		return l.loadFile(ctx, MemberOf(p), data, err), ctx.Err()
	}
	if m := p.Member; !Holds(p) {
		return nil, fmt.Errorf("export %d (%s), of class %s, is not a texture with mips", m.Index, m.Object, m.Class)
	}
	e, err := props.Read(ctx, p)
	if err != nil {
		return nil, err
	}
	return l.loadExport(ctx, e), ctx.Err()
}

// Image decodes a texture, or one face, layer or slice of it, at its full size. If a
// cache has the larger mips and is not found, it returns the largest at hand with an error.
func Image(ctx context.Context, p doc.Part, part int) (image.Image, error) {
	t, err := Open(ctx, p, FirstMip)
	if err != nil {
		return nil, p.Locate(err)
	}
	img, err := t.Part(part)
	switch {
	case t.Err != nil && (err != nil || !sameSides(t.Shape, t.Full)):
		err = t.Err
	case t.MissingCache != "":
		err = t.withCacheWayOut(fmt.Errorf("is %dx%d, but only its small mips are at hand", t.Full.Width, t.Full.Height))
	}
	return img, p.Locate(err)
}

// withCacheWayOut adds to an error where the rest of the texture is, if that was not found.
func (t *Texture) withCacheWayOut(err error) error {
	if t.MissingCache == "" {
		return err
	}
	return fault.WithOption(err, "game DIR", "names the folder of "+t.MissingCache+", which has the whole texture")
}
