package layout

import (
	"encoding/binary"
	"errors"
	"slices"

	"example.com/kdump/gen"
	"example.com/kdump/internal/parse/parsed"
	"example.com/kdump/internal/parse/stream"
)

// unlaidWithRecords are classes that have bulk records, but of which no real export has shown the layout.
var unlaidWithRecords = []string{"FracturedStaticMesh", "TextureRenderTargetCube"}

// MayHoldOffsets reports whether an export may have to change when it moves, without reading it.
func (r *Reader) MayHoldOffsets(export int32) bool {
	if layout := r.layoutOf(r.Class(export)); layout != nil {
		return layout.HasFileOffsets
	}
	entry, _ := r.pkg.Entry(export)
	class, _ := r.pkg.ClassName(export)
	return !entry.IsClassDefault && slices.Contains(unlaidWithRecords, class)
}

// Offsets returns only the file offsets of an export, in order. Data that has no
// layout is searched for bulk records. It fails for a shader cache that cannot be
// walked, in which one stale end would break the package.
func (r *Reader) Offsets(e Export) ([]Link, error) {
	b, err := r.Bounds(e.Ref, e.Data)
	if err == nil && b.End == int64(len(e.Data)) {
		return nil, nil
	}
	if err == nil {
		refs, end, failure := parsed.Refs(r.outline(e, b.End))
		if err = r.CheckFit(e, b.End, end, failure); err == nil || failure == nil && len(refs) > 0 {
			// Bytes after the layout do not make the offsets before them wrong.
			return slices.DeleteFunc(r.appendLinks(nil, e, refs), func(l Link) bool { return l.Kind != FileOffset }), nil
		}
	}
	if r.Class(e.Ref) == "ShaderCache" || b.End >= 0 && !errors.Is(err, ErrNoLayout) {
		return nil, err
	}
	return searchRecords(e, max(b.End, 0)), nil
}

// recordHead is the size of a bulk record up to its data. Its file offset comes last.
const recordHead = 16

// searchRecords finds bulk records by their offsets: each points just past itself.
// One that was stale already stays so.
func searchRecords(e Export, start int64) (links []Link) {
	const raw, zlib, lzo, oodle = 0, 0x2, 0x10, 0x1000
	for end := start + recordHead; end <= int64(len(e.Data)); end++ {
		if int64(binary.LittleEndian.Uint32(e.Data[end-LinkSize:])) != e.Origin+end {
			continue
		}
		if record := recordBefore(e.Data, end); record != nil && slices.Contains([]uint32{raw, zlib, lzo, oodle}, record.Flags) {
			links = append(links, Link{FileOffset, end - LinkSize, end})
		}
	}
	return links
}

// recordBefore returns the bulk record whose data starts at a position. It is nil
// if the data is stripped or in another file, since such an offset must never change.
func recordBefore(data []byte, position int64) *gen.PccTexture_BulkData {
	record := gen.NewPccTexture_BulkData()
	if record.Read(stream.FromBytes(data[position-recordHead:], stream.Options{}), nil, nil) != nil || record.Data == nil {
		return nil
	}
	return record
}
