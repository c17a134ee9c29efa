package texture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/parse/stream"
)

// errNoPixels is the warning for a texture that is sound, but empty.
var errNoPixels = errors.New("has no pixels")

// eachExport reads textures of a Mass Effect package.
func (l *loader) eachExport(ctx context.Context, members []*decompress.Member, visit func(*Texture) error) error {
	return props.NewReader(l.archive, l.limits).Each(ctx, members, func(e *props.Export, _ *kaitai.Stream) error {
		return visit(l.loadExport(ctx, e))
	})
}

func (l *loader) loadExport(ctx context.Context, e *props.Export) *Texture {
	t := l.newTexture(e.Member)
	if e.End >= 0 {
		t.Err = l.loadMips(ctx, t, e)
	}
	t.Err, t.Warning = t.Locate(t.Err), t.Locate(t.Warning)
	if t.Err == nil {
		t.Err = e.Err
	}
	return t
}

// parseMips returns no mips for an export that ends with its properties, or whose properties have no end.
func (l *loader) parseMips(e *props.Export) (*gen.PccTexture, error) {
	if e.End < 0 || e.End >= int64(len(e.Data)) {
		return &gen.PccTexture{}, nil
	}
	return exports.ParseMips(l.archive.Package, stream.FromBytes(e.Data, stream.Options{MaxItems: l.limits.Count}), e.End)
}

func (l *loader) loadMips(ctx context.Context, t *Texture, e *props.Export) error {
	parsed, err := l.parseMips(e)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(parsed.Mips, isUsed) {
		t.Warning = errNoPixels
		return nil
	}
	name, ok := props.Find(e.Properties, "Format").(props.Name)
	if !ok {
		return fault.Unsupported("no Format property names its pixel format")
	}
	t.Format = fmt.Sprintf("%.80s", name)
	t.format, t.Full = pixels.Formats[t.Format], fullShape(parsed.Mips, e.Properties)
	switch {
	case l.Need == Header:
		return nil
	case t.format == nil:
		return fault.Unsupported("pixel format %s is not supported", t.Format)
	}
	t.meaning = meaningOfExport(t.format, e.Properties)
	c := &chain{loader: l, texture: t}
	c.findCache = sync.OnceValues(func() (*cache, error) { return l.findCache(t, e.Properties) })
	err = c.load(ctx, parsed.Mips, e.Properties)
	if len(c.mips) == 0 {
		return err
	}
	t.setMips(c.mips)
	if c.external > 0 && c.external < len(c.mips) {
		small := *t
		small.setMips(c.mips[c.external:])
		t.withoutCache = &small
	}
	return err
}

func meaningOfExport(format *pixels.Format, properties []props.Property) (m meaning) {
	settings, _ := props.Find(properties, "CompressionSettings").(props.Name)
	isSRGB, stored := props.Find(properties, "SRGB").(bool)
	m.SRGB = isSRGB || !stored
	m.Normal = format.TwoChannels || strings.HasPrefix(settings.Text, "TC_Normalmap")
	m.Transparent = format.StoresLike(pixels.Named("BC1"))
	m.cutOut = settings.Text == "TC_OneBitAlpha"
	m.clearIsBlack = m.Transparent && !m.cutOut
	if settings.Text == "TC_HighDynamicRange" {
		m.opaque, m.exponent = true, format.StoresLike(pixels.Named("BGRA8"))
		m.SRGB = m.SRGB || m.exponent // the picture that stands for it is
	}
	return m
}

// leastStoredSide is where the sides in the record of a block format's mip stop halving.
const leastStoredSide = 4

func storesSide(stored, side uint32) bool {
	return stored == side || stored == max(side, leastStoredSide)
}

// firstSides returns the true sides of the first mip, which may be less than a block.
func firstSides(mip *gen.PccTexture_Mip, properties []props.Property) (width, height uint32) {
	side := func(stored uint32, name string) uint32 {
		said, _ := props.Find(properties, name).(int64)
		if stored == leastStoredSide && said > 0 && said < leastStoredSide {
			return uint32(said)
		}
		return stored
	}
	return side(mip.Width, "SizeX"), side(mip.Height, "SizeY")
}

// fullShape starts at the first mip that cooking has not stripped, of which there is one.
func fullShape(mips []*gen.PccTexture_Mip, properties []props.Property) Shape {
	first := slices.IndexFunc(mips, isUsed)
	width, height := firstSides(mips[0], properties)
	width, height = max(width>>first, 1), max(height>>first, 1)
	if mip := mips[first]; !storesSide(mip.Width, width) || !storesSide(mip.Height, height) {
		width, height = mip.Width, mip.Height
	}
	return flat(int(min(width, pixels.MaxSide)), int(min(height, pixels.MaxSide)), len(mips)-first)
}

// A chain gathers the mips of one export.
type chain struct {
	*loader
	texture   *Texture
	findCache func() (*cache, error)
	mips      []pixels.Mip
	external  int // how many of them came from the cache
}

// load passes over the mips that cannot be had, then takes all up to the next
// such one. It returns the first damage.
func (c *chain) load(ctx context.Context, records []*gen.PccTexture_Mip, properties []props.Property) (damage error) {
	width, height := firstSides(records[0], properties)
	for i, record := range records {
		if i > 0 {
			if len(c.mips) > 0 && (c.Need == FirstMip || width == 1 && height == 1) {
				break
			}
			width, height = max(width/2, 1), max(height/2, 1)
		}
		if !storesSide(record.Width, width) || !storesSide(record.Height, height) {
			if len(c.mips) > 0 {
				c.texture.Warning = fmt.Errorf("mip %d is %dx%d, not half of the one before; it and the rest are left out", i, record.Width, record.Height)
				break
			}
			width, height = record.Width, record.Height
		}
		data, err := c.loadMip(ctx, record, width, height)
		if err != nil && (damage == nil || c.checkTotals() != nil) {
			damage = fault.At(err, fmt.Sprint("mips.", i), -1)
		}
		if data == nil {
			if len(c.mips) > 0 || c.checkTotals() != nil || ctx.Err() != nil {
				break
			}
			continue
		}
		c.mips = append(c.mips, pixels.Mip{Width: int(width), Height: int(height), Data: data})
		if isExternal(record) {
			c.external = len(c.mips)
		}
	}
	return damage
}

// loadMip returns no data and no error for a mip that is not damaged, but cannot be had.
func (c *chain) loadMip(ctx context.Context, record *gen.PccTexture_Mip, width, height uint32) ([]byte, error) {
	if !isUsed(record) {
		return nil, nil
	}
	if min(width, height) == 0 || max(width, height) > pixels.MaxSide {
		return nil, fault.Corrupt("no image is %dx%d", width, height)
	}
	t, bulk := c.texture, record.Pixels
	switch size, said := t.format.Size(int(width), int(height)), int64(bulk.LenPlain); {
	case said < size && len(c.mips) > 0 && min(width, height) < leastStoredSide:
		// Some tools size the smallest mips by their pixels, and not by whole blocks.
		t.Warning = fmt.Errorf("the mips from %dx%d down are too short for %s, and are left out", width, height, t.Format)
		return nil, nil
	case said != size:
		return nil, fault.Corrupt("has %d bytes, but %dx%d pixels of %s take %d", said, width, height, t.Format, size)
	}
	if !isExternal(record) {
		return c.unpack(ctx, bulk, bulk.Data)
	}
	found, err := c.findCache()
	if found == nil {
		return nil, err
	}
	return c.readExternal(ctx, found, bulk)
}
