package pcc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// A placement is an export's place in the new package.
type placement struct {
	span
	// origin is where the original has it, and 0 for an added export.
	origin int64
	// content is nil for an export that keeps its bytes, but for its pointers.
	content  draft.Content
	pointers []pointer
}

// placeExports puts the exports back to back from offset on.
func placeExports(d *draft.Draft, offset int64) (placed []placement, end int64) {
	placed = make([]placement, d.Objects().NumExports())
	for i, m := range d.Members() {
		placed[i] = placement{span: span{offset, m.Size}, origin: m.Offset(), content: d.Pending(m.Index)}
		if placed[i].content != nil {
			placed[i].size = placed[i].content.Size()
		}
		offset += placed[i].size
	}
	return placed, offset
}

// findPointers gives the exports that move or change their pointers.
func findPointers(ctx context.Context, d *draft.Draft, placed []placement) error {
	a, limits := d.Original, d.Original.Options().Limits
	reader := props.NewDraftReader(d, limits)
	find := func(m *decompress.Member, export []byte, err error) error {
		if err != nil {
			return exports.Locate(err, m)
		}
		place, donor := &placed[m.Index-1], d.Donor(m)
		data := &binaryData{pkg: a.Package, limits: limits, class: m.Class, export: export}
		// What follows a change is as far from the export's end as it was, and the rest from its start.
		data.origins = []int64{donor.Offset() + donor.Size - place.size, donor.Offset()}
		bounds, err := reader.Bounds(m, export)
		data.start = max(bounds.End, 0)
		switch {
		case err == nil:
			place.pointers, err = finderOf(m.Class)(data)
		case m.Class != shaderCache:
			place.pointers, err = data.searchRecords()
		}
		if err != nil && !errors.Is(err, fault.ErrLimit) {
			return fault.Unsupported("cannot be saved, as the offsets in its shader cache could not be kept right: %v", exports.Locate(err, m))
		}
		slices.SortFunc(place.pointers, func(a, b pointer) int { return cmp.Compare(a.field, b.field) })
		return exports.Locate(err, m)
	}
	var kept []*decompress.Member
	for i, m := range d.Members() {
		entry, _ := d.Objects().Entry(int32(m.Index))
		switch {
		case finderOf(m.Class) == nil || entry.IsClassDefault || placed[i].size == 0:
		case placed[i].content != nil:
			export, err := d.Bytes(ctx, m, limits)
			if err := find(m, export, err); err != nil {
				return err
			}
		case placed[i].offset != m.Offset() || m.Class == shaderCache:
			placed[i].pointers = largeTexturePointers(a, reader, m)
			if placed[i].pointers == nil {
				kept = append(kept, m)
			}
		}
	}
	return exports.Each(ctx, a, limits, kept, find)
}

// largeTexturePointers steps over the pixels, which can be most of a package and
// need not be decompressed. It returns nil for an export that must be read whole.
func largeTexturePointers(a *decompress.Archive, reader *props.Reader, m *decompress.Member) []pointer {
	const large, roomForProperties = 256 << 10, 4 << 10
	if m.Size < large || !slices.Contains(exports.TextureClasses, m.Class) {
		return nil
	}
	head := make([]byte, roomForProperties)
	content, err := m.Open()
	if err != nil || readAt(content, head, 0) != nil {
		return nil
	}
	bounds, err := reader.Bounds(m, head)
	if err != nil {
		return nil
	}
	s := stream.New(content, m.Size, stream.Options{MaxItems: a.Options().Limits.Count, Record: true})
	pointers, _ := mipPointers(a.Package, s, bounds.End)
	return pointers
}

// appendExport adds an export with its pointers set for its new place.
func (p *plainPackage) appendExport(export placement) {
	origin := export.origin
	var done int64
	keepUpTo := func(end int64) {
		if export.content == nil {
			p.copy(origin+done, end-done)
		} else {
			p.add(origin+done, end-done, io.NewSectionReader(export.content, done, end-done))
		}
		done = end
	}
	for _, pointer := range export.pointers {
		if pointer.field >= done { // only a chance match can overlap the one before
			keepUpTo(pointer.field)
			p.put(origin+done, appendNumbers(nil, export.offset+pointer.target))
			done += pointerSize
		}
	}
	keepUpTo(export.size)
}
