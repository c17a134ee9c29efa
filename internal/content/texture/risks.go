package texture

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/base/membername"
	"example.com/kdump/internal/base/plural"
	"example.com/kdump/internal/content/doc"
	"example.com/kdump/internal/write/draft"
)

// CheckDraft refuses the files that would ruin a texture, among those that a draft
// was given as they are. It reads only the headers of those that are named as a DDS.
func CheckDraft(ctx context.Context, d *draft.Draft) error {
	if d.Original != nil && d.Original.IsPackage() {
		return nil
	}
	var refusals []error
	check := func(storedName, name string, m *decompress.Member, content draft.Content) {
		if isDDSName(storedName) && ctx.Err() == nil {
			refusals = append(refusals, checkFile(ctx, d, name, m, content))
		}
	}
	for _, m := range d.Replaced() {
		check(m.StoredName, m.Name, m, d.Replacement(m))
	}
	for _, added := range d.Added {
		check(added.StoredName, added.Label, nil, added.Content)
	}
	return errors.Join(append(refusals, checkAddedPNGs(d), ctx.Err())...)
}

// accepts judges a sound DDS or stand-in that is to replace a member as it is.
func accepts(ctx context.Context, old, new doc.Part) error {
	content, err := new.Content()
	switch {
	case err != nil || old.IsExport():
		return err
	case content.Size() == 0:
		return old.File.Risk("the new content is empty, and so no texture")
	}
	return checkFile(ctx, old.File.Draft, "the new content", old.Member, content)
}

// admits is CheckDraft for one added member.
func admits(ctx context.Context, p doc.Part) error {
	content, err := p.Content()
	if err == nil && isDDSName(p.FileName()) {
		err = checkFile(ctx, p.File.Draft, "the new content", nil, content)
	}
	if err == nil && (p.HasExtension(".png") || isDDSName(p.FileName())) {
		err = checkAddedPNGs(p.File.Draft)
	}
	return err
}

// checkFile judges the content for a member, which is nil for one that is added.
func checkFile(ctx context.Context, d *draft.Draft, name string, m *decompress.Member, content draft.Content) error {
	head, err := headOf(content)
	if err != nil {
		return err
	}
	if hasMagic(head, pngMagic) {
		return riskOfPNG(d, fmt.Errorf("%s: is a PNG under the name of a DDS, which the game cannot load", name))
	}
	given := &Texture{}
	if m == nil || d.IsAdded(m) || given.loadDDS(head, Header) != nil {
		return nil // there are no two shapes to compare
	}
	oldHead, err := readHead(m)
	old := newLoader(d, Options{}).loadFile(ctx, m, oldHead, err)
	return checkShape(d, name, old, given, true)
}

func riskOfPNG(d *draft.Draft, err error) error {
	return d.Risk("%w", fault.WithCommand(err, "edit --texture MEMBER=IMAGE", "converts a picture"))
}

// checkAddedPNGs refuses a PNG that was most likely meant to replace the DDS of its name.
func checkAddedPNGs(d *draft.Draft) error {
	pngs := map[string]string{} // their labels, by the folded names of those DDS files
	for _, added := range d.Added {
		if extension := path.Ext(added.StoredName); strings.EqualFold(extension, ".png") {
			stem, _ := SplitPart(strings.TrimSuffix(added.StoredName, extension))
			pngs[membername.Fold(stem+".dds")] = added.Label
		}
	}
	if len(pngs) == 0 {
		return nil
	}
	var beside []string
	look := func(storedName string) {
		if label, found := pngs[membername.Fold(storedName)]; found {
			beside = append(beside, label)
		}
	}
	for _, added := range d.Added {
		look(added.StoredName)
	}
	if d.Original != nil {
		for _, m := range d.Original.Members() {
			if !d.IsRemoved(m) {
				look(m.StoredName)
			}
		}
	}
	if beside == nil {
		return nil
	}
	return riskOfPNG(d, fmt.Errorf("%s: the game would go on loading the .dds of that name, and not this PNG", plural.Some(beside)))
}

// checkShape refuses a picture whose sizes would lose or break the texture.
// given has those sizes, and the format that the texture is to get.
func checkShape(d *draft.Draft, name string, old, given *Texture, wasExported bool) error {
	switch shape := given.Full; {
	case old.isSmallMip(shape, wasExported):
		err := fmt.Errorf("%s: is %dx%d, like the small mip that is written without a cache, and would replace all of %s, which is %dx%d",
			name, shape.Width, shape.Height, old.Name, old.Full.Width, old.Full.Height)
		return d.Risk("%w", fault.WithCommand(err, "texture --game DIR", "writes the whole picture"))
	case given.isOffBlocks() && !(sameSides(old.Full, shape) && old.isOffBlocks()):
		return d.Risk("%s: is %dx%d, but a game loads %s only with sides that are multiples of 4", name, shape.Width, shape.Height, given.Format)
	case old.Format != "" && (old.Full.Layers != shape.Layers || old.Full.Cube != shape.Cube || old.Full.Depth > 1 != (shape.Depth > 1)):
		return d.Risk("%s: has %s, where the game expects %s in %s", name, given.countParts(), old.countParts(), old.Name)
	}
	return nil
}

func (t *Texture) isOffBlocks() bool {
	return t.format != nil && (t.Full.Width%t.format.BlockSide() != 0 || t.Full.Height%t.format.BlockSide() != 0)
}

// isSmallMip reports whether a picture has the sides that are written of a texture without its cache.
func (t *Texture) isSmallMip(picture Shape, wasExported bool) bool {
	if picture.Width >= t.Full.Width {
		return false
	}
	for _, version := range t.versions() {
		if sameSides(version.Shape, picture) {
			return true
		}
	}
	// The texture may have been made whole since the picture was written. A stand-in
	// keeps a mip that is 4 pixels wide, and an export its last six.
	const standInWidth, exportSide, leastRatio = 4, 32, 16
	isSmall := picture.Width == standInWidth && picture.Mips == 1
	if t.Class != "" {
		isSmall = max(picture.Width, picture.Height) == exportSide
	}
	return wasExported && isSmall && t.Full.Width >= leastRatio*picture.Width
}

func (t *Texture) countParts() string { return plural.Count(t.Full.Layers*t.Full.Depth, t.PartKind()) }

func (r *replacement) risk(format string, args ...any) error {
	return r.target.File.Risk("%w", r.picture.errorf(format, args...))
}

// riskOfCache is a risk that the texture's cache would avoid.
func (r *replacement) riskOfCache(format string, args ...any) error {
	return r.target.File.Risk("%w", r.old.withCacheWayOut(r.picture.errorf(format, args...)))
}
