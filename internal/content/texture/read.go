package texture

import (
	"cmp"
	"context"
	"math"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/write/draft"
)

// Need is how much of a texture to read.
type Need int

const (
	// AllMips is all the pixels that can be had.
	AllMips Need = iota
	// FirstMip may leave out all but the largest mip at hand. It is meant for
	// decoding, so the bytes that textures share count by their decoded size.
	FirstMip
	// Header is only Format and Full. It opens no cache.
	Header
)

// Options say what to read. The limits are those that the archive was opened with.
type Options struct {
	Need Need
	// Game finds the caches. It may be nil.
	Game *game.Game
}

// A loader reads textures of one archive, and keeps them within its limits together.
type loader struct {
	Options
	draft   *draft.Draft
	archive *decompress.Archive // its original
	limits  decompress.Limits
	// What has been read so far, for the expansion and shared limits.
	stored, decoded, shared int64
	unread                  map[string]int64 // of each cache, by path
}

func newLoader(d *draft.Draft, o Options) *loader {
	a := d.Original
	return &loader{Options: o, draft: d, archive: a, limits: a.Options().Limits, stored: a.StoredSize, unread: map[string]int64{}}
}

func (l *loader) newTexture(m *decompress.Member) *Texture {
	return &Texture{Member: m, limit: min(l.limits.Tables, math.MaxInt)}
}

// Each reads textures in order. One that is damaged does not stop it; an error from visit does.
func Each(ctx context.Context, a *decompress.Archive, members []*decompress.Member, o Options, visit func(*Texture) error) error {
	l := newLoader(draft.New(a), o)
	each := l.eachFile
	if a.IsPackage() {
		each = l.eachExport
	} else if a.IsLoose() {
		each = l.eachLoose
	}
	return each(ctx, members, func(t *Texture) error {
		if l.checkTotals() != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), t.Err)
		}
		return visit(t)
	})
}

// Locate names the texture that err is about.
func (t *Texture) Locate(err error) error {
	if t.Index == 0 {
		return err // a loose file has no name but its own
	}
	if t.Class != "" {
		return exports.Locate(err, t.Member)
	}
	return fault.InMember(err, t.Name)
}

// greatestDecoding is how many times larger a mip can be as RGBA, which it is in BC1.
const greatestDecoding = 8

// readAgain counts bytes that several textures share.
func (l *loader) readAgain(size int64) {
	if l.Need == FirstMip {
		size *= greatestDecoding
	}
	l.shared += size
}

// freeExpansion is what decompress.Limits lets any file decode to.
const freeExpansion = 32 << 20

// checkTotals is an error once the archive has asked for too much in all.
func (l *loader) checkTotals() error {
	switch {
	case l.shared > l.limits.Shared:
		return fault.OverLimit("shared", l.limits.Shared, "the textures share mips, which would repeat %d bytes", l.shared)
	case l.decoded > freeExpansion && l.decoded/l.stored >= l.limits.Expansion:
		return fault.OverLimit("expansion", l.limits.Expansion, "the textures decode to %d bytes, %d times their files' size", l.decoded, l.decoded/l.stored)
	}
	return nil
}
