package pcc

import (
	"io"
	"slices"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
	"example.com/kdump/internal/content/exports"
	"example.com/kdump/internal/fragment"
	"example.com/kdump/internal/parse/schema"
	"example.com/kdump/internal/parse/stream"
)

// A pointer is a field of an export that holds an offset in the plain package.
// Both of its positions count from the start of the export.
type pointer struct{ field, target int64 }

const pointerSize = 4

// binaryData is an export that may hold pointers.
type binaryData struct {
	pkg    *decompress.Package
	limits decompress.Limits
	class  string
	// export is all of its bytes, and start is where its properties end.
	export []byte
	start  int64
	// origins are the offsets of the export for which its pointers may be right.
	origins []int64
}

// finderOf returns what finds the pointers in a class's binary data, or nil if it has none.
func finderOf(class string) func(*binaryData) ([]pointer, error) {
	switch class {
	case shaderCache:
		return (*binaryData).shaderEnds
	case "WwiseBank", "WwiseStream", "TextureMovie":
		return (*binaryData).mediaRecords
	case "SoundNodeWave", "AnimSequence", "StaticMesh", "FracturedStaticMesh", "SkeletalMesh", "StaticMeshComponent",
		"FracturedStaticMeshComponent", "TextureCube", "TextureRenderTarget2D", "TextureRenderTargetCube":
		return (*binaryData).searchRecords
	}
	if slices.Contains(exports.TextureClasses, class) {
		return (*binaryData).mipRecords
	}
	return nil
}

const shaderCache = "ShaderCache"

// streamAt returns a stream of the export whose parsers record their fields' ranges.
func (b *binaryData) streamAt(position int64) *kaitai.Stream {
	s := stream.FromBytes(b.export, stream.Options{MaxItems: b.limits.Count, Record: true})
	_, _ = s.Seek(min(position, int64(len(b.export))), io.SeekStart) // it is in range
	return s
}

// shaderEnds fails for a cache that cannot be walked: one stale end breaks the package.
func (b *binaryData) shaderEnds() (pointers []pointer, err error) {
	for _, origin := range b.origins {
		cache := fragment.NewPccShaderCache(fragment.NewPccData_Game(uint8(b.pkg.GameNumber()), b.pkg.IsLegendary(), nil), origin, nil)
		if err = cache.Read(b.streamAt(b.start), nil, cache); err != nil {
			continue
		}
		add := func(item any, end uint32) {
			pointers = append(pointers, pointer{schema.RangeOf(item, "ofs_end").Start, int64(end) - origin})
		}
		for _, shader := range cache.Shaders {
			add(shader, shader.OfsEnd)
		}
		for _, materialMap := range cache.MaterialMaps {
			add(materialMap, materialMap.OfsEnd)
		}
		return pointers, nil
	}
	return nil, err
}

func (b *binaryData) mipRecords() ([]pointer, error) {
	pointers, err := mipPointers(b.pkg, b.streamAt(0), b.start)
	if err != nil {
		return b.searchRecords()
	}
	return pointers, nil
}

// mipPointers takes a stream of a texture export, and where its properties end.
func mipPointers(pkg *decompress.Package, s *kaitai.Stream, start int64) ([]pointer, error) {
	texture, err := exports.ParseMips(pkg, s, start)
	if err != nil {
		return nil, err
	}
	pointers := pointerOf(texture.SourceArt)
	for _, mip := range texture.Mips {
		pointers = append(pointers, pointerOf(mip.Pixels)...)
	}
	return pointers, nil
}

// mediaRecords finds the one record of a sound or a film. The game reads it by its pointer.
func (b *binaryData) mediaRecords() ([]pointer, error) {
	var skipped int64
	switch {
	case b.pkg.GameNumber() == 3:
	case b.class == "TextureMovie":
		skipped = 16
	case b.class == "WwiseStream" && !b.pkg.IsLegendary():
		skipped = 32
	default:
		skipped = 8
	}
	pointers, _ := b.searchRecords()
	if own := b.recordAt(b.start + skipped); len(own) > 0 && !slices.Contains(pointers, own[0]) {
		pointers = append(pointers, own...)
	}
	return pointers, nil
}

// recordAt returns the pointer of the bulk record at a position, if one with its data is there.
func (b *binaryData) recordAt(position int64) []pointer {
	const raw, zlib, oodle = 0, 0x2, 0x1000
	record := gen.NewPccTexture_BulkData()
	if record.Read(b.streamAt(position), nil, nil) != nil || !slices.Contains([]uint32{raw, zlib, lzoFlags, oodle}, record.Flags) {
		return nil
	}
	return pointerOf(record)
}

// pointerOf returns the pointer of a bulk record whose data follows it, whatever it holds now.
func pointerOf(record *gen.PccTexture_BulkData) []pointer {
	if record == nil {
		return nil
	}
	isExternal, _ := record.IsExternal() // a comparison cannot fail
	isUnused, _ := record.IsUnused()
	if isExternal || isUnused {
		return nil
	}
	field := schema.RangeOf(record, "ofs_external")
	return []pointer{{field.Start, field.End}}
}

// searchRecords finds bulk records in data that has no spec, by their pointers:
// each points just past itself. One that was stale already stays so.
func (b *binaryData) searchRecords() (pointers []pointer, _ error) {
	const recordSize = 16
	for end := b.start + recordSize; end <= int64(len(b.export)); end++ {
		if slices.Contains(b.origins, int64(le.Uint32(b.export[end-pointerSize:]))-end) {
			pointers = append(pointers, b.recordAt(end-recordSize)...)
		}
	}
	return pointers, nil
}

// lzoFlags are those of a bulk record whose data is in the export, under LZO.
const lzoFlags = 0x10
