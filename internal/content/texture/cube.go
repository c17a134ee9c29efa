package texture

import (
	"cmp"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// cubeOf returns the cube that an export is a face of, or 0.
func cubeOf(p *draft.Objects, m *decompress.Member) int32 {
	entry, _ := p.Entry(int32(m.Index))
	if class, _ := p.ClassName(entry.Outer); class != "TextureCube" {
		return 0
	}
	return entry.Outer
}

// otherFaces returns the replacements that scale the rest of a cube to a face's new sides, since all must match.
func (r *replacement) otherFaces() (faces []*replacement, _ error) {
	objects := r.target.File.Objects()
	cube := cubeOf(objects, r.old.Member)
	if cube == 0 || sameSides(r.old.Full, r.shape) {
		return nil, nil
	}
	if r.shape.Width < r.old.Full.Width {
		if err := r.risk("is smaller than %s, and the other faces of its cube would have to shrink with it", r.old.Name); err != nil {
			return nil, err
		}
	}
	for _, p := range r.target.File.Parts() {
		if m := p.Member; m == r.old.Member || !Holds(p) || cubeOf(objects, m) != cube {
			continue
		}
		old, err := Open(r.ctx, p, AllMips)
		if err != nil {
			return nil, err
		}
		if sameSides(old.Full, r.shape) {
			continue
		}
		face, err := r.scaled(p, old)
		if err != nil {
			return nil, err
		}
		faces = append(faces, face)
	}
	return faces, nil
}

// scaled returns the replacement of another face by its own picture, at the new sides.
func (r *replacement) scaled(target doc.Part, old *Texture) (*replacement, error) {
	img, err := old.Part(0)
	if err == nil {
		img, err = resize(r.ctx, img, r.shape.Width, r.shape.Height)
	}
	if err != nil {
		return nil, old.Locate(err)
	}
	picture, err := PictureOf(r.picture.Name, img).open(old.limit)
	if err != nil {
		return nil, err
	}
	face := newReplacement(r.ctx, target, old, picture)
	if !sameSides(old.Shape, old.Full) {
		err = face.riskOfCache("changes the size of a cube, whose face %s cannot be scaled without its larger mips", old.Name)
	}
	return face, cmp.Or(picture.invalid, err)
}
