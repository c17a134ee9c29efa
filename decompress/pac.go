package decompress

import (
	"encoding/binary"
	"fmt"

	"example.com/kdump/gen"
	"example.com/kdump/internal/base/fault"
	"example.com/kdump/internal/codec"
	"example.com/kdump/internal/codec/blocks"
)

// pacReader reads a Hedgehog Engine archive: a container of images, or one bare image.
type pacReader struct {
	pacSet
	bare      bool
	isForces  bool              // version 301, whose splits are files
	container *gen.PacContainer // nil if bare
	lz4       bool
	deflate   bool
}

func sniffPAC(f *File, head []byte) (reader, error) {
	if len(head) < 4 {
		return nil, nil
	}
	if len(head) >= 8 && string(head[:7]) == "\x00\x00\x00\x00405" {
		return &pacReader{pacSet: pacSet{file: f}, bare: true}, nil
	}
	if string(head[:4]) != "PACx" {
		return nil, nil
	}
	if len(head) < 8 {
		return &pacReader{pacSet: pacSet{file: f}}, nil // which says where it is cut
	}
	switch version := string(head[4:7]); {
	case head[7] == 'B':
		return nil, fault.Unsupported("a big-endian PACx archive of version %q; of those, only 201 is supported", version)
	case version == "301":
		return &pacReader{pacSet: pacSet{file: f}, bare: true}, nil
	case version == "402" || version == "403" || version == "405":
		return &pacReader{pacSet: pacSet{file: f}, bare: sectionsAddUp(head)}, nil
	default:
		return nil, fault.Unsupported("PACx version %q; only 201, 301, 402, 403 and 405 are supported", version)
	}
}

// sectionsAddUp tells an image from a container, which may have the same magic.
func sectionsAddUp(head []byte) bool {
	if len(head) < 48 {
		return false
	}
	total := int64(48)
	for at := 0x10; at < 0x28; at += 4 {
		total += int64(binary.LittleEndian.Uint32(head[at:]))
	}
	return total == int64(binary.LittleEndian.Uint32(head[0x0C:]))
}

func (r *pacReader) spec() string {
	if r.bare {
		return "pac_image"
	}
	return "pac_container"
}

func (r *pacReader) layers() ([]*Layer, error) {
	var layers []*Layer
	r.root = r.file.first
	if !r.bare {
		if err := r.findRoot(); err != nil {
			return nil, fault.InLayer(err, "file")
		}
		layers = append(layers, r.root)
	}
	if err := r.findSplits(); err != nil {
		return layers, fault.InLayer(err, r.root.Name)
	}
	return append(layers, r.splits...), nil
}

func (r *pacReader) findRoot() error {
	c := gen.NewPacContainer()
	if err := c.Read(r.file.first.stream(), nil, c); err != nil {
		return err
	}
	r.container = c
	r.lz4, _ = c.CodecFlags.Lz4() // a test of bits cannot fail
	r.deflate, _ = c.CodecFlags.Deflate()
	table := c.RootChunks
	if c.Metadata != nil {
		var err error
		if table, err = c.Metadata.RootChunks(); err != nil {
			return fault.At(err, "metadata", -1)
		}
	}
	var chunks []pacChunk
	if table != nil {
		for _, chunk := range table.Chunks {
			chunks = append(chunks, pacChunk{chunk.LenPacked, chunk.LenPlain})
		}
	}
	if end := int64(c.OfsRootBlob) + int64(c.LenRootBlob); end > r.file.size && int64(c.LenFile) > r.file.size {
		return fault.Corrupt("cut short: the header says %d bytes, and it has %d; the list of members was in the missing part", c.LenFile, r.file.size)
	}
	r.root = r.blob("root", c.OfsRootBlob, c.LenRootBlob, c.LenRootImage, chunks)
	if r.root.err != nil {
		return r.root.err
	}
	return r.file.checkExpansion(r.root.source)
}

func (r *pacReader) findSplits() error {
	image, err := readPACHeader(r.root)
	if err != nil {
		return err
	}
	r.isForces = r.bare && image.Version == "301"
	if image.NumSplits > maxSplits {
		return faultAt(r.root.Name, "num_splits", "found %d, expected at most %d", image.NumSplits, maxSplits)
	}
	table, err := image.SplitTable()
	if table == nil {
		return err
	}
	if table.NumSplits > maxSplits {
		return faultAt(r.root.Name, "split_table.num_splits", "found %d, expected at most %d", table.NumSplits, maxSplits)
	}
	splits, err := table.Splits()
	if err != nil {
		return fault.At(err, "split_table", -1)
	}
	finder := splitFinder{pacSet: &r.pacSet, digits: 3, archiveID: image.ArchiveId, inspect: inspectImage}
	sources := []*blocks.Source{r.root.source}
	for i, split := range splits {
		name, chunks, err := readSplitEntry(split)
		if err != nil {
			return fault.At(err, fmt.Sprint("split_table.splits.", i), -1)
		}
		r.splitNames = append(r.splitNames, name)
		switch {
		case r.isForces:
			finder.add(name)
		case !r.bare:
			blob := r.blob(fmt.Sprint("split", i), split.OfsBlob, split.LenBlob, split.LenImage, chunks)
			r.splits = append(r.splits, blob)
			if blob.err == nil {
				sources = append(sources, blob.source)
			}
		}
	}
	if err := r.file.checkExpansion(sources...); err != nil {
		r.splits = nil
		return fault.InLayer(err, "file")
	}
	return nil
}

func inspectImage(layer *Layer) (archiveID uint32, isRoot bool, err error) {
	image, err := readPACHeader(layer)
	if err != nil {
		return 0, false, err
	}
	isSplit, _ := image.Kind.IsSplit() // a test of bits cannot fail
	return image.ArchiveId, !isSplit, nil
}

func (r *pacReader) isSplitFile() bool {
	image := gen.NewPacImage()
	if !r.bare || image.Read(r.file.first.stream(), nil, image) != nil {
		return false
	}
	isSplit, _ := image.Kind.IsSplit()
	return isSplit && image.Version == "301"
}

type pacChunk struct{ storedSize, size uint32 }

func readSplitEntry(split *gen.PacImage_Split) (name string, chunks []pacChunk, err error) {
	if name, err = split.Name(); err != nil {
		return "", nil, err
	}
	table, err := split.Chunks()
	for _, chunk := range table {
		chunks = append(chunks, pacChunk{chunk.LenPacked, chunk.LenPlain})
	}
	return name, chunks, err
}

// blob returns the layer of an image that lies in the container.
func (r *pacReader) blob(name string, offset, storedSize, size uint32, chunks []pacChunk) *Layer {
	source, err := r.blobSource(name, int64(offset), int64(storedSize), int64(size), chunks)
	if err != nil {
		err = fault.InLayer(fault.At(err, "blob", int64(offset)), name)
		return &Layer{Name: name, Spec: "pac_image", file: r.file, err: err}
	}
	return r.file.newLayer(name, "pac_image", source)
}

func (r *pacReader) blobSource(name string, offset, storedSize, size int64, chunks []pacChunk) (*blocks.Source, error) {
	f := r.file
	switch {
	case offset+storedSize > f.size:
		return nil, fault.Corrupt("its %d bytes run past the file, which has %d", storedSize, f.size)
	case storedSize == size:
		return blocks.Stored(name, f.src, offset, size), nil
	case r.lz4:
	case !r.deflate:
		return nil, fault.Corrupt("takes %d bytes to give %d, but the codec flags name no codec", storedSize, size)
	case size > storedSize*codec.DeflateExpansion:
		return nil, fault.Corrupt("%d bytes of deflate cannot give the %d that the table says", storedSize, size)
	default:
		return blocks.Deflate(name, f.src, offset, storedSize, size, &f.cache), nil
	}
	table := make([]blocks.Block, len(chunks))
	var storedSum, sum int64
	for i, chunk := range chunks {
		table[i] = blocks.Compressed(codec.LZ4, offset+storedSum, int64(chunk.storedSize), int64(chunk.size), f.options.Limits.Block)
		storedSum, sum = storedSum+int64(chunk.storedSize), sum+int64(chunk.size)
	}
	if storedSum != storedSize || sum != size {
		return nil, fault.Corrupt("its %d chunks take %d bytes to give %d, but the blob takes %d to give %d", len(chunks), storedSum, sum, storedSize, size)
	}
	return blocks.New(name, f.src, table, blocks.Numbered("chunk"), &f.cache), nil
}

// describe fills in the archive's Info. root is the root image's header.
func (r *pacReader) describe(a *Archive, root *gen.PacImage) {
	a.Version, a.Codec = root.Version, "none"
	if !r.bare {
		a.Version = r.container.Version
		var err error
		if a.Parents, err = r.parents(); err != nil {
			a.opening.fail(within("file", "metadata", err))
		}
	}
	a.Game = map[string]string{
		"301": "Sonic Forces",
		"402": "Tokyo 2020 or Sakura Wars",
		"403": "Sonic Frontiers or Sonic Origins",
		"405": "Shadow Generations",
	}[a.Version]
	switch {
	case r.lz4:
		a.Codec = codec.LZ4.Name
	case r.deflate:
		a.Codec, a.Game = "deflate", "Puyo Puyo Tetris 2"
	case r.bare && !r.isForces:
		a.Game = "" // an image does not say which container it came from
	}
}

func (r *pacReader) parents() ([]string, error) {
	if r.container.Metadata == nil {
		return nil, nil
	}
	list, err := r.container.Metadata.Parents()
	if list == nil {
		return nil, err
	}
	items, err := list.Items()
	if err != nil {
		return nil, fault.At(err, "parents", -1)
	}
	paths := make([]string, len(items))
	for i, item := range items {
		if paths[i], err = item.Path(); err != nil {
			return nil, fault.At(err, fmt.Sprint("parents.items.", i), -1)
		}
	}
	return paths, nil
}
