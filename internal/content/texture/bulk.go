package texture

import (
	"context"
	"fmt"
	"slices"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/content/game"
	"example.com/kdump/internal/content/props"
	"example.com/kdump/internal/format/chunks"
	"example.com/kdump/internal/parse/stream"
)

var codecs = map[gen.PccTexture_Compression]*codec.Codec{
	gen.PccTexture_Compression__Zlib:  codec.Zlib,
	gen.PccTexture_Compression__Lzo:   codec.LZO,
	gen.PccTexture_Compression__Oodle: codec.Oodle,
}

// Tests of bits cannot fail, so these drop the errors of the spec's instances.

func isUsed(mip *gen.PccTexture_Mip) bool {
	unused, _ := mip.Pixels.IsUnused()
	return !unused
}

func isExternal(mip *gen.PccTexture_Mip) bool {
	external, _ := mip.Pixels.IsExternal()
	return external && isUsed(mip)
}

// findCache returns the file that has an export's external mips, or nil if it is missing.
// Games and mods ship different caches under one name, so it prefers one with the export's guid.
func (l *loader) findCache(t *Texture, properties []props.Property) (found *cache, failed error) {
	name, err := l.cacheName(t, properties)
	if err != nil {
		return nil, err
	}
	guid := guidOf(properties)
	for _, path := range l.Game.Files(name) {
		content, err := l.Game.Open(path)
		if err != nil {
			failed = err
			continue
		}
		c := &cache{path, content}
		if guid == nil || slices.Equal(guid, l.guidOfCache(c)) {
			t.Cache = path
			return c, nil
		}
		if found == nil {
			found = c
		}
	}
	if found != nil {
		t.Cache, t.StaleCache = found.path, true
		return found, nil
	}
	if failed == nil {
		t.MissingCache = name
	}
	return nil, failed
}

// cacheName returns the name of the file that has an export's external mips.
func (l *loader) cacheName(t *Texture, properties []props.Property) (string, error) {
	name, named := props.Find(properties, "TextureFileCacheName").(props.Name)
	if l.keepsMipsInPackages() {
		name = l.outermost(t.Index)
	} else if !named {
		return "", fault.Corrupt("is external, but no TextureFileCacheName says where")
	}
	// No file has a longer name, and the cut keeps each use of it cheap.
	name.Text = fmt.Sprintf("%.255s", name.Text)
	return name.String() + l.cacheExtension(), nil
}

// keepsMipsInPackages tells ME1, which has no .tfc files.
func (l *loader) keepsMipsInPackages() bool { return l.archive.Package.EngineNumber() == 1 }

func (l *loader) cacheExtension() string {
	switch {
	case !l.archive.IsPackage():
		return streamingExtension
	case l.keepsMipsInPackages():
		return ".upk"
	}
	return ".tfc"
}

// outermost returns the first name in the path of an export that could be read.
func (l *loader) outermost(index int) (name props.Name) {
	for ref := int32(index); ref != 0; {
		entry, _ := l.draft.Objects().Entry(ref)
		text, _ := l.draft.Objects().Name(entry.NameIndex, 0)
		name, ref = props.Name{Text: text, Number: entry.NameNumber}, entry.Outer
	}
	return name
}

func guidOf(properties []props.Property) (guid []uint32) {
	fields, _ := props.Find(properties, "TFCFileGuid").(props.Struct)
	for _, field := range fields {
		part, _ := field.Value.(int64)
		guid = append(guid, uint32(part))
	}
	return guid
}

func (l *loader) guidOfCache(c *cache) []uint32 {
	type key string
	return game.Once(l.Game, key(c.path), func() []uint32 {
		head := gen.NewPccTexture_CacheHead()
		_ = head.Read(stream.New(c.content, c.content.Size(), stream.Options{}), nil, nil) // a file without a whole guid matches none
		return head.Guid
	})
}

// readExternal returns the pixels of a mip that is in c.
func (l *loader) readExternal(ctx context.Context, c *cache, bulk *gen.PccTexture_BulkData) ([]byte, error) {
	stored, err := l.readCache(c, int64(bulk.OfsExternal), int64(bulk.LenData), int64(bulk.LenPlain))
	if err != nil {
		return nil, err
	}
	return l.unpack(ctx, bulk, stored)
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
	chunk, err := chunks.Parse(c, stored, l.limits.Count, l.limits.Block)
	switch {
	case err != nil:
		return nil, err
	case chunk.Size != size:
		return nil, fault.Corrupt("its blocks give %d bytes, but it has %d", chunk.Size, size)
	case size > l.limits.Tables:
		return nil, fault.OverLimit("tables", l.limits.Tables, "takes %d bytes", size)
	}
	l.decoded += size
	if err := l.checkTotals(); err != nil {
		return nil, err
	}
	return chunk.Decode(ctx)
}
