// Package texture finds the mips of a package's textures, in the package and in
// the caches beside it, and writes them as DDS or PNG.
package texture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec/pixels"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
)

// Exports returns the textures of a, in order.
func Exports(a *decompress.Archive) []*decompress.Member {
	return exports.OfClass(a, "Texture2D", "LightMapTexture2D", "TextureFlipBook", "ShadowMapTexture2D", "TerrainWeightMapTexture")
}

// A Texture is the mips of an export that could be had.
type Texture struct {
	*decompress.Member
	Format string // a key of pixels.Formats, if there are mips
	// Mips start at the largest that is at hand, and halve without a gap.
	Mips []pixels.Mip
	// MissingCache is the file that has more of the mips, if it was not found.
	MissingCache string
	// StaleCache is the path of a cache that was read, although its guid is not the texture's.
	StaleCache string
	// Warning is an oddity, and Err the first damage. There may be mips even so.
	Warning, Err error
}

// Options say what to read, and where.
type Options struct {
	Limits decompress.Limits
	Caches *Caches
	// ForDecoding leaves out all mips but the first that is at hand, and holds
	// what they share to the limit by its decoded size.
	ForDecoding bool
}

type loader struct {
	Options
	archive    *decompress.Archive
	properties *props.Reader
	// What has been read so far, for the expansion and shared limits.
	stored, decoded, shared int64
	unread                  map[*cache]int64
}

// Each reads the textures of a package in order. One that is damaged does not
// stop it; an error from visit does.
func Each(ctx context.Context, a *decompress.Archive, members []*decompress.Member, o Options, visit func(*Texture) error) error {
	o.Limits = o.Limits.WithDefaults()
	l := &loader{Options: o, archive: a, properties: props.NewReader(a, o.Limits), stored: a.StoredSize, unread: map[*cache]int64{}}
	return l.properties.Each(ctx, members, func(e *props.Export, rest *kaitai.Stream) error {
		t := &Texture{Member: e.Member, Err: e.Err}
		if rest != nil {
			err := l.load(ctx, t, e, rest)
			t.Err, t.Warning = cmp.Or(exports.Locate(err, t.Member), t.Err), exports.Locate(t.Warning, t.Member)
		}
		if l.checkTotals() != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), t.Err)
		}
		return visit(t)
	})
}

func (l *loader) load(ctx context.Context, t *Texture, e *props.Export, rest *kaitai.Stream) error {
	var mips []*gen.PccTexture_Mip
	if e.End < e.Size {
		parsed, err := l.parse(rest, e.End)
		if err != nil {
			return err
		}
		mips = parsed.Mips
	}
	if !slices.ContainsFunc(mips, isUsed) {
		t.Warning = errors.New("has no pixels")
		return nil
	}
	name, ok := props.Find(e.Properties, "Format").(props.Name)
	if !ok {
		return fault.Unsupported("no Format property names its pixel format")
	}
	t.Format = name.String()
	format := pixels.Formats[t.Format]
	if format == nil {
		return fault.Unsupported("pixel format %.80s is not supported", t.Format)
	}
	return l.loadChain(ctx, t, e.Properties, format, mips)
}

func (l *loader) parse(s *kaitai.Stream, start int64) (*gen.PccTexture, error) {
	read := func(hasSourceArt bool) (*gen.PccTexture, error) {
		parsed := gen.NewPccTexture(hasSourceArt, l.archive.Game != "ME1")
		if _, err := s.Seek(start, io.SeekStart); err != nil {
			return nil, err
		}
		return parsed, parsed.Read(s, nil, parsed)
	}
	isGame3 := l.archive.Game == "ME3" || l.archive.Game == "LE3"
	parsed, err := read(!isGame3)
	// An uncooked package has source art even so, whose flags pass for a count of 0.
	if isGame3 && err == nil && len(parsed.Mips) == 0 {
		if uncooked, err := read(true); err == nil {
			return uncooked, nil
		}
	}
	return parsed, err
}

func isUsed(mip *gen.PccTexture_Mip) bool {
	unused, _ := mip.Pixels.IsUnused() // a test of bits cannot fail
	return !unused
}

// loadChain passes over the mips that cannot be had, then takes all up to the
// next such one. It returns the first damage.
func (l *loader) loadChain(ctx context.Context, t *Texture, properties []props.Property, format *pixels.Format, mips []*gen.PccTexture_Mip) (damage error) {
	// A block format's stored sides stop at 4, so the true ones come from halving.
	width, height := firstSide(mips[0].Width, properties, "SizeX"), firstSide(mips[0].Height, properties, "SizeY")
	findCache := sync.OnceValues(func() (*cache, error) { return l.findCache(t, properties) })
	for i, mip := range mips {
		if i > 0 {
			if len(t.Mips) > 0 && (l.ForDecoding || width == 1 && height == 1) {
				break
			}
			width, height = max(width/2, 1), max(height/2, 1)
		}
		if !storesSide(mip.Width, width) || !storesSide(mip.Height, height) {
			if len(t.Mips) > 0 {
				t.Warning = fmt.Errorf("mip %d is %dx%d, not half of the one before; it and the rest are left out", i, mip.Width, mip.Height)
				break
			}
			width, height = mip.Width, mip.Height
		}
		data, err := l.loadMip(ctx, t, findCache, format, mip, width, height)
		if err != nil && (damage == nil || l.checkTotals() != nil) {
			damage = fault.At(err, fmt.Sprint("mips.", i), -1)
		}
		if data != nil {
			t.Mips = append(t.Mips, pixels.Mip{Width: int(width), Height: int(height), Data: data})
		} else if len(t.Mips) > 0 || l.checkTotals() != nil || ctx.Err() != nil {
			break
		}
	}
	return damage
}

const leastStoredSide = 4

func storesSide(stored, side uint32) bool {
	return stored == side || stored == max(side, leastStoredSide)
}

func firstSide(stored uint32, properties []props.Property, name string) uint32 {
	if side, _ := props.Find(properties, name).(int64); stored == leastStoredSide && side > 0 && side < leastStoredSide {
		return uint32(side)
	}
	return stored
}

// loadMip returns no data and no error for a mip that is not damaged, but cannot be had.
func (l *loader) loadMip(ctx context.Context, t *Texture, findCache func() (*cache, error), format *pixels.Format,
	mip *gen.PccTexture_Mip, width, height uint32) ([]byte, error) {
	if !isUsed(mip) {
		return nil, nil
	}
	if min(width, height) == 0 || max(width, height) > pixels.MaxSide {
		return nil, fault.Corrupt("no image is %dx%d", width, height)
	}
	bulk := mip.Pixels
	switch size, said := format.Size(int(width), int(height)), int64(bulk.LenPlain); {
	case said < size && len(t.Mips) > 0 && min(width, height) < leastStoredSide:
		// Some tools size the smallest mips by their pixels, and not by whole blocks.
		t.Warning = fmt.Errorf("the mips from %dx%d down are too short for %s, and are left out", width, height, t.Format)
		return nil, nil
	case said != size:
		return nil, fault.Corrupt("has %d bytes, but %dx%d pixels of %s take %d", said, width, height, t.Format, size)
	}
	stored := bulk.Data
	if external, _ := bulk.IsExternal(); external {
		c, err := findCache()
		if c == nil {
			return nil, err
		}
		if stored, err = l.readExternal(c, bulk); err != nil {
			return nil, err
		}
	}
	return l.unpack(ctx, bulk, stored)
}

// freeExpansion is what decompress.Limits lets any file decode to.
const freeExpansion = 32 << 20

// checkTotals is an error once the package has asked for too much in all.
func (l *loader) checkTotals() error {
	switch {
	case l.shared > l.Limits.Shared:
		return fault.OverLimit("shared", l.Limits.Shared, "the textures share mips, which would repeat %d bytes", l.shared)
	case l.decoded > freeExpansion && l.decoded/l.stored >= l.Limits.Expansion:
		return fault.OverLimit("expansion", l.Limits.Expansion, "the textures decode to %d bytes, %d times their files' size", l.decoded, l.decoded/l.stored)
	}
	return nil
}
