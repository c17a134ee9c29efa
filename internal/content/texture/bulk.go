package texture

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/parse/stream"
)

var codecs = map[gen.PccTexture_Compression]*codec.Codec{
	gen.PccTexture_Compression__Zlib:  codec.Zlib,
	gen.PccTexture_Compression__Lzo:   codec.LZO,
	gen.PccTexture_Compression__Oodle: codec.Oodle,
}

// greatestDecoding is how many times larger a mip can be as RGBA, which it is in DXT1.
const greatestDecoding = 8

// readExternal returns the stored bytes of a mip that is in c.
func (l *loader) readExternal(c *cache, bulk *gen.PccTexture_BulkData) ([]byte, error) {
	offset, size := int64(bulk.OfsExternal), int64(bulk.LenData)
	if size <= 0 || offset+size > c.size {
		return nil, fault.Corrupt("%d bytes at 0x%X are not within %s, which has %d", size, offset, c.path, c.size)
	}
	if size > l.Limits.Tables {
		return nil, fault.OverLimit("tables", l.Limits.Tables, "takes %d bytes", size)
	}
	if _, known := l.unread[c]; !known {
		l.unread[c], l.stored = c.size, l.stored+c.size
	}
	if l.unread[c] -= size; l.unread[c] < 0 {
		again := max(size, int64(bulk.LenPlain))
		if l.ForDecoding {
			again *= greatestDecoding
		}
		l.shared += again
	}
	if err := l.checkTotals(); err != nil {
		return nil, err
	}
	stored := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(c.file, offset, size), stored); err != nil {
		return nil, err
	}
	return stored, nil
}

// findCache returns the file that has a texture's external mips, or nil if it is missing.
func (l *loader) findCache(t *Texture, properties []props.Property) (*cache, error) {
	name, err := l.cacheName(t, properties)
	if err != nil {
		return nil, err
	}
	guid := guidOf(properties)
	c, err := l.Caches.find(name, guid)
	switch {
	case c == nil && err == nil:
		t.MissingCache = name
	case c != nil && guid != nil && !slices.Equal(guid, c.guid):
		t.StaleCache = c.path
	}
	return c, err
}

// cacheName returns the name of the file that has a texture's external mips.
func (l *loader) cacheName(t *Texture, properties []props.Property) (string, error) {
	name, named := props.Find(properties, "TextureFileCacheName").(props.Name)
	extension := ".tfc"
	if l.archive.Game == "ME1" {
		name, extension = l.properties.Outermost(t.Member), ".upk"
	} else if !named {
		return "", fault.Corrupt("is external, but no TextureFileCacheName says where")
	}
	// No file has a longer name, and the cut keeps each use of it cheap.
	name.Text = fmt.Sprintf("%.255s", name.Text)
	return name.String() + extension, nil
}

func guidOf(properties []props.Property) (guid []uint32) {
	fields, _ := props.Find(properties, "TFCFileGuid").(props.Struct)
	for _, field := range fields {
		part, _ := field.Value.(int64)
		guid = append(guid, uint32(part))
	}
	return guid
}

// unpack returns a mip's pixels from its stored bytes.
func (l *loader) unpack(ctx context.Context, bulk *gen.PccTexture_BulkData, stored []byte) ([]byte, error) {
	method, _ := bulk.Compression() // a mask of bits cannot fail
	size, c := int64(bulk.LenPlain), codecs[method]
	switch {
	case method == gen.PccTexture_Compression__None && int64(len(stored)) == size:
		return stored, nil
	case method == gen.PccTexture_Compression__None:
		return nil, fault.Corrupt("is not compressed, but stores %d bytes for %d", len(stored), size)
	case method == gen.PccTexture_Compression__Lzma:
		return nil, fault.Unsupported("LZMA, which only console packages use")
	case c == nil:
		return nil, fault.Corrupt("its flags, 0x%X, name several codecs", bulk.Flags)
	}
	chunk, err := l.readChunk(c, stored, size)
	if err != nil {
		return nil, err
	}
	if l.decoded += size; l.checkTotals() != nil {
		return nil, l.checkTotals()
	}
	plain := make([]byte, size)
	dst, src := plain, chunk.Data
	for i, b := range chunk.Blocks {
		if err := cmp.Or(ctx.Err(), c.Decode(dst[:b.LenPlain], src[:b.LenPacked])); err != nil {
			return nil, fault.At(err, fmt.Sprint("chunk.blocks.", i), -1)
		}
		dst, src = dst[b.LenPlain:], src[b.LenPacked:]
	}
	return plain, nil
}

// readChunk returns a chunk whose blocks are all there, and can give size bytes.
func (l *loader) readChunk(c *codec.Codec, stored []byte, size int64) (*gen.PccPackage_Chunk, error) {
	chunk := gen.NewPccPackage_Chunk()
	if err := chunk.Read(stream.FromBytes(stored, stream.Options{MaxItems: l.Limits.Count}), nil, nil); err != nil {
		located := fault.From(fault.At(err, "chunk", -1))
		located.Offset = -1 // it would count from the chunk, and others count from the export
		return nil, located
	}
	var packedSum, plainSum int64
	for _, b := range chunk.Blocks {
		packed, plain := int64(b.LenPacked), int64(b.LenPlain)
		if plain > packed*c.MaxExpansion {
			return nil, fault.Corrupt("%d bytes of %s cannot give the %d that its chunk says", packed, c.Name, plain)
		}
		if plain > l.Limits.Block {
			return nil, fault.OverLimit("block", l.Limits.Block, "a block of %d bytes", plain)
		}
		packedSum, plainSum = packedSum+packed, plainSum+plain
	}
	if packedSum != int64(len(chunk.Data)) || plainSum != size {
		return nil, fault.Corrupt("its blocks take %d bytes to give %d, but it has %d to give %d", packedSum, plainSum, len(chunk.Data), size)
	}
	if size > l.Limits.Tables {
		return nil, fault.OverLimit("tables", l.Limits.Tables, "takes %d bytes", size)
	}
	return chunk, nil
}
