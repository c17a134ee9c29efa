package view

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"strings"

	scale "golang.org/x/image/draw"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/view/pending"
)

func (r *request) isTexture(m *decompress.Member) bool {
	p := r.stored.Part(m)
	isStored := m != nil && m.Index <= r.archive.NumMembers && !r.archive.IsPackage()
	return texture.Holds(p) || isStored && texture.IsDDS(p)
}

// readTexture returns a texture with its pending changes.
func (r *request) readTexture(m *decompress.Member, need texture.Need) (t *texture.Texture, err error) {
	open := func(f *doc.File) error {
		t, err = texture.Open(r.ctx, f.Part(m), need)
		return err
	}
	if _, isChanged := r.revisions()[r.stored.Part(m).Name()]; isChanged || r.archive.IsPackage() && len(r.steps()) > 0 {
		err = r.withDraft(func(d *pending.Draft) error { return open(d.File) })
	} else {
		err = open(r.stored.Fresh()) // side by side with others
	}
	return t, err
}

// withPixels waits for its turn, since one picture may take 100 MB.
func (s *Server) withPixels(r *request, answer func(*texture.Texture) (any, error)) (any, error) {
	select {
	case s.decoders <- struct{}{}:
		defer func() { <-s.decoders }()
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	}
	t, err := r.readTexture(r.member, texture.AllMips)
	if err != nil {
		return nil, err
	}
	return answer(t)
}

type textureRecord struct {
	Revision string `json:"revision"`
	Format   string `json:"format"`
	// Width and Height are what the archive says. Mips are those at hand.
	Width    int         `json:"width"`
	Height   int         `json:"height"`
	Mips     []mipRecord `json:"mips"`
	PartKind string      `json:"partKind"`
	// IsFaint says that alpha would make the picture nearly invisible.
	IsFaint bool      `json:"isFaint"`
	Notes   []problem `json:"notes"`
	Error   string    `json:"error"`
}

type mipRecord struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	Parts  int `json:"parts"`
}

func (s *Server) texture(r *request) (any, error) {
	return s.withPixels(r, func(t *texture.Texture) (any, error) {
		record := textureRecord{Format: t.Format, Width: t.Full.Width, Height: t.Full.Height, PartKind: t.PartKind()}
		record.Revision = r.revisionOf(r.memberName())
		record.Notes = r.problems([]error{cacheNote(t), t.Warning})
		small, err := decode(t, mipFor(t, thumbnailSide), 0)
		if record.Error = r.explain(cmp.Or(t.Err, err)); err != nil {
			return record, nil
		}
		record.IsFaint = texture.IsNearlyInvisible(small)
		for mip := range t.Mips {
			shape := texture.MipOf(t.Shape, mip)
			record.Mips = append(record.Mips, mipRecord{shape.Width, shape.Height, shape.Depth * t.Layers})
		}
		return record, nil
	})
}

func cacheNote(t *texture.Texture) error {
	switch {
	case t.MissingCache != "" && t.Cache != "":
		return fmt.Errorf("%s does not list this texture, so its larger mips are missing", t.Cache)
	case t.MissingCache != "":
		err := fmt.Errorf("the larger mips are in %s, which can be dropped anywhere on this page", t.MissingCache)
		return fault.WithOption(fault.WithOption(err, waySupply, ""), wayGame, "")
	case t.StaleCache:
		return fmt.Errorf("%s seems to be of another version, so the larger mips may be wrong", t.Cache)
	}
	return nil
}

// thumbnailSide is enough for a tile of the gallery on a dense screen.
const thumbnailSide = 256

// mipFor returns the smallest mip that has a side of the given length.
func mipFor(t *texture.Texture, side int) (mip int) {
	for mip+1 < t.Mips && max(t.Width, t.Height)>>(mip+1) >= side {
		mip++
	}
	return mip
}

// decode returns an image with eight bits a channel, which is what a browser shows.
func decode(t *texture.Texture, mip, part int) (*image.NRGBA, error) {
	if mip >= max(t.Mips, 1) {
		return nil, errors.New("has no such mip")
	}
	depth := max(texture.MipOf(t.Shape, mip).Depth, 1)
	img, err := t.Image(mip, part/depth, part%depth)
	if err != nil {
		return nil, err
	}
	deep, isDeep := img.(*image.NRGBA64)
	if !isDeep {
		return img.(*image.NRGBA), nil
	}
	shallow := image.NewNRGBA(deep.Rect)
	for i := range shallow.Pix {
		shallow.Pix[i] = deep.Pix[2*i] // package draw would lose the colour under a clear pixel
	}
	return shallow, nil
}

// image sends a PNG. Channels are chosen here, since a browser drops the colour under a clear pixel.
func (s *Server) image(r *request) (any, error) {
	return s.withPixels(r, func(t *texture.Texture) (any, error) {
		mip, isThumbnail := r.small("mip"), r.Has("thumbnail")
		if isThumbnail {
			mip = mipFor(t, thumbnailSide)
		}
		img, err := decode(t, mip, r.small("part"))
		if err != nil {
			return nil, cmp.Or(t.Err, err)
		}
		if isThumbnail && texture.IsNearlyInvisible(img) {
			texture.DropAlpha(img)
		}
		shown := channelsOf(img, r.Get("channels"))
		if isThumbnail {
			shown = shrink(shown, thumbnailSide)
		}
		allowCaching(r.out) // the page adds the member's revision to the URL
		r.out.Header().Set("Content-Type", "image/png")
		_ = texture.WritePNG(r.out, shown) // the page has gone
		return nil, nil
	})
}

// channelsOf takes "rgb" for the colours, or a letter for one channel as grey. It uses img up.
func channelsOf(img *image.NRGBA, channels string) image.Image {
	if channels == "rgb" {
		texture.DropAlpha(img)
	}
	channel := strings.Index("rgba", channels)
	if len(channels) != 1 || channel < 0 {
		return img
	}
	grey := image.NewGray(img.Rect)
	for i := range grey.Pix {
		grey.Pix[i] = img.Pix[4*i+channel]
	}
	return grey
}

func shrink(img image.Image, side int) image.Image {
	size := img.Bounds().Size()
	factor := max(size.X, size.Y) / side
	if factor < 2 {
		return img
	}
	small := image.NewRGBA(image.Rect(0, 0, max(size.X/factor, 1), max(size.Y/factor, 1)))
	// BiLinear weighs every pixel that a new one covers, so fine detail does not alias.
	scale.BiLinear.Scale(small, small.Rect, img, img.Bounds(), draw.Src, nil)
	return small
}
