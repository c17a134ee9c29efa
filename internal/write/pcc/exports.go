package pcc

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/format/exports"
	"example.com/kdump/internal/format/layout"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
	"example.com/kdump/internal/write/draft"
)

// A placement is an export's place in the new package.
type placement struct {
	span
	// origin is where the original has it, and 0 for an added export.
	origin int64
	// content is nil for an export that keeps its bytes, but for its pointers.
	content draft.Content
	// pointers are its fields that hold an offset in the plain package.
	pointers []layout.Link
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

// findPointers finds the file offsets in the exports that move or change.
func findPointers(ctx context.Context, d *draft.Draft, placed []placement) error {
	a, limits := d.Original, d.Original.Options().Limits
	reader := layout.NewReader(d.Objects(), limits)
	find := func(m *decompress.Member, export []byte, err error) error {
		if err == nil {
			placed[m.Index-1].pointers, err = pointersIn(reader, m, export)
		}
		if err != nil && m.Class == shaderCache && !errors.Is(err, fault.ErrLimit) {
			return fault.Unsupported("cannot be saved, as the offsets in its shader cache could not be kept right: %v", exports.Locate(err, m))
		}
		return exports.Locate(err, m)
	}
	var kept []*decompress.Member
	for i, m := range d.Members() {
		switch {
		case placed[i].size == 0 || !reader.MayHoldOffsets(int32(m.Index)):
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

const shaderCache = "ShaderCache"

// pointersIn tries both origins that the offsets in a changed export may count from: what
// follows the change is as far from the export's end as it was, and the rest from its start.
func pointersIn(reader *layout.Reader, m *decompress.Member, export []byte) (pointers []layout.Link, err error) {
	for _, origin := range slices.Compact([]int64{m.Offset() + m.Size - int64(len(export)), m.Offset()}) {
		if pointers, err = reader.Offsets(layout.Export{Ref: int32(m.Index), Data: export, Origin: origin}); len(pointers) > 0 {
			break
		}
	}
	slices.SortFunc(pointers, func(a, b layout.Link) int { return cmp.Compare(a.At, b.At) })
	return pointers, err
}

// largeTexturePointers steps over the pixels, which can be most of a package and
// need not be decompressed. It returns nil for an export that must be read whole.
func largeTexturePointers(a *decompress.Archive, reader *layout.Reader, m *decompress.Member) (pointers []layout.Link) {
	const large, roomForProperties = 256 << 10, 4 << 10
	if m.Size < large || !slices.Contains(exports.TextureClasses, m.Class) {
		return nil
	}
	head := make([]byte, roomForProperties)
	content, err := m.Open()
	if err != nil || readAt(content, head, 0) != nil {
		return nil
	}
	bounds, err := reader.Bounds(int32(m.Index), head)
	if err != nil {
		return nil
	}
	texture, err := exports.ParseMips(a.Package, stream.New(content, m.Size, stream.Options{MaxItems: a.Options().Limits.Count, Record: true}), bounds.End)
	if err != nil {
		return nil
	}
	pointers = appendPointer(nil, texture.SourceArt)
	for _, mip := range texture.Mips {
		pointers = appendPointer(pointers, mip.Pixels)
	}
	return pointers
}

// appendPointer appends that of a bulk record whose data follows it, whatever it holds now.
func appendPointer(pointers []layout.Link, record *gen.PccTexture_BulkData) []layout.Link {
	if record == nil {
		return pointers
	}
	isExternal, _ := record.IsExternal() // a comparison cannot fail
	if isUnused, _ := record.IsUnused(); isExternal || isUnused {
		return pointers
	}
	field := schema.RangeOf(record, "ofs_external")
	return append(pointers, layout.Link{Kind: layout.FileOffset, At: field.Start, Value: field.End})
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
		if pointer.At >= done { // only a chance match can overlap the one before
			keepUpTo(pointer.At)
			p.put(origin+done, appendNumbers(nil, export.offset+pointer.Value))
			done += layout.LinkSize
		}
	}
	keepUpTo(export.size)
}
